"""Play for a long time, at random and with bots, with bounds checking on, and stop at any broken invariant."""

import argparse
import os
import time

import psutil

from kq_env.scenarios import load_scenario, shipped
from kq_env.testing import InvariantChecker

GAMES = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=shipped("scenario"))
    parser.add_argument("--steps", type=float, default=1e6, help="whole-game steps, in all (default: 1e6)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = "1"  # read when Numba is imported, which is at the first kernel
    share, steps, agent_steps = options.steps / (2 * len(options.scenarios)), 0, 0
    print(f"{'scenario':22}{'play':10}whole-game steps{'agent-steps':>14}{'games':>11}  CPU seconds  growth MB")
    for scenario in map(load_scenario, options.scenarios):
        bots = ["hunter", "tactician"] if scenario.ruleset.name == "killquest" else ["hunter"]
        for masked in (True, False):
            checker = InvariantChecker(scenario, GAMES, options.seed, masked=masked, bots=bots)
            checker.step()  # compiles, before the clock starts
            started = time.process_time()
            _play(checker, share / 10)
            settled = psutil.Process().memory_info().rss
            _play(checker, share)
            growth, seconds = (psutil.Process().memory_info().rss - settled) / 1e6, time.process_time() - started
            played = checker.played
            counts = f"{played.steps:16,}{played.agent_steps:14,}{played.games:11,}{seconds:13.1f}{growth:11.1f}"
            print(f"{scenario.name:22}{'masked' if masked else 'unmasked':10}{counts}", flush=True)
            steps, agent_steps = steps + played.steps, agent_steps + played.agent_steps
    print(f"No invariant was broken in {steps:,} whole-game steps ({agent_steps:,} living agent-steps).")


def _play(checker: InvariantChecker, until: float) -> None:
    while checker.played.steps < until:
        checker.step()


if __name__ == "__main__":
    main()
