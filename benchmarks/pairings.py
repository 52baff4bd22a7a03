"""How games between the scripted bots end, on each scenario: the table in docs/bots.md."""

import argparse
import itertools

import numpy as np

import kq_env
from kq_env.api.engine import PLAY, Engine
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.grid import BURNING
from kq_env.arena.state import ALIVE, DRAW, ONGOING
from kq_env.scenarios import Scenario, load_scenario, shipped

WIDTH = 250  # games at a time


def endings(scenario: Scenario, red: str, others: str, games: int) -> tuple[np.ndarray, np.ndarray]:
    """Each game's outcome, and whether its last step killed someone on a burning square, by the fire or otherwise."""
    bots = [kq_env.load_bot(red), *[kq_env.load_bot(others)] * (len(scenario.teams) - 1)]
    outcomes, burnt = [], []
    for start in range(0, games, WIDTH):
        engine = Engine(scenario, min(WIDTH, games - start))
        engine.reset(range(HELD_OUT_SEEDS + start, HELD_OUT_SEEDS + start + len(engine.games)))
        world = engine.games["world"]
        while (engine.games["outcome"] == ONGOING).any():
            alive = world["fighters"]["status"] == ALIVE
            actions = np.hstack([bot.act(engine.team(team)) for team, bot in enumerate(bots)])
            ended = engine.advance(PLAY, actions, observe=False).outcomes
            for game in np.flatnonzero(ended != ONGOING):
                fighters = world["fighters"][game]
                fallen = fighters["square"][alive[game] & (fighters["status"] != ALIVE)]
                outcomes.append(ended[game])
                burnt.append((world["squares"]["marks"][game, fallen] & BURNING).any())
    return np.array(outcomes), np.array(burnt)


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
