"""Living agent-steps a second through each interface.

Games are played once untimed, to record their actions and count the living, and are then replayed under the clock from
the same seed, resets included. Only `Batch` draws its random actions under the clock, as SMAX does.
"""

import functools
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import kq_env
from kq_env.api.engine import PLAY, RESTART_AT_ONCE, RESTART_ENDED, Engine
from kq_env.api.one_team import OneTeam
from kq_env.arena.state import ALIVE, ONGOING
from kq_env.scenarios import Scenario
from timing import rate

PLAYS = ("random", "hunter")
GAMES, STEPS, SEED = 256, 150, 1
SECONDS = 0.3  # of each timed run, at the least


def _declarations(engine: Engine, play: str) -> Any:
    bot = kq_env.load_bot(play)
    return np.hstack([bot.act(engine.team(team)) for team in range(len(engine.scenario.teams))])


def _living(engine: Engine) -> int:
    """Fighters about to decide, of every team. A game that has ended and is yet to restart has none."""
    alive = engine.games["world"]["fighters"]["status"][:, : len(engine.scenario.agents)] == ALIVE
    return int(np.count_nonzero(alive[engine.games["outcome"] == ONGOING]))


def _replayed(reset: Callable[[], Any], step: Callable[[Any], Any], script: list[Any], living: int) -> float:
    def replay() -> int:
        reset()
        for actions in script:
            _held = step(actions)  # as a user holds it, while the next is made
        return living

    return rate(replay, SECONDS)


def batch_rate(scenario: Scenario, play: str, games: int = GAMES, threads: int = 1) -> float:
    batch, script, living = kq_env.Batch(scenario, games, SEED, threads), [], 0
    batch.reset()
    for _ in range(STEPS):
        living += _living(batch.engine)
        script.append(batch.sample_actions() if play == "random" else _declarations(batch.engine, play))
        batch.step(script[-1])
    last = batch.seeds
    step = (lambda _: batch.step(batch.sample_actions())) if play == "random" else batch.step
    found = _replayed(functools.partial(batch.reset, SEED), step, script, living)
    assert (batch.seeds == last).all(), "the replay left the recording"
    return found


def parallel_rate(scenario: Scenario, play: str, form: str = "bytes") -> float:
    env, living = kq_env.parallel_env(scenario, form=form), 0
    games: list[list[dict[str, int]]] = []
    while living < 30_000:
        env.reset(seed=None if games else SEED)
        games.append([])
        while env.agents:
            living += _living(env.engine)
            games[-1].append(dict(zip(env.agents, _declarations(env.engine, play)[0].tolist(), strict=True)))
            env.step(games[-1][-1])
    last = env.state()

    def replay() -> int:
        for number, game in enumerate(games):
            _held: Any = env.reset(seed=None if number else SEED)
            for actions in game:
                _held = env.step(actions)
        return living

    found = rate(replay, SECONDS)
    assert (env.state() == last).all(), "the replay left the recording"
    return found


def _record_one_team(scenario: Scenario, play: str, orders: int) -> tuple[list[Any], int, Any]:
    """Red's actions against `hunter`, the living of both teams, and the seeds that the games reach."""
    one_team, script, living = OneTeam(scenario, GAMES), [], 0
    one_team.reset(SEED)
    for _ in range(STEPS):
        living += _living(one_team.engine)
        script.append(kq_env.load_bot(play).act(one_team.engine.team(0)))
        one_team.step(script[-1], orders)
    return script, living, one_team.engine.games["seed"]


def vector_rate(scenario: Scenario, play: str) -> float:
    script, living, last = _record_one_team(scenario, play, RESTART_ENDED | PLAY)
    envs: Any = gymnasium.make_vec("kq_env:KillQuest-v0", GAMES, scenario=scenario, opponent="hunter")
    found = _replayed(functools.partial(envs.reset, seed=SEED), envs.step, script, living)
    assert (envs.engine.games["seed"] == last).all(), "the replay left the recording"
    return found


def team_vec_rate(scenario: Scenario, play: str) -> float:
    from kq_train import TeamVecEnv

    script, living, last = _record_one_team(scenario, play, PLAY | RESTART_AT_ONCE)
    envs = TeamVecEnv(scenario, games=GAMES, opponent="hunter")
    found = _replayed(lambda: (envs.seed(SEED), envs.reset()), envs.step, [each.ravel() for each in script], living)
    assert (envs.engine.games["seed"] == last).all(), "the replay left the recording"
    return found
