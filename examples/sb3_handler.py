"""Plain Stable-Baselines3 on the Gymnasium environment: PPO as it comes, and MaskablePPO, which reads the masks.

This shows that they run. For a policy that wins within minutes, use `kq train`.
"""

import sys

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO


def main(scenario="skirmish"):
    for algorithm in (PPO, MaskablePPO):
        env = gymnasium.make("kq_env:KillQuest-v0", scenario=scenario, opponent="hunter", form="floats", shaping=0.5)
        model = algorithm("MultiInputPolicy", env, n_steps=128, n_epochs=1, seed=0, device="cpu").learn(256)

        (observation, _), over, masked = env.reset(seed=1), False, 0
        while not over:
            masks = {"action_masks": env.unwrapped.action_masks()} if algorithm is MaskablePPO else {}
            observation, reward, terminated, truncated, info = env.step(model.predict(observation, **masks)[0])
            over, masked = terminated or truncated, masked + info["masked"].sum()
        print(f"{algorithm.__name__}: {model.num_timesteps} steps, {masked} masked actions, last reward {reward:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
