"""Where an enemy in sight may move to."""

import math
from collections.abc import Sequence

from kq_agents.killquest import weights
from kq_agents.killquest.futures import (
    CAMPS,
    CLOSES,
    FUTURES,
    HORIZON,
    Foe,
    Lookout,
    chance,
    habit_of,
    is_pinned,
    put,
)
from kq_agents.killquest.matchups import Matchup, harm_done, size_up
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.grid import RADIUS, distance
from kq_env.arena.paths import move_square, plan_routes, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import (
    MAX_FIGHTERS,
    MOVES,
    NOBODY,
    has_bit,
)
from kq_env.native import Record, lowest_bit, many, rule, scratch
from kq_env.rulesets.killquest import heuristics
from kq_env.rulesets.killquest.fighting.defence import PER_SQUARE
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import Fighter, World


class Urges(Record):
    totals: Reals = reals(MOVES)  # running, over an enemy's moves
    matchups: Sequence[Matchup] = many(Matchup, MAX_FIGHTERS)


@rule
def _allure(view: World, urges: Urges, targets: int, square: int) -> float:
    """The best attack that an enemy would have from a square, if the team ended its move no farther off."""
    best = 0.0
    while targets:
        seat = lowest_bit(targets)
        targets &= targets - 1
        target = view.fighters[seat]
        shot = harm_done(
            urges.matchups[seat], distance(square, target.square), RADIUS * 2, PER_SQUARE * target.run, False
        )
        if shot > best and clear_line(view, square, target.square):
            best = shot
    return best


@rule
def _weigh_moves(view: World, lookout: Lookout, foe: Foe, urges: Urges, closing: bool) -> None:
    enemy, total, targets = view.fighters[foe.seat], 0.0, 0
    for seat in range(view.first[view.team], view.first[view.team + 1] if closing else 0):
        if view.fighters[seat].sees:
            size_up(urges.matchups[seat], view, enemy, view.fighters[seat])
            targets |= 1 << seat
    for move in range(2 * enemy.run * (enemy.run + 1) + 1):
        steps, square = route_length(foe.ways, move), move_square(enemy.square, move)
        if steps == enemy.run or (closing and steps <= enemy.walk):
            urge = weights.THEIR_HASTE * steps - weights.THEIR_FRIGHT * heuristics.blast_risk(view, square)
            if closing:
                urge -= weights.THEIR_EAGERNESS * min(HORIZON, lookout.near.steps[square])
                urge += weights.THEIR_GREED * _allure(view, urges, targets, square)
            total += math.exp(urge)
        urges.totals[move] = total


@rule
def _draw_move(urges: Urges, enemy: Fighter, lot: float) -> int:
    last, move = 2 * enemy.run * (enemy.run + 1), 0
    while move < last and urges.totals[move] < lot * urges.totals[last]:
        move += 1
    return move


@rule
def _quarry_of(view: World, lookout: Lookout, foe: Foe) -> int:
    """Whom a brawler charges: most likely the nearest and weakest that it can reach. NOBODY if there is none."""
    enemy, best, least, team = view.fighters[foe.seat], NOBODY, 1e9, lookout.team + 0
    while team:
        seat = lowest_bit(team)
        team &= team - 1
        fighter = view.fighters[seat]
        squares = distance(enemy.square, fighter.square)
        if has_bit(fighter.sees, foe.seat) and 0 < squares <= enemy.run:
            cost = squares + weights.THEIR_BULLYING * fighter.hp + weights.THEIR_WHIM * chance(lookout.dice)
            best, least = (seat, cost) if cost < least else (best, least)
    return best


@rule
def foresee_seen(view: World, lookout: Lookout, foe: Foe, camping: float) -> None:
    enemy, closing, roaming = view.fighters[foe.seat], scratch(Urges), scratch(Urges)
    plan_routes(view, foe.ways, enemy.square, enemy.run)
    _weigh_moves(view, lookout, foe, closing, True)
    _weigh_moves(view, lookout, foe, roaming, False)
    brawler = not items.is_gun(enemy.weapon) and enemy.weapon != items.LAW
    locked = brawler and lookout.near.steps[enemy.square] == 0
    for future in range(FUTURES):
        spot, habit = foe.spots[future], habit_of(lookout.lot[future], camping)
        if is_pinned(enemy) or (locked and chance(lookout.dice) < weights.THEIR_GRIP):
            habit = CAMPS
        lot = 1 - chance(lookout.dice)
        move = 0 if habit == CAMPS else _draw_move(closing if habit == CLOSES else roaming, enemy, lot)
        put(view, spot, enemy, move_square(enemy.square, move), route_length(foe.ways, move))
        spot.quarry = _quarry_of(view, lookout, foe) if brawler and habit == CLOSES else NOBODY
