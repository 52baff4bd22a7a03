"""Extract the network's input features from observations. It has no weights, so it runs once for each sample.

Most slots are empty and most actions are masked, so the features list only the slots in use and the legal actions
(the choices). The network fills the tables of `columns`, and a choice's logit is the sum of the entries listed for it.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kq_env.arena.grid import EAST, RADIUS, SOUTH
from kq_env.arena.layout import LOOKAHEAD
from kq_env.arena.observation import CROP, PLANES
from kq_env.arena.state import FOES, FRIENDS, MOVES, NOBODY
from kq_train import squares
from kq_train.columns import DISTANCES, PATHS, SLOT_ROWS, Columns
from kq_train.relations import Places, relations
from kq_train.squares import CELLS, FARTHEST, LINE_EDGES, MOST_WALLS, NO_WAYPOINT, WAYPOINT_SIDE

BLIND_FIELDS = ("step", "round", "me.seat", "me.alive")
SIGHTED = 3  # enemy slots whose distance from each square is worked out
_PATH_PARTS, _PLACE_PARTS = ("known", "dx", "dy"), ("present", "dx", "dy")
_LANDMARK_FIELDS = [place + axis for axis in ("dx", "dy") for place in ("me.centre_", "allies.0.", "objective.")]


class Slots(NamedTuple):
    fields: Tensor  # [slots in use, bytes]: a slot's fields, which slot it is, then its `relations`
    owner: Tensor  # [slots in use]: the row of the fighter who observes it


class Features(NamedTuple):
    own: Tensor  # [fighters, bytes]
    enemies: Slots
    allies: Slots
    aims: Tensor  # [aims]: `fighter * aimed verbs + verb`, for each aimed verb that is legal at some square
    chooser: Tensor  # [choices]: the fighter's row, in rising order
    action: Tensor  # [choices]
    entry: Tensor  # [choices]: the score of the action itself
    square: Tensor  # [squares]: the choices that name a square, to move to or aim at
    square_entries: Tensor  # [scores, squares]: of what that square is like
    sighting: Tensor  # [sightings]: each of those choices again, once for each of the first known enemies
    sighting_entry: Tensor  # [sightings]: the score for that enemy's being so far from the square, behind so many walls


def constant(values: Any, dtype: torch.dtype = torch.int64) -> Tensor:
    """A table that moves with its module, but is not among its weights."""
    return nn.Buffer(torch.tensor(np.asarray(values)).to(dtype), persistent=False)


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table.flatten()[index]`, at a third of the cost."""
    return table.flatten().index_select(0, index.flatten()).view(index.shape)


def places(flags: Tensor) -> Tensor:
    """The flat index of each nonzero byte. NumPy finds them several times as fast as torch, but cannot be exported."""
    if torch.compiler.is_exporting() or not flags.is_cpu:
        return flags.bool().flatten().nonzero().flatten()  # onnxruntime has no NonZero for int8
    return torch.from_numpy(np.flatnonzero(flags.numpy().view(np.bool_)))


def rows_and_columns(flags: Tensor) -> tuple[Tensor, Tensor]:
    """Where a matrix of bytes is nonzero."""
    flat = places(flags)
    rows = flat.div(flags.shape[1], rounding_mode="trunc")
    return rows, flat - rows * flags.shape[1]


