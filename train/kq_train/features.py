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
from kq_env.arena.observation import CROP, PLANES
from kq_env.arena.state import FOES, FRIENDS, MOVES
from kq_env.rulesets.base import AnyRuleset
from kq_train import squares
from kq_train.columns import DISTANCES, Columns
from kq_train.squares import CELLS, FARTHEST, LINE_EDGES, MOST_WALLS

BLIND_FIELDS = ("step", "round", "me.seat", "me.alive")
SIGHTED = 3  # enemy slots whose distance from each square is worked out
TABLES = 1 + FOES + FRIENDS  # rows of scores that a fighter may have


class Slots(NamedTuple):
    fields: Tensor  # [slots in use, bytes]: a slot's fields, then which slot it is
    owner: Tensor  # [slots in use]: the row of the fighter who observes it


class Features(NamedTuple):
    own: Tensor  # [fighters, bytes]
    enemies: Slots
    allies: Slots
    chooser: Tensor  # [choices]: the fighter's row, in rising order
    action: Tensor  # [choices]
    entry: Tensor  # [choices]: the score of the action itself
    move: Tensor  # [moves]: the choices that name a square
    move_entries: Tensor  # [scores, moves]: of what that square is like
    sighting: Tensor  # [sightings]: each of those choices again, once for each of the first known enemies
    sighting_entry: Tensor  # [sightings]: that enemy's score for being so far from the square, behind so many walls


def constant(values: Any, dtype: torch.dtype = torch.int64) -> Tensor:
    """A table that moves with its module, but is not among its weights."""
    return nn.Buffer(torch.tensor(np.asarray(values)).to(dtype), persistent=False)


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table.flatten()[index]`, at a third of the cost."""
    return table.flatten().index_select(0, index.flatten()).view(index.shape)


class FeatureExtractor(nn.Module):
    """Fighters and slots are padded to a multiple of `pad_to`, as bf16 products are compiled anew for each shape.

    `nonzero` is given only truth values, because onnxruntime has no kernel for it on int8.
    """

    def __init__(self, ruleset: AnyRuleset, columns: Columns, blind: bool) -> None:
        super().__init__()
        self.blind, self.pad_to, self.fields = blind, 256, ruleset.fields
        self.widths = len(columns.own), len(columns.enemy), len(columns.ally)
        self.own_fields = constant(
            [at for at, name in enumerate(self.fields) if not name.startswith(("enemies.", "allies."))]
        )
        self.verbs = constant(np.unique(ruleset.actions.verbs)[1:])
        self.table = constant(np.array(ruleset.actions.slots) + 1)
        self.action_column = constant(columns.of_action, torch.int32)
        self.square_column = constant(columns.of_square, torch.int32)
        self.landmark_column = constant(columns.of_landmark[:, None], torch.int32)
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
        enemies, enemy_row = self._slots(observation, "enemies", FOES)
        allies, ally_row = self._slots(observation, "allies", FRIENDS)

        # Where each of a fighter's rows starts, once the three tables are laid end to end.
        own_width, enemy_width, ally_width = self.widths
        own_start = torch.arange(mask.shape[0], dtype=torch.int32, device=mask.device) * own_width
        enemy_start = enemy_row * enemy_width + own.shape[0] * own_width
        ally_start = ally_row * ally_width + (own.shape[0] * own_width + enemies.owner.shape[0] * enemy_width)
        starts = torch.cat([own_start[:, None], enemy_start, ally_start], 1)

        chooser, action = mask.bool().nonzero().t().contiguous().unbind()
        entry = take(starts, chooser * TABLES + take(self.table, action)) + take(self.action_column, action)
        move = (action < MOVES).nonzero().flatten()
        mover, step = take(chooser, move), take(action, move)
        move_entries = self._square_columns(grid, observation, mover, step) + take(own_start, mover)

        known = self._field(observation, "enemies", SIGHTED, "present").bool().index_select(0, mover)
        sighting, slot = known.nonzero().t().contiguous().unbind()
        mover, step = take(mover, sighting), take(step, sighting)
        enemy = mover * FOES + slot
        sighting_entry = take(enemy_start, enemy) + self._sighting_column(grid, observation, mover, step, enemy)
        return Features(
            own, enemies, allies, chooser, action, entry, move, move_entries, take(move, sighting), sighting_entry
        )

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

    def _slots(self, observation: Tensor, kind: str, count: int) -> tuple[Slots, Tensor]:
        """The slots in use, and the row among them of each of every fighter's slots."""
        present = self._field(observation, kind, count, "present").flatten()
        used = present.bool().nonzero().flatten()
        fields = self._block(observation, kind, count).flatten(0, 1).index_select(0, used)
        fields = self._padded(torch.cat([fields, self.which_slot.index_select(0, used % count)], 1))
        # Spare slots belong to the first spare fighter.
        owner = self._padded((used // count - observation.shape[0])[:, None]).flatten() + observation.shape[0]
        return Slots(fields, owner), (present.int().cumsum(0, dtype=torch.int32) - 1).view(-1, count)

    def _square_columns(self, grid: Tensor, observation: Tensor, mover: Tensor, step: Tensor) -> Tensor:
        """[scores, moves]: what the square that each move names is like."""
        square = grid.view(-1, len(PLANES)).index_select(0, mover * CELLS + take(self.move_cell, step))
        kinds = take(self.square_column, square.t().contiguous().int() + self.plane_start)

        def gap(field: str, steps: Tensor) -> Tensor:
            return (take(observation[:, self.fields.index(field)].int(), mover) - steps).abs()

        x, y = take(self.move_x, step), take(self.move_y, step)
        across, down = gap("me.centre_dx", x), gap("me.centre_dy", y)
        far = torch.stack([across + down, torch.maximum(across, down), gap("allies.0.dx", x) + gap("allies.0.dy", y)])
        return torch.cat([kinds, far.clamp(max=FARTHEST) + self.landmark_column])

    def _sighting_column(self, grid: Tensor, observation: Tensor, mover: Tensor, step: Tensor, enemy: Tensor) -> Tensor:
        """How far a move's square is from an enemy, and how many walls lie between them inside the crop."""
        x, y = (take(self._field(observation, "enemies", FOES, name).int(), enemy) for name in ("dx", "dy"))
        distance = (x - take(self.move_x, step)).abs() + (y - take(self.move_y, step)).abs()
        cell = (y.clamp(-RADIUS, RADIUS) + RADIUS) * CROP + x.clamp(-RADIUS, RADIUS) + RADIUS
        edges = grid[..., PLANES.index("edges")].contiguous().view(-1, CELLS)
        blocks = functional.pad(torch.cat([edges & 1 << EAST, edges & 1 << SOUTH], 1), (0, 1))
        line = self.edges_between.gather(1, (step * CELLS + cell).expand(LINE_EDGES, -1))
        walls = take(blocks, line.int().add_(mover.int() * blocks.shape[1])).clamp(max=1).sum(0, dtype=torch.int32)
        return walls.clamp(max=MOST_WALLS) * DISTANCES + distance.clamp(max=FARTHEST)
