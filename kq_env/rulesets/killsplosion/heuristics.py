"""Hints for bots: what each action is worth, how to open a door, and what an enemy may be hiding."""

import itertools

import numpy as np

from kq_env.arena.actions import MOVE, WAIT, foes_in_sight
from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import LOOT, PRIZE, distance
from kq_env.arena.paths import move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, has_bit, seats
from kq_env.native import copy_public, copy_record, rule
from kq_env.rulesets.killsplosion.actions import (
    CLAIM,
    COVER,
    DEED,
    FIRST_AID,
    GIFT,
    GIVE,
    LOOT_ACTION,
    OPEN_DOOR,
    ORDERING,
    VERB,
)
from kq_env.rulesets.killsplosion.skills import extra_dice, hit_modifier, wariness
from kq_env.rulesets.killsplosion.state import Fighter, Game, World
from kq_env.rulesets.killsplosion.tables import (
    BLAST_RADIUS,
    CHEST,
    COOL,
    CUNNING,
    DEEDS,
    FIRST_AID_DICE,
    GUESS_SAVES,
    GUESS_SPENDS,
    GUNS,
    GUNS_BLAZING,
    HEAD,
    HEADSHOT,
    NO_WEAPON,
    POOLS,
    RAM,
    REALITY_CHECK,
    REFILL,
    SHOW_OFF,
    VEHICLES,
    WARY,
    WEAPONS,
)
from kq_env.rulesets.killsplosion.weapons import best_weapon, damage_bonus, hitting_faces, mean_damage, usable
from kq_env.rulesets.killsplosion.wounds import cushion, is_winded, spare_hp, treatable

# In kills.
POINT = 0.01  # of any pool
HIT_POINT = 0.008
SIGNATURE = 0.05
NEW_GUN = 0.2
ERRAND = 0.05  # going to fetch one
TRIFLE = 0.001
MAIMING = np.array([0, 2, 1, 3]) * TRIFLE  # by standing order: legs are missed least

HABIT = 0.7  # the chance that an enemy spends, or saves, as it did last round
TRICK = 3.5  # the damage that an enemy's skill adds to its attack
USUAL_POOL = 8

MOST_DICE = 24
_SUMS = itertools.accumulate([np.full(6, 1 / 6)] * MOST_DICE, np.convolve, initial=np.ones(1))
_AT_LEAST = np.array(
    [np.pad(odds, (dice, 6 * (MOST_DICE - dice) + 1))[::-1].cumsum()[::-1] for dice, odds in enumerate(_SUMS)]
)


@rule
def _chance_of(dice: int, total: int) -> float:
    """The chance that some d6 come to `total` or more."""
    return float(_AT_LEAST[min(dice, MOST_DICE), max(0, min(total, 6 * MOST_DICE + 1))])


