"""Work to be timed through each interface, counted in living agent-steps.

Games are played once untimed, to record their actions and count the living, and are then replayed under the clock from
the same seed, resets included. Only `Batch` draws its random actions under the clock, as SMAX does.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

import kq_env
from kq_env.api.engine import PLAY, RESTART_AT_ONCE, RESTART_ENDED, Engine
from kq_env.api.games import Games
from kq_env.arena.state import ALIVE, ONGOING
from kq_env.scenarios import Scenario
from timing import Work

PLAYS = ("random", "hunter")
GAMES, STEPS, SEED = 256, 150, 1
SINGLE_STEPS = 2500  # for an interface to one game
PARALLEL, AEC, GYMNASIUM = "`parallel_env`", "AEC env", "Gymnasium env"
BATCH, VECTOR, TEAM_VEC = "`Batch`", "Gymnasium vector env", "`TeamVecEnv`"

Actions = NDArray[np.int64]


class Driver(NamedTuple):
    """An interface, as a user's loop calls it."""

    env: Any
    reset: Callable[[int | None], Any]
    step: Callable[[Any], Any]
    script: Callable[[list[Actions]], list[Any]]  # each step's `[games, fighters]`, as `step` takes them
    orders: int  # what its steps ask of the engine. With PLAY alone, the loop resets it after each episode


def _parallel(scenario: Scenario, games: int, **options: Any) -> Driver:
    env = kq_env.parallel_env(scenario, **options)

    def script(steps: list[Actions]) -> list[Any]:
        return [dict(zip(env.possible_agents, each[0].tolist(), strict=True)) for each in steps]

    return Driver(env, env.reset, env.step, script, PLAY)


def _aec(scenario: Scenario, games: int, **options: Any) -> Driver:
    env = kq_env.env(scenario, **options)
    turns: Iterator[str] = iter(())

    def reset(seed: int | None) -> None:
        nonlocal turns
        env.reset(seed)
        turns = env.agent_iter()

    def take_turns(actions: list[int | None]) -> Any:
        for action, _ in zip(actions, turns, strict=False):
            held = env.last()
            env.step(action)
        return held

    def script(steps: list[Actions]) -> list[Any]:
        cycles = [each[0].tolist() for each in steps]
        return [*cycles[:-1], cycles[-1] + [None] * len(env.possible_agents)]

    return Driver(env, reset, take_turns, script, PLAY)


def _gymnasium(scenario: Scenario, games: int, **options: Any) -> Driver:
    env = gymnasium.make("kq_env:KillQuest-v0", scenario=scenario, **options)
    return Driver(env.unwrapped, lambda seed: env.reset(seed=seed), env.step, lambda steps: [*np.vstack(steps)], PLAY)


def _batch(scenario: Scenario, games: int, **options: Any) -> Driver:
    batch = kq_env.Batch(scenario, games, **options)
    return Driver(batch, batch.reset, batch.step, list, PLAY | RESTART_AT_ONCE)


def _vector(scenario: Scenario, games: int, **options: Any) -> Driver:
    envs = gymnasium.make_vec("kq_env:KillQuest-v0", games, scenario=scenario, **options)
    return Driver(envs, lambda seed: envs.reset(seed=seed), envs.step, list, RESTART_ENDED | PLAY)


def _team_vec(scenario: Scenario, games: int, **options: Any) -> Driver:
    from kq_train import TeamVecEnv

    envs = TeamVecEnv(scenario, games, **options)

    def reset(seed: int | None) -> Any:
        envs.seed(seed)
        return envs.reset()

    return Driver(envs, reset, envs.step, lambda steps: [each.ravel() for each in steps], PLAY | RESTART_AT_ONCE)


SINGLE = {PARALLEL: _parallel, AEC: _aec, GYMNASIUM: _gymnasium}
DRIVERS = SINGLE | {BATCH: _batch, VECTOR: _vector, TEAM_VEC: _team_vec}
ONE_TEAM = (GYMNASIUM, VECTOR, TEAM_VEC)


def _living(engine: Engine) -> int:
    """Fighters about to decide, of every team. A game that has ended and is yet to restart has none."""
    alive = engine.games["world"]["fighters"]["status"][:, : len(engine.scenario.agents)] == ALIVE
    return int(np.count_nonzero(alive[engine.games["outcome"] == ONGOING]))


def _position(engine: Engine) -> list[Any]:
    return [engine.games["seed"].tolist(), engine.games["world"]["fighters"]["square"].tolist()]


class Recording(NamedTuple):
    runs: list[list[Actions]]  # the steps after each reset
    living: int
    end: list[Any]


@functools.lru_cache(16)
def _record(scenario: Scenario, play: str, games: int, steps: int, orders: int, **options: Any) -> Recording:
    """Where the loop resets, it goes on past `steps` to the end of the episode."""
    core, bot = Games(scenario, games, **options), kq_env.load_bot(play)
    teams = range(len(scenario.teams)) if core.side is None else [core.side]
    runs, living = list[list[Actions]](), 0
    while steps > 0:
        core.reset(None if runs else SEED)
        runs.append([])
        while core.frame.outcomes[0] == ONGOING if orders == PLAY else steps > 0:
            living, steps = living + _living(core.engine), steps - 1
            runs[-1].append(np.hstack([bot.act(core.engine.team(team)) for team in teams]))
            core.step(runs[-1][-1], orders)
    return Recording(runs, living, _position(core.engine))


def replay(
    interface: str,
    scenario: Scenario,
    play: str = "hunter",
    games: int = GAMES,
    steps: int | None = None,
    besides: Callable[[Any], Any] | None = None,
    keep: bool = False,
    **options: Any,
) -> Work:
    """`besides` is called with the environment before each step. `keep` holds all that is returned, until a reset."""
    games, usual_steps = (1, SINGLE_STEPS) if interface in SINGLE else (games, STEPS)
    if interface in ONE_TEAM:
        options.setdefault("opponent", "hunter")
    env, reset, step, script, orders = DRIVERS[interface](scenario, games, **options)
    course = {name: options[name] for name in ("opponent", "vision") if name in options}
    recording = _record(scenario, play, games, steps or usual_steps, orders, **course)
    runs = [(None if number else SEED, script(run)) for number, run in enumerate(recording.runs)]
    checked = False

    def work() -> int:
        nonlocal checked
        for seed, run in runs:
            held = [reset(seed)]
            for actions in run:
                if besides:
                    _also_held = besides(env)
                if keep:
                    held.append(step(actions))
                else:
                    held[0] = step(actions)  # as a user holds it, while the next is made
        if not checked:
            assert _position(env.engine) == recording.end, "the replay left the recording"
            checked = True
        return recording.living

    return work


def batch_play(scenario: Scenario, play: str, games: int = GAMES, threads: int = 1) -> Work:
    """As `replay`, but random actions are drawn under the clock."""
    if play != "random":
        return replay(BATCH, scenario, play, games, threads=threads)
    batch, living = kq_env.Batch(scenario, games, SEED, threads), list[int]()

    def work() -> int:
        counting = not living  # the first call is untimed, and the others play the same games
        _held: Any = batch.reset(SEED)
        for _ in range(STEPS):
            if counting:
                living.append(_living(batch.engine))
            _held = batch.step(batch.sample_actions())
        return sum(living)

    return work
