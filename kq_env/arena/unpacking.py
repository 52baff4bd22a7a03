"""The kernel behind the float forms: observations in bytes go in, and come out as float32."""

from typing import Any

import numpy as np

from kq_env.arena import square_values
from kq_env.arena.grid import CONTENT_NAMES, MARK_NAMES, RADIUS
from kq_env.arena.observation import CROP
from kq_env.native import Ints, copy_run, fill, rule, unaliased
from kq_env.native.threads import next_game

EDGE_BITS, FLOOR_BITS, MARK_BITS, CONTENT_BITS = 8, 4, len(MARK_NAMES), len(CONTENT_NAMES)
COMPACT_PLANES = ("east", "south", "feature", "occupant")
EVERY_BIT = -1  # in place of a radius

_PER_SQUARE = EDGE_BITS + FLOOR_BITS + MARK_BITS + CONTENT_BITS
_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float32).ravel()  # eight for each byte
_EDGES = np.stack([square_values.EAST, square_values.SOUTH], axis=1).ravel()  # two for each index of those tables
_INSIDE = np.stack([square_values.FEATURE, square_values.OCCUPANT.repeat(256)], axis=1).ravel()
_RUN = 16  # the linker vectorises no loop, unless it has a fixed length and can be unrolled


def unpack(
    taken: Ints,
    thread: int,
    grids: Any,
    fields: Any,
    masks: Any,
    factors: Any,
    radius: int,
    fields_out: Any,
    map_out: Any,
    map_start: int,
    masks_out: Any,
) -> None:
    """Each array has a row for each fighter. The map is written from column `map_start`, and masks if there is room."""
    row = next_game(taken, thread, -1, len(fields))
    while row < len(fields):
        _scale(fields[row], factors, fields_out[row])
        if _is_blank(grids[row]):
            fill(map_out[row], map_start, map_out.shape[1] - map_start, 0)
        elif radius == EVERY_BIT:
            _every_bit(grids[row], map_out[row], map_start)
        else:
            _nearby(grids[row], radius, map_out[row], map_start)
        if len(masks_out):
            _widen(masks[row], masks_out[row])
        row = next_game(taken, thread, row, len(fields))


@rule
def _is_blank(grid: Any) -> bool:
    """As a dead fighter's is. Zeros are written three times as fast as anything else."""
    for y in range(CROP):
        bits = np.uint8(0)
        for byte in range(4 * CROP):
            bits = np.uint8(bits | grid[4 * CROP * y + byte])
        if bits != 0:
            return False
    return True


@rule
def _every_bit(grid: Any, out: Any, start: int) -> None:
    """The marks are copied as a whole byte, which is one store; the contents then overwrite its spare bit."""
    for square in range(CROP * CROP):
        at = start + square * _PER_SQUARE
        copy_run(out, at, _BITS, 8 * int(grid[4 * square]), EDGE_BITS)
        copy_run(out, at + EDGE_BITS, _BITS, 8 * int(grid[4 * square + 1]), FLOOR_BITS)
        copy_run(out, at + EDGE_BITS + FLOOR_BITS, _BITS, 8 * int(grid[4 * square + 2]), 8)
        copy_run(out, at + _PER_SQUARE - CONTENT_BITS, _BITS, 8 * int(grid[4 * square + 3]), CONTENT_BITS)


@rule
def _nearby(grid: Any, radius: int, out: Any, at: int) -> None:
    for y in range(RADIUS - radius, RADIUS + radius + 1):
        for square in range(y * CROP + RADIUS - radius, y * CROP + RADIUS + radius + 1):
            edges, marks, contents = int(grid[4 * square]), int(grid[4 * square + 2]), int(grid[4 * square + 3]) & 63
            copy_run(out, at, _EDGES, 2 * edges, 2)
            copy_run(out, at + 2, _INSIDE, 2 * (contents << 8 | marks), 2)
            at += 4


@unaliased
def _scale(fields: Any, factors: Any, out: Any) -> None:
    for run in range(len(fields) // _RUN):
        for place in range(_RUN):
            out[run * _RUN + place] = fields[run * _RUN + place] * factors[run * _RUN + place]
    for field in range(len(fields) // _RUN * _RUN, len(fields)):
        out[field] = fields[field] * factors[field]


@unaliased
def _widen(mask: Any, out: Any) -> None:
    for run in range(len(mask) // _RUN):
        for place in range(_RUN):
            out[run * _RUN + place] = mask[run * _RUN + place]
    for action in range(len(mask) // _RUN * _RUN, len(mask)):
        out[action] = mask[action]
