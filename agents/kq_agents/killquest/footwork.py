"""The move: each fighter takes the square of most worth, and then thinks again once it knows where the others go."""

from collections.abc import Sequence
from typing import Any

from kq_agents.killquest import errands, march, weights
from kq_agents.killquest.exchange import (
    LIFE,
    LIMELIGHT,
    Duellist,
    Exchange,
    count_in,
    draw_charges,
    open_exchange,
    take_sides,
    weigh,
)
from kq_agents.killquest.forecast import foresee
from kq_agents.killquest.futures import FUTURES, Forecast
from kq_agents.killquest.ground import Footing, standing_worth
from kq_agents.killquest.march import CAMPING, CAUTION, Goal
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.actions import WAIT, foes_in_sight, is_legal, next_legal
from kq_env.arena.board import marked
from kq_env.arena.grid import HAZARD, NOWHERE, RADIUS, distance
from kq_env.arena.paths import FAR, Flood, flood_from, move_square, move_to, route_hazards, route_length
from kq_env.arena.state import MAX_ACTIONS, MAX_FIGHTERS, MOVES, NOBODY, has_bit
from kq_env.native import Ints, Record, count_bits, lowest_bit, many, one, rule, scratch, span
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import carries
from kq_env.rulesets.killquest.masks import OUT
from kq_env.rulesets.killquest.state import WALL_HEIGHT, Fighter, World

GOOD_CLIMBER = 14  # STR, from which one long climb out of a pit is quicker than two short ones
SHORTLIST = 4  # moves that are weighed a second time
CHARGES = 2  # of the nearest enemies, those that a fighter thinks of charging


class Shortlist(Record):
    count: int = span(0, SHORTLIST)
    moves: Ints = span(0, MAX_ACTIONS - 1, SHORTLIST + 1)  # best first
    worths: Reals = reals(SHORTLIST + 1)


class Plan(Record):
    stride: int = span(1, FUTURES)  # 1 to weigh a move in every future, 2 in every other
    footing: Footing = one(Footing)
    chores: Reals = reals(MAX_FIGHTERS)  # what a still round is worth to each
    shortlists: Sequence[Shortlist] = many(Shortlist, MAX_FIGHTERS)
    duellist: Duellist = one(Duellist)
    exchange: Exchange = one(Exchange)


