"""The network's tables of scores: the fighter's own, and a row for each enemy, teammate and verb aimed at squares.

Each column has traits, such as its verb or how far it is. Columns with a trait in common share weights, so what is
learnt of one square or distance carries over to those like it. Inputs, columns and traits all have names, by which
stored weights are fitted to a later version of the rules.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import RADIUS
from kq_env.arena.observation import PLANES
from kq_env.arena.state import FOES, FRIENDS, MOVES, NOBODY
from kq_env.rulesets.base import AnyRuleset
from kq_train.relations import OF_ALLY, OF_ENEMY
from kq_train.squares import FARTHEST, MOST_WALLS, MOVE_LENGTH, MOVE_X, MOVE_Y, PROGRESSES, kinds_of_square

DISTANCES = FARTHEST + 1
SIGHTINGS = (MOST_WALLS + 1) * DISTANCES
LANDMARKS = ("centre", "centre in rings", "nearest ally", "objective")  # a square is scored by its distance from each
PATHS = ("paths.objective", "paths.trail", "paths.unexplored", "paths.safety")  # and by its progress along each
SLOT_ROWS = 1 + FOES + FRIENDS  # a fighter's rows of scores, before those of the aimed verbs

Labels = dict[str, list[str]]  # the name of each place along each axis of the weights that depends on the ruleset


class Layout(NamedTuple):
    """A ruleset's observation fields, and the lists of its `ActionTable`."""

    fields: Sequence[str]
    names: Sequence[str]
    verbs: Sequence[int]
    slots: Sequence[int]
    offsets: Sequence[int]

    @classmethod
    def of(cls, ruleset: AnyRuleset) -> Self:
        actions = ruleset.actions
        return cls(ruleset.fields, actions.names, actions.verbs, actions.slots, actions.offsets)


class Table(NamedTuple):
    columns: list[str]
    trait_names: list[str]
    traits: NDArray[np.float64]  # [columns, traits]


