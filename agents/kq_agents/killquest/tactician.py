"""`tactician`: a KILLQUEST bot that uses the book."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.killquest import goals, march, objectives
from kq_agents.killquest.combat import choose_combat_moves
from kq_agents.killquest.footwork import choose_moves
from kq_agents.killquest.march import Goal
from kq_agents.killquest.preparation import can_prepare, prepare_the_way
from kq_agents.killquest.salvage import salvage, treasure_hunters
from kq_agents.scripted.base import Scripted
from kq_env.api.team import TeamView
from kq_env.arena.actions import WAIT, is_legal
from kq_env.arena.board import inner_doors
from kq_env.arena.grid import NOWHERE
from kq_env.arena.paths import add_source, drain
from kq_env.arena.state import ALIVE, NOBODY, has_bit, team_bits, with_status
from kq_env.errors import KillQuestError
from kq_env.native import lowest_bit, rule, scratch
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.state import MOVE_STEP, World
from kq_env.rulesets.killquest.zone.demolition import would_shoot


@rule
def choose_goal(view: World, goal: Goal, team: int) -> None:
    """Decide where the team is heading, and measure the way there."""
    drain(view, goal)
    if view.objective.square != NOWHERE:
        add_source(goal, view.objective.square)
    elif objectives.is_defending(view):  # it need only survive, so it stays together and lets the enemy come
        add_source(goal, view.fighters[lowest_bit(team)].square)
    else:
        goals.add_quarry(view, goal, team)
    march.measure_way(view, goal, team)


@rule
def _open_doors(view: World, goal: Goal, team: int, declared: Any) -> None:
    """Whoever is idle at a door on the way opens it. One gun is enough for a lock."""
    first, measured, shot_from = view.first[view.team], False, NOWHERE
    for me in range(first, view.first[view.team + 1]):
        fighter, choices = view.fighters[me], view.choices[me]
        idle = declared[me - first] == WAIT or (declared[me - first] == actions.DODGE and fighter.sees == 0)
        if has_bit(team, me) and idle and fighter.square != shot_from and inner_doors(view, fighter.square):
            if not measured:
                choose_goal(view, goal, team)
                measured = True
            side = march.door_ahead(view, goal, fighter.square)
            action = (actions.UNLOCK if is_legal(choices, actions.UNLOCK + side) else actions.ATTACK_LOCK) + side
            if side != NOBODY and is_legal(choices, action):
                declared[me - first] = action
                shot_from = fighter.square if would_shoot(view, fighter) else shot_from


@rule
def command(view: World, declared: Any) -> None:
    """Choose the team's goal, and then each fighter's action."""
    team, goal = with_status(view, ALIVE) & team_bits(view, view.team), scratch(Goal)
    runners = treasure_hunters(view, team)
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if has_bit(runners, me):
            declared[me - view.first[view.team]] = salvage(view, me)
    team &= ~runners
    if team == 0:
        return
    goals.set_temper(view, goal, team)
    objectives.set_resolve(view, goal)
    if view.step == MOVE_STEP:
        choose_goal(view, goal, team)
        choose_moves(view, goal, team, declared)
    else:
        choose_combat_moves(view, goal, team, declared)
        waiting = view.grenade_count > 0 and objectives.has_task(view)  # for a blast to do its work
        if can_prepare(view, team):
            choose_goal(view, goal, team)
            waiting |= prepare_the_way(view, goal, team, declared)
        if not (waiting or objectives.is_defending(view)):
            _open_doors(view, goal, team, declared)


def command_all(views: Sequence[World], declared: Any) -> None:
    for index in range(len(views)):
        command(views[index], declared[index])


class Tactician(Scripted):
    decide = command_all
    version = 2

    def check(self, ruleset: AnyRuleset) -> None:
        if ruleset.name != "killquest":
            raise KillQuestError(
                f"tactician plays only KILLQUEST, not {ruleset.title}; hunter and planner play any ruleset"
            )

    def act(self, team: TeamView) -> NDArray[np.int64]:
        self.check(team.ruleset)
        return super().act(team)
