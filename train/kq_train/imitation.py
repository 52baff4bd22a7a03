"""A warm start: for its first seconds the learner plays by itself, and is corrected towards what a bot would have done.

This is DAgger (Ross, Gordon and Bagnell, 2011). The bot sees only the learner's own team's knowledge.
"""

import torch
from stable_baselines3.common.utils import update_learning_rate
from torch import Tensor

from kq_train.features import take
from kq_train.network import NetworkOutput
from kq_train.ppo import TeamPolicy
from kq_train.rollouts import by_slot
from kq_train.self_play import SelfPlayVecEnv
from kq_train.shards import joined

LEARNING_RATE = 0.004
SMOOTHING = 0.05  # of each target is spread over all the legal actions, so that PPO still has them to try


def imitate(policy: TeamPolicy, env: SelfPlayVecEnv) -> None:
    """Play one step and learn from it."""
    network, seeds = policy.network, env.shard_seeds()
    expert_actions = torch.from_numpy(env.advice()).to(policy.device)

    def study(shard: int) -> tuple[Tensor, Tensor, Tensor]:
        slots, observed = env.deciders(shard, policy.device)
        features = network.extract(observed)
        output: NetworkOutput = network(features)
        is_expert = features.action == take(take(expert_actions, slots), features.chooser)
        # Under own vision the teacher may name an enemy whom the fighter cannot see. Only the smoothing is then learnt.
        wanted = (1 - SMOOTHING) * is_expert + SMOOTHING / take(features.chooser.bincount(), features.chooser)
        loss = -(wanted * output.log_probability).sum(0, keepdim=True)
        return loss, slots, take(features.action, output.choose(seeds[shard])[: len(slots)])

    losses, slots, actions = joined(env.cores, study, range(len(seeds)), list(network.parameters()))
    update_learning_rate(policy.optimizer, LEARNING_RATE)
    policy.optimizer.zero_grad()
    torch.autograd.backward(losses.sum() / max(1, len(slots)))
    torch.nn.utils.clip_grad_norm_(network.parameters(), 0.5)
    policy.optimizer.step()
    policy.refresh_actor()
    env.step(by_slot(slots, actions, env.num_envs))
