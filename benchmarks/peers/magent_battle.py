"""MAgent2's battle on a map of 16, through PettingZoo: living agent-steps a second, with actions drawn beforehand."""

import numpy as np
from magent2.environments import battle_v4

from timing import rate

env = battle_v4.parallel_env(map_size=16, seed=0)
choices = np.random.default_rng(0).integers(21, size=(env.max_cycles, len(env.possible_agents)))
script = [dict(zip(env.possible_agents, row, strict=True)) for row in choices.tolist()]


def game() -> int:
    env.reset()
    living = 0
    for actions in script:
        if not env.agents:
            break
        living += len(env.agents)
        env.step(actions)
    return living


if __name__ == "__main__":
    print(rate(game, 0.5))
