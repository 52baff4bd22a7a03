"""`planner`'s strength, and its processor time for a decision: python benchmarks/planner.py SCENARIO [GAMES]"""

import sys
import time

import numpy as np

from kq_agents.match import score
from kq_agents.planner import Planner
from kq_agents.planner.rollouts import Rollouts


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
    low, high = result.interval
    return (
        f"won {result.rate:.1%} of {games} against hunter ({low:.1%} to {high:.1%});"
        f" a decision takes {median:.0f} ms (median), {slow:.0f} ms (99th percentile)"
    )


if __name__ == "__main__":
    scenario, *games = sys.argv[1:]
    print(f"planner on {scenario}: {planner(scenario, *map(int, games))}")
