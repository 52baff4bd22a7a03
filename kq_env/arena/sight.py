"""Lines of sight.

A row of the map is one word, with a bit for each edge that stops sight. A table holds, row by row, the edges that
each line touches, so testing a line is a few shifts and masks with next to no branching.
"""

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import MAX_SIDE, RADIUS, STRIDE, beside, distance, square_at, x_of, y_of
from kq_env.arena.state import SIGHT_ROWS, Game, World
from kq_env.native import Ints, lanes, rule

NORTH_BITS = MAX_SIDE - 1  # bit x of a row is the east edge of square x, and bit NORTH_BITS + x its north edge
_CHUNK = lanes.RUN  # rows tested at a time; nearly every line has ended or been stopped by then
_LINES = MAX_SIDE * STRIDE


def _touched_edges() -> NDArray[np.int64]:
    """[chunk, one end's square less the other's, row of the chunk], with bit 0 at the line's leftmost square."""
    row, down, across = np.ogrid[:MAX_SIDE, :MAX_SIDE, -MAX_SIDE:MAX_SIDE]
    wide, scale = abs(across), 2 * np.maximum(down, 1)
    # The squares that the line touches as it enters a row are `near` to `far`; they differ only at a corner.
    near = np.where(row > 0, -((down - wide * (2 * row - 1)) // scale), 0)
    far = (wide * (2 * row - 1) + down) // scale
    leaving = np.where(row < down, (wide * (2 * row + 1) + down) // scale, wide)

    def bits(first: NDArray[np.int64], last: NDArray[np.int64], extra: int) -> NDArray[np.int64]:
        low, high = np.where(across < 0, wide - last, first), np.where(across < 0, wide - first, last)
        return np.asarray((1 << np.clip(high + extra, 0, MAX_SIDE)) - (1 << np.clip(low, 0, MAX_SIDE)))

    touched = (row <= down) * (bits(near, leaving, 0) | (row > 0) * bits(near, far, 1) << NORTH_BITS)
    by_line = np.roll(touched.reshape(-1, _CHUNK, _LINES), -MAX_SIDE, 2)
    flat: NDArray[np.int64] = by_line.transpose(0, 2, 1).ravel()
    return flat


_TOUCHED = _touched_edges()


@rule
def edge_row(square: int, side: int) -> int:
    """The row whose word holds an inner edge."""
    return y_of(max(square, beside(square, side)))


@rule
def edge_bit(square: int, side: int) -> int:
    """The bit of that word."""
    return 1 << (x_of(min(square, beside(square, side))) if side & 1 else NORTH_BITS + x_of(square))


@rule
def set_edge_bit(rows: Ints, base: int, square: int, side: int, on: bool) -> None:
    row, bit = base + edge_row(square, side), edge_bit(square, side)
    rows[row] = rows[row] | bit if on else rows[row] & ~bit


@rule
def _clear(rows: Ints, base: int, start: int, end: int) -> bool:
    line, row = abs(end - start), base + y_of(min(start, end))
    shift = min(start & STRIDE - 1, end & STRIDE - 1) - RADIUS
    stopped = lanes.overlap(rows, row, _TOUCHED, line * _CHUNK, shift)
    if line > _CHUNK * STRIDE - MAX_SIDE + stopped * _LINES:  # one test, so one guess for the processor
        return _clear_further(rows, row, line, shift)
    return not stopped


@rule
def _clear_further(rows: Ints, row: int, line: int, shift: int) -> bool:
    for chunk in range(1, (line + MAX_SIDE) // (_CHUNK * STRIDE) + 1):
        if lanes.overlap(rows, row + chunk * _CHUNK, _TOUCHED, (chunk * _LINES + line) * _CHUNK, shift):
            return False
    return True


@rule
def clear_line(world: World, start: int, end: int) -> bool:
    """CORE-6: sight runs from centre to centre and is mutual. Any wall at a corner on the line stops it."""
    return _clear(world.opaque, 0, start, end)


@rule
def unveiled(game: Game, team: int, start: int, end: int) -> bool:
    """Whether a line is free of open edges that a team takes for walls."""
    return not game.veiled or _clear(game.veils, team * SIGHT_ROWS, start, end)


@rule
def in_view(game: Game, team: int, start: int, end: int) -> bool:
    """Whether one of a team, standing at `start`, can see the square `end`."""
    line = clear_line(game.world, start, end)
    return unveiled(game, team, start, end) if game.veiled & line else line


def clear_within(world: World, centre: int, radius: int) -> list[int]:
    """The squares of the map within `radius` of one, and in a clear line from it. Never compiled."""
    x, y = x_of(centre), y_of(centre)
    rows, columns = (
        range(max(0, at - radius), min(end, at + radius + 1)) for at, end in ((y, world.height), (x, world.width))
    )
    squares = (square_at(column, row) for row in rows for column in columns)
    return [square for square in squares if distance(centre, square) <= radius and clear_line(world, centre, square)]
