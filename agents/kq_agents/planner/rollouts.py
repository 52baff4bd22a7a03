"""Play sampled games a little way on, with `hunter` on every side, through the engine that plays real ones."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.planner.copying import copy_games, runs_in_use
from kq_agents.planner.evaluation import evaluate_all
from kq_agents.scripted.hunter import Hunter
from kq_env.api.engine import PLAY, Engine
from kq_env.api.team import TeamView
from kq_env.arena.determinisation import determinise_all
from kq_env.native.records import fitted_to
from kq_env.scenarios import Scenario, scenario_from

HORIZON = 3  # steps, and then on to the end of the round
WIDTH = 32  # games in play at once


@functools.cache
def _usual_scenario(ruleset: str) -> Scenario:
    return scenario_from({"ruleset": ruleset})


def _as_bytes(games: NDArray[np.void]) -> NDArray[np.uint8]:
    return games.view(np.uint8).reshape(len(games), -1)


class Rollouts:
    """For one decision of one team. It never sees the real game."""

    def __init__(self, team: TeamView, scenario: Scenario | None) -> None:
        self._team, self.view = team, team.ruleset.world.at(team.records, 0)
        self._scenario = scenario or _usual_scenario(team.ruleset.name)
        self._engine = Engine(self._scenario, 0, compiled=team.compiled)
        game = team.ruleset.game.fitted(fitted_to(team.records.dtype))  # like the real one, whatever the scenario
        self._stage, self._starts = game.array(WIDTH), game.array(WIDTH // 2)
        self._runs = runs_in_use(game, self.view)
        self._steps = HORIZON + -(self.view.step + HORIZON) % self.view.steps
        self._sampled = 0

    def play(self, plans: NDArray[np.int64]) -> NDArray[np.float64]:
        """The mean lead that follows each of [games, plans, fighters] of first actions. Each game is newly sampled."""
        together = WIDTH // plans.shape[1]
        return np.concatenate([self._play(plans[at : at + together]) for at in range(0, len(plans), together)])

    def _play(self, plans: NDArray[np.int64]) -> NDArray[np.float64]:
        count, copies, size = plans.shape
        scenario = self._scenario
        starts, spare = self._starts[:count], np.zeros(1, scenario.pool.dtype)
        self._run(determinise_all, starts, self._team.records, scenario.setup, scenario.pool, spare, self._sampled)
        self._sampled += count
        games = self._engine.games = self._stage[: count * copies]
        self._run(copy_games, _as_bytes(games), _as_bytes(starts), copies, self._runs)
        actions, first = np.repeat(self._hunt(starts), copies, axis=0), self.view.first[self.view.team]
        actions[:, first : first + size] = plans.reshape(-1, size)
        values = np.zeros(len(games))
        for step in range(self._steps):
            self._engine.advance(PLAY, self._hunt(games) if step else actions, team=0, observe=False)
            self._run(evaluate_all, games, self.view.team, step, values)
        return values.reshape(count, copies) / self._steps

    def _hunt(self, games: NDArray[np.void]) -> NDArray[np.int64]:
        first, views = self.view.first, games["views"]
        teams = (
            self._team._replace(records=views[:, team], size=first[team + 1] - first[team])
            for team in range(self.view.teams)
        )
        return np.concatenate([Hunter().act(team) for team in teams], axis=1)

    def _run(self, kernel: Callable[..., Any], *arguments: Any) -> None:
        self._team.ruleset.kernel(kernel, self._team.compiled).run(*arguments)
