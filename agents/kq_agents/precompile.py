"""Fill the disk cache ahead of time, by using everything once."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kq_agents.levels import Fallible
from kq_agents.protocol.kernels.searching import measure_search
from kq_agents.protocol.views import team_from, view_of
from kq_agents.workers import Workers, checked_cores
from kq_env.api.batch import Batch
from kq_env.api.bots import bot_names, load_bot
from kq_env.arena.state import MOVES
from kq_env.errors import KillQuestError
from kq_env.native import cache_folder
from kq_env.rulesets import get_ruleset, ruleset_names
from kq_env.scenarios import Scenario, load_scenario, scenario_from, shipped
from kq_env.scenarios.files import Source, check_writable
from kq_env.scenarios.suite import task_names
from kq_env.testing import check_invariants

_STEPS = 4  # enough for `planner` to have had a choice to search


def precompile(
    rulesets: Sequence[str] = (),
    scenarios: Sequence[Source | Scenario] = (),
    cores: int | None = 1,
    progress: Callable[[int, int], None] = lambda jobs, total: None,
) -> None:
    """Build all the kernels of some rulesets and of their bots, and the random teams of their shipped scenarios.

    Args:
        rulesets: By default, all that are installed.
        scenarios: Others whose random teams are wanted. Their rulesets are built too.
        cores: How many processes share the work. None is all.
        progress: Is told how many more jobs are done, and the total.
    """
    own, cores = [load_scenario(each) for each in scenarios], checked_cores(cores)
    wanted = [*map(get_ruleset, rulesets or ruleset_names()), *(scenario.ruleset for scenario in own)]
    usual = {ruleset.name: scenario_from({"ruleset": ruleset.name}) for ruleset in wanted}  # as `planner` draws from
    try:
        check_writable(cache_folder() / "entry")
    except (KillQuestError, RuntimeError) as error:
        raise KillQuestError(f"the cache cannot be written ({error}); set KQ_CACHE_DIR to a writable folder") from None
    played = [each for each in map(load_scenario, [*shipped("scenario"), *task_names()]) if each.ruleset.name in usual]
    # The engines come first, as all else waits for them.
    jobs = [partial(_build_engine, scenario) for scenario in usual.values()]
    jobs += [partial(_build_teams, scenario) for scenario in [*played, *own]]
    jobs += [partial(_build_bot, scenario, bot) for scenario in usual.values() for bot in bot_names()]
    progress(0, len(jobs))
    with Workers(min(cores, len(jobs))) as workers:
        for _ in workers.finishing(operator.call, jobs):
            progress(1, len(jobs))


def _build_engine(scenario: Scenario) -> None:
    batch = Batch(scenario, 1, form="compact", vision="own")
    batch.reset()
    batch.step(batch.sample_actions())
    batch.state()
    batch.render(mode="ansi", team=0)
    batch.restore(batch.snapshot(), redraw=0)
    batch.reset()
    team = team_from(view_of(batch.team(0)))  # as the protocol reads one
    team.observe(), team.observe(vision="own")
    records = np.frombuffer(bytearray(team.records.tobytes()), team.records.dtype)
    scenario.ruleset.kernel(measure_search).run(records, 0, 0, np.zeros(MOVES, np.int64))
    Fallible("random", "easy").act(team)
    check_invariants(scenario, 0, bots=(), games=1)


def _build_teams(scenario: Scenario) -> None:
    _ = scenario.pool


def _build_bot(scenario: Scenario, name: str) -> None:
    try:
        bot = load_bot(name, scenario.ruleset)
    except KillQuestError:  # it does not play these rules
        return
    batch = Batch(scenario, 1, opponent=bot)
    batch.reset()
    for _ in range(_STEPS):
        batch.step(batch.sample_actions())
