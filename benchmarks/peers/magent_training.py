"""SB3's PPO on MAgent2's battle (128 x 128, batch 2,048, 1 epoch): living samples a second, updates included."""

from typing import Any

import numpy as np
import supersuit
import torch
from magent2.environments import battle_v4
from stable_baselines3 import PPO
from supersuit.multiagent_wrappers.black_death import black_death_par

from timing import rate

GAMES, STEPS = 8, 256


class KeepTheDead(black_death_par):
    """SuperSuit's own misses the end of a game, and steps MAgent2 on until it crashes."""

    def step(self, actions: Any) -> Any:
        observations, rewards, terminations, truncations, infos = super().step(actions)
        if not self.env.agents:
            terminations = truncations = dict.fromkeys(observations, True)
        return observations, rewards, terminations, truncations, infos


def main() -> None:
    torch.set_num_threads(1)
    game = supersuit.pettingzoo_env_to_vec_env_v1(KeepTheDead(battle_v4.parallel_env(map_size=16)))
    env = supersuit.concat_vec_envs_v1(game, GAMES, base_class="stable_baselines3")
    network = {"net_arch": [128, 128]}
    model = PPO("MlpPolicy", env, n_steps=STEPS, batch_size=2048, n_epochs=1, policy_kwargs=network, device="cpu")

    def update() -> int:
        model.learn(STEPS * env.num_envs, reset_num_timesteps=False)
        return int(np.count_nonzero(model.rollout_buffer.observations[..., 6, 6, 1]))  # on its own square, if it lives

    print(rate(update, 1.0))


if __name__ == "__main__":
    main()
