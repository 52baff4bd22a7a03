"""The combat moves that are worth a fighter's thought, and what each would do."""

from collections.abc import Sequence

from kq_agents.killquest import errands, harm, weights
from kq_agents.killquest.explosives import accuracy, blast_steps, blast_worth, is_near_enemy
from kq_agents.killquest.matchups import (
    PART,
    Matchup,
    blow_harm,
    blow_margin,
    landed_harm,
    launched,
    size_up,
    stature,
)
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.actions import WAIT, is_legal, next_legal
from kq_env.arena.grid import distance
from kq_env.arena.state import FOES, MAX_ACTIONS, MAX_FIGHTERS, NOBODY, has_bit
from kq_env.native import Record, lowest_bit, many, rule, scratch, span
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.actions import DEED, VERB
from kq_env.rulesets.killquest.fighting.aiming import goal_of
from kq_env.rulesets.killquest.fighting.defence import PER_SQUARE, missile_defence, shield_bonus
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import aimed_chance
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import attack_with
from kq_env.rulesets.killquest.state import ACROBAT, DODGE, FLAT, UPRIGHT, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS

MAX_OPTIONS = FOES + 5
STANCES = 3
TRICKY = 14  # DEX, below which a trick shot is too likely to hit the wrong person
SLIGHT = 0.001


class Option(Record):
    action: int = span(0, MAX_ACTIONS - 1)
    stance: int = span(UPRIGHT, FLAT)
    target: int = span(NOBODY, MAX_FIGHTERS - 1)
    gains: Reals = reals(2)  # the harm to the target, and whatever else it is worth


HARM, EXTRA = range(2)


class Actor(Record):
    """One of the team has options. An enemy has targets, and the harm to expect to each in each stance."""

    count: int = span(0, MAX_OPTIONS)
    chosen: int = span(0, MAX_OPTIONS - 1)
    options: Sequence[Option] = many(Option, MAX_OPTIONS)
    targets: int = span(0, 2**MAX_FIGHTERS - 1)
    threats: Reals = reals(MAX_FIGHTERS * STANCES)


@rule
def _offer(actor: Actor, action: int, stance: int, target: int, damage: float, extra: float) -> None:
    option = actor.options[actor.count]
    option.action, option.stance, option.target = action, stance, target
    option.gains[HARM], option.gains[EXTRA] = damage, extra
    actor.count += 1


@rule
def _best_shot(view: World, me: int, slot: int) -> tuple[int, float, int]:
    """The way to shoot an enemy, its harm, and the rounds that it takes."""
    fighter, enemy, matchup = view.fighters[me], view.fighters[view.choices[me].foes[slot]], scratch(Matchup)
    size_up(matchup, view, fighter, enemy)
    margin = matchup.margin - PER_SQUARE * (distance(fighter.square, enemy.square) + enemy.moved * matchup.nimble)
    if is_legal(view.choices[me], actions.TRICK_SHOT + slot) and fighter.dex >= TRICKY:
        row = harm.volley_row(fighter.weapon, items.PLAIN, False, 1, enemy)
        return actions.TRICK_SHOT + slot, PART * harm.volley_harm(row, min(0, margin - PER_SQUARE)), 1
    way = harm.best_way(matchup.row, margin)
    verb = actions.AIM if way == harm.AIMED else actions.BURST if way == harm.BURST else actions.FIRE + FOES * (way - 1)
    return verb + slot, PART * harm.volley_harm(matchup.row, margin) * is_legal(view.choices[me], verb + slot), way


@rule
def _best_blow(view: World, me: int, slot: int) -> tuple[int, float]:
    fighter, enemy = view.fighters[me], view.fighters[view.choices[me].foes[slot]]
    kind = melee_weapon(fighter)
    verb, most = actions.STRIKE, blow_harm(fighter, kind, enemy, 0)
    aimed = aimed_chance(blow_margin(fighter, kind, enemy)) * landed_harm(fighter, kind, enemy, 2)
    verb, most = (actions.AIMED_STRIKE, aimed) if aimed > most else (verb, most)
    punch = blow_harm(fighter, items.NOTHING, enemy, 0) if kind else 0.0
    verb, most = (actions.PUNCH, punch) if punch > most else (verb, most)
    return verb + slot, most * harm.MOST * PART


@rule
def _drawn_harm(fighter: Fighter, enemy: Fighter) -> float:
    """Of an attack with the next stowed weapon, which comes late and may be fumbled."""
    weapon = fighter.kit.items[fighter.reserve]
    if items.is_melee(weapon.kind):
        return weights.DRAWING * blow_harm(fighter, weapon.kind, enemy, 0)
    margin = attack_with(fighter, weapon) - missile_defence(enemy, distance(fighter.square, enemy.square))
    row = harm.volley_row(weapon.kind, weapon.ammo, False, weapon.amount, enemy)
    return weights.DRAWING * PART * harm.volley_harm(row, margin - shield_bonus(enemy, weapon.ammo))


