"""Look up actions, observation fields and grid planes by name."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.api.buffers import Observations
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
    """Unpack a `[..., 13, 13, 4]` grid of bytes into channels of 0 and 1, one for each name in `GRID_BITS`."""
    return np.unpackbits(grid, axis=-1, bitorder="little").take(_USED_BITS, axis=-1)


class Names:
    """The names of one ruleset's actions and observation fields. Every environment has one, as `names`.

    The methods that read observations take the default `form="bytes"`.

    Attributes:
        actions: The name of each action, in the order of the action space.
        fields: The name of each number in the `observation` vector, in order.
        floors: The name of each value of the grid's floor byte.
    """

    def __init__(self, ruleset: AnyRuleset) -> None:
        self.actions, self.fields = tuple(ruleset.actions.names), tuple(ruleset.fields)
        self.floors = tuple(ruleset.floors)

    def action(self, name: str) -> int:
        """The number of the action called `name`, such as "wait" or "move_n1"."""
        return self.actions.index(match_name("action", name, self.actions))

    def field(self, name: str) -> int:
        """The index in the `observation` vector of the field called `name`, such as "me.hp"."""
        return self.fields.index(match_name("field", name, self.fields))

    def legal(self, observation: Observations) -> list[str]:
        """The names of the actions that one fighter's action mask allows."""
        return [self.actions[action] for action in np.flatnonzero(observation["action_mask"])]

    def read(self, observations: Observations) -> dict[str, NDArray[Any]]:
        """The `observation` vector as a dict by field name: numbers for one fighter, arrays for a batch."""
        return dict(zip(self.fields, np.moveaxis(observations["observation"], -1, 0), strict=True))

    def plane(self, observations: Observations, name: str) -> NDArray[np.uint8]:
        """The grid channel called `name`, such as "blocked_north", as `[..., 13, 13]` of 0 and 1."""
        return unpack_grid(observations["grid"])[..., GRID_BITS.index(match_name("plane", name, GRID_BITS))]
