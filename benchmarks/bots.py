"""The figures in docs/bots.md. Times are processor time on one core.

python benchmarks/bots.py planner SCENARIO [GAMES]
python benchmarks/bots.py ambusher SCENARIO [GAMES]
python benchmarks/bots.py hunter SCENARIO [GAMES]
"""

import sys
import time

import numpy as np

from kq_agents.match import Match, Score, score
from kq_agents.planner import Planner
from kq_agents.planner.rollouts import Rollouts
from kq_env.arena.grid import BURNING
from kq_env.arena.state import ALIVE, DRAW


class TimedPlanner(Planner):
    """Notes the time of each decision that it searches. The others take microseconds."""

    def __init__(self) -> None:
        super().__init__()
        self.seconds: list[float] = []

    def _halve(self, rollouts: Rollouts, *arguments):
        started = time.process_time()
        chosen = super()._halve(rollouts, *arguments)
        self.seconds.append(time.process_time() - started)
        return chosen


def planner(scenario: str, games: int = 400) -> str:
    score("planner", "hunter", scenario, 1)  # compiles
    timed = TimedPlanner()
    result = score(timed, "hunter", scenario, games)
    median, slow = 1000 * np.quantile(timed.seconds, [0.5, 0.99])
    return f"{told(result)}; a decision takes {median:.0f} ms (median), {slow:.0f} ms (99th percentile)"


def fire_endings(a: str, b: str, scenario: str, games: int) -> tuple[Score, int]:
    """Also counts the games whose last step killed someone on a burning square, whatever the cause: an upper bound."""
    burnt, alive = 0, np.zeros(1, bool)

    def watch(engine, _) -> None:
        nonlocal burnt, alive
        world = engine.games["world"][0]
        before, alive = alive, world["fighters"]["status"] == ALIVE
        if engine.games["outcome"][0] >= DRAW:
            burnt += np.any(world["squares"]["marks"][world["fighters"]["square"][before & ~alive]] & BURNING)

    return Score.of(Match(a, b, scenario).play(range(games), width=1, watch=watch)), burnt


def ambusher(scenario: str, games: int = 2000) -> str:
    result, burnt = fire_endings("ambusher", "hunter", scenario, games)
    return f"{told(result)}; {result.draws / games:.1%} drawn or undecided; last kill in the fire {burnt / games:.1%}"


def hunter(scenario: str, games: int = 20_000) -> str:
    score("hunter", "hunter", scenario, 1)  # compiles
    started = time.process_time()
    score("hunter", "hunter", scenario, games)
    return f"{games / (time.process_time() - started):,.0f} games a second against itself"


def told(result: Score) -> str:
    low, high = result.interval
    return f"won {result.rate:.1%} of {result.games} against hunter ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    bot, scenario, *games = sys.argv[1:]
    measure = {"planner": planner, "ambusher": ambusher, "hunter": hunter}[bot]
    print(f"{bot} on {scenario}: {measure(scenario, *map(int, games))}")
