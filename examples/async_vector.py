"""Gymnasium's async vector environment, under fork and under spawn, plays the very games that the native one does."""

import multiprocessing
import sys

import gymnasium
import numpy as np

GAMES, STEPS = 2, 100


def play(scenario, **options):
    envs = gymnasium.make_vec("kq_env:KillQuest-v0", GAMES, scenario=scenario, **options)
    (observations, _), rng, rewards = envs.reset(seed=[1, 2]), np.random.default_rng(0), []
    for _ in range(STEPS):
        masks = observations["action_mask"]
        observations, reward, *_ = envs.step((rng.uniform(0.01, 1, masks.shape) * masks).argmax(axis=-1))
        rewards.append(reward)
    envs.close()
    return observations, rewards


def main(scenario="skirmish"):
    native = play(scenario)
    for method in sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())):
        played = play(scenario, vectorization_mode="async", vector_kwargs={"context": method})
        np.testing.assert_equal(played, native)
        print(f"{method}: {np.count_nonzero(played[1])} games won or lost, just as in the native form")


if __name__ == "__main__":
    main(*sys.argv[1:])
