"""Play at random for a long time, masked and unmasked, with bounds checking on, and stop at any broken invariant."""

import argparse
import os
import time

import psutil

from invariants import Patrol
from kq_env.scenarios import load_scenario, shipped
from laws import laws_of

GAMES = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=shipped("scenario"))
    parser.add_argument("--steps", type=float, default=1e6, help="steps of whole games, in all (default: 1e6)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = "1"  # read when Numba is imported, which is at the first kernel
    share, steps, agent_steps = options.steps / (2 * len(options.scenarios)), 0, 0
    print(f"{'scenario':14}{'play':10}{'steps':>13}{'agent-steps':>14}{'games':>11}{'seconds':>9}{'growth MB':>11}")
    for scenario in map(load_scenario, options.scenarios):
        for masked in (True, False):
            patrol = Patrol(scenario, GAMES, options.seed, masked, laws_of(scenario.ruleset.name))
            started = time.perf_counter()
            _play(patrol, share / 10)
            settled = psutil.Process().memory_info().rss
            _play(patrol, share)
            growth, seconds = (psutil.Process().memory_info().rss - settled) / 1e6, time.perf_counter() - started
            counts = f"{patrol.steps:13,}{patrol.agent_steps:14,}{patrol.endings:11,}{seconds:9.0f}{growth:11.1f}"
            print(f"{scenario.name:14}{'masked' if masked else 'unmasked':10}{counts}", flush=True)
            steps, agent_steps = steps + patrol.steps, agent_steps + patrol.agent_steps
    print(f"No invariant was broken in {steps:,} steps ({agent_steps:,} living agent-steps).")


def _play(patrol: Patrol, until: float) -> None:
    while patrol.steps < until:
        patrol.step()


if __name__ == "__main__":
    main()
