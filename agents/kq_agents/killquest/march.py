"""The way to the team's goal, with a toll for each door and hazard on it."""

import numpy as np

from kq_agents.killquest import harm
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.board import edge, marked
from kq_env.arena.grid import BURNING, DOOR, HAZARDOUS, INSIDE, RADIUS, SQUARES, WALL, beside
from kq_env.arena.paths import FAR, Flood, route_length, route_sides
from kq_env.arena.state import NOBODY
from kq_env.native import Ints, Record, fill, lowest_bit, rule, scratch, span
from kq_env.rulesets.killquest import state
from kq_env.rulesets.killquest.state import Fighter, World

STRIDE_WORTH = 0.05  # in kills, of a step nearer the goal, while no enemy is about
DOOR_TOLL, FIRE_WALL_TOLL, BURNING_TOLL = 6, 24, 3  # in steps
_FLOOR_TOLLS = np.zeros(len(state.FLOOR_NAMES), np.int64)
_FLOOR_TOLLS[state.SLIME] = 24
_QUEUE = 2048  # more than the squares of any map

# A team's temper.
CAUTION = 0  # a factor on what its own lives are worth
COHESION = 1  # what keeping together is worth on the march, in kills
WARINESS = 2  # a factor on its fear of running into hidden hazards
CAMPING = 3  # the chance that the enemy stays put
URGENCY = 4  # what a step nearer the objective is worth, in kills
POST = 5  # and standing on it


class Goal(Flood):
    """Where the team is heading, and in what temper."""

    temper: Reals = reals(6)


class Queue(Record):
    squares: Ints = span(0, SQUARES - 1, _QUEUE)
    waiting: Ints = span(0, 1, SQUARES)


@rule
def is_stuck(fighter: Fighter) -> bool:
    return fighter.slimed > 0 or fighter.height != 0


@rule
def _edge_toll(view: World, square: int, side: int) -> int:
    kind = edge(view, square, side)
    if kind == DOOR:
        return DOOR_TOLL if marked(view, beside(square, side), INSIDE) else FAR
    return FAR if kind == WALL else FIRE_WALL_TOLL * (kind == HAZARDOUS)


@rule
def _floor_toll(view: World, square: int) -> int:
    return int(_FLOOR_TOLLS[view.squares[square].floor]) + BURNING_TOLL * marked(view, square, BURNING)


@rule
def _farthest(view: World, goal: Goal, team: int) -> int:
    steps = 0
    while team:
        steps = max(steps, goal.steps[view.fighters[lowest_bit(team)].square])
        team &= team - 1
    return steps


@rule
def measure_way(view: World, goal: Goal, team: int) -> None:
    """Spread a goal to a move beyond the team. A square is queued again whenever a cheaper way to it is found."""
    queue, head, tail, limit = scratch(Queue), 0, goal.count + 0, FAR
    fill(queue.waiting, 0, SQUARES, 0)
    for index in range(goal.count):
        queue.squares[index] = goal.order[index]
    while head != tail:
        square = queue.squares[head]
        head, queue.waiting[square] = (head + 1) % _QUEUE, 0
        limit = _farthest(view, goal, team) + RADIUS if head % 32 == 0 else limit
        if goal.steps[square] >= limit:
            continue
        onward, edges = goal.steps[square] + 1 + _floor_toll(view, square), view.squares[square].edges
        for side in range(4):
            neighbour = beside(square, side)
            steps = onward + (_edge_toll(view, square, side) if edges >> 4 else FAR * (edges >> side & 1))
            known = goal.steps[neighbour]
            fresh = (steps < known) & (queue.waiting[neighbour] == 0)
            goal.steps[neighbour], queue.squares[tail] = min(steps, known), neighbour
            queue.waiting[neighbour] |= fresh
            tail = (tail + fresh) % _QUEUE


@rule
def door_ahead(view: World, goal: Goal, square: int) -> int:
    """The side of a square that has a shut door on the best way to the goal, or NOBODY."""
    for side in range(4):
        if edge(view, square, side) == DOOR and goal.steps[beside(square, side)] + DOOR_TOLL < goal.steps[square]:
            return side
    return NOBODY


@rule
def route_cost(view: World, me: int, move: int) -> float:
    """What the known hazards on a move cost, in kills. A toll counts in full, so only the best way pays it."""
    fighter, choices = view.fighters[me], view.choices[me]
    if fighter.warp:  # it takes no route
        return 1.0
    square, steps, sides, cost = fighter.square + 0, route_length(choices, move), route_sides(choices, move), 0.0
    for step in range(steps):
        side = sides >> 2 * step & 3
        cost += STRIDE_WORTH * _edge_toll(view, square, side)
        square = beside(square, side)
        floor = view.squares[square].floor
        cost += STRIDE_WORTH * _FLOOR_TOLLS[floor]
        if floor == state.TACKS and steps > fighter.walk:
            cost += harm.dice_harm(1, 2, fighter)
        elif floor == state.WHIRLPOOL and step == steps - 1:  # one that is known is skirted, unless the move ends there
            cost += 1.0
    return cost
