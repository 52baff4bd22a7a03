"""Choose a team's actions by successive halving: try every fighter's shortlist, keep the better half, and repeat."""

import numpy as np
from numpy.typing import NDArray

from kq_agents.planner.evaluation import shortlist_all
from kq_agents.planner.rollouts import Rollouts
from kq_agents.scripted.hunter import Hunter
from kq_env.api.engine import whole_number
from kq_env.api.team import TeamView
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source

ROLLOUTS = 1024
SHORTLIST = 16  # actions for each fighter; a power of two
MARGIN = 0.02  # in fighters: what another action must gain over hunter's, since the best of many trials is partly luck


class Planner:
    """The `planner` bot: Monte Carlo search over determinisations, which are full games sampled from its team's view.

    Args:
        rollouts: The search budget for each of a team's decisions.
        scenario: What is unknown of the enemy is drawn from this scenario's rosters. Without one it comes from the
            ruleset's usual random teams, and a decision depends on the view alone.
    """

    stateless = True  # see `protocol.lending`

    def __init__(self, rollouts: int = ROLLOUTS, scenario: Source | Scenario | None = None) -> None:
        self.rollouts = whole_number("rollouts", rollouts, SHORTLIST * (SHORTLIST.bit_length() - 1), 1_000_000)
        self.scenario = None if scenario is None else load_scenario(scenario)
        self.version = f"1, {self.rollouts} rollouts"

    def check(self, ruleset: AnyRuleset) -> None:
        if self.scenario is not None and self.scenario.ruleset.name != ruleset.name:
            raise KillQuestError(f"this planner draws on rosters for {self.scenario.ruleset.name}, not {ruleset.name}")

    def act(self, team: TeamView) -> NDArray[np.int64]:
        self.check(team.ruleset)
        actions = Hunter().act(team)
        shortlists, counts = np.repeat(actions[..., None], SHORTLIST, axis=2), np.ones_like(actions)
        team.ruleset.kernel(shortlist_all, team.compiled).run(team.records, shortlists, counts)
        for row in np.flatnonzero(counts.max(axis=1) > 1):
            rollouts = Rollouts(team._replace(records=team.records[row : row + 1]), self.scenario)
            actions[row] = self._halve(rollouts, shortlists[row], counts[row, :, None])
        return actions

    def _halve(self, rollouts: Rollouts, shortlists: NDArray[np.int64], counts: NDArray[np.int64]) -> NDArray[np.int64]:
        """In each sampled game every fighter tries each of its actions once, so one rollout informs them all."""
        view, fighters = rollouts.view, np.arange(len(shortlists))[:, None]
        shuffler = np.random.RandomState([view.luck, view.round, view.step])  # its stream is fixed across releases
        gains, trials = np.zeros(shortlists.shape), np.zeros(shortlists.shape)
        live = np.arange(SHORTLIST) % counts  # [fighters, places] into `shortlists`; a short list repeats
        budget = self.rollouts // (SHORTLIST.bit_length() - 1)
        while (places := live.shape[1]) > 1:
            tried = live[fighters, shuffler.random_sample((budget // places, *live.shape)).argsort()]
            values = rollouts.play(shortlists[fighters, tried].transpose(0, 2, 1))
            np.add.at(gains, (fighters, tried), (values - values.mean(axis=1, keepdims=True))[:, None])
            np.add.at(trials, (fighters, tried), 1)
            means = np.full(shortlists.shape, -np.inf)
            means[fighters, live] = gains[fighters, live] / trials[fighters, live] + MARGIN * (live == 0)
            live = np.argsort(-means, kind="stable")[fighters, np.arange(places // 2) % counts]
        chosen: NDArray[np.int64] = shortlists[fighters, live][:, 0]
        return chosen
