"""Actions and observations by name."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.api.team import Observations
from kq_env.arena.grid import CONTENT_NAMES, MARK_NAMES, SIDE_NAMES
from kq_env.arena.observation import PLANES
from kq_env.errors import match_name
from kq_env.rulesets.base import AnyRuleset

_BITS_OF_PLANE = {
    "edges": [*(f"blocked_{side}" for side in SIDE_NAMES), *(f"special_{side}" for side in SIDE_NAMES)],
    "floor": [f"floor_bit_{bit}" for bit in range(4)],
    "marks": list(MARK_NAMES),
    "contents": [name.replace(" ", "_") for name in CONTENT_NAMES],
}
GRID_BITS = [name for plane in PLANES for name in _BITS_OF_PLANE[plane]]
_USED_BITS = [8 * index + bit for index, plane in enumerate(PLANES) for bit in range(len(_BITS_OF_PLANE[plane]))]


def unpack_grid(grid: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The grid's four bytes a square as planes of 0 and 1, one for each of `GRID_BITS`, channels last."""
    return np.unpackbits(grid, axis=-1, bitorder="little").take(_USED_BITS, axis=-1)


class Names:
    """`actions` names each action and `fields` each number of the `observation` vector, in order."""

    def __init__(self, ruleset: AnyRuleset) -> None:
        self.actions, self.fields = tuple(ruleset.actions.names), tuple(ruleset.fields)
        self.floors = tuple(ruleset.floors)

    def action(self, name: str) -> int:
        return self.actions.index(match_name("action", name, self.actions))

    def field(self, name: str) -> int:
        return self.fields.index(match_name("field", name, self.fields))

    def legal(self, observation: Observations) -> list[str]:
        """The actions open to one fighter."""
        return [self.actions[action] for action in np.flatnonzero(observation["action_mask"])]

    def read(self, observations: Observations) -> dict[str, NDArray[Any]]:
        """Each field by name: a number for one fighter, or a view [games, fighters] for a batch."""
        return dict(zip(self.fields, np.moveaxis(observations["observation"], -1, 0), strict=True))

    def plane(self, observations: Observations, name: str) -> NDArray[np.uint8]:
        """One of `GRID_BITS`, [..., 13, 13]."""
        return unpack_grid(observations["grid"])[..., GRID_BITS.index(match_name("plane", name, GRID_BITS))]
