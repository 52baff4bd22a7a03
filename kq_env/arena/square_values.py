"""Tables that sum up a square's bytes as numbers from -1 to 1, for the global state and the compact observation."""

import numpy as np

from kq_env.arena import grid

_BYTES = np.arange(256)
FLOOR = np.minimum(_BYTES / grid.Square.fields["floor"].high, 1).astype(np.float32)
EAST, SOUTH = (  # by `edges`
    np.select([kinds == grid.WALL, kinds == grid.DOOR, kinds == grid.HAZARDOUS], [1, 0.5, -1]).astype(np.float32)
    for kinds in (_BYTES >> grid.EAST & grid.DOOR, _BYTES >> grid.SOUTH & grid.DOOR)
)


def _first_that_applies(values: dict[int, float], size: int) -> np.ndarray:
    return np.select([np.arange(size) & bits != 0 for bits in values], [*values.values()]).astype(np.float32)


FEATURE = _first_that_applies(  # by `contents << 8 | marks`
    {
        grid.DANGER << 8 | grid.BURNING | grid.HAZARD | grid.NOXIOUS: -1,
        grid.PRIZE << 8: 1,
        grid.CLOUD | grid.DARK: -0.5,
        grid.LOOT << 8: 0.5,
    },
    1 << 14,
)
OCCUPANT = _first_that_applies({grid.ENEMY: -1, grid.ALLY: 1, grid.REMEMBERED: -0.5}, 64)  # by `contents`
