"""What each action is worth to a bot that fights with the weapon in its hand."""

from kq_env.arena.actions import MOVE, WAIT
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, has_bit
from kq_env.native import rule
from kq_env.rulesets.killquest import actions, items, threats
from kq_env.rulesets.killquest.actions import VERB
from kq_env.rulesets.killquest.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.carrying import can_fire, carries
from kq_env.rulesets.killquest.defence import PER_SQUARE, is_sheltered
from kq_env.rulesets.killquest.items import ITEMS
from kq_env.rulesets.killquest.legality import rounds_at_hand
from kq_env.rulesets.killquest.melee import melee_weapon
from kq_env.rulesets.killquest.odds import (
    MEAN_BURST,
    aimed_chance,
    hit_chance,
    mean_blow,
    mean_damage,
    mean_hits,
    melee_margin,
)
from kq_env.rulesets.killquest.state import MOVE_STEP, NONE, Gladiator, Zone

CHORE = 0.03  # worth doing when there is nobody to shoot
SLIGHT = 0.001


@rule
def share_of_a_kill(damage: float, target: Gladiator) -> float:
    """Mean damage as a worth: it approaches 1, and more is always a little better."""
    return damage / (damage + 0.7 * max(1, target.hp))


@rule
def worth(view: Zone, me: int, action: int) -> float:
    verb = VERB[action]
    if view.step == MOVE_STEP:
        return _move_worth(view, me, action, verb)
    if actions.FIRE <= verb <= actions.PUNCH:
        target = view.fighters[view.choices[me].foes[action - verb]]
        return share_of_a_kill(attack_damage(view.fighters[me], verb, target), target)
    return _chore_worth(view, me, action, verb)


@rule
def attack_damage(fighter: Gladiator, verb: int, target: Gladiator) -> float:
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
def is_spent(fighter: Gladiator) -> bool:
    """Whether the weapon in hand is no use, and cannot be made so."""
    if not items.is_gun(fighter.weapon):
        return not items.is_melee(fighter.weapon)
    empty = fighter.kit.items[fighter.main].amount == 0 and not fighter.can_reload
    return empty or fighter.strength < ITEMS[fighter.weapon].strength


@rule
def should_switch(fighter: Gladiator) -> bool:
    if fighter.reserve == NONE or not is_spent(fighter):
        return False
    other = fighter.kit.items[fighter.reserve]
    return items.is_melee(other.kind) or (items.is_gun(other.kind) and can_fire(fighter, other))


@rule
def needs_a_round(fighter: Gladiator) -> bool:
    """Whether it should stand still for a round, to reload, draw or ready a weapon."""
    if should_switch(fighter) or (fighter.unready and fighter.main != NONE):
        return True
    return fighter.can_reload and fighter.kit.items[fighter.main].amount < min(3, ITEMS[fighter.weapon].holds)


@rule
def _chore_worth(view: Zone, me: int, action: int, verb: int) -> float:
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
def blast_risk(view: Zone, square: int) -> float:
    """The share of a known live grenade's damage that would reach a square, walls aside."""
    risk = 0.0
    for index in range(view.grenade_count):
        squares = distance(square, view.grenades[index].square)
        if squares <= BLAST_RADIUS:
            risk += 1 / (1 << squares)
    return risk


@rule
def blast_near(view: Zone, fighter: Gladiator) -> bool:
    """Whether a move could end within reach of a live grenade."""
    for index in range(view.grenade_count):
        if distance(fighter.square, view.grenades[index].square) <= fighter.run + BLAST_RADIUS:
            return True
    return False


@rule
def _move_worth(view: Zone, me: int, action: int, verb: int) -> float:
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
def is_exposed(view: Zone, me: int, square: int) -> bool:
    """Whether an enemy whom the team now sees has a line to a square."""
    choices = view.choices[me]
    for slot in range(choices.foe_count):
        other = choices.foes[slot]
        if has_bit(view.visible, other) and clear_line(view, square, view.fighters[other].square):
            return True
    return False


@rule
def prospect(view: Zone, me: int, square: int) -> float:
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
def lock_action(fighter: Gladiator, side: int) -> int:
    """The best that a fighter can do to the lock on one side."""
    tools = carries(fighter, items.KEY) or carries(fighter, items.LOCKPICKS)
    return (actions.UNLOCK if tools else actions.ATTACK_LOCK) + side


@rule
def breach(view: Zone, me: int, side: int) -> int:
    return lock_action(view.fighters[me], side)
