"""How games between two bots end, and how often the closing fire has a hand in it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.api.bots import load_bot
from kq_env.api.engine import PLAY, Engine
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.grid import BURNING
from kq_env.arena.state import ALIVE, ONGOING
from kq_env.scenarios import Scenario

WIDTH = 250  # games at a time


def endings(scenario: Scenario, red: str, others: str, games: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each game's outcome, and whether its last step killed someone on a burning square, by the fire or otherwise."""
    bots = [load_bot(red), *[load_bot(others)] * (len(scenario.teams) - 1)]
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
