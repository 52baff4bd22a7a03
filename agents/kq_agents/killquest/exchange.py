"""The exchange of fire that would follow a move: what one fighter adds to it, given where its teammates will be."""

from collections.abc import Sequence

import numpy as np

from kq_agents.killquest import weights
from kq_agents.killquest.futures import FUTURES, MAX_FOES, Foe, Forecast, put
from kq_agents.killquest.matchups import (
    ANY_RANGE,
    Matchup,
    exposure,
    field_of_fire,
    harm_done,
    pace_of_attack,
    size_up,
    stature,
)
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.grid import NOWHERE, SQUARES, distance
from kq_env.arena.paths import move_to, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import MAX_FIGHTERS, MOVES, NOBODY, has_bit
from kq_env.native import Ints, Record, fill, lowest_bit, many, one, rule, span
from kq_env.rulesets.killquest.fighting.defence import PER_SQUARE
from kq_env.rulesets.killquest.state import World

TINY = 1e-9
_CLOSENESS = (1 + 1 / np.arange(1, ANY_RANGE + 1)) ** 2


class Tally(Record):
    """One future, for each foe, after the fighters who have chosen their squares."""

    spared: Reals = reals(MAX_FOES)  # the chance that it survives the round
    fires: Reals = reals(MAX_FOES)  # and that it lives to attack
    appeal: Reals = reals(MAX_FOES)  # of all its targets; it picks among them in proportion
    menace: Reals = reals(MAX_FOES)  # what it would do to each, times that one's appeal


class Part(Record):
    """One fighter's share in a tally, kept so that it can be taken out again."""

    threatened_by: int = span(0, 2**MAX_FOES - 1)
    target: int = span(NOBODY, MAX_FOES - 1)
    kill: Reals = reals(2)  # the chance of killing it at all, and before it attacks
    appeal: Reals = reals(MAX_FOES)
    menace: Reals = reals(MAX_FOES)


class Duellist(Record):
    """The fighter who is choosing, against each foe."""

    seat: int = span(0, MAX_FIGHTERS - 1)
    terms: Reals = reals(2)  # what its life is worth, and the share of enemy fire that it expects to draw
    lead: Reals = reals(MAX_FOES)  # the chance that it acts first
    attacks: Sequence[Matchup] = many(Matchup, MAX_FOES)
    threats: Sequence[Matchup] = many(Matchup, MAX_FOES)


LIFE, LIMELIGHT = range(2)
AT_ALL, IN_TIME = range(2)


class Exchange(Record):
    forecast: Forecast = one(Forecast)
    bounty: Reals = reals(MAX_FOES)
    tallies: Sequence[Tally] = many(Tally, FUTURES)
    parts: Sequence[Part] = many(Part, MAX_FIGHTERS * FUTURES)
    surveyed: Ints = span(0, 255, SQUARES)  # a bit for each future that `lines` holds for a square
    lines: Ints = span(0, 2**MAX_FOES - 1, SQUARES * FUTURES)  # a bit for each foe that may have a line to it


@rule
def open_exchange(view: World, exchange: Exchange) -> None:
    """Begin with nobody of the team in it."""
    fill(exchange.surveyed, 0, SQUARES, 0)
    for index in range(exchange.forecast.count):
        exchange.bounty[index] = stature(view.fighters[exchange.forecast.foes[index].seat])
        for future in range(FUTURES):
            tally = exchange.tallies[future]
            tally.spared[index] = tally.fires[index] = 1.0
            tally.appeal[index], tally.menace[index] = TINY, 0.0


@rule
def take_sides(view: World, exchange: Exchange, duellist: Duellist, me: int, caution: float) -> None:
    fighter = view.fighters[me]
    duellist.seat, duellist.terms[LIFE], duellist.terms[LIMELIGHT] = me, caution * stature(fighter), 1.0
    for index in range(exchange.forecast.count):
        enemy = view.fighters[exchange.forecast.foes[index].seat]
        size_up(duellist.attacks[index], view, fighter, enemy)
        size_up(duellist.threats[index], view, enemy, fighter)
        ahead = pace_of_attack(view, fighter) - pace_of_attack(view, enemy)
        duellist.lead[index] = 1.0 if ahead > 0 else 0.0 if ahead < 0 else 0.5


@rule
def can_catch(view: World, foe: Foe, square: int) -> bool:
    """Whether a foe's charge would reach a square."""
    enemy = view.fighters[foe.seat]
    move = move_to(enemy.square, square)
    return move < MOVES and route_length(foe.ways, move) <= enemy.run


@rule
def _appeal(threat: float, squares: int) -> float:
    """Of a target to an enemy, which much prefers those that it can harm most, and the nearer of two alike."""
    squared = threat * threat * _CLOSENESS[squares]
    return float(squared * squared + TINY)


