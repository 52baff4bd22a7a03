"""Hints for bots: what each action is worth, how to open a door, and what an enemy may be hiding."""

from kq_env.arena.actions import MOVE, WAIT
from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, has_bit
from kq_env.native import copy_public, copy_record, rule, scratch, wipe
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.actions import VERB
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import PER_SQUARE, is_sheltered
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import (
    MEAN_BURST,
    aimed_chance,
    hit_chance,
    mean_blow,
    mean_damage,
    mean_hits,
    melee_margin,
)
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import add_item, can_fire, carries, take_stock
from kq_env.rulesets.killquest.masks import rounds_at_hand
from kq_env.rulesets.killquest.state import BELT, HAND, MAX_LEVEL, MOVE_STEP, NONE, WORN, Fighter, Game, Item, World
from kq_env.rulesets.killquest.tables import ITEMS

CHORE = 0.03  # worth doing when there is nobody to shoot
SLIGHT = 0.001


@rule
def share_of_a_kill(damage: float, target: Fighter) -> float:
    """Mean damage as a worth: it approaches 1, and more is always a little better."""
    return damage / (damage + 0.7 * max(1, target.hp))


@rule
def worth(view: World, me: int, action: int) -> float:
    verb = VERB[action]
    if view.step == MOVE_STEP:
        return _move_worth(view, me, action, verb)
    if actions.FIRE <= verb <= actions.PUNCH:
        target = view.fighters[view.choices[me].foes[action - verb]]
        return share_of_a_kill(attack_damage(view.fighters[me], verb, target), target)
    return _chore_worth(view, me, action, verb)


