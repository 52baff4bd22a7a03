"""Shortest open paths: the short ones that a move names, and floods over the whole map."""

import numpy as np

from kq_env.arena.board import blocked, edge, marked
from kq_env.arena.grid import (
    ALL_SIDES,
    DOOR,
    EAST,
    HAZARD,
    HAZARDOUS,
    INSIDE,
    MAX_SIDE,
    NORTH,
    RADIUS,
    SOUTH,
    SQUARES,
    STEP,
    STRIDE,
    WALL,
    WEST,
    Square,
    beside,
    opposite,
    square_at,
    x_of,
    y_of,
)
from kq_env.arena.state import MOVES, NOBODY, Choices, World
from kq_env.native import Ints, Record, fill, lanes, rule, span
from kq_env.native.lanes import LANES, Lanes, Shuffle

FAR = 255
MOVE_WORDS = MOVES + 31 >> 5  # a set of moves is so many words of 32 bits

# Move m names the square MOVE_OFFSETS[m] away. Move 0 stays put, and nearer squares come first.
_SPAN = range(-RADIUS, RADIUS + 1)
MOVE_OFFSETS = sorted(((dx, dy) for dy in _SPAN for dx in _SPAN), key=lambda at: abs(at[0]) + abs(at[1]))[:MOVES]
_SHIFTS = [dy * STRIDE + dx for dx, dy in MOVE_OFFSETS]
_SHIFT = np.array(_SHIFTS, np.int16)
_MOVE_OF_SHIFT = {shift: move for move, shift in enumerate(_SHIFTS)}
_NEXT = np.array([_MOVE_OF_SHIFT.get(shift + step, MOVES) for shift in _SHIFTS for step in STEP], np.int8)
_MOVE_AT = np.array([_MOVE_OF_SHIFT.get(dy * STRIDE + dx, MOVES) for dy in _SPAN for dx in _SPAN], np.int8)

# A route is one byte: its length, then the known hazards on it, then the side by which it arrives. Less is better.
_LENGTH, _RISK = 32, 4

