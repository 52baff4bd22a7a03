"""Tables that describe the square an action names, in terms that do not change when the map is turned or mirrored."""

import functools

import numpy as np
from numpy.typing import NDArray

from kq_env.arena import grid
from kq_env.arena.grid import ALL_SIDES, EAST, NORTH, RADIUS, SOUTH, WEST
from kq_env.arena.layout import LOOKAHEAD
from kq_env.arena.observation import CROP
from kq_env.arena.paths import MOVE_OFFSETS

CELLS = CROP * CROP
NO_EDGE = 2 * CELLS  # edges are numbered: the east side of each cell of the crop, then the south side of each
LINE_EDGES = 10  # the most that are looked at on one line
FARTHEST = 15  # longer distances count as this
MOST_WALLS = 2
WAYPOINT_SIDE = 2 * LOOKAHEAD + 1  # of the block of squares that a path's first steps may lead to
NO_WAYPOINT = WAYPOINT_SIDE**2
PROGRESSES = 2 * RADIUS + 2  # from -RADIUS to RADIUS, then one for no known path

MOVE_X, MOVE_Y = np.array(MOVE_OFFSETS).T
MOVE_LENGTH = abs(MOVE_X) + abs(MOVE_Y)
MOVE_CELL = (MOVE_Y + RADIUS) * CROP + MOVE_X + RADIUS

# A square is known by the first of these that it has.
_MARKS = (grid.BURNING, grid.HAZARD, grid.NOXIOUS, grid.CLOUD, grid.DARK, grid.VISITED)
_CONTENTS = (grid.DANGER, grid.ENEMY, grid.ALLY, grid.PRIZE, grid.LOOT, grid.REMEMBERED)


def _shape(edges: int) -> int:
    """Open floor, beside a wall, corner, dead end, cell or hallway; and each again with a door or hazard beside."""
    walls = edges & ALL_SIDES
    hallway = walls in (1 << NORTH | 1 << SOUTH, 1 << EAST | 1 << WEST)
    return (5 if hallway else walls.bit_count()) + 6 * (edges > ALL_SIDES)


def _first_of(bits: tuple[int, ...], value: int) -> int:
    return next((place for place, bit in enumerate(bits) if value & bit), len(bits))


def kinds_of_square() -> NDArray[np.int64]:
    """[plane, byte]: what a byte of the grid says of a square, numbered through all the planes."""
    kinds = np.array(
        [(_shape(byte), byte & 15, _first_of(_MARKS, byte), _first_of(_CONTENTS, byte)) for byte in range(256)]
    ).T
    counts = kinds.max(axis=1) + 1
    numbered: NDArray[np.int64] = kinds + (counts.cumsum() - counts)[:, None]
    return numbered


def progress_along_paths() -> NDArray[np.int64]:
    """[waypoint, move]: RADIUS more than the steps of progress that a move makes, as far as a path's waypoint shows.

    The waypoint is LOOKAHEAD steps along the path, however it bends, and a move that goes on the same way gains more.
    """
    y, x = (np.indices((WAYPOINT_SIDE, WAYPOINT_SIDE)) - LOOKAHEAD).reshape(2, -1, 1)
    length, left = abs(x) + abs(y), abs(MOVE_X - x) + abs(MOVE_Y - y)
    onward = abs(MOVE_X - x) * (MOVE_X * x > 0) + abs(MOVE_Y - y) * (MOVE_Y * y > 0)
    passes = (length + left == MOVE_LENGTH) & (2 * onward >= left)
    progress = np.where(passes, LOOKAHEAD + onward, length - left).clip(-RADIUS, RADIUS)
    return np.pad(progress + RADIUS, ((0, 1), (0, 0)), constant_values=PROGRESSES - 1)


@functools.cache
def edges_between() -> NDArray[np.int16]:
    """[move, cell, LINE_EDGES]: the edges that touch the line from a move's square to a cell, then NO_EDGE."""
    y, x = (np.indices((CROP, CROP), np.int16) - RADIUS).reshape(2, CELLS)
    x0, y0 = MOVE_X.astype(np.int16)[:, None, None], MOVE_Y.astype(np.int16)[:, None, None]
    dx, dy = x[:, None] - x0, y[:, None] - y0
    touched = np.concatenate([_touches(x - x0, y - y0, dx, dy), _touches(y - y0, x - x0, dy, dx)], axis=2)
    edges = np.where(touched, np.arange(NO_EDGE, dtype=np.int16), np.int16(NO_EDGE))
    return np.ascontiguousarray(np.sort(edges, axis=2)[..., :LINE_EDGES])


def _touches(
    x: NDArray[np.int16], y: NDArray[np.int16], dx: NDArray[np.int16], dy: NDArray[np.int16]
) -> NDArray[np.bool_]:
    """Whether the line from (0, 0) to (dx, dy) meets the side of square (x, y) at x + 1/2, its corners included."""
    spans = (np.minimum(dx, 0) <= x) & (x < np.maximum(dx, 0))
    meets: NDArray[np.bool_] = spans & (abs((2 * x + 1) * dy - 2 * y * dx) <= abs(dx))
    return meets
