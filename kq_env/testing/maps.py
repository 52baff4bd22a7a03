"""The invariants of a map, whether the true one or a team's."""

import numpy as np

from kq_env.arena.grid import (
    DOOR,
    EAST,
    HAZARD,
    INSIDE,
    MAX_SIDE,
    NORTH,
    OPEN,
    RADIUS,
    SOUTH,
    STRIDE,
    WALL,
    WEST,
)
from kq_env.rulesets.invariants import Array, Step

_ROWS, _COLUMNS = (each - RADIUS for each in np.ogrid[: MAX_SIDE + 2 * RADIUS, :STRIDE])


def is_water(marks: Array) -> Array:
    return np.asarray(marks & (INSIDE | HAZARD) == HAZARD)


def check_map(step: Step, worlds: Array, whose: str) -> None:
    """`worlds` has one `World` for each game. A place that is reported is a row and column, margin included."""
    edges, marks = (worlds["squares"][name].copy() for name in ("edges", "marks"))
    floor, water = marks & INSIDE != 0, is_water(marks)
    across = (_COLUMNS >= 0) & (worlds["width"][:, None, None] > _COLUMNS)
    rows = _ROWS[: marks.shape[1] // STRIDE]
    down = (rows >= 0) & (worlds["height"][:, None, None] > rows)
    step.require(~_grid(floor | water) | across & down, f"{whose} map lies within its game's width and height")
    for name, side, back, offset in (("east", EAST, WEST, 1), ("north", NORTH, SOUTH, -STRIDE)):
        near, far = edges >> side & DOOR, np.roll(edges, -offset, 1) >> back & DOOR
        floor_beyond = np.roll(floor, -offset, 1)
        to_water, to_land = floor & np.roll(water, -offset, 1), water & floor_beyond
        shore = to_water & (near == WALL) & (far == OPEN) | to_land & (near == OPEN) & (far == WALL)
        step.require(_grid((near == far) | shore), f"in {whose} map, neighbours agree on their edge, shores aside")
        sealed = (~to_water | (near == WALL)) & (~to_land | (far == WALL))
        step.require(_grid(sealed), f"in {whose} map, no edge leads into water")
        inner = floor & floor_beyond
        for key, passable in ((name, inner & (near & WALL == 0)), (f"{name}_by_door", inner & (near != WALL))):
            agreed = worlds["passages"][key]["rows"] == _rows(passable)
            step.require(agreed, f"in {whose} map, passages.{key} agrees with the squares")


def _grid(squares: Array) -> Array:
    return squares.reshape(len(squares), -1, STRIDE)


def _rows(squares: Array) -> Array:
    """As a `SquareSet` holds them: a word for each row."""
    on_map = _grid(squares)[:, RADIUS:-RADIUS, RADIUS : RADIUS + MAX_SIDE]
    on_map = np.pad(on_map, [(0, 0), (0, MAX_SIDE - on_map.shape[1]), (0, 0)])
    return np.packbits(on_map.ravel(), bitorder="little").view("<u4").reshape(-1, MAX_SIDE)
