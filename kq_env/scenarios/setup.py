"""Write a scenario's map, clock and objective into the `Setup` record that compiled code reads."""

from collections.abc import Iterator

from kq_env.arena import hooks
from kq_env.arena.objectives import GOAL_LETTER
from kq_env.arena.state import CARRY, HOLD, NOBODY, REACH, TASK_NAMES, TEAM_NAMES, Setup
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.ranges import lowest, set_range
from kq_env.rulesets.schema import MapEntry, ScenarioFile
from kq_env.scenarios.drawing import draw


def set_clock(setup: Setup, spec: ScenarioFile) -> None:
    for key in ("rounds", "fire", "fire_round"):
        set_range(getattr(setup, key), getattr(spec, key))


def set_map(setup: Setup, plan: MapEntry, drawing: str | None, ruleset: AnyRuleset) -> list[str]:
    """Returns a line on each drawn sign that can have no effect."""
    for key in ("room_side", "doorways", "doors", "openness", "water"):
        set_range(getattr(setup, key), getattr(plan, key))
    width, height, idle = plan.width, plan.height, []
    if drawing is not None:
        idle, setup.drawn = draw(setup, drawing, ruleset), True
        width, height = setup.width, setup.height
    elif plan.set_piece is not None:
        idle = draw(setup, plan.set_piece, ruleset, set_piece=True)
        setup.piece_width, setup.piece_height = setup.width, setup.height
        if setup.width >= lowest(width) or setup.height >= lowest(height):
            raise KillQuestError(
                f"it is {setup.width} x {setup.height} squares, so the map must be larger than that each way,"
                f" and not {lowest(width)} x {lowest(height)}"
            )
    setup.width, setup.height = width, height
    set_range(setup.widths, width)
    set_range(setup.heights, height)
    return idle


def set_objective(setup: Setup, spec: ScenarioFile, ruleset: AnyRuleset) -> Iterator[str]:
    """Yields its faults."""
    wanted, objective = spec.objective, setup.objective
    objective.task, objective.holder = TASK_NAMES.index(wanted.task), NOBODY
    objective.defender = NOBODY if wanted.defender is None else TEAM_NAMES.index(wanted.defender)
    objective.rounds = wanted.rounds if objective.task == HOLD else 0
    if objective.defender >= setup.teams:
        yield f"objective.defender: {wanted.defender} is not playing, as there are only {setup.teams} teams"
    if objective.task == CARRY and hooks.carried_out not in ruleset.answers:
        yield f"objective.task: {ruleset.title} has no treasure to carry out"
    goals = sum(setup.symbols[index].letter == GOAL_LETTER for index in range(setup.symbol_count))
    if goals > 1:
        yield f"map: {goals} squares are drawn as the objective, where there can be only one"
    if goals and objective.task not in (REACH, HOLD):
        yield "map: a square is drawn as the objective, so objective.task must be reach or hold"
