"""Tianshou's DQN with action masks: one network chooses for each fighter of a team in turn, against a bot."""

import sys

import torch
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import kq_env

GAMES, TURNS = 4, 800


def main(task="pistols_2v2"):
    def make():  # Tianshou keeps only `observation` and `action_mask`, so any other form loses the map or the mask
        return PettingZooEnv(kq_env.env(task, opponent="hunter", form="compact"))

    torch.manual_seed(0)
    env, envs = make(), DummyVectorEnv([make] * GAMES)
    envs.seed(0)
    size = len(env.agents)
    network = Net(
        state_shape=env.observation_space["observation"].shape, action_shape=env.action_space.n, hidden_sizes=[64]
    )
    policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.3)
    # The reward comes after the last fighter's turn, so each return looks ahead one turn for every fighter.
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), n_step_return_horizon=size, target_update_freq=20)
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=[dqn] * size, env=env)

    buffer, before = VectorReplayBuffer(10_000, GAMES), torch.nn.utils.parameters_to_vector(network.parameters())
    algorithm.run_training(
        OffPolicyTrainerParams(
            training_collector=Collector(algorithm, envs, buffer, exploration_noise=True),
            max_epochs=1,
            epoch_num_steps=TURNS,
            collection_step_num_env_steps=20 * GAMES,
            update_step_num_gradient_steps_per_sample=0.05,
            multi_agent_return_reduction=lambda returns: returns.mean(axis=1),
            show_progress=False,
        )
    )
    played, _ = buffer.sample(0)
    masked = sum(not mask[action] for mask, action in zip(played.obs.mask, played.act, strict=True))
    moved = torch.dist(before, torch.nn.utils.parameters_to_vector(network.parameters())).item()
    print(f"{len(played)} turns, {played.done.sum()} episodes, {masked} masked actions, weights moved by {moved:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
