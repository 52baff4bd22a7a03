"""A fighter's chores: reloading, drawing a better weapon, first aid and looting."""

from kq_agents.killquest import weights
from kq_agents.scripted.navigation import is_doomed
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.board import marked
from kq_env.arena.grid import LOOT, VISITED
from kq_env.arena.state import NOBODY
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.killquest import actions, jobs, state
from kq_env.rulesets.killquest.actions import VERB
from kq_env.rulesets.killquest.fighting.odds import best_hits, mean_blow, mean_damage
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import attack_with, carries, place_for, rounds_for
from kq_env.rulesets.killquest.gear.handling import is_jammed
from kq_env.rulesets.killquest.masks import has_whole_round
from kq_env.rulesets.killquest.state import HAND, NONE, PACK, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS

USEFUL = 1 << items.ARMOUR | 1 << items.EXPLOSIVE | 1 << items.FIRST_AID_KIT | 1 << items.SHIELD | 1 << items.KEY
WEAPONS = (1 << items.EXPLOSIVE) - 2
LOW_ON_ROUNDS = 6
USUAL_DEFENCE = 21  # of a runner three squares off
USUAL_VOLLEY = 7  # rounds that a gun should hold
ROCKET_POWER = 100.0
BETTER = 1.3  # times the power of the weapon in hand, to be worth changing for
AT_LEISURE = 0.5  # the worth of any chore while no enemy is about


@rule
def power(fighter: Fighter, kind: int, attack: int) -> float:
    """Roughly the damage that a fighter does in a round with a kind of weapon, if it has the rounds for it."""
    if fighter.strength < ITEMS[kind].strength:
        return 0.0
    if kind == items.LAW:
        return ROCKET_POWER
    if items.is_gun(kind):
        hits = best_hits(kind, USUAL_VOLLEY, attack - USUAL_DEFENCE) + best_hits(kind, USUAL_VOLLEY, attack - 14) / 4
        return hits * mean_damage(kind, items.PLAIN, False)
    return weights.BRAWLING * mean_blow(fighter, kind)


@rule
def _power_of(fighter: Fighter, index: int) -> float:
    item = fighter.kit.items[index]
    if items.is_gun(item.kind) and item.amount == 0 and rounds_for(fighter.kit, item) == NONE:
        return 0.0
    return power(fighter, item.kind, attack_with(fighter, item))


@rule
def _powers(fighter: Fighter) -> tuple[float, float, int]:
    """Of what it holds, and of the best weapon that it could draw; and that weapon's kind."""
    held, stowed, kind = power(fighter, items.NOTHING, 0), 0.0, items.NOTHING
    for index in range(fighter.kit.count):
        item = fighter.kit.items[index]
        if items.is_weapon(item.kind) and item.place == HAND:
            held = max(held, _power_of(fighter, index) * (1 + fighter.paired))
        elif items.is_weapon(item.kind) and item.place != PACK and _power_of(fighter, index) > stowed:
            stowed, kind = _power_of(fighter, index), item.kind + 0
    return held, stowed, kind


@rule
def _better_weapon(fighter: Fighter) -> int:
    """The kind of weapon that it should draw, or NOTHING."""
    if fighter.reserve == NONE:
        return items.NOTHING
    held, stowed, kind = _powers(fighter)
    return kind if stowed > held * (1.0 if fighter.main == NONE else BETTER) else items.NOTHING


@rule
def _needs_care(medic: Fighter, patient: Fighter) -> bool:
    return jobs.can_treat(medic, patient) and (patient.max_hp - patient.hp >= 2 or patient.limp > 0)


@rule
def first_aid(view: World, me: int) -> int:
    """The action that treats someone in this square who is hurt enough to stop for, or NOBODY."""
    medic, choices = view.fighters[me], view.choices[me]
    if medic.skills[state.FIRST_AID] == 0 and not carries(medic, items.FIRST_AID_KIT):
        return NOBODY
    if _needs_care(medic, medic):
        return actions.TREAT_SELF
    for slot in range(choices.friend_count):
        if _needs_care(medic, view.fighters[choices.friends[slot]]):
            return actions.TREAT + slot
    return NOBODY


