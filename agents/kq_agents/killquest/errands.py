"""What `tactician` does when nobody is shooting: first aid, looting, and carrying treasure out."""

from kq_agents.scripted.navigation import add_waypoint, approach, measure
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.grid import LOOT, PRIZE, square_at
from kq_env.arena.paths import Flood, add_source, drain
from kq_env.arena.state import NOBODY
from kq_env.native import lowest_bit, rule, scratch
from kq_env.rulesets.killquest import actions, heuristics, jobs, state
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import carries, place_for
from kq_env.rulesets.killquest.state import NONE, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone import objects

USEFUL = 1 << items.ARMOUR | 1 << items.EXPLOSIVE | 1 << items.FIRST_AID_KIT | 1 << items.HELMET | 1 << items.KEY
LOW_ON_ROUNDS = 6
ROUNDS_PER_HEAP = 5  # of salvage, before moving on to the next
_SAFES = 1 << state.SAFE | 1 << state.SPRUNG_SAFE
_EXITS = 1 << state.LOCKED_EXIT | 1 << state.OPEN_EXIT


@rule
def first_aid(view: World, me: int) -> int:
    """The action that treats someone in this square who is hurt enough to stop for, or NOBODY."""
    medic, choices = view.fighters[me], view.choices[me]
    if _needs_care(medic, medic):
        return actions.TREAT_SELF
    for slot in range(choices.friend_count):
        if _needs_care(medic, view.fighters[choices.friends[slot]]):
            return actions.TREAT + slot
    return NOBODY


@rule
def _needs_care(medic: Fighter, patient: Fighter) -> bool:
    return jobs.can_treat(medic, patient) and (patient.max_hp - patient.hp >= 3 or patient.limp > 0)


@rule
def loot(view: World, me: int) -> int:
    """The action that takes something worth having from underfoot, or NOBODY. Nothing is dropped to make room."""
    fighter = view.fighters[me]
    wanted = USEFUL if view.victor == NOBODY else (1 << items.ROUNDS) - 2 | USEFUL
    lying = fighter.underfoot | (view.squares[fighter.square].floor == state.HIDDEN_KEY) << items.KEY
    kinds = lying & wanted & ~fighter.carried
    if fighter.spare < LOW_ON_ROUNDS and lying >> fighter.weapon & 1:  # whoever dropped the same gun had rounds for it
        kinds |= lying & 1 << items.ROUNDS
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        fits = place_for(fighter, kind) != NONE and fighter.strength >= ITEMS[kind].strength
        if fits and is_legal(view.choices[me], actions.TAKE + kind - 1):
            return actions.TAKE + kind - 1
    return NOBODY


@rule
def _add_squares(view: World, goal: Flood, contents: int, floors: int) -> None:
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            if view.squares[square].contents & contents or floors >> view.squares[square].floor & 1:
                add_source(goal, square)


@rule
def head_for_a_heap(view: World, me: int, goal: Flood) -> None:
    """From afar all heaps look alike, so try each in turn."""
    _add_squares(view, goal, LOOT, 0)
    if goal.count:
        heap = goal.order[(view.round // ROUNDS_PER_HEAP + me) % goal.count]
        drain(view, goal)
        add_source(goal, heap)


@rule
def _work_here(view: World, me: int) -> int:
    """The next thing to do in this square towards getting treasure out, or NOBODY."""
    fighter = view.fighters[me]
    floor = view.squares[fighter.square].floor
    if fighter.laden:
        if floor == state.OPEN_EXIT:
            return actions.EXIT
        exits = objects.locked_sides(view, fighter.square) if floor == state.LOCKED_EXIT else 0
        return heuristics.lock_action(fighter, lowest_bit(exits)) if exits else NOBODY
    if fighter.underfoot >> items.TREASURE & 1 and fighter.strength >= ITEMS[items.TREASURE].strength:
        return actions.TAKE + items.TREASURE - 1
    if objects.is_shut_safe(floor):
        # Blows are slow, but they set off no trap and cannot overshoot by much.
        tools = carries(fighter, items.KEY) or carries(fighter, items.LOCKPICKS)
        careful = items.is_gun(fighter.weapon) and ITEMS[fighter.weapon].shots > 0 and not heuristics.is_spent(fighter)
        return (
            actions.UNLOCK_SAFE
            if tools
            else actions.SHOOT_SAFE_ONCE
            if careful
            else actions.ATTACK_FLOOR + actions.HERE
        )
    return NOBODY


@rule
def salvage(view: World, me: int) -> int:
    """After victory the strong fetch the treasure, and the rest pick over the dead."""
    fighter, goal = view.fighters[me], scratch(Flood)
    action = _work_here(view, me)
    if action == NOBODY:
        action = loot(view, me)
    if action != NOBODY:
        needs_rounds = action == actions.SHOOT_SAFE_ONCE and not is_legal(view.choices[me], action)
        action = actions.RELOAD if needs_rounds else action
        return action if is_legal(view.choices[me], action) else WAIT
    drain(view, goal)
    if fighter.laden:
        _add_squares(view, goal, 0, _EXITS)
    elif fighter.strength >= ITEMS[items.TREASURE].strength:
        _add_squares(view, goal, PRIZE, _SAFES)
    else:
        head_for_a_heap(view, me, goal)
    if goal.count == 0:
        add_waypoint(view, goal)
    measure(view, goal)
    return approach(view, me, goal, fighter.walk)
