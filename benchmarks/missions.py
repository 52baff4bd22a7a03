"""How often red wins each mission against `tactician`: with its mechanic, without it, and never moving."""

import argparse

from kq_agents.handicaps import MECHANICS, MOVING, Without
from kq_agents.match import score
from kq_env import load_bot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("missions", nargs="*", default=list(MECHANICS))
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Mission | `tactician` | without the mechanic | never moving | `hunter` |\n|---|---|---|---|---|")
    for mission in options.missions:
        reds = (
            load_bot("tactician"),
            Without("tactician", MECHANICS[mission]),
            Without("tactician", MOVING),
            load_bot("hunter"),
        )
        scores = (score(red, "tactician", mission, options.games, options.seed, team="red") for red in reds)
        cells = (f"{each.rate:.1%} ({100 * each.interval[0]:.1f}-{100 * each.interval[1]:.1f})" for each in scores)
        print(f"| `{mission}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
