"""SuperSuit's frame stacking and vector environment, and when its copies of an environment play different games."""

import sys

import numpy as np
import supersuit

import kq_env

COPIES = 4


def different_games(env, seed=None):
    stacked = supersuit.frame_stack_v1(env, 2)
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(stacked), COPIES)
    observations, _ = envs.reset(seed=seed)
    games = len(np.unique(observations.reshape(COPIES, -1), axis=0))
    for _ in range(10):
        envs.step(np.zeros(envs.num_envs, int))
    return games


def main(scenario="skirmish"):
    def make(reset):
        env = kq_env.parallel_env(scenario, opponent="hunter", form="flat", max_cycles=4)
        if reset:
            env.reset()  # now it has a place in a sequence of seeds, which each copy inherits
        return env

    print(f"never reset before wrapping: {different_games(make(reset=False))} of {COPIES} games differ")
    print(f"reset before wrapping: {different_games(make(reset=True))} of {COPIES} games differ")
    print(f"reset before wrapping, then seeded: {different_games(make(reset=True), seed=0)} of {COPIES} games differ")


if __name__ == "__main__":
    main(*sys.argv[1:])
