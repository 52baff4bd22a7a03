"""A game's objective, as a scene gives it."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, StrictInt, with_config
from typing_extensions import TypedDict

from kq_env.arena.grid import NOWHERE, x_of, y_of
from kq_env.arena.state import HOLD, MAX_HOLD, NOBODY, TASK_NAMES, TEAM_NAMES, World
from kq_env.interchange.shapes import CLOSED, At, Team
from kq_env.rulesets.schema import ScenarioFile

Count = Annotated[StrictInt, Field(ge=0, le=MAX_HOLD)]


@with_config(CLOSED)
class Objective(TypedDict):
    """How the game can be won, other than by outliving everyone."""

    task: Literal["none", "reach", "hold", "carry"]
    """Of every team but the defender."""
    square: NotRequired[At]
    """To reach or hold. For `carry`, where to go next."""
    defender: NotRequired[Team]
    """It wins when time runs out."""
    rounds: NotRequired[Count]
    """For which the square must be held."""
    held: NotRequired[Count]
    """Rounds running for which it has been."""
    holder: NotRequired[Team]
    says: str
    """All of this in one line."""


def objective_of(world: World) -> Objective:
    record = world.objective
    objective: Any = {"task": TASK_NAMES[record.task]}
    if record.square != NOWHERE:
        objective["square"] = [x_of(record.square), y_of(record.square)]
    if record.defender != NOBODY:
        objective["defender"] = TEAM_NAMES[record.defender]
    if record.task == HOLD:
        objective["rounds"], objective["held"] = record.rounds, record.held
    if record.holder != NOBODY:
        objective["holder"] = TEAM_NAMES[record.holder]
    objective["says"] = _in_words(objective, world)
    return objective  # type: ignore[no-any-return]


def briefing_of(spec: ScenarioFile) -> str | None:
    """A scenario's objective in one line, before any game has placed it. None if it has none."""
    goal = spec.objective
    if goal.task == "none" and goal.defender is None:
        return None
    objective: Any = {"task": goal.task, "rounds": goal.rounds, "defender": goal.defender}
    return _demand(objective, "the marked square", len(spec.teams), spec.rounds)


def _in_words(objective: Objective, world: World) -> str:
    square = "({}, {})".format(*objective["square"]) if "square" in objective else ""
    line = _demand(objective, square, world.teams, world.last_round)
    if "holder" in objective:
        return f"{line}; {objective['holder']} has held it for {objective['held']}"
    return f"{line}; next stop {square}" if objective["task"] == "carry" and square else line


def _demand(objective: Objective, square: str, teams: int, last_round: int) -> str:
    rounds, defender = objective.get("rounds"), objective.get("defender")
    task = {
        "none": "be the last team standing",
        "reach": f"reach {square}",
        "hold": f"hold {square} for {rounds} round{'s' * (rounds != 1)}",
        "carry": "carry treasure out",
    }[objective["task"]]
    if defender is None:
        return f"The first team to {task} wins"
    attackers = " or ".join(team for team in TEAM_NAMES[:teams] if team != defender)
    return f"{attackers.capitalize()} must {task} by round {last_round}, or {defender} wins"