# Routes are planned with a lane for each move, in an order that makes a step the same shift for every lane.
_LANE = [RADIUS * dx + (RADIUS + 1) * dy + MOVES // 2 for dx, dy in MOVE_OFFSETS]
_LEAVABLE = dict(zip(_LANE[: -4 * RADIUS], _SHIFTS, strict=False))  # no route goes on from the outermost ring


def _of_squares(field: str, shifts: dict[int, int], filler: int) -> Shuffle:
    size, offset = Square.dtype.itemsize, Square.offsets[field]
    return Shuffle([shifts[lane] * size + offset if lane in shifts else None for lane in range(MOVES)], filler)


def _moved_by(lanes_on: int) -> Shuffle:
    return Shuffle([lane - lanes_on if 0 <= lane - lanes_on < LANES else None for lane in range(LANES)], FAR)


_EDGES = _of_squares("edges", _LEAVABLE, ALL_SIDES)
_MARKS = _of_squares("marks", _LEAVABLE, 0)
_NORTHWARD, _EASTWARD, _SOUTHWARD, _WESTWARD = map(_moved_by, (-RADIUS - 1, RADIUS, RADIUS + 1, -RADIUS))
_ORIGIN = Shuffle([0 if lane == _LANE[0] else None for lane in range(MOVES)], FAR)
_BY_MOVE = Shuffle(_LANE, FAR)
_EDGES_AROUND, _FLOORS_AROUND, _MARKS_AROUND = (
    _of_squares(field, dict(enumerate(_SHIFTS)), 0) for field in ("edges", "floor", "marks")
)
_TOP = square_at(-RADIUS, -1)  # the margin is blank above this


class Around(Record):
    """One thing about each square of the move table, in the order of the moves."""

    of: Ints = span(0, 255, 32 * MOVE_WORDS)


class Flood(Record):
    count: int = span(0, MAX_SIDE * MAX_SIDE)
    order: Ints = span(0, SQUARES - 1, MAX_SIDE * MAX_SIDE + 1)  # the squares reached, nearest first
    steps: Ints = span(0, FAR, SQUARES)  # from the nearest source, or FAR


@rule
def move_square(origin: int, move: int) -> int:
    """The square that a move names."""
    return origin + int(_SHIFT[move])


@rule
def move_to(origin: int, square: int) -> int:
    """The move that names a square, or MOVES if it is too far for any."""
    dx, dy = x_of(square) - x_of(origin), y_of(square) - y_of(origin)
    if abs(dx) + abs(dy) > RADIUS:
        return MOVES
    return int(_MOVE_AT[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS])


@rule
def _bottom(view: World) -> int:
    """The margin is blank from here on."""
    return square_at(-RADIUS, view.height + 1)


@rule
def plan_routes(view: World, choices: Choices, origin: int, limit: int) -> None:
    """MOVE-1: find the shortest known path to each square within `limit`; of equal ones, that with fewest hazards."""
    routes, first, end = lanes.shuffled(lanes.all_of(0), _ORIGIN), _TOP, _bottom(view)
    edges = lanes.gathered(view.squares, origin, _EDGES, first, end)
    marks = lanes.both(lanes.gathered(view.squares, origin, _MARKS, first, end), routes)  # but for the origin's
    risk = lanes.flagged(marks, HAZARD, _RISK)
    north, east = _cost_of_leaving(edges, risk, NORTH), _cost_of_leaving(edges, risk, EAST)
    south, west = _cost_of_leaving(edges, risk, SOUTH), _cost_of_leaving(edges, risk, WEST)
    for _ in range(min(limit, RADIUS)):
        so_far = lanes.masked(routes, -_RISK)
        northward, eastward = _onward(so_far, north, _NORTHWARD), _onward(so_far, east, _EASTWARD)
        southward, westward = _onward(so_far, south, _SOUTHWARD), _onward(so_far, west, _WESTWARD)
        best = lanes.least(lanes.least(northward, eastward), lanes.least(southward, westward))
        routes = lanes.least(routes, best)
    lanes.store(choices.routes, lanes.shuffled(routes, _BY_MOVE))


@rule
def _onward(routes: Lanes, costs: Lanes, heading: Shuffle) -> Lanes:
    return lanes.shuffled(lanes.added(routes, costs), heading)


@rule
def _cost_of_leaving(edges: Lanes, risk: Lanes, side: int) -> Lanes:
    risk = lanes.added(risk, lanes.flagged(edges, HAZARDOUS << side, _RISK))
    risk = lanes.least(risk, lanes.all_of(_RISK))
    return lanes.added(lanes.added(risk, lanes.all_of(_LENGTH + side)), lanes.flagged(edges, WALL << side, FAR))


@rule
def moves_of_length(choices: Choices, first: int, shortest: int, longest: int) -> int:
    """A bit for each of 32 moves, from `first`, whose planned route is of such a length."""
    return lanes.bits_between(choices.routes, first, shortest * _LENGTH, (min(longest, RADIUS) + 1) * _LENGTH)


@rule
def moves_within(word: int, squares: int) -> int:
    """One word of the set of moves that name another square at most so far off, walls aside."""
    reach = min(squares, RADIUS)
    return (1 << max(0, min(32, 2 * reach * (reach + 1) + 1 - 32 * word))) - 1 & ~int(word == 0)


@rule
def floors_around(view: World, origin: int, around: Around) -> None:
    lanes.store(around.of, lanes.gathered(view.squares, origin, _FLOORS_AROUND, _TOP, _bottom(view)))


@rule
def marks_around(view: World, origin: int, marks: int, around: Around) -> None:
    """Which of `marks` each square has."""
    found = lanes.gathered(view.squares, origin, _MARKS_AROUND, _TOP, _bottom(view))
    lanes.store(around.of, lanes.masked(found, marks))


@rule
def special_edges_around(view: World, origin: int, around: Around) -> None:
    """1 for each square that has a door or a hazard on some side."""
    edges = lanes.gathered(view.squares, origin, _EDGES_AROUND, _TOP, _bottom(view))
    lanes.store(around.of, lanes.flagged(edges, ALL_SIDES * HAZARDOUS, 1))


@rule
def moves_with(around: Around, word: int, value: int) -> int:
    """One word of the set of moves whose square has a value, which is from 1 to 254."""
    return lanes.bits_between(around.of, 32 * word, value, value + 1)


@rule
def set_route(choices: Choices, move: int, length: int, side: int) -> None:
    """For a ruleset with its own way of getting about."""
    choices.routes[move] = length * _LENGTH + side


@rule
def route_length(choices: Choices, move: int) -> int:
    """Steps on the planned route of a move; above RADIUS if there is none."""
    return choices.routes[move] // _LENGTH


@rule
def route_hazards(choices: Choices, move: int) -> int:
    """Known hazards crossed on the planned route of a move, not counting the square that it ends on."""
    return choices.routes[move] % _LENGTH // _RISK


@rule
def route_sides(choices: Choices, move: int) -> int:
    """The sides crossed on the planned route of a move, two bits each, with the first step lowest."""
    sides = 0
    while move != 0:
        side = choices.routes[move] & 3
        sides = sides << 2 | side
        move = int(_NEXT[move * 4 + opposite(side)])
    return sides


@rule
def drain(world: World, flood: Flood) -> None:
    """Make a flood empty, ready for its sources."""
    fill(flood.steps, 0, (world.height + 2 * RADIUS) * STRIDE, FAR)
    flood.count = 0


@rule
def add_source(flood: Flood, square: int) -> None:
    if flood.steps[square] != 0:
        flood.steps[square] = 0
        flood.order[flood.count] = square
        flood.count += 1


@rule
def spread(world: World, flood: Flood, limit: int, through_doors: bool) -> None:
    """Let a flood run up to `limit` steps from its sources."""
    steps, order = flood.steps, flood.order
    head, count = 0, int(flood.count)
    while head < count and steps[order[head]] < min(limit, FAR - 1):
        square = order[head]
        head += 1
        edges, onward = world.squares[square].edges & 255, steps[square] + 1
        if through_doors:
            for side in range(4):
                if edges >> side & DOOR == DOOR and marked(world, beside(square, side), INSIDE):
                    edges &= ~(WALL << side)
        for side in range(4):
            neighbour = beside(square, side)
            known = steps[neighbour] & 255
            reached = onward | FAR * (edges >> side & 1)
            steps[neighbour] = min(known, reached)
            order[count] = neighbour
            count += (known == FAR) & (reached != FAR)
    flood.count = count


@rule
def flood_from(world: World, flood: Flood, square: int, limit: int) -> None:
    """Measure the open paths from one square, up to `limit` steps."""
    drain(world, flood)
    add_source(flood, square)
    spread(world, flood, limit, False)


@rule
def downhill(world: World, flood: Flood, square: int, heading: int) -> int:
    """The side that leads a step nearer a flood's source, or NOBODY. It prefers `heading`, and an open edge."""
    door = NOBODY
    for turn in range(4):
        side = (heading + turn) & 3
        if flood.steps[beside(square, side)] < flood.steps[square]:
            if not blocked(world, square, side):
                return side
            if edge(world, square, side) == DOOR:
                door = side
    return door
