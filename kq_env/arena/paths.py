"""Shortest open paths: the short ones that a move names, and floods over the whole map."""

import numpy as np

from kq_env.arena.board import blocked, edge, marked
from kq_env.arena.grid import (
    DOOR,
    HAZARD,
    INSIDE,
    MAX_SIDE,
    RADIUS,
    SQUARES,
    STEP,
    STRIDE,
    WALL,
    beside,
    opposite,
    x_of,
    y_of,
)
from kq_env.arena.state import MOVES, NOBODY, Choices, World
from kq_env.native import Ints, Record, fill, rule, span

FAR = 255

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
# What leaving a square adds to a route, by whether it is a hazard, its edges, and the side.
_STEP_COST = np.array(
    [
        FAR if edges >> side & 1 else _LENGTH + _RISK * (hazard | edges >> side + 4 & 1) + side
        for hazard in range(2)
        for edges in range(256)
        for side in range(4)
    ],
    np.int16,
)


class Reachable(Record):
    """The moves that `plan_routes` found, shortest first, starting with move 0."""

    count: int = span(0, MOVES)
    moves: Ints = span(0, MOVES, MOVES + 1)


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
def plan_routes(view: World, choices: Choices, origin: int, limit: int, found: Reachable) -> None:
    """MOVE-1: find the shortest known path to each square within `limit`; of equal ones, that with fewest hazards."""
    routes, moves = choices.routes, found.moves
    fill(routes, 0, MOVES + 1, FAR)
    routes[0] = moves[0] = 0
    head, count = 0, 1
    while head < count and routes[moves[head]] < min(limit, RADIUS) * _LENGTH:
        move = moves[head]
        head += 1
        here = view.squares[move_square(origin, move)]
        crossing = ((here.marks & HAZARD != 0) & (move != 0)) << 10 | (here.edges & 255) << 2
        so_far = routes[move] & -_RISK
        for side in range(4):  # no branches here: walls fall too randomly for the processor to guess
            neighbour, route = _NEXT[move * 4 + side], so_far + int(_STEP_COST[crossing + side])
            known = routes[neighbour] & 255
            routes[neighbour] = min(known, route)
            moves[count] = neighbour
            count += known > route | _LENGTH - 1
    found.count = count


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
        edges = world.squares[square].edges & 255
        if through_doors:
            for side in range(4):
                if edges >> side & DOOR == DOOR and marked(world, beside(square, side), INSIDE):
                    edges &= ~(WALL << side)
        for side in range(4):
            neighbour = beside(square, side)
            known = steps[neighbour] & 255
            reached = steps[square] + 1 | FAR * (edges >> side & 1)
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