@rule
def _foes_in_line(view: World, exchange: Exchange, future: int, square: int) -> int:
    """Teammates weigh much the same squares, so each line is tested once. A foe that charges may end up anywhere."""
    if not has_bit(exchange.surveyed[square], future):
        foes = 0
        for index in range(exchange.forecast.count):
            spot = exchange.forecast.foes[index].spots[future]
            if spot.square != NOWHERE:
                foes |= (clear_line(view, square, spot.square) | (spot.quarry != NOBODY)) << index
        exchange.surveyed[square] |= 1 << future
        exchange.lines[square * FUTURES + future] = foes
    return exchange.lines[square * FUTURES + future]


@rule
def weigh(
    view: World, exchange: Exchange, duellist: Duellist, future: int, square: int, moved: int, chore: float
) -> float:
    """What a fighter on a square adds to one future, by the best of attacking, dodging and a chore of some worth."""
    fighter, tally = view.fighters[duellist.seat], exchange.tallies[future]
    part, life = exchange.parts[duellist.seat * FUTURES + future], duellist.terms[LIFE]
    foes, part.target, part.threatened_by = _foes_in_line(view, exchange, future, square), NOBODY, 0
    if foes == 0:
        return chore
    exposed, field = exposure(view, fighter, square), field_of_fire(view, fighter, square)
    upright = dodging = quick = 1.0  # chances of living through the round, and until its own turn
    best = relief = kill = 0.0
    target, threatened_by = NOBODY, 0
    while foes:
        index = lowest_bit(foes)
        foes &= foes - 1
        foe = exchange.forecast.foes[index]
        spot = foe.spots[future]
        at = square if spot.quarry == duellist.seat and can_catch(view, foe, square) else spot.square
        if spot.quarry != NOBODY and not clear_line(view, square, at):
            continue
        squares, lead, fires = distance(square, at), duellist.lead[index], tally.fires[index]
        limit = min(exposed, spot.field_of_fire)
        threat = harm_done(duellist.threats[index], squares, limit, PER_SQUARE * moved, False)
        elsewhere, risk, share = tally.menace[index] / tally.appeal[index], 0.0, 0.0
        if threat > 0:
            appeal = _appeal(threat, squares)
            share = duellist.terms[LIMELIGHT] * appeal / (appeal + tally.appeal[index])
            risk = fires * share * threat
            upright, quick = upright * (1 - risk), quick * (1 - risk * (1 - lead))
            dodging *= 1 - fires * share * harm_done(duellist.threats[index], squares, limit, PER_SQUARE * moved, True)
            relief += fires * share * elsewhere
            threatened_by |= 1 << index
            part.appeal[index], part.menace[index] = appeal, appeal * threat * life
        shot = harm_done(duellist.attacks[index], squares, min(field, spot.exposure), PER_SQUARE * spot.moved, False)
        forestalled = lead * (risk * life + fires * (1 - share) * elsewhere) / (1 - risk * (1 - lead))
        gain = shot * (tally.spared[index] * exchange.bounty[index] + weights.FORESTALLING * forestalled)
        if gain > best:
            best, target, kill = gain, index, shot
    attack, dodge = quick * best - life * (1 - upright), -life * (1 - dodging)
    part.threatened_by, part.target = threatened_by, target if attack > dodge else NOBODY
    if part.target != NOBODY:
        part.kill[AT_ALL], part.kill[IN_TIME] = quick * kill, quick * kill * duellist.lead[target]
    elif upright < 1:
        _soften(part, (1 - dodging) / (1 - upright))
    return max(attack, dodge, chore - life * (1 - upright)) + weights.DECOY * relief


@rule
def _soften(part: Part, factor: float) -> None:
    foes = part.threatened_by + 0
    while foes:
        part.menace[lowest_bit(foes)] *= factor
        foes &= foes - 1


@rule
def count_in(exchange: Exchange, me: int, sign: int) -> None:
    """Add a fighter's parts, as last weighed, to the tallies; or with a sign of -1 take them out."""
    for future in range(FUTURES):
        tally, part = exchange.tallies[future], exchange.parts[me * FUTURES + future]
        foes = part.threatened_by + 0
        while foes:
            index = lowest_bit(foes)
            foes &= foes - 1
            tally.appeal[index] += sign * part.appeal[index]
            tally.menace[index] += sign * part.menace[index]
        if part.target != NOBODY:
            spared, fires = 1 - part.kill[AT_ALL], 1 - part.kill[IN_TIME]
            tally.spared[part.target] *= spared if sign > 0 else 1 / spared
            tally.fires[part.target] *= fires if sign > 0 else 1 / fires


@rule
def draw_charges(view: World, exchange: Exchange, me: int, square: int) -> None:
    """Whoever charges a fighter follows it to the square that it has chosen."""
    for index in range(exchange.forecast.count):
        foe = exchange.forecast.foes[index]
        for future in range(FUTURES):
            spot, enemy = foe.spots[future], view.fighters[foe.seat]
            if spot.quarry == me and can_catch(view, foe, square):
                put(view, spot, enemy, square, distance(enemy.square, square))
