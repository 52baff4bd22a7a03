"""AgileRL's MADDPG with action masks, on its own vector environment and training loop: one team against a bot."""

import functools
import os
import sys

os.environ["WANDB_MODE"] = "disabled"  # AgileRL imports it, though it reports only if given wb=True

import torch
from agilerl.algorithms import MADDPG
from agilerl.components.replay_buffer import ReplayBuffer
from agilerl.training.train_multi_agent_off_policy import train_multi_agent_off_policy
from agilerl.vector.pz_async_vec_env import AsyncPettingZooVecEnv

import kq_env

GAMES, STEPS = 2, 200


class Counting(AsyncPettingZooVecEnv):
    episodes = masked = 0

    def step(self, actions):
        _, _, terminations, truncations, infos = results = super().step(actions)
        self.episodes += (terminations[self.agents[0]] | truncations[self.agents[0]]).sum()
        self.masked += sum(infos[agent]["masked"].sum() for agent in self.agents)
        return results


def main(task="pistols_2v2"):
    # AgileRL reads masks only from the info, and MADDPG's critic takes no dicts. The flat form suits both.
    make = functools.partial(kq_env.parallel_env, task, opponent="hunter", form="flat")
    make().reset()  # compile once, not in each worker
    envs = Counting([make] * GAMES)
    observation_spaces = [envs.single_observation_space(agent) for agent in envs.agents]
    action_spaces = [envs.single_action_space(agent) for agent in envs.agents]
    learner = MADDPG(observation_spaces, action_spaces, agent_ids=envs.agents, vect_noise_dim=GAMES, learn_step=10)

    before = torch.nn.utils.parameters_to_vector(learner.actors.parameters())
    (learner,), _ = train_multi_agent_off_policy(
        envs, task, "MADDPG", [learner], ReplayBuffer(10_000), max_steps=STEPS, evo_steps=STEPS, verbose=False
    )
    envs.close()
    moved = torch.dist(before, torch.nn.utils.parameters_to_vector(learner.actors.parameters())).item()
    print(f"{envs.episodes} episodes, {envs.masked} masked actions, weights moved by {moved:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
