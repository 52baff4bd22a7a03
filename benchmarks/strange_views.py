"""Fuzz the compiled bots with views that no game would give: see `kq_agents.testing`."""

import argparse
import os

from kq_agents.protocol import Service
from kq_agents.testing import fuzz_views
from kq_env import load_scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["killzone", "killsplosion", "vgq", "sskiller", "quest"])
    parser.add_argument("--views", type=int, default=3000)
    parser.add_argument("--bots", nargs="*", help="by default, all that play the ruleset")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = "1"  # read when Numba is imported, which is at the first kernel
    offered = Service().bots()["bots"]
    for scenario in map(load_scenario, given.scenarios):
        bots = given.bots or [bot["name"] for bot in offered if scenario.ruleset.name in bot["rulesets"]]
        tally = fuzz_views(scenario, given.views, bots=bots, seed=given.seed, compiled=True)
        print(scenario.name, bots, dict(tally), flush=True)


if __name__ == "__main__":
    main()
