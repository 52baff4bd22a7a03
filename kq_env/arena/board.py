"""Reading and changing the map in a world."""

from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import (
    ALL_SIDES,
    CLOUD,
    DOOR,
    EAST,
    HAZARD,
    INSIDE,
    VISITED,
    WALL,
    beside,
    opposite,
    square_at,
    x_of,
    y_of,
)
from kq_env.arena.sight import set_edge_bit
from kq_env.arena.state import SquareSet, World
from kq_env.native import rule


@rule
def edge(world: World, square: int, side: int) -> int:
    """MAP-1: what stands on one side of a square: OPEN, WALL, DOOR or HAZARDOUS."""
    return world.squares[square].edges >> side & DOOR


@rule
def blocked(world: World, square: int, side: int) -> bool:
    return world.squares[square].edges >> side & WALL != 0


@rule
def marked(world: World, square: int, mark: int) -> bool:
    return world.squares[square].marks & mark != 0


@rule
def is_inner(world: World, square: int, side: int) -> bool:
    """Whether an edge has floor on both sides."""
    return marked(world, square, INSIDE) and marked(world, beside(square, side), INSIDE)


@rule
def inner_doors(world: World, square: int) -> int:
    """A bit for each side of a square that has a shut door with floor beyond it."""
    edges = world.squares[square].edges
    doors = edges & edges >> 4 & ALL_SIDES
    for side in range(4):
        if doors >> side & 1 and not is_inner(world, square, side):
            doors ^= 1 << side
    return doors


@rule
def is_water(world: World, square: int) -> bool:
    """HOUSE-7: water is a hazard that is not floor."""
    return world.squares[square].marks & (INSIDE | HAZARD) == HAZARD


@rule
def is_walled(world: World, square: int, side: int) -> bool:
    """Whether a wall or door stands on an edge. A shore is blocked from the land alone, which is how it differs."""
    return blocked(world, square, side) and blocked(world, beside(square, side), opposite(side))


@rule
def make_water(world: World, square: int) -> None:
    """Flood a square of floor, leaving any walls round it."""
    here = world.squares[square]
    for side in range(4):
        far = beside(square, side)
        if not blocked(world, far, opposite(side)):
            here.edges &= ~(DOOR << side)
            world.squares[far].edges |= (WALL << opposite(side)) * marked(world, far, INSIDE)
    here.marks = HAZARD


@rule
def is_opaque(world: World, square: int, side: int) -> bool:
    """A cloud is opaque all round, so it hides what is in it too."""
    clouded = marked(world, square, CLOUD) or marked(world, beside(square, side), CLOUD)
    return clouded or is_walled(world, square, side)


@rule
def shade(world: World, square: int) -> None:
    """Bring `opaque` and `passages` up to date for a square's edges."""
    for side in range(4):
        far = beside(square, side)
        if 0 <= x_of(far) < world.width and 0 <= y_of(far) < world.height:
            set_edge_bit(world.opaque, 0, square, side, is_opaque(world, square, side))
            _note_passage(world, square, side)


@rule
def _note_passage(world: World, square: int, side: int) -> None:
    passages, inner = world.passages, is_inner(world, square, side)
    free = inner and not blocked(world, square, side)
    by_door = free or (inner and edge(world, square, side) == DOOR)
    owner = square if side <= EAST else beside(square, side)
    _put_square(passages.east if side & 1 else passages.north, owner, free)
    _put_square(passages.east_by_door if side & 1 else passages.north_by_door, owner, by_door)


@rule
def _put_square(squares: SquareSet, square: int, member: bool) -> None:
    x, y = x_of(square), y_of(square)
    squares.rows[y] = squares.rows[y] & ~(1 << x) | member << x


@rule
def visit(world: World, square: int) -> None:
    world.squares[square].marks |= VISITED
    _put_square(world.passages.visited, square, True)


@rule
def put_edge(world: World, square: int, side: int, kind: int) -> None:
    """Write an edge into both of its squares, leaving `opaque` to the caller."""
    near, far, back = world.squares[square], world.squares[beside(square, side)], opposite(side)
    near.edges = near.edges & ~(DOOR << side) | kind << side
    far.edges = far.edges & ~(DOOR << back) | kind << back


@rule
def random_square(world: World, dice: Dice) -> int:
    """Any square of the map's rectangle; a drawn map may have solid rock there."""
    return square_at(below(dice, world.width), below(dice, world.height))
