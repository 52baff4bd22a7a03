"""Reading and changing the map in a world."""

from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import ALL_SIDES, CLOUD, DOOR, INSIDE, WALL, beside, opposite, square_at, x_of, y_of
from kq_env.arena.sight import set_edge_bit
from kq_env.arena.state import World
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
def is_opaque(world: World, square: int, side: int) -> bool:
    """A cloud is opaque all round, so it hides what is in it too."""
    return blocked(world, square, side) or marked(world, square, CLOUD) or marked(world, beside(square, side), CLOUD)


@rule
def shade(world: World, square: int) -> None:
    """Bring `opaque` up to date for a square's edges."""
    for side in range(4):
        far = beside(square, side)
        if 0 <= x_of(far) < world.width and 0 <= y_of(far) < world.height:
            set_edge_bit(world.opaque, 0, square, side, is_opaque(world, square, side))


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