@rule
def attack_damage(fighter: Fighter, verb: int, target: Fighter) -> float:
    """The mean damage of a legal attack, if the target takes no active defence."""
    squares = distance(fighter.square, target.square)
    if verb >= actions.STRIKE:
        kind = items.NOTHING if verb == actions.PUNCH else melee_weapon(fighter)
        margin, blow = melee_margin(fighter, kind, target), mean_blow(fighter, kind)
        if verb == actions.AIMED_STRIKE:
            return 2 * aimed_chance(margin) * blow
        return threats.strike_damage(fighter, target) if verb == actions.STRIKE else hit_chance(margin) * blow
    if verb == actions.SWITCH_AND_ATTACK:
        return 1.0 if is_spent(fighter) else 0.0
    ammo = threats.loaded_ammo(fighter)
    bullet = mean_damage(fighter.weapon, ammo, target.armoured)
    if verb == actions.TRICK_SHOT:
        return hit_chance(threats.shot_margin(fighter, ammo, target, squares + 2)) * bullet * (fighter.dex >= 14)
    margin = threats.shot_margin(fighter, ammo, target, squares)
    if verb == actions.AIM:
        return 2 * aimed_chance(margin) * bullet
    bullet *= 2 if fighter.paired else 1
    if verb == actions.BURST:
        return min(rounds_at_hand(fighter), MEAN_BURST) * hit_chance(margin) * bullet
    return mean_hits(margin, (verb - actions.FIRE) // FOES + 1) * bullet


@rule
def is_spent(fighter: Fighter) -> bool:
    """Whether the weapon in hand is no use, and cannot be made so."""
    if not items.is_gun(fighter.weapon):
        return not items.is_melee(fighter.weapon)
    empty = fighter.kit.items[fighter.main].amount == 0 and not fighter.can_reload
    return empty or fighter.strength < ITEMS[fighter.weapon].strength


@rule
def should_switch(fighter: Fighter) -> bool:
    if fighter.reserve == NONE or not is_spent(fighter):
        return False
    other = fighter.kit.items[fighter.reserve]
    return items.is_melee(other.kind) or (items.is_gun(other.kind) and can_fire(fighter, other))


@rule
def needs_a_round(fighter: Fighter) -> bool:
    """Whether it should stand still for a round, to reload, draw or ready a weapon."""
    if should_switch(fighter) or (fighter.unready and fighter.main != NONE):
        return True
    return fighter.can_reload and fighter.kit.items[fighter.main].amount < min(3, ITEMS[fighter.weapon].holds)


@rule
def _chore_worth(view: World, me: int, action: int, verb: int) -> float:
    fighter = view.fighters[me]
    if verb == actions.DODGE:
        return SLIGHT if fighter.sees else 0.0
    if verb == actions.RELOAD or verb == actions.RELOAD_AND_DODGE:
        return CHORE + SLIGHT * (verb == actions.RELOAD_AND_DODGE and fighter.sees != 0)
    if verb == actions.CLEAR_JAM or verb == actions.READY or verb == actions.TELEPORT_OUT:
        return 2 * CHORE
    if verb == actions.SWITCH:
        return CHORE * should_switch(fighter)
    if verb == actions.TAKE and is_spent(fighter) and not should_switch(fighter):
        kind = action - verb + 1
        return CHORE * (items.is_weapon(kind) and kind != items.LAW and fighter.strength >= ITEMS[kind].strength)
    return 0.0


@rule
def blast_risk(view: World, square: int) -> float:
    """The share of a known live grenade's damage that would reach a square, walls aside."""
    risk = 0.0
    for index in range(view.grenade_count):
        squares = distance(square, view.grenades[index].square)
        if squares <= BLAST_RADIUS:
            risk += 1 / (1 << squares)
    return risk


@rule
def blast_near(view: World, fighter: Fighter) -> bool:
    """Whether a move could end within reach of a live grenade."""
    for index in range(view.grenade_count):
        if distance(fighter.square, view.grenades[index].square) <= fighter.run + BLAST_RADIUS:
            return True
    return False


@rule
def _move_worth(view: World, me: int, action: int, verb: int) -> float:
    """Fight from the best square in reach; but with work to do on the gun, do it out of sight."""
    fighter = view.fighters[me]
    if fighter.height:
        return SLIGHT * (verb == actions.CLIMB_5 if fighter.height < 0 else verb == actions.CLIMB_DOWN)
    if verb == actions.CHARGE:
        target = view.fighters[view.choices[me].foes[action - verb]]
        brawling = not items.is_gun(fighter.weapon) or (is_spent(fighter) and not should_switch(fighter))
        near = distance(fighter.square, target.square) <= fighter.run
        return (CHORE + share_of_a_kill(threats.strike_damage(fighter, target), target)) * (brawling and near)
    if verb != MOVE and verb != WAIT:
        return 0.0
    square = move_square(fighter.square, action)
    escape = 0.0
    if blast_near(view, fighter):  # with every safe square worth something, it will not go searching through the blast
        escape = 2 * max(0.0, 1 - blast_risk(view, square))
    if needs_a_round(fighter) and not (view.visible and rounds_at_hand(fighter)):
        return escape + (0.0 if is_exposed(view, me, square) else 2 * CHORE if verb == WAIT else CHORE)
    gain = prospect(view, me, square) if view.visible else 0.0
    return escape + (
        gain + 0.01 * min(6, route_length(view.choices[me], action)) * (verb == MOVE) if gain > CHORE else 0.0
    )


@rule
def is_exposed(view: World, me: int, square: int) -> bool:
    """Whether an enemy whom the team now sees has a line to a square."""
    choices = view.choices[me]
    for slot in range(choices.foe_count):
        other = choices.foes[slot]
        if has_bit(view.visible, other) and clear_line(view, square, view.fighters[other].square):
            return True
    return False


@rule
def prospect(view: World, me: int, square: int) -> float:
    """The worth of the best attack from a square, supposing that each enemy in sight walks but ends up as near."""
    fighter, choices = view.fighters[me], view.choices[me]
    ammo, rounds, best = threats.loaded_ammo(fighter), rounds_at_hand(fighter), 0.0
    for slot in range(choices.foe_count):
        target = view.fighters[choices.foes[slot]]
        squares = distance(square, target.square)
        if not has_bit(view.visible, choices.foes[slot]):
            continue
        damage = threats.strike_damage(fighter, target) if squares == 0 else 0.0
        armed = rounds > 0 and threats.can_reach(fighter, squares)
        if armed and clear_line(view, square, target.square) and not is_sheltered(view, square):
            margin = threats.shot_margin(fighter, ammo, target, squares) - PER_SQUARE * target.walk
            if not is_sheltered(view, target.square):
                damage = max(damage, threats.volley_damage(fighter, ammo, rounds, target, margin))
        best = max(best, share_of_a_kill(damage, target))
    return best


@rule
def lock_action(fighter: Fighter, side: int) -> int:
    """The best that a fighter can do to the lock on one side."""
    tools = carries(fighter, items.KEY) or carries(fighter, items.LOCKPICKS)
    return (actions.UNLOCK if tools else actions.ATTACK_LOCK) + side


@rule
def breach(view: World, me: int, side: int) -> int:
    return lock_action(view.fighters[me], side)


SPARE_ROUNDS = 18


@rule
def _give(fighter: Fighter, kind: int, place: int, amount: int, ammo: int) -> None:
    item = scratch(Item)
    wipe(item)
    item.kind, item.amount, item.ammo = kind, amount, ammo
    item.model = fighter.weapon if kind == items.ROUNDS else items.NOTHING
    add_item(fighter.kit, item, place)


@rule
def guess(game: Game, enemy: Fighter, stand_in: Fighter, dice: Dice) -> None:
    """It has what it is seen to have, a gun that is probably full, and a stand-in's taste in ammunition."""
    ammo, weapon, known = stand_in.kit.items[0].ammo, enemy.weapon, scratch(Fighter)
    wipe(known)
    copy_public(known, enemy)
    if weapon:
        known.weapon_levels[weapon] = max(0, min(MAX_LEVEL, enemy.aim - enemy.dex))
        holds = ITEMS[weapon].holds
        for _ in range(2 if enemy.paired else 1):
            _give(known, weapon, HAND, holds if below(dice, 3) else below(dice, holds + 1), ammo)
    if items.is_gun(weapon):
        _give(known, items.ROUNDS, BELT, SPARE_ROUNDS, ammo)
    if enemy.armoured:
        _give(known, items.ARMOUR, WORN, 0, items.PLAIN)
    if enemy.shielded:
        _give(known, items.SHIELD, HAND, ITEMS[items.SHIELD].holds, items.PLAIN)
    if enemy.lit:
        _give(known, items.HELMET, WORN, 0, items.PLAIN)
    if enemy.masked:
        _give(known, items.GAS_MASK, WORN, 0, items.PLAIN)
    if enemy.laden:
        _give(known, items.TREASURE, HAND, 0, items.PLAIN)
    take_stock(known)
    copy_record(enemy, known)
