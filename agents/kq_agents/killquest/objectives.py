"""Playing an objective, from either side: where the team should be, and how badly it wants to get there."""

from kq_agents.killquest.march import CAUTION, POST, URGENCY, Goal
from kq_env.arena.board import marked
from kq_env.arena.grid import CLOUD, NOWHERE
from kq_env.arena.state import CARRY, HOLD, NOBODY, REACH
from kq_env.native import rule
from kq_env.rulesets.killquest.state import DUST, World

# In kills.
PRESSING_ON, LAST_PUSH = 0.03, 0.3  # a step nearer the objective under fire: at first, and more by the last round
ARRIVING = 1.5  # ending the round on a square that must be reached
HOLDING = 0.3  # on one that must be held, or be denied to the enemy; and as much again for each round held so far
DASH = 2.0  # a step nearer, into smoke or out of it
STRAYING = 0.08  # what a defender loses by each step beyond its leash
LEASH = 2  # steps


@rule
def is_defending(view: World) -> bool:
    return view.objective.defender == view.team


@rule
def has_task(view: World) -> bool:
    """Whether the team wins by getting somewhere."""
    return view.objective.square != NOWHERE and not is_defending(view)


@rule
def set_resolve(view: World, goal: Goal) -> None:
    """Time is on the defender's side, so it never grows impatient. The others press on, harder as time runs out."""
    objective = view.objective
    goal.temper[URGENCY] = goal.temper[POST] = 0.0
    if is_defending(view):
        goal.temper[CAUTION] = 1.0
        goal.temper[POST] = HOLDING * objective.held
    elif has_task(view):
        goal.temper[URGENCY] = PRESSING_ON + LAST_PUSH * (view.round / view.last_round) ** 2
        if objective.task != CARRY:
            goal.temper[POST] = ARRIVING if objective.task == REACH else HOLDING * (1 + objective.held)
    if objective.task == HOLD and objective.holder != NOBODY and objective.holder != view.team:
        goal.temper[URGENCY] = LAST_PUSH


@rule
def post_worth(view: World, goal: Goal, origin: int, square: int) -> float:
    """What the objective adds to the worth of moving from `origin` to a square."""
    if view.objective.square == NOWHERE:
        return 0.0
    steps = goal.steps[square]
    worth = goal.temper[POST] * (square == view.objective.square) - goal.temper[URGENCY] * steps
    if is_defending(view):
        return worth - STRAYING * max(0, steps - LEASH)
    # From inside smoke the next screen cannot be seen, so the team trusts that it is there.
    screened = _is_smoky(view, origin) or _is_smoky(view, square)
    return worth + DASH * (float(goal.steps[origin]) - steps) * screened


@rule
def _is_smoky(view: World, square: int) -> bool:
    return marked(view, square, CLOUD) and view.squares[square].floor != DUST
