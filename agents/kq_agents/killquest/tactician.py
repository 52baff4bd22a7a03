"""`tactician`: a KILLQUEST bot that uses the book."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.killquest import errands, gunfight
from kq_agents.scripted.base import Scripted
from kq_agents.scripted.hunter import best_action
from kq_agents.scripted.navigation import add_trails, add_waypoint, approach, is_doomed, measure, measure_again
from kq_env.api.team import TeamView
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.grid import RADIUS, distance
from kq_env.arena.paths import FAR, Flood, add_source, drain
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, NOBODY, team_bits, with_status
from kq_env.errors import KillQuestError
from kq_env.native import fill, lowest_bit, rule, scratch
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.killquest import heuristics
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import COMBAT_STEP, World

ENGAGED = 4  # squares from an enemy just seen
SCATTERED = 5  # squares from the leader, beyond which the team regroups before it searches
REGROUP_ROUNDS = 12
SHORT_CUT = 8  # steps that a door must save to be worth opening


@rule
def _quickest(view: World, waiting: int) -> int:
    best = lowest_bit(waiting)
    while waiting:
        seat = lowest_bit(waiting)
        waiting &= waiting - 1
        best = seat if threats.quickness(view.fighters[seat]) > threats.quickness(view.fighters[best]) else best
    return best


@rule
def _is_engaged(view: World, me: int) -> bool:
    choices = view.choices[me]
    for slot in range(choices.foe_count):
        other = choices.foes[slot]
        near = distance(view.fighters[me].square, view.fighters[other].square) <= ENGAGED
        if near and view.round - view.last_seen[other] <= 1:
            return True
    return False


@rule
def _plan_march(view: World, living: int, goal: Flood) -> bool:
    """Head for a fresh trail; or early on, for the leader; or else somewhere new. Returns whether there is a trail."""
    leader = view.fighters[lowest_bit(living)]
    drain(view, goal)
    add_trails(view, goal)
    trail, straggling, equipped = goal.count > 0, False, False
    while living:
        fighter = view.fighters[lowest_bit(living)]
        living &= living - 1
        straggling = straggling or distance(fighter.square, leader.square) > SCATTERED
        equipped = equipped or fighter.carried & (1 << items.KEY | 1 << items.LOCKPICKS) != 0
    if not trail and straggling and view.round <= REGROUP_ROUNDS and not is_doomed(view, leader.square):
        add_source(goal, leader.square)
    elif not trail:
        add_waypoint(view, goal)
    sources = goal.count
    measure(view, goal)
    by_hallway = goal.steps[leader.square]
    if equipped and by_hallway > SHORT_CUT:
        measure_again(view, goal, sources, True)
        if by_hallway != FAR and by_hallway - goal.steps[leader.square] < SHORT_CUT:
            measure_again(view, goal, sources, False)
    return trail


@rule
def _choose(view: World, me: int, goal: Flood, trail: bool, doom: gunfight.Doom) -> int:
    fighter, engaged = view.fighters[me], _is_engaged(view, me)
    care = NOBODY if trail or is_doomed(view, fighter.square) or view.grenade_count else errands.first_aid(view, me)
    if view.step == COMBAT_STEP:
        if is_legal(view.choices[me], care):
            return care
        action = gunfight.choose_combat_move(view, me, doom)
        if action == WAIT:
            action = errands.loot(view, me)
        return approach(view, me, goal, 0) if action == NOBODY else action
    armed = items.is_gun(fighter.weapon) and not (heuristics.needs_a_round(fighter) or heuristics.is_spent(fighter))
    # Hanging back pays only while there is a teammate to make use of it.
    if engaged and armed and fighter.height == 0 and view.choices[me].allies_alive:
        return gunfight.choose_ground(view, me)
    action = WAIT if care != NOBODY and fighter.height == 0 else best_action(view, me)
    # Runners notice nothing, so a team walks until there is a trail to follow. One alone needs the runner's defence.
    pace = fighter.walk if view.choices[me].allies_alive and not trail else RADIUS
    return approach(view, me, goal, pace) if action == NOBODY else action


@rule
def command(view: World, actions: Any) -> None:
    """Fighters choose in order of initiative, so that each knows whom the quicker ones are likely to kill."""
    goal, doom = scratch(Flood), scratch(gunfight.Doom)
    fill(doom.spared, 0, MAX_FIGHTERS, gunfight.PERCENT)
    waiting = with_status(view, ALIVE) & team_bits(view, view.team)
    trail = waiting != 0 and _plan_march(view, waiting, goal)
    while waiting:
        me = _quickest(view, waiting)
        waiting &= ~(1 << me)
        free = view.victor != NOBODY and view.fighters[me].height == 0
        actions[me - view.first[view.team]] = (
            errands.salvage(view, me) if free else _choose(view, me, goal, trail, doom)
        )


def command_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        command(views[index], actions[index])


class Tactician(Scripted):
    decide = command_all

    def check(self, ruleset: AnyRuleset) -> None:
        if ruleset.name != "killquest":
            raise KillQuestError(
                f"tactician plays only KILLQUEST, not {ruleset.title}; hunter and planner play any ruleset"
            )

    def act(self, team: TeamView) -> NDArray[np.int64]:
        self.check(team.ruleset)
        return super().act(team)