class FeatureExtractor(nn.Module):
    """Fighters and slots are padded to a multiple of `pad_to`, as bf16 products are compiled anew for each shape."""

    def __init__(self, columns: Columns, blind: bool) -> None:
        super().__init__()
        self.blind, self.pad_to, self.fields = blind, 256, list(columns.layout.fields)
        self.widths = [len(table.columns) for table in (columns.own, columns.enemy, columns.ally, columns.aimed)]
        self.aimed_verbs, self.square_width = len(columns.aimed_verbs), columns.square_width
        self.own_fields = constant(
            [at for at, name in enumerate(self.fields) if not name.startswith(("enemies.", "allies."))]
        )
        self.verbs = constant(np.unique(columns.layout.verbs)[1:])
        self.row, self.offset = constant(columns.row), constant(columns.offset)
        self.action_column = constant(columns.of_action, torch.int32)
        self.to_square_columns = constant(columns.first_of_square - columns.of_action, torch.int32)
        self.kind_column = constant(columns.of_kind, torch.int32)
        self.landmark_column = constant(columns.of_landmark[:, None], torch.int32)
        self.path_column = constant(squares.progress_along_paths() + columns.of_path[:, None, None], torch.int32)
        self.path_start = constant((NO_WAYPOINT + 1) * np.arange(len(PATHS)), torch.int32)
        self.path_fields = constant([self.fields.index(f"{path}.{part}") for part in _PATH_PARTS for path in PATHS])
        self.landmark_fields = constant([self.fields.index(name) for name in _LANDMARK_FIELDS])
        self.plane_start = constant(256 * np.arange(len(PLANES))[:, None], torch.int32)
        self.move_x, self.move_y = constant(squares.MOVE_X, torch.int32), constant(squares.MOVE_Y, torch.int32)
        self.move_cell = constant(squares.MOVE_CELL)
        self.edges_between = constant(squares.edges_between().reshape(MOVES * CELLS, -1).T.copy(), torch.int16)
        self.bits = constant(np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 8), torch.int8)
        self.which_slot = constant(np.eye(max(FOES, FRIENDS)), torch.int8)
        self.seen_blind = constant([name in BLIND_FIELDS for name in self.fields], torch.int8)
        # With every slot filled by nobody in particular, a blind policy can still tell its targets apart.
        self.filled_blind = constant([name.endswith(".present") for name in self.fields], torch.int8)

    def forward(self, grid: Tensor, observation: Tensor, mask: Tensor) -> Features:
        if self.blind:
            grid, observation = torch.zeros_like(grid), observation * self.seen_blind + self.filled_blind
        underfoot = self.bits.index_select(0, grid[:, RADIUS, RADIUS].flatten().int()).view(-1, 8 * len(PLANES))
        own = self._padded(
            torch.cat([observation.index_select(1, self.own_fields), underfoot, mask.index_select(1, self.verbs)], 1)
        )
        of_enemies, of_allies = relations(
            self._places(observation, "enemies", FOES),
            self._places(observation, "allies", FRIENDS),
            self._field(observation, "enemies", FOES, "in_my_sight").t(),
            observation[:, self.fields.index("me.seat")].int(),
        )
        enemies, enemy_row = self._slots(observation, "enemies", of_enemies)
        allies, ally_row = self._slots(observation, "allies", of_allies)
        chooser, action = rows_and_columns(mask)
        row = chooser * (SLOT_ROWS + self.aimed_verbs) + take(self.row, action)
        aims, aim_row = self._aims(row, mask.shape[0])

        # Where each of a fighter's rows starts, once the tables are laid end to end.
        own_row = torch.arange(mask.shape[0], dtype=torch.int32, device=mask.device)[:, None]
        starts, end = [], 0
        for rows, table, width in zip(
            (own_row, enemy_row, ally_row, aim_row), (own, enemies.owner, allies.owner, aims), self.widths, strict=True
        ):
            starts.append(rows * width + end)
            end = end + table.shape[0] * width
        entry = take(torch.cat(starts, 1), row) + take(self.action_column, action)

        square = places(take(self.offset, action) != NOBODY)
        fighter, named = take(chooser, square), take(action, square)
        offset, first = take(self.offset, named), take(entry, square) + take(self.to_square_columns, named)
        square_entries = self._square_columns(grid, observation, fighter, offset) + first

        known = self._field(observation, "enemies", SIGHTED, "present").index_select(0, fighter)
        sighting, slot = rows_and_columns(known)
        fighter, offset = take(fighter, sighting), take(offset, sighting)
        enemy = fighter * FOES + slot
        sighting_entry = take(starts[1], enemy)
        if self.aimed_verbs:
            aimed = take(named, sighting) >= MOVES
            sighting_entry = torch.where(aimed, take(first, sighting) + self.square_width, sighting_entry)
        sighting_entry = sighting_entry + self._sighting_column(grid, observation, fighter, offset, enemy)
        sighting = take(square, sighting)
        return Features(
            own, enemies, allies, aims, chooser, action, entry, square, square_entries, sighting, sighting_entry
        )

    def _aims(self, row: Tensor, fighters: int) -> tuple[Tensor, Tensor]:
        """The aimed verbs that are legal somewhere, and the row among them of each of every fighter's aimed verbs."""
        if not self.aimed_verbs:
            return row.new_zeros(0), row.new_zeros((fighters, 0), dtype=torch.int32)
        rows = SLOT_ROWS + self.aimed_verbs
        used = row.new_zeros(fighters * rows, dtype=torch.int32).scatter(0, row, 1).view(-1, rows)[:, SLOT_ROWS:]
        aims = self._padded(places(used != 0)[:, None]).flatten()
        return aims, (used.flatten().cumsum(0, dtype=torch.int32) - 1).view(-1, self.aimed_verbs)

    def _padded(self, rows: Tensor) -> Tensor:
        """With at least one spare row of zeros, so that there is always a last row that stands for nobody."""
        return functional.pad(rows, (0, 0, 0, self.pad_to - rows.shape[0] % self.pad_to))

    def _block(self, observation: Tensor, kind: str, count: int) -> Tensor:
        """[fighters, count, bytes]"""
        places = [at for at, name in enumerate(self.fields) if name.startswith(f"{kind}.")]
        return observation[:, places[0] : places[-1] + 1].reshape(-1, count, len(places) // count)

    def _field(self, observation: Tensor, kind: str, count: int, name: str) -> Tensor:
        """[fighters, count]"""
        first, second = (self.fields.index(f"{kind}.{slot}.{name}") for slot in (0, 1))
        return observation[:, first : first + (count - 1) * (second - first) + 1 : second - first].contiguous()

    def _places(self, observation: Tensor, kind: str, count: int) -> Places:
        present, x, y = (self._field(observation, kind, count, name).t().contiguous().int() for name in _PLACE_PARTS)
        return present, x, y

    def _slots(self, observation: Tensor, kind: str, related: Tensor) -> tuple[Slots, Tensor]:
        """The slots in use, and the row among them of each of every fighter's slots."""
        count = related.shape[1]
        present = self._field(observation, kind, count, "present").flatten()
        used = places(present)
        fields = self._block(observation, kind, count).flatten(0, 1).index_select(0, used)
        extras = self.which_slot.index_select(0, used % count), related.flatten(0, 1).index_select(0, used)
        fields = self._padded(torch.cat([fields, *extras], 1))
        # Spare slots belong to the first spare fighter.
        owner = self._padded((used // count - observation.shape[0])[:, None]).flatten() + observation.shape[0]
        return Slots(fields, owner), (present.int().cumsum(0, dtype=torch.int32) - 1).view(-1, count)

    def _square_columns(self, grid: Tensor, observation: Tensor, fighter: Tensor, offset: Tensor) -> Tensor:
        """[scores, squares]: what each named square is like."""
        square = grid.view(-1, len(PLANES)).index_select(0, fighter * CELLS + take(self.move_cell, offset))
        kinds = take(self.kind_column, square.t().contiguous().int() + self.plane_start)

        known, x, y = torch.split(observation.index_select(1, self.path_fields).int(), len(PATHS), 1)
        waypoint = torch.where(known != 0, (y + LOOKAHEAD) * WAYPOINT_SIDE + x + LOOKAHEAD, NO_WAYPOINT)
        landmarks = observation.index_select(1, self.landmark_fields).int()
        bearings = torch.cat([(waypoint + self.path_start) * MOVES, landmarks], 1).index_select(0, fighter)
        waypoint, x, y = torch.split(bearings.t().contiguous(), [len(PATHS), 3, 3])
        progress = take(self.path_column, waypoint + offset.int())

        across, down = (x - take(self.move_x, offset)).abs(), (y - take(self.move_y, offset)).abs()
        steps = across + down
        far = torch.cat([steps[:1], torch.maximum(across[:1], down[:1]), steps[1:]])
        return torch.cat([kinds, far.clamp(max=FARTHEST) + self.landmark_column, progress])

    def _sighting_column(
        self, grid: Tensor, observation: Tensor, fighter: Tensor, offset: Tensor, enemy: Tensor
    ) -> Tensor:
        """How far a named square is from an enemy, and how many walls lie between them inside the crop."""
        x, y = (take(self._field(observation, "enemies", FOES, name).int(), enemy) for name in ("dx", "dy"))
        distance = (x - take(self.move_x, offset)).abs() + (y - take(self.move_y, offset)).abs()
        cell = (y.clamp(-RADIUS, RADIUS) + RADIUS) * CROP + x.clamp(-RADIUS, RADIUS) + RADIUS
        edges = grid[..., PLANES.index("edges")].contiguous().view(-1, CELLS)
        blocks = functional.pad(torch.cat([edges & 1 << EAST, edges & 1 << SOUTH], 1), (0, 1))
        line = self.edges_between.gather(1, (offset * CELLS + cell).expand(LINE_EDGES, -1))
        walls = take(blocks, line.int().add_(fighter.int() * blocks.shape[1])).clamp(max=1).sum(0, dtype=torch.int32)
        return walls.clamp(max=MOST_WALLS) * DISTANCES + distance.clamp(max=FARTHEST)
