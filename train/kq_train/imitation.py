"""A warm start: for its first seconds the learner plays by itself, and is corrected towards what a bot would have done.

This is DAgger (Ross, Gordon and Bagnell, 2011). The bot sees only the learner's own team's knowledge.
"""

import numpy as np
import torch
from stable_baselines3.common.utils import update_learning_rate

from kq_env.api.bots import Bot, ask
from kq_train.features import take
from kq_train.network import NetworkOutput, deciders, tensors
from kq_train.ppo import TeamPolicy
from kq_train.vec_env import OneTeamVecEnv

LEARNING_RATE = 0.004
SMOOTHING = 0.05  # of each target is spread over all the legal actions, so that PPO still has them to try


def imitate(policy: TeamPolicy, env: OneTeamVecEnv, teacher: Bot) -> None:
    """Play one step and learn from it."""
    slots, observed = deciders(tensors(env.observations, policy.device))
    expert_actions = np.concatenate([ask(teacher, group.engine.team(group.team)).ravel() for group in env.groups])
    features = policy.network.extract(observed)
    output: NetworkOutput = policy.network(features)
    is_expert = features.action == take(
        take(torch.from_numpy(expert_actions).to(policy.device), slots), features.chooser
    )
    # Under own vision the teacher may name an enemy whom the fighter cannot see. Only the smoothing is then learnt.
    wanted = (1 - SMOOTHING) * is_expert + SMOOTHING / take(features.chooser.bincount(), features.chooser)
    update_learning_rate(policy.optimizer, LEARNING_RATE)
    policy.optimizer.zero_grad()
    torch.autograd.backward(-(wanted * output.log_probability).sum() / max(1, len(slots)))
    torch.nn.utils.clip_grad_norm_(policy.network.parameters(), 0.5)
    policy.optimizer.step()
    actions = np.zeros(env.num_envs, np.int64)
    with torch.no_grad():
        actions[slots.cpu().numpy()] = take(features.action, output.choose()[: len(slots)]).cpu().numpy()
    policy.refresh_actor()
    env.step(actions)
