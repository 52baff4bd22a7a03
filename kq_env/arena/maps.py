"""Lay out the floor plan: a map drawn by hand, or a new one of hallways and rooms."""

from collections.abc import Sequence

from kq_env.arena.board import edge, is_inner, put_edge, random_square
from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import (
    ALL_SIDES,
    DOOR,
    EAST,
    INSIDE,
    MAX_SIDE,
    NORTH,
    OPEN,
    SOUTH,
    WALL,
    WEST,
    square_at,
)
from kq_env.arena.sight import NORTH_BITS
from kq_env.arena.state import Setup, World
from kq_env.native import Record, copy_run, many, rule, scratch, span

MAX_BLOCKS = MAX_SIDE * MAX_SIDE // 2
NO_HALLWAY = 4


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
def lay_out(world: World, setup: Setup, dice: Dice) -> None:
    """MAP-19: give a world its floor plan."""
    for y in range(-1, world.height + 1):
        copy_run(world.squares, square_at(-1, y), setup.plan, square_at(-1, y), world.width + 2)
    if not setup.drawn:  # and so the plan was blank
        _generate(world, setup, dice)
    for y in range(world.height):
        east = north = 0
        for x in range(world.width):
            edges = world.squares[square_at(x, y)].edges & ALL_SIDES
            east, north = east | (edges >> EAST & 1) << x, north | (edges >> NORTH & 1) << x
        world.opaque[y] = east & (1 << world.width - 1) - 1 | (north << NORTH_BITS if y else 0)


@rule
def copy_plan(target: World, source: World) -> None:
    for y in range(-1, source.height + 1):
        start = square_at(-1, y)
        copy_run(target.squares, start, source.squares, start, source.width + 2)
    copy_run(target.opaque, 0, source.opaque, 0, source.height)


@rule
def _generate(world: World, setup: Setup, dice: Dice) -> None:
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
        _cut(blocks, setup.room_side, dice)
    for index in range(blocks.rooms):
        _wall_in(world, blocks.room[index])
    for index in range(blocks.rooms):
        room = blocks.room[index]
        _open_doorway(world, room, room.front, dice)
        turn = below(dice, 3)
        for extra in range(setup.doorways - 1):
            # A side against the outer wall cannot open, so the next side is tried.
            for tried in range(3):
                if _open_doorway(world, room, (room.front + 1 + (turn + extra + tried) % 3) & 3, dice):
                    break
    _hang_doors(world, setup.doors, dice)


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
