"""Lay out the floor plan: a map drawn by hand, or a new one of hallways and rooms."""

from collections.abc import Sequence

from kq_env.arena.board import blocked, edge, is_inner, is_water, make_water, marked, put_edge, random_square
from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import (
    ALL_SIDES,
    DOOR,
    EAST,
    INSIDE,
    MAX_SIDE,
    NORTH,
    NOWHERE,
    OPEN,
    SOUTH,
    WALL,
    WEST,
    beside,
    square_at,
)
from kq_env.arena.paths import FAR, Flood, flood_from
from kq_env.arena.set_pieces import is_in_set_piece, place_set_piece
from kq_env.arena.sight import NORTH_BITS
from kq_env.arena.state import Placement, Setup, World, draw_from
from kq_env.native import Record, copy_record, copy_run, count_bits, fill, lowest_bit, many, rule, scratch, span, wipe

MAX_BLOCKS = MAX_SIDE * MAX_SIDE // 2
NO_HALLWAY = 4
DETOUR = 8  # steps: the longest way round a square of water


class Block(Record):
    """A rectangle that will become a room, or be cut in two by a hallway."""

    x: int = span(0, MAX_SIDE)
    y: int = span(0, MAX_SIDE)
    width: int = span(0, MAX_SIDE)
    height: int = span(0, MAX_SIDE)
    front: int = span(0, NO_HALLWAY)  # the side that lies along a hallway


class Blocks(Record):
    waiting: int = span(0, MAX_BLOCKS)
    rooms: int = span(0, MAX_BLOCKS)
    stack: Sequence[Block] = many(Block, MAX_BLOCKS)
    room: Sequence[Block] = many(Block, MAX_BLOCKS)


@rule
def lay_out(world: World, setup: Setup, placement: Placement, dice: Dice) -> None:
    """MAP-19: give a world its floor plan, clearing whatever a larger map left there."""
    wipe(placement)
    for y in range(-1, setup.height + 1):
        if setup.drawn:
            copy_run(world.squares, square_at(-1, y), setup.plan, square_at(-1, y), setup.width + 2)
        else:
            fill(world.squares, square_at(-1, y), setup.width + 2, 0)
    if not setup.drawn:
        _generate(world, draw_from(dice, setup.room_side), draw_from(dice, setup.doorways), dice)
        _open_up(world, draw_from(dice, setup.openness), dice)
        _hang_doors(world, draw_from(dice, setup.doors), dice)
        if setup.piece_width:
            place_set_piece(world, setup, placement, dice)
        _dig_ponds(world, placement, draw_from(dice, setup.water), dice)
    wipe(world.passages)
    fill(world.opaque, 0, setup.height, 0)
    for y in range(world.height):
        _index_row(world, y)


@rule
def _index_row(world: World, y: int) -> None:
    """What `shade` does for one square, for a whole row of a map with no clouds."""
    east = north = west = south = east_special = north_special = inside = above = 0
    for x in range(world.width):
        here, over = world.squares[square_at(x, y)], world.squares[square_at(x, y - 1)]
        east, north = east | (here.edges >> EAST & 1) << x, north | (here.edges >> NORTH & 1) << x
        west, south = west | (here.edges >> WEST & 1) << x, south | (over.edges >> SOUTH & 1) << x
        east_special |= (here.edges >> EAST + 4 & 1) << x
        north_special |= (here.edges >> NORTH + 4 & 1) << x
        inside, above = inside | (here.marks & INSIDE) << x, above | (over.marks & INSIDE) << x
    world.opaque[y] = east & west >> 1 | ((north & south) << NORTH_BITS if y else 0)
    passages = world.passages
    passages.east.rows[y], passages.north.rows[y] = inside & inside >> 1 & ~east, inside & above & ~north
    passages.east_by_door.rows[y] = inside & inside >> 1 & (~east | east_special)
    passages.north_by_door.rows[y] = inside & above & (~north | north_special)


@rule
def copy_plan(target: World, source: World, setup: Setup) -> None:
    for y in range(-1, setup.height + 1):
        start = square_at(-1, y)
        copy_run(target.squares, start, source.squares, start, setup.width + 2)
    copy_run(target.opaque, 0, source.opaque, 0, setup.height)
    copy_record(target.passages, source.passages)