@rule
def _fighting_worth(view: World, plan: Plan, square: int, steps: int, chore: float) -> float:
    total, count = 0.0, 0
    for future in range(plan.stride // 2, FUTURES, plan.stride):
        total += weigh(view, plan.exchange, plan.duellist, future, square, steps, chore)
        count += 1
    return total / count


@rule
def _move_worth(view: World, plan: Plan, goal: Goal, me: int, move: int) -> float:
    fighter, choices = view.fighters[me], view.choices[me]
    square, steps = move_square(fighter.square, move), route_length(choices, move) if move else 0
    worth = standing_worth(view, plan.footing, goal, me, square, steps)
    if move and (route_hazards(choices, move) or marked(view, square, HAZARD)):
        worth -= march.route_cost(view, me, move) * (plan.duellist.terms[LIFE] if plan.footing.fighting else 1)
    loads = fighter.can_reload and steps < fighter.walk and carries(fighter, items.LOADER)
    chore = plan.chores[me] if move == WAIT or loads else 0.0
    return worth + (_fighting_worth(view, plan, square, steps, chore) if plan.footing.fighting else chore)


@rule
def _nearest_move(view: World, me: int, square: int) -> int:
    """The move that gets nearest a square."""
    origin, choices = view.fighters[me].square, view.choices[me]
    best = move_to(origin, square)
    if best < MOVES and route_length(choices, best) <= view.fighters[me].run:
        return best
    best, move = WAIT, next_legal(choices, WAIT)
    while WAIT < move < MOVES:
        nearer = distance(move_square(origin, move), square) < distance(move_square(origin, best), square)
        best, move = move if nearer else best, next_legal(choices, move)
    return best


@rule
def _can_get_at(view: World, fighter: Fighter, seat: int) -> bool:
    """An enemy in plain sight may be across water."""
    flood, square = scratch(Flood), view.fighters[seat].square
    flood_from(view, flood, fighter.square, distance(fighter.square, square))
    return flood.steps[square] != FAR


@rule
def _place_of(forecast: Forecast, seat: int) -> int:
    """Which of a forecast's foes an enemy is, or NOBODY."""
    for index in range(forecast.count):
        if forecast.foes[index].seat == seat:
            return index
    return NOBODY


@rule
def _may_charge(view: World, plan: Plan, me: int, slot: int) -> bool:
    """A charge is heedless of hazards, so there must be none on the way."""
    fighter, choices = view.fighters[me], view.choices[me]
    seat = choices.foes[slot]
    near = distance(fighter.square, view.fighters[seat].square) <= fighter.run + RADIUS // 2
    if not (near and is_legal(choices, actions.CHARGE + slot)) or _place_of(plan.exchange.forecast, seat) == NOBODY:
        return False
    safe = route_hazards(choices, _nearest_move(view, me, view.fighters[seat].square)) == 0
    return safe and _can_get_at(view, fighter, seat)


@rule
def _charge_worth(view: World, plan: Plan, goal: Goal, me: int, seat: int) -> float:
    """A charge comes after the other moves, and so ends wherever its quarry has gone, if that is near enough."""
    fighter, choices, forecast = view.fighters[me], view.choices[me], plan.exchange.forecast
    short, index, total = _nearest_move(view, me, view.fighters[seat].square), _place_of(forecast, seat), 0.0
    for future in range(FUTURES):
        spot = forecast.foes[index].spots[future]
        move = short if spot.quarry == me else move_to(fighter.square, spot.square)
        move = move if move < MOVES and route_length(choices, move) <= fighter.run else short
        square, steps = move_square(fighter.square, move), route_length(choices, move)
        total += weigh(view, plan.exchange, plan.duellist, future, square, steps, 0.0)
    square = move_square(fighter.square, short)
    worth = standing_worth(view, plan.footing, goal, me, square, route_length(choices, short))
    return total / FUTURES + worth + weights.CHARGING - marked(view, square, HAZARD)


@rule
def _worth(view: World, plan: Plan, goal: Goal, me: int, action: int) -> float:
    if action < MOVES:
        return _move_worth(view, plan, goal, me, action)
    return _charge_worth(view, plan, goal, me, view.choices[me].foes[action - actions.CHARGE])


@rule
def _enlist(shortlist: Shortlist, action: int, worth: float) -> None:
    place = shortlist.count + 0
    shortlist.count = min(SHORTLIST, place + 1)
    while place and shortlist.worths[place - 1] < worth:
        shortlist.moves[place], shortlist.worths[place] = shortlist.moves[place - 1], shortlist.worths[place - 1]
        place -= 1
    shortlist.moves[place], shortlist.worths[place] = action, worth


@rule
def _first_choice(view: World, plan: Plan, goal: Goal, me: int) -> int:
    fighter, choices, shortlist = view.fighters[me], view.choices[me], plan.shortlists[me]
    shortlist.count, move = 0, next_legal(choices, WAIT)
    _enlist(shortlist, WAIT, _move_worth(view, plan, goal, me, WAIT))
    while WAIT < move < MOVES and fighter.height == 0:
        _enlist(shortlist, move, _move_worth(view, plan, goal, me, move))
        move = next_legal(choices, move)
    for slot in range(min(foes_in_sight(view, me), CHARGES)):
        if _may_charge(view, plan, me, slot):
            _enlist(shortlist, actions.CHARGE + slot, _worth(view, plan, goal, me, actions.CHARGE + slot))
    return shortlist.moves[0]


@rule
def _second_choice(view: World, plan: Plan, goal: Goal, me: int) -> int:
    shortlist, best, most = plan.shortlists[me], WAIT, -1e9
    for place in range(shortlist.count):
        worth = _worth(view, plan, goal, me, shortlist.moves[place])
        best, most = (shortlist.moves[place], worth) if worth > most else (best, most)
    return best


@rule
def _commit(view: World, plan: Plan, goal: Goal, me: int, action: int) -> None:
    """Let the teammates count on a move."""
    move = action
    if action >= MOVES:
        move = _nearest_move(view, me, view.fighters[view.choices[me].foes[action - actions.CHARGE]].square)
    plan.footing.squares[me] = move_square(view.fighters[me].square, move)
    if plan.footing.fighting:
        plan.duellist.terms[LIMELIGHT], plan.stride = 1.0, 1
        draw_charges(view, plan.exchange, me, plan.footing.squares[me])
        _worth(view, plan, goal, me, action)
        count_in(plan.exchange, me, 1)


@rule
def _hindmost(view: World, plan: Plan, goal: Goal, waiting: int) -> int:
    """Whoever holds the team up chooses first, so that the rest keep to its pace."""
    best, most = NOBODY, -RADIUS - 1
    while waiting:
        seat = lowest_bit(waiting)
        waiting &= waiting - 1
        fighter = view.fighters[seat]
        delay = goal.steps[fighter.square] - fighter.run + RADIUS * (plan.chores[seat] >= errands.AT_LEISURE)
        best, most = (seat, delay) if delay > most else (best, most)
    return best


@rule
def _climb(fighter: Fighter) -> int:
    """The way back to the floor."""
    if fighter.laden:
        return actions.DROP
    if fighter.height > 0:
        return actions.CLIMB_DOWN
    return (
        actions.CLIMB_10 if fighter.height == -WALL_HEIGHT and fighter.strength >= GOOD_CLIMBER else actions.CLIMB_5
    ) + OUT


@rule
def _think(view: World, plan: Plan, goal: Goal, team: int, again: bool, declared: Any) -> None:
    """At first each weighs its moves roughly, trusting those yet to choose to draw some of the fire."""
    waiting = team + 0
    while waiting:
        me = _hindmost(view, plan, goal, waiting)
        waiting &= ~(1 << me)
        take_sides(view, plan.exchange, plan.duellist, me, weights.CAUTION * goal.temper[CAUTION])
        plan.footing.life[0] = plan.duellist.terms[LIFE]
        if again:
            count_in(plan.exchange, me, -1)
            action = _second_choice(view, plan, goal, me)
        else:
            plan.duellist.terms[LIMELIGHT], plan.stride = 1 / (1 + weights.BACKING * count_bits(waiting)), 2
            action = _first_choice(view, plan, goal, me)
        _commit(view, plan, goal, me, action)
        action = _climb(view.fighters[me]) if view.fighters[me].height else action
        declared[me - view.first[view.team]] = action if is_legal(view.choices[me], action) else WAIT


@rule
def choose_moves(view: World, goal: Goal, team: int, declared: Any) -> None:
    """Declare a move for each fighter whose bit is set in `team`."""
    plan = scratch(Plan)
    foresee(view, plan.exchange.forecast, team, goal.temper[CAMPING])
    open_exchange(view, plan.exchange)
    plan.footing.fighting = plan.exchange.forecast.count > 0
    for me in range(view.first[view.team], view.first[view.team + 1]):
        plan.footing.squares[me] = NOWHERE
        if has_bit(team, me):
            plan.chores[me] = errands.chore_worth(view, me, plan.footing.fighting)
            draw_charges(view, plan.exchange, me, view.fighters[me].square)
    _think(view, plan, goal, team, False, declared)
    if plan.footing.fighting:
        _think(view, plan, goal, team, True, declared)