@rule
def _offer_attacks(view: World, me: int, actor: Actor) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    for slot in range(choices.foe_count):
        if not has_bit(view.visible, choices.foes[slot]):
            continue
        action, most, rounds = _best_shot(view, me, slot)
        if is_legal(choices, actions.STRIKE + slot):
            blow, damage = _best_blow(view, me, slot)
            action, most, rounds = (blow, damage, 0) if damage > most else (action, most, rounds)
        if is_legal(choices, actions.SWITCH_AND_ATTACK + slot):
            damage = _drawn_harm(fighter, view.fighters[choices.foes[slot]])
            action, most = (actions.SWITCH_AND_ATTACK + slot, damage) if damage > most else (action, most)
        if most > 0:
            cost = weights.AMMUNITION * rounds / max(1, ITEMS[fighter.weapon].holds)
            _offer(actor, action, UPRIGHT, choices.foes[slot], most, -cost * min(1.0, 4 * most))


@rule
def _best_aim(view: World, me: int, verb: int, kind: int, camping: float) -> tuple[int, float]:
    """Of one block of throws or launches, the action whose blast is worth most, and its worth; or WAIT."""
    choices, fused = view.choices[me], DEED[verb] != actions.LAUNCH
    best, most, action = WAIT, 0.0, next_legal(choices, verb - 1)
    while VERB[action] == verb:
        square = goal_of(view, me, action)
        if is_near_enemy(view, me, square):
            worth = accuracy(view, view.fighters[me], square, fused) * blast_worth(view, square, kind, camping, fused)
            best, most = (action, worth) if worth > most else (best, most)
        action = next_legal(choices, action)
    return best, most


@rule
def _best_blast(view: World, me: int, at_enemy: int, at_square: int, kind: int, camping: float) -> tuple[int, float]:
    """Only an enemy can be named from afar, and only a square lets the blast fall between two, or clear of a friend."""
    best, most = _best_aim(view, me, at_enemy, kind, camping)
    action, worth = _best_aim(view, me, at_square, kind, camping)
    return (action, worth) if worth > most else (best, most)


@rule
def _offer_explosives(view: World, me: int, actor: Actor, camping: float) -> None:
    fighter, kind = view.fighters[me], launched(view.fighters[me])
    action, worth = _best_blast(view, me, actions.THROW, actions.THROW_AT, items.EXPLOSIVE, camping)
    if worth > weights.GRENADE:
        _offer(actor, action, UPRIGHT, NOBODY, 0.0, worth - weights.GRENADE)
    action, worth = _best_blast(view, me, actions.LAUNCH, actions.LAUNCH_AT, kind, camping) if kind else (WAIT, 0.0)
    if action != WAIT:
        square = goal_of(view, me, action)
        target, damage = _chief_victim(view, square, kind)
        damage *= accuracy(view, fighter, square, False)
        splash = worth - (damage * stature(view.fighters[target]) if target != NOBODY else 0.0)
        _offer(actor, action, UPRIGHT, target, damage, weights.SPLASH * splash - weights.ROCKET)


@rule
def _chief_victim(view: World, square: int, kind: int) -> tuple[int, float]:
    """The enemy in sight whom a blast would harm most, and how much."""
    best, most, enemies = NOBODY, 0.0, view.visible + 0
    while enemies:
        enemy = view.fighters[lowest_bit(enemies)]
        damage = harm.blast_harm(kind, blast_steps(view, square, enemy.square), enemy)
        best, most = (lowest_bit(enemies), damage) if damage > most else (best, most)
        enemies &= enemies - 1
    return best, most


@rule
def list_options(view: World, me: int, actor: Actor, camping: float, fighting: bool) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    actor.count = actor.chosen = 0
    if not is_legal(choices, actions.DODGE):
        _offer(actor, WAIT, UPRIGHT, NOBODY, 0.0, 0.0)
        return
    chore, worth = errands.best_chore(view, me, fighting)
    if is_legal(choices, actions.RELOAD_AND_DODGE) and chore == actions.RELOAD and fighter.sees:
        _offer(actor, actions.RELOAD_AND_DODGE, DODGE, NOBODY, 0.0, worth)
    else:
        _offer(actor, actions.DODGE if fighter.sees or fighting else WAIT, DODGE, NOBODY, 0.0, 0.0)
    if chore != WAIT:
        _offer(actor, chore, UPRIGHT, NOBODY, 0.0, worth + SLIGHT)
    if fighter.sees:
        _offer(actor, actions.GO_FLAT, FLAT, NOBODY, 0.0, -SLIGHT if fighter.skills[ACROBAT] else -weights.LOST_TURN)
    if view.visible:
        _offer_attacks(view, me, actor)
    if fighting:
        _offer_explosives(view, me, actor, camping)
