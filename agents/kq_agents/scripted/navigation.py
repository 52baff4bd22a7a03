"""Getting about: where a team should head, and the move that takes a fighter there."""

from kq_env.arena import hooks
from kq_env.arena.actions import WAIT, is_legal, next_legal
from kq_env.arena.board import blocked, marked, random_square
from kq_env.arena.dice import Dice, seed_dice
from kq_env.arena.fire import ring_of, rounds_until_fire
from kq_env.arena.grid import HAZARD, INSIDE, NOWHERE, VISITED, square_at
from kq_env.arena.paths import FAR, Flood, add_source, downhill, drain, move_square, route_hazards, route_length, spread
from kq_env.arena.state import ALIVE, MOVES, NOBODY, World, has_bit, seats
from kq_env.native import rule, scratch

FRESH_TRAIL = 3  # rounds for which an enemy's last-seen square is worth a visit
PATROL_ROUNDS = 4  # before a team with no trail picks somewhere else to look
FIRE_MARGIN = 2  # rounds
HAZARD_COST = 8  # in steps


@rule
def is_doomed(view: World, square: int) -> bool:
    """Whether a square burns too soon to stay in. The innermost ring never is, as there is nowhere better."""
    innermost = (min(view.width, view.height) - 1) // 2
    return rounds_until_fire(view, square) < FIRE_MARGIN and ring_of(view, square) < innermost


@rule
def add_trails(view: World, goal: Flood) -> None:
    for seat in range(seats(view)):
        other = view.fighters[seat]
        fresh = has_bit(view.visible, seat) or view.round - view.last_seen[seat] <= FRESH_TRAIL
        if other.team != view.team and other.status == ALIVE and fresh and not is_doomed(view, other.square):
            add_source(goal, other.square)


@rule
def add_waypoint(view: World, goal: Flood) -> None:
    """Somewhere to look, the same for the whole team for a few rounds, and unvisited if that is soon found."""
    dice = scratch(Dice)
    seed_dice(dice, view.luck, -1 - view.round // PATROL_ROUNDS)
    for tries in range(60):
        square = random_square(view, dice)
        new = tries > 8 or not marked(view, square, VISITED)
        if new and marked(view, square, INSIDE) and not is_doomed(view, square):
            add_source(goal, square)
            return
    add_middle(view, goal)


@rule
def add_middle(view: World, goal: Flood) -> None:
    """The floor that burns last."""
    deepest = 0
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            if marked(view, square, INSIDE):
                deepest = max(deepest, ring_of(view, square))
    for y in range(deepest, view.height - deepest):
        for square in range(square_at(deepest, y), square_at(view.width - deepest, y)):
            if marked(view, square, INSIDE):
                add_source(goal, square)


@rule
def measure_again(view: World, goal: Flood, sources: int, through_doors: bool) -> None:
    """Spread a flood anew from the same sources, which are the first squares in its order."""
    drain(view, goal)
    for index in range(sources):
        add_source(goal, goal.order[index])
    spread(view, goal, FAR, through_doors)


@rule
def measure(view: World, goal: Flood) -> None:
    """Spread a flood from its sources: by open ways if they reach the whole team, or else through doors too."""
    sources = goal.count
    spread(view, goal, FAR, False)
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE and goal.steps[view.fighters[me].square] == FAR:
            measure_again(view, goal, sources, True)
            return


@rule
def find_quarry(view: World, goal: Flood) -> None:
    """Measure the way to the nearest fresh trail, or else to the objective or a waypoint."""
    drain(view, goal)
    add_trails(view, goal)
    if goal.count == 0 and view.objective.square != NOWHERE:
        add_source(goal, view.objective.square)
    if goal.count == 0:
        add_waypoint(view, goal)
    measure(view, goal)


@rule
def peril(view: World, me: int, move: int) -> int:
    """What the fire and known hazards add to the cost of a move, in steps."""
    square = move_square(view.fighters[me].square, move)
    hazards = route_hazards(view.choices[me], move) + 3 * (move != 0 and marked(view, square, HAZARD))
    burning = max(0, FIRE_MARGIN - rounds_until_fire(view, square)) if is_doomed(view, square) else 0
    return HAZARD_COST * hazards + 2 * burning


@rule
def approach(view: World, me: int, goal: Flood, pace: int) -> int:
    """The move of at most `pace` steps that gets nearest a goal, or the action that works on a door in the way."""
    origin, choices = view.fighters[me].square, view.choices[me]
    side = downhill(view, goal, origin, 0)
    if side != NOBODY and blocked(view, origin, side):
        action = hooks.breach(view, me, side)
        return action if is_legal(choices, action) else WAIT
    # A hazard is crossed when there is no other way on.
    best, least = WAIT, goal.steps[origin] + peril(view, me, WAIT) + (HAZARD_COST + 1) * (side != NOBODY)
    move = next_legal(choices, WAIT)
    while WAIT < move < MOVES:
        steps = goal.steps[move_square(origin, move)]
        cost = steps + peril(view, me, move) + (HAZARD_COST + 1) * (steps >= goal.steps[origin])
        if cost < least and route_length(choices, move) <= pace:
            best, least = move, cost
        move = next_legal(choices, move)
    return best