@rule
def _wanted(view: World, fighter: Fighter, kind: int) -> bool:
    """Nothing is dropped to make room, unless for a much better weapon."""
    fits = place_for(fighter, kind) != NONE and fighter.strength >= ITEMS[kind].strength
    if view.victor != NOBODY or not items.is_weapon(kind):
        return fits
    held, stowed, _ = _powers(fighter)
    return power(fighter, kind, fighter.dex + fighter.weapon_levels[kind]) > BETTER * max(held, stowed)


@rule
def loot(view: World, me: int) -> int:
    """The action that takes something worth having from underfoot, or NOBODY."""
    fighter = view.fighters[me]
    wanted = USEFUL | WEAPONS if view.victor == NOBODY else (1 << items.ROUNDS) - 2 | USEFUL
    lying = fighter.underfoot | (view.squares[fighter.square].floor == state.HIDDEN_KEY) << items.KEY
    kinds = lying & wanted & ~fighter.carried
    if items.is_gun(fighter.weapon) and fighter.spare < LOW_ON_ROUNDS:
        kinds |= lying & 1 << items.ROUNDS
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        if is_legal(view.choices[me], actions.TAKE + kind - 1) and _wanted(view, fighter, kind):
            return actions.TAKE + kind - 1
    return NOBODY


@rule
def lure(view: World, fighter: Fighter, square: int) -> float:
    """The worth of stopping at a heap that the team has not been to."""
    if view.squares[square].contents & LOOT == 0 or marked(view, square, VISITED):
        return 0.0
    armed = items.is_gun(fighter.weapon) and fighter.spare >= LOW_ON_ROUNDS
    return weights.CURIOSITY if armed else weights.NEED


@rule
def _still_chore(view: World, me: int, fighting: bool) -> tuple[int, float]:
    """The most pressing of the chores that need a still round, and its worth; or WAIT."""
    fighter = view.fighters[me]
    if _better_weapon(fighter):
        return actions.DRAW + _better_weapon(fighter) - 1, weights.REARMING if fighting else AT_LEISURE
    if fighter.can_reload:
        full = min(USUAL_VOLLEY, ITEMS[fighter.weapon].holds)
        lack = max(0, full - fighter.kit.items[fighter.main].amount) / full
        if lack > 0 or fighter.paired:
            return actions.RELOAD, weights.RELOADING * lack * lack + weights.TOPPING_UP if fighting else AT_LEISURE
    safe = not (fighting or view.grenade_count or is_doomed(view, fighter.square))
    if safe and first_aid(view, me) != NOBODY:
        return first_aid(view, me), AT_LEISURE
    if fighter.unready and fighter.main != NONE:
        return actions.READY, weights.REARMING if fighting else AT_LEISURE
    if safe and fighter.weapon == items.M203 and carries(fighter, items.EXPLOSIVE):
        return (WAIT, 0.0) if fighter.kit.items[fighter.main].model else (actions.RELOAD_LAUNCHER, AT_LEISURE)
    return WAIT, 0.0


@rule
def chore_worth(view: World, me: int, fighting: bool) -> float:
    """What standing still this round is worth to a fighter."""
    return _still_chore(view, me, fighting)[1]


@rule
def best_chore(view: World, me: int, fighting: bool) -> tuple[int, float]:
    """The legal combat move, other than fighting, that is worth most, and its worth; or WAIT."""
    if is_jammed(view.fighters[me]):
        return actions.CLEAR_JAM, weights.RELOADING + weights.TOPPING_UP
    chore, worth = _still_chore(view, me, fighting)
    hasty = VERB[chore] == actions.DRAW and not has_whole_round(view.fighters[me])  # it could be fumbled
    if chore != WAIT and is_legal(view.choices[me], chore) and not hasty:
        return chore, worth
    chore = loot(view, me)
    return (WAIT, 0.0) if chore == NOBODY else (chore, weights.LOOTING)
