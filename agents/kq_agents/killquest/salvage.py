"""Fetching treasure when the battle is all but won, and picking over the dead once it is."""

from kq_agents.killquest.errands import loot
from kq_agents.killquest.matchups import stature
from kq_agents.killquest.objectives import has_task
from kq_agents.scripted.navigation import add_waypoint, approach, measure
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.grid import LOOT, PRIZE, square_at
from kq_env.arena.paths import Flood, add_source, drain
from kq_env.arena.state import CARRY, NOBODY, has_bit, has_objective
from kq_env.native import count_bits, lowest_bit, rule, scratch
from kq_env.rulesets.killquest import actions, heuristics, state
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import carries
from kq_env.rulesets.killquest.state import World
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone import objects

OVERWHELMING = 2  # times the enemy's number, which the team must still have without its courier
TREASURE_ROUNDS = 10  # to spare before the fire
ROUNDS_PER_HEAP = 5  # of salvage, before moving on to the next
_SAFES = 1 << state.SAFE | 1 << state.SPRUNG_SAFE
_EXITS = 1 << state.LOCKED_EXIT | 1 << state.OPEN_EXIT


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
def _has_treasure_run(view: World, laden: bool) -> bool:
    """Whether the team knows of a way out, and of something to carry through it."""
    floors = contents = 0
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            floors, contents = floors | 1 << view.squares[square].floor, contents | view.squares[square].contents
    return floors & _EXITS != 0 and (laden or contents & PRIZE != 0 or floors & _SAFES != 0)


@rule
def _courier(view: World, fighters: int) -> int:
    """Whoever has the treasure, or else the one that the team would miss least of those who can lift it."""
    best, least = NOBODY, 1e9
    while fighters:
        seat = lowest_bit(fighters)
        fighters &= fighters - 1
        fighter = view.fighters[seat]
        loss = 0.0 if fighter.laden else stature(fighter)
        best, least = (
            (seat, loss) if loss < least and fighter.strength >= ITEMS[items.TREASURE].strength else (best, least)
        )
    return best


@rule
def _thieves(view: World, afoot: int) -> int:
    """On a heist: whoever has the treasure; or else, in a quiet moment, one who has work to do where it stands."""
    thieves = worker = 0
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if has_bit(afoot, me):
            thieves |= view.fighters[me].laden << me
            able = view.fighters[me].sees == 0 and _work_here(view, me) != NOBODY
            worker = 1 << me if able and (worker == 0 or carries(view.fighters[me], items.LOCKPICKS)) else worker
    return thieves if thieves else worker


@rule
def treasure_hunters(view: World, team: int) -> int:
    """A bit for each who leaves the fighting to `salvage`: all after victory, and one if the rest can spare it."""
    afoot = 0
    for me in range(view.first[view.team], view.first[view.team + 1]):
        afoot |= (has_bit(team, me) and view.fighters[me].height == 0) << me
    if view.victor != NOBODY or afoot == 0:
        return afoot
    if has_objective(view.objective):
        return _thieves(view, afoot) if view.objective.task == CARRY and has_task(view) else 0
    spare = count_bits(afoot) > OVERWHELMING * view.choices[lowest_bit(afoot)].enemies_left
    unhurried = view.fire_round == 0 or view.round + TREASURE_ROUNDS < view.fire_round
    if not spare or not unhurried or view.visible or view.exited or view.grenade_count:
        return 0
    courier = _courier(view, afoot)
    return 1 << courier if courier != NOBODY and _has_treasure_run(view, view.fighters[courier].laden) else 0


@rule
def salvage(view: World, me: int) -> int:
    """The strong fetch the treasure, and the rest pick over the dead."""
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
