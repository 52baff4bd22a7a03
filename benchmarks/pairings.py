"""How games between the scripted bots end, on each scenario: the table in docs/bots.md."""

import argparse
import itertools

import numpy as np

from kq_agents.endings import endings
from kq_env.arena.state import DRAW
from kq_env.scenarios import load_scenario, shipped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="default: every shipped scenario that has the fire")
    parser.add_argument("--games", type=int, default=2000, help="for each pairing")
    options = parser.parse_args()
    print("| Scenario | Red | Others | Red's share of wins | Drawn or undecided | Last kill in the fire |")
    print("|---" * 6 + "|")
    for name in options.scenarios or [name for name in shipped("scenario") if load_scenario(name).spec.fire]:
        scenario = load_scenario(name)
        bots = ["tactician"] * (scenario.ruleset.name == "killquest") + ["hunter", "ambusher"]
        for red, others in itertools.combinations_with_replacement(bots, 2):
            if red != "ambusher":
                outcomes, burnt = endings(scenario, red, others, options.games)
                shares = (np.mean(outcomes[outcomes > DRAW] == 0), np.mean(outcomes <= DRAW), np.mean(burnt))
                print(f"| `{name}` | `{red}` | `{others}` |", *(f"{share:.1%} |" for share in shares), flush=True)


if __name__ == "__main__":
    main()
