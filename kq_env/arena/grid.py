"""Squares, sides and edges.

A square is one number, `row * STRIDE + column`. The map lies inside a margin as wide as a fighter's view, so neither
a neighbour nor a crop ever needs a bounds test.
"""

import numpy as np

from kq_env.native import Record, rule, span

MAX_SIDE = 32
RADIUS = 6  # of the crop, and of the longest move
STRIDE = 64
SQUARES = (MAX_SIDE + 2 * RADIUS) * STRIDE
NOWHERE = 0  # a square in the margin

NORTH, EAST, SOUTH, WEST = range(4)
SIDE_NAMES = ("north", "east", "south", "west")
STEP = np.array([-STRIDE, 1, STRIDE, -1])

# An edge is two bits of `Square.edges`: bit `side` says that it blocks, and bit `side + 4` that it is special.
OPEN, WALL, HAZARDOUS, DOOR = 0x00, 0x01, 0x10, 0x11
ALL_SIDES = 0x0F

# Square.marks
INSIDE, VISITED, BURNING, HAZARD, CLOUD, DARK, NOXIOUS, HIDDEN = (1 << bit for bit in range(8))
MARK_NAMES = ("inside", "visited", "burning", "hazard", "cloud", "dark", "noxious")

# Square.contents. The first three are drawn into each observation; a ruleset keeps the others.
ALLY, ENEMY, REMEMBERED, LOOT, PRIZE, DANGER = (1 << bit for bit in range(6))
CONTENT_NAMES = ("ally", "enemy", "remembered enemy", "loot", "prize", "danger")


class Square(Record):
    """These four bytes are also the four planes of the grid observation."""

    edges: int = span(0, 255)
    floor: int = span(0, 15)  # 0 is bare; the ruleset names the rest
    marks: int = span(0, 255)
    contents: int = span(0, 63)


@rule
def square_at(x: int, y: int) -> int:
    """The square `x` east and `y` south of the map's top left one."""
    return (y + RADIUS) * STRIDE + x + RADIUS


@rule
def x_of(square: int) -> int:
    return (square & (STRIDE - 1)) - RADIUS


@rule
def y_of(square: int) -> int:
    return (square >> 6) - RADIUS


@rule
def beside(square: int, side: int) -> int:
    return square + int(STEP[side & 3])


@rule
def opposite(side: int) -> int:
    return side ^ 2


@rule
def distance(a: int, b: int) -> int:
    """CORE-5: squares apart, with no diagonal steps and no regard for walls."""
    return abs(x_of(a) - x_of(b)) + abs(y_of(a) - y_of(b))