@rule
def _life(killer: Fighter) -> int:
    """The damage that it should take to kill someone who gives up about half of their limbs."""
    return max(1, killer.hp[CHEST] + killer.kevlar + min(killer.hp[CHEST] + 0, spare_hp(killer.hp) // 2))


@rule
def _share(victim: Fighter, damage: float) -> float:
    return min(1.0, damage / _life(victim))


@rule
def chance_of_guess(target: Fighter, deed: int) -> float:
    """The chance that an Outguess is right; 0 for any other deed."""
    spends = 0.0 if is_winded(target) else HABIT if target.spent else 1 - HABIT
    return spends if deed == GUESS_SPENDS else 1 - spends if deed == GUESS_SAVES else 0.0


@rule
def chance_of_roll(killer: Fighter, target: Fighter, weapon: int, deed: int) -> float:
    return hitting_faces(killer, target, weapon, hit_modifier(killer, deed)) / 20


@rule
def _attack(view: World, me: int, target: Fighter, deed: int) -> float:
    killer = view.fighters[me]
    weapon = best_weapon(killer, target)
    chance, right = chance_of_roll(killer, target, weapon, deed), chance_of_guess(target, deed)
    damage = mean_damage(killer, weapon) + 3.5 * extra_dice(killer, deed, False)
    if deed == HEADSHOT:  # a wounded head matters only if there are points for another try
        kills = _chance_of(WEAPONS[weapon].dice, target.hp[HEAD] - damage_bonus(killer, weapon))
        gain = chance * (kills + (1 - kills) * chance * (killer.points[CUNNING] >= 2 * DEEDS[deed].cost))
    else:
        gain = (1 - right) * chance * _share(target, damage * (1 + (deed == GUNS_BLAZING)))
        gain += right * (_share(target, damage + 3.5 * extra_dice(killer, deed, True)) + POINT * REFILL)
    if WEAPONS[weapon].explodes:
        gain += chance * _collateral(view, target, damage)
    return gain - POINT * DEEDS[deed].cost


@rule
def _collateral(view: World, target: Fighter, damage: float) -> float:
    gain = -_share(target, damage)
    for seat in range(seats(view)):
        other = view.fighters[seat]
        if other.status == ALIVE and distance(other.square, target.square) <= BLAST_RADIUS:
            gain += _share(other, damage) * (-1 if other.team == view.team else 1)
    return gain


@rule
def _guard(view: World, me: int, deed: int) -> float:
    """What a skill saves or risks, given that each enemy in sight picks its target from the whole team."""
    killer, choices = view.fighters[me], view.choices[me]
    aimed_at, saved, cool = 1 / (1 + choices.friend_count), 0.0, 0.0
    for slot in range(foes_in_sight(view, me)):
        enemy = view.fighters[choices.foes[slot]]
        weapon = best_weapon(enemy, killer)
        if weapon == NO_WEAPON or is_winded(enemy):
            continue
        chance, trick = hitting_faces(enemy, killer, weapon, 0) / 20, TRICK * chance_of_guess(enemy, GUESS_SPENDS)
        if deed == REALITY_CHECK:
            saved += trick
        elif deed == WARY:
            saved += aimed_at * (trick + chance * wariness(killer))
        else:
            saved -= aimed_at * (1 - chance) * mean_damage(enemy, weapon)
            cool = min(cool + aimed_at * REFILL, min(REFILL, killer.pools[COOL] - killer.points[COOL]))
    return saved / _life(killer) + POINT * cool


@rule
def _deed(view: World, me: int, action: int) -> float:
    deed, target = DEED[action], view.fighters[view.choices[me].foes[action - VERB[action]]]
    if deed == RAM:
        return _share(target, 3.5 * VEHICLES[view.fighters[me].vehicle].dice)
    guarded = deed == WARY or deed == SHOW_OFF or deed == REALITY_CHECK
    return _attack(view, me, target, deed) + (_guard(view, me, deed) if guarded else 0.0)


@rule
def _wants_loot(view: World, me: int, square: int) -> bool:
    killer, contents = view.fighters[me], view.squares[square].contents
    return contents & PRIZE != 0 or (contents & LOOT != 0 and killer.weapons & ~killer.empty & GUNS == 0)


@rule
def _move(view: World, me: int, move: int) -> float:
    """Fetch a gun, or go just far enough to attack: two who ran right up to each other would only change places."""
    killer = view.fighters[me]
    square = move_square(killer.square, move)
    if _wants_loot(view, me, square):
        return ERRAND
    if killer.sees == 0:
        return 0.0
    goal = view.fighters[view.choices[me].foes[0]].square
    if usable(killer, distance(square, goal)) == 0 or not clear_line(view, square, goal):
        return 0.0
    return TRIFLE / distance(square, killer.square)


@rule
def _cover(view: World, me: int, cover: int) -> float:
    """The fall in the chance of dying this round if every enemy in reach hits."""
    killer, dice, plus = view.fighters[me], 0, 0
    for slot in range(foes_in_sight(view, me)):
        enemy = view.fighters[view.choices[me].foes[slot]]
        weapon = best_weapon(enemy, killer)
        if weapon != NO_WEAPON:
            dice, plus = dice + WEAPONS[weapon].dice, plus + damage_bonus(enemy, weapon)
    fatal = killer.hp[CHEST] + killer.kevlar - plus
    before = _chance_of(dice, fatal + cushion(killer, killer.cover))
    return before - _chance_of(dice, fatal + cushion(killer, cover)) - float(MAIMING[cover])


@rule
def _order(view: World, me: int, action: int) -> float:
    killer = view.fighters[me]
    if VERB[action] == COVER:
        return _cover(view, me, action - COVER)
    if VERB[action] == CLAIM:
        return SIGNATURE * _can_pay(killer, action - CLAIM)
    if action >= GIVE:
        friend = view.fighters[view.choices[me].friends[action - VERB[action]]]
        return SIGNATURE * (_can_pay(friend, GIFT[action]) and not _can_pay(killer, GIFT[action]))
    return TRIFLE  # there is nowhere to go in this step


@rule
def _can_pay(killer: Fighter, signature: int) -> bool:
    return killer.points[signature] >= DEEDS[GUNS_BLAZING + signature].cost


@rule
def worth(view: World, me: int, action: int) -> float:
    if view.step == ORDERING:
        return _order(view, me, action)
    if action == WAIT or VERB[action] == OPEN_DOOR:
        return 0.0
    if VERB[action] == MOVE:
        return _move(view, me, action)
    if action == LOOT_ACTION:
        return NEW_GUN * _wants_loot(view, me, view.fighters[me].square)
    if action == FIRST_AID:
        healing = 3.5 * FIRST_AID_DICE
        return HIT_POINT * healing * (treatable(view.fighters[me]) >= healing)
    return _deed(view, me, action)


@rule
def breach(view: World, me: int, side: int) -> int:
    return OPEN_DOOR + side


@rule
def guess(game: Game, enemy: Fighter, stand_in: Fighter, dice: Dice) -> None:
    """The enemy has the stand-in's kit and pools, and its own Signature Moves' pools, each partly spent."""
    copy_public(stand_in, enemy)
    copy_record(enemy, stand_in)
    for pool in range(POOLS):
        if has_bit(enemy.signatures, pool):
            enemy.pools[pool] = max(enemy.pools[pool] + 0, USUAL_POOL)
        enemy.points[pool] = below(dice, enemy.pools[pool] + 1)
