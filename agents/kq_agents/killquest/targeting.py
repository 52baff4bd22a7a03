"""Whom each enemy is likely to attack."""

from kq_agents.killquest import weights
from kq_agents.killquest.matchups import (
    Matchup,
    exposure,
    field_of_fire,
    harm_done,
    size_up,
)
from kq_agents.killquest.options import STANCES, Actor
from kq_env.arena.grid import distance
from kq_env.arena.state import NOBODY, has_bit
from kq_env.native import lowest_bit, rule, scratch
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.defence import FLAT_BONUS, PER_SQUARE
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import DODGE, FLAT, UPRIGHT, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS


@rule
def _ease(enemy: Fighter, fighter: Fighter, squares: int) -> float:
    """The share of a fighter's hit points that an enemy's attack takes on average, as its observation shows it."""
    damage = threats.strike_damage(enemy, fighter) if squares == 0 else 0.0
    if threats.can_reach(enemy, squares):
        margin = threats.shot_margin(enemy, items.PLAIN, fighter, squares)
        damage = max(damage, threats.volley_damage(enemy, items.PLAIN, ITEMS[enemy.weapon].holds, fighter, margin))
    return damage / max(1, fighter.hp)


@rule
def _note_threats(view: World, seat: int, actor: Actor, team: int) -> None:
    """What an enemy would do to each of the team that it can harm, in each stance."""
    enemy, matchup, actor.targets = view.fighters[seat], scratch(Matchup), 0
    while team:
        me = lowest_bit(team)
        team &= team - 1
        fighter = view.fighters[me]
        if has_bit(fighter.sees, seat):
            size_up(matchup, view, enemy, fighter)
            squares, moving = distance(enemy.square, fighter.square), PER_SQUARE * fighter.moved
            limit = min(exposure(view, fighter, fighter.square), field_of_fire(view, enemy, enemy.square))
            actor.threats[me * STANCES + UPRIGHT] = harm_done(matchup, squares, limit, moving, False)
            actor.threats[me * STANCES + DODGE] = harm_done(matchup, squares, limit, moving, True)
            actor.threats[me * STANCES + FLAT] = harm_done(matchup, squares, limit, FLAT_BONUS, False)
            actor.targets |= (actor.threats[me * STANCES + UPRIGHT] > 0) << me


@rule
def _likely_targets(view: World, enemy: Fighter, actor: Actor) -> tuple[int, int, float]:
    """An enemy's nearest target and its easiest, and the sum of the squares of its threats."""
    nearest, easiest, least, most, total, targets = NOBODY, NOBODY, 1000, -1.0, 0.0, actor.targets + 0
    while targets:
        me = lowest_bit(targets)
        targets &= targets - 1
        squares = distance(enemy.square, view.fighters[me].square)
        ease = _ease(enemy, view.fighters[me], squares)
        nearest, least = (me, squares) if squares < least else (nearest, least)
        easiest, most = (me, ease) if ease > most else (easiest, most)
        total += actor.threats[me * STANCES + UPRIGHT] ** 2
    return nearest, easiest, total


@rule
def expect_attack(view: World, seat: int, actor: Actor, team: int) -> None:
    """An enemy attacks whoever is nearest, or easiest to kill, or anyone that it can hurt."""
    _note_threats(view, seat, actor, team)
    nearest, easiest, total = _likely_targets(view, view.fighters[seat], actor)
    targets = actor.targets + 0
    while targets:
        me = lowest_bit(targets)
        targets &= targets - 1
        share = weights.AT_NEAREST * (me == nearest) + weights.AT_EASIEST * (me == easiest)
        share += weights.AT_ANYONE * actor.threats[me * STANCES + UPRIGHT] ** 2 / total
        share *= weights.READINESS / (weights.AT_NEAREST + weights.AT_EASIEST + weights.AT_ANYONE)
        for stance in range(STANCES):
            actor.threats[me * STANCES + stance] *= share