@rule
def _generate(world: World, room_side: int, doorways: int, dice: Dice) -> None:
    """Cut the map with hallways, each at right angles to the last, and wall in the blocks that are left.

    Every hallway meets the one before it and every room opens onto one, so the map is connected without its doors.
    Further doorways make the loops.
    """
    for y in range(world.height):
        for square in range(square_at(0, y), square_at(world.width, y)):
            world.squares[square].marks = INSIDE
    blocks = scratch(Blocks)
    blocks.waiting = blocks.rooms = 0
    _push(blocks, 0, 0, world.width, world.height, NO_HALLWAY)
    _wall_in(world, blocks.stack[0])
    while blocks.waiting:
        _cut(blocks, room_side, dice)
    for index in range(blocks.rooms):
        _wall_in(world, blocks.room[index])
    for index in range(blocks.rooms):
        room = blocks.room[index]
        _open_doorway(world, room, room.front, dice)
        turn = below(dice, 3)
        for extra in range(doorways - 1):
            # A side against the outer wall cannot open, so the next side is tried.
            for tried in range(3):
                if _open_doorway(world, room, (room.front + 1 + (turn + extra + tried) % 3) & 3, dice):
                    break


@rule
def _set(block: Block, x: int, y: int, width: int, height: int, front: int) -> None:
    block.x, block.y, block.width, block.height, block.front = x, y, width, height, front


@rule
def _push(blocks: Blocks, x: int, y: int, width: int, height: int, front: int) -> None:
    _set(blocks.stack[blocks.waiting], x, y, width, height, front)
    blocks.waiting += 1


@rule
def _cut(blocks: Blocks, room_side: int, dice: Dice) -> None:
    blocks.waiting -= 1
    block = blocks.stack[blocks.waiting]
    x, y, width, height, front = block.x, block.y, block.width, block.height, block.front
    upright = below(dice, 2) == 0 if front == NO_HALLWAY else front == NORTH or front == SOUTH
    length = width if upright else height
    if front != NO_HALLWAY and length <= room_side:
        _set(blocks.room[blocks.rooms], x, y, width, height, front)
        blocks.rooms += 1
        return
    margin = max(1, length // 3)
    at = margin + below(dice, length - 2 * margin)
    if upright:
        _push(blocks, x, y, at, height, EAST)
        _push(blocks, x + at + 1, y, width - at - 1, height, WEST)
    else:
        _push(blocks, x, y, width, at, SOUTH)
        _push(blocks, x, y + at + 1, width, height - at - 1, NORTH)


@rule
def _wall_in(world: World, block: Block) -> None:
    for x in range(block.x, block.x + block.width):
        put_edge(world, square_at(x, block.y), NORTH, WALL)
        put_edge(world, square_at(x, block.y + block.height - 1), SOUTH, WALL)
    for y in range(block.y, block.y + block.height):
        put_edge(world, square_at(block.x, y), WEST, WALL)
        put_edge(world, square_at(block.x + block.width - 1, y), EAST, WALL)


@rule
def _open_doorway(world: World, room: Block, side: int, dice: Dice) -> bool:
    if side == NORTH or side == SOUTH:
        square = square_at(room.x + below(dice, room.width), room.y + (room.height - 1) * (side == SOUTH))
    else:
        square = square_at(room.x + (room.width - 1) * (side == EAST), room.y + below(dice, room.height))
    if not is_inner(world, square, side):
        return False
    put_edge(world, square, side, OPEN)
    return True


@rule
def _hang_doors(world: World, doors: int, dice: Dice) -> None:
    for _ in range(doors * 50):
        square, side = random_square(world, dice), below(dice, 4)
        if edge(world, square, side) == WALL and is_inner(world, square, side):
            put_edge(world, square, side, DOOR)
            doors -= 1
            if doors == 0:
                return


@rule
def _open_up(world: World, percent: int, dice: Dice) -> None:
    """Take out inner walls at random, which turns rooms into ruins and then into a field."""
    for y in range(world.height if percent else 0):
        for square in range(square_at(0, y), square_at(world.width, y)):
            for side in range(EAST, SOUTH + 1):
                if blocked(world, square, side) and is_inner(world, square, side) and below(dice, 100) < percent:
                    put_edge(world, square, side, OPEN)


@rule
def _dig_ponds(world: World, placement: Placement, squares: int, dice: Dice) -> None:
    """Flood so many squares, most of them beside the last, as far as there is room."""
    square = NOWHERE
    for _ in range(squares * 20):
        side = below(dice, 5)
        square = beside(square, side) if side < 4 and is_water(world, square) else random_square(world, dice)
        if marked(world, square, INSIDE) and not is_in_set_piece(placement, square) and _can_spare(world, square):
            make_water(world, square)
            squares -= 1
            if squares == 0:
                return


@rule
def _can_spare(world: World, square: int) -> bool:
    """Whether a square has no door, and a short way round it."""
    here, flood = world.squares[square], scratch(Flood)
    edges = here.edges + 0
    if edges > ALL_SIDES or count_bits(edges) > 2:  # with a dead end kept, the map is never all water
        return False
    here.edges = ALL_SIDES
    flood_from(world, flood, beside(square, lowest_bit(~edges)), DETOUR)
    here.edges = edges
    for side in range(4):
        if not blocked(world, square, side) and flood.steps[beside(square, side)] == FAR:
            return False
    return True
