"""A warm start: for its first seconds the learner plays by itself, and is corrected towards what a bot would have done.

This is DAgger (Ross, Gordon and Bagnell, 2011). The bot sees only the learner's own team's knowledge.
"""

from typing import cast

import numpy as np
import torch
from stable_baselines3.common.utils import update_learning_rate

from kq_env.api.bots import Bot, ask
from kq_env.api.team import Observations
from kq_train.features import take
from kq_train.network import NetworkOutput, deciders, tensors
from kq_train.ppo import TeamPolicy
from kq_train.vec_env import OneTeamVecEnv

LEARNING_RATE = 0.004
SMOOTHING = 0.05  # of each lesson is spread over all the legal actions, so that PPO still has them to try


def imitate(policy: TeamPolicy, env: OneTeamVecEnv, observations: Observations, teacher: Bot) -> Observations:
    """Play one step and learn from it. Returns the next observations."""
    slots, observed = deciders({key: each.to(policy.device) for key, each in tensors(observations).items()})
    advice = np.concatenate(
        [ask(teacher, one_team.engine.team(one_team.team)).ravel() for one_team in env.teams_in_play]
    )
    reading = policy.network.read(observed)
    verdict: NetworkOutput = policy.network(reading)
    advised = reading.action == take(take(torch.from_numpy(advice).to(policy.device), slots), reading.chooser)
    wanted = (1 - SMOOTHING) * advised + SMOOTHING / take(reading.chooser.bincount(), reading.chooser)
    update_learning_rate(policy.optimizer, LEARNING_RATE)
    policy.optimizer.zero_grad()
    torch.autograd.backward(-(wanted * verdict.log_probability).sum() / max(1, len(slots)))
    torch.nn.utils.clip_grad_norm_(policy.network.parameters(), 0.5)
    policy.optimizer.step()
    actions = np.zeros(env.num_envs, np.int64)
    with torch.no_grad():
        actions[slots.cpu().numpy()] = take(reading.action, verdict.choose()[: len(slots)]).cpu().numpy()
    return cast(Observations, env.step(actions)[0])