class Columns:
    """Where each action's scores are.

    | Table | Its columns |
    |---|---|
    | `own` | actions that name no fighter and are not aimed, then what a move's square is like |
    | `enemy` | sightings of that enemy from a move's square, then verbs |
    | `ally` | verbs |
    | `aimed` | ranges, what the square aimed at is like, then sightings of any enemy from there |
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        names, verbs, slots, offsets = map(np.array, layout[1:])
        aimed, at_ally = (offsets != NOBODY) & (np.arange(len(names)) >= MOVES), slots >= FOES
        own = (slots == NOBODY) & ~aimed
        at_enemy = ~own & ~at_ally & ~aimed
        enemy_verbs, enemy_column = np.unique(verbs[at_enemy], return_inverse=True)
        ally_verbs, ally_column = np.unique(verbs[at_ally], return_inverse=True)
        aimed_verbs, aimed_row = np.unique(verbs[aimed], return_inverse=True)
        self.aimed_verbs: list[str] = names[aimed_verbs].tolist()

        self.offset = np.concatenate([[0], offsets[1:]])  # waiting is scored as a move to the fighter's own square
        self.row = slots + 1
        self.row[aimed] = SLOT_ROWS + aimed_row
        self.of_action = np.cumsum(own) - 1
        self.of_action[at_enemy], self.of_action[at_ally] = SIGHTINGS + enemy_column, ally_column
        self.of_action[aimed] = MOVE_LENGTH[offsets[aimed]]
        self.first_of_square = np.where(aimed, RADIUS + 1, own.sum())

        # These three count from `first_of_square`.
        self.of_kind = kinds_of_square()
        kinds = self.of_kind.max() + 1
        self.of_landmark = kinds + DISTANCES * np.arange(len(LANDMARKS))
        self.of_path = kinds + DISTANCES * len(LANDMARKS) + PROGRESSES * np.arange(len(PATHS))
        square = _joined(
            _numbered("kind", np.zeros((kinds, 1))),
            *(_numbered(name, _at_least(DISTANCES)) for name in LANDMARKS),
            *(_numbered(name, _progress_traits()) for name in PATHS),
        )
        self.square_width = len(square.columns)

        sightings = _numbered("sighting", _sighting_traits())
        self.own = _joined(_own_actions(names, verbs, own), square)
        self.enemy = _joined(sightings, _verbs(names[enemy_verbs].tolist()))
        self.ally = _verbs(names[ally_verbs].tolist() or ["none"])
        self.aimed = _joined(_numbered("range", _at_least(RADIUS + 1)), square, sightings)

    def labels(self) -> Labels:
        """By the module that they belong to, as in `enemies.inputs`."""
        fields, names, verbs, *_ = self.layout
        own = [name for name in fields if not name.startswith(("enemies.", "allies."))]
        own += [f"underfoot {bit}" for bit in range(8 * len(PLANES))]
        own += [f"may {names[verb]}" for verb in sorted(set(verbs))[1:]]
        labels = {"inputs": own, "aimed.verbs": self.aimed_verbs}
        for kind, related in (("enemies", OF_ENEMY), ("allies", OF_ALLY)):
            slot = [name.removeprefix(f"{kind}.0.") for name in fields if name.startswith(f"{kind}.0.")]
            labels[f"{kind}.inputs"] = slot + [f"slot {number}" for number in range(max(FOES, FRIENDS))]
            labels[f"{kind}.inputs"] += [f"relation {name}" for name in related]
        for module, table in {"": self.own, "enemies.": self.enemy, "allies.": self.ally, "aimed.": self.aimed}.items():
            labels |= {f"{module}columns": table.columns, f"{module}traits": table.trait_names}
        return labels


def _own_actions(names: NDArray[np.str_], verbs: NDArray[np.int64], own: NDArray[np.bool_]) -> Table:
    moves = np.zeros((own.sum(), RADIUS + 2))
    moves[:MOVES, :RADIUS] = MOVE_LENGTH[:, None] > np.arange(RADIUS)
    moves[:MOVES, RADIUS:] = np.stack([MOVE_X, MOVE_Y], axis=1) / RADIUS
    distinct, counts = np.unique(verbs[own], return_counts=True)
    shared = distinct[counts > 1]
    trait_names = [*(f"move {trait}" for trait in range(RADIUS + 2)), *names[shared].tolist()]
    return Table(names[own].tolist(), trait_names, np.hstack([moves, verbs[own, None] == shared]))


def _at_least(count: int) -> NDArray[np.float64]:
    """Whether a number is at least 0, at least 1, and so on."""
    return np.tri(count) - 0.5


def _progress_traits() -> NDArray[np.float64]:
    """The last column stands for no known path, and has no trait."""
    return np.pad(_at_least(PROGRESSES - 1), ((0, 1), (0, 0)))


def _sighting_traits() -> NDArray[np.float64]:
    walls = np.repeat(np.eye(MOST_WALLS + 1), DISTANCES, axis=0)
    distances = np.tile(_at_least(DISTANCES), (MOST_WALLS + 1, 1))
    return np.hstack([walls, distances, distances * walls[:, :1]])


def _numbered(name: str, traits: NDArray[np.float64]) -> Table:
    columns, trait_names = ([f"{name} {number}" for number in range(count)] for count in traits.shape)
    return Table(columns, trait_names, traits)


def _verbs(names: list[str]) -> Table:
    return Table(names, ["verb"], np.zeros((len(names), 1)))


def _joined(*tables: Table) -> Table:
    columns: list[str] = []
    trait_names: list[str] = []
    traits = np.zeros(np.sum([table.traits.shape for table in tables], axis=0))
    for table in tables:
        top, left = len(columns), len(trait_names)
        columns += table.columns
        trait_names += table.trait_names
        traits[top : len(columns), left : len(trait_names)] = table.traits
    return Table(columns, trait_names, traits)
