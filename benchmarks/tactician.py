"""How strong `tactician` is against each opponent, and what a decision costs: see docs/bots.md."""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

import kq_env
from kq_agents.match import score
from kq_env.api.team import TeamView


class Timed:
    """Keeps count of the processor time that a bot takes."""

    def __init__(self, name: str) -> None:
        self.bot, self.seconds, self.decisions = kq_env.load_bot(name), 0.0, 0

    def act(self, team: TeamView) -> NDArray[np.integer]:
        started = time.process_time()
        actions = self.bot.act(team)
        self.seconds += time.process_time() - started
        self.decisions += len(actions)
        return actions


def print_opponents(games: int, seed: int) -> None:
    print("| On `skirmish`, against | Won | Lost | Microseconds a decision |\n" + "|---" * 4 + "|")
    for name in ("camper", "coward", "stacker", "hunter", "ambusher", "champion"):
        timed = Timed("tactician")
        record = score(timed, name, "skirmish", games, seed)
        cost = 1e6 * timed.seconds / timed.decisions
        print(f"| {name} | {record.rate:.1%} | {record.losses / games:.1%} | {cost:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_opponents(options.games, options.seed)


if __name__ == "__main__":
    main()
