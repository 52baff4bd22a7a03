"""How strong `tactician` is, by kind of battle and by opponent, and what a decision costs: see docs/bots.md."""

import argparse
import time
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

import kq_env
from kq_agents.match import Match, Result, Score, score
from kq_env.api.engine import Engine
from kq_env.api.team import TeamView
from kq_env.scenarios import load_scenario

SLICES = {  # the least of each band
    "Team size": (1, 2, 3, 5, 9),
    "Squares": (36, 200, 400, 600),
    "Funds": (500, 2000, 5000, 10_000),
    "Funds for each fighter": (0, 300, 750, 2000),
}


class Camper:
    """Never moves, but attacks as `hunter` would."""

    def __init__(self) -> None:
        self.hunter = kq_env.load_bot("hunter")

    def act(self, team: TeamView) -> NDArray[np.int64]:
        return np.asarray(self.hunter.act(team) * (team.records["step"] == 1)[:, None])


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


def measures_of(engine: Engine, seed: int) -> tuple[float, ...]:
    """What a seed draws, in the order of SLICES."""
    engine.reset(seed)
    game = engine.game()
    terms = engine.scenario.terms(game, 0).model_dump()
    return terms["team_size"], game.world.width * game.world.height, terms["funds"], terms["funds"] / terms["team_size"]


def print_slices(games: int, seed: int) -> None:
    engine = Engine(load_scenario("anything"), 1)
    results: dict[tuple[str, int], list[Result]] = defaultdict(list)
    for result in Match("tactician", "hunter", engine.scenario, seed).play(range(games)):
        results["All", 0].append(result)
        for (name, bands), measure in zip(SLICES.items(), measures_of(engine, result.seed), strict=True):
            results[name, max(band for band in bands if band <= measure)].append(result)
    print("| `anything`, against `hunter` | From | Games | Won | Drawn or undecided |\n" + "|---" * 5 + "|")
    for (name, band), played in sorted(results.items()):
        record = Score.of(played)
        print(f"| {name} | {band} | {record.games} | {record.rate:.1%} | {record.draws / record.games:.1%} |")


def print_opponents(games: int, seed: int) -> None:
    print("| On `skirmish`, against | Won | Lost | Microseconds a decision |\n" + "|---" * 4 + "|")
    for name in ("never moving", "hunter", "ambusher", "champion"):
        timed = Timed("tactician")
        record = score(timed, Camper() if name == "never moving" else name, "skirmish", games, seed)
        cost = 1e6 * timed.seconds / timed.decisions
        print(f"| {name} | {record.rate:.1%} | {record.losses / games:.1%} | {cost:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="of `anything`, and against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_slices(options.games, options.seed)
    print()
    print_opponents(options.games, options.seed)


if __name__ == "__main__":
    main()
