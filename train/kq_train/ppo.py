"""MaskablePPO's extension points: a policy and a way to collect that spend nothing on slots with no decision to make.

The loss, the clipping and the update are Stable-Baselines3's own.
"""

import copy
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor

from kq_train.features import take
from kq_train.network import ActorCritic, NetworkOutput
from kq_train.optimiser import MuonAdam
from kq_train.rollouts import Decisions, TeamBuffer, by_slot, decide
from kq_train.self_play import SelfPlayVecEnv
from kq_train.shards import joined, share


class TeamPolicy(MaskableActorCriticPolicy):
    """It takes masks from the observation. `actor`, a copy of `network`, plays, so that an update can run meanwhile."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: ActorCritic,
        cores: int,
    ) -> None:
        BasePolicy.__init__(self, observation_space, action_space)
        self.network, self.cores = network, cores
        self.optimizer = MuonAdam(network, lr_schedule(1))
        self.actor = copy.deepcopy(network).requires_grad_(False)

    def set_training_mode(self, mode: bool) -> None:
        """Networks stay in evaluation mode: dropout or batch statistics would falsify PPO's probability ratios."""

    def refresh_actor(self) -> None:
        self.actor.load_state_dict(self.network.state_dict())

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        """It is the team's mean value that is fitted, so one fighter's may swing with what only that fighter sees."""
        shards, games, guided = obs
        weights = list(self.network.parameters())
        values, own_values, log_probability, entropy = joined(self.cores, self._evaluate_shard, shards, weights)
        sizes = games.bincount()
        means = take(values.new_zeros(sizes.shape).scatter_add(0, games, values), games) / take(sizes, games)
        # The teacher's action may have been all but impossible, and its ratio would overflow. So that is held at 1.
        return torch.cat([means, own_values]), log_probability - log_probability.detach() * guided, entropy

    def _evaluate_shard(self, shard: tuple[Any, Tensor]) -> tuple[Tensor, ...]:
        (features, chosen), count = shard, len(shard[1])
        output: NetworkOutput = self.network(features)
        values = output.value[:count], output.own_value[:count]
        return *values, take(output.log_probability, chosen), output.entropy()[:count]


class OverlappedPPO(MaskablePPO):
    """Runs each update on a second thread while the next rollout is played, so the actor is one update behind.

    PPO's ratios are against the probabilities that the actor really used, so the clipping still holds. With one core
    the threads take turns, and the actor lags just the same, so the result does not depend on the number of cores.
    """

    policy: TeamPolicy
    rollout_buffer: TeamBuffer
    _jobs: tuple[Future[None], ...] = ()

    def collect(self, env: SelfPlayVecEnv, stop: Callable[[], bool]) -> bool:
        """Fill the buffer, unless `stop` comes true first. Stock collection would loop over every slot in Python."""
        self.rollout_buffer.reset()
        for _ in range(self.n_steps):
            decisions = self._decide(env)
            env.step(by_slot(decisions.slots, decisions.actions, env.num_envs))
            if stop():
                return False
            self.rollout_buffer.add(decisions, env.earnings)
        self.rollout_buffer.compute_returns_and_advantage(self._decide(env))
        return True

    def _decide(self, env: SelfPlayVecEnv) -> Decisions:
        seeds, guidance = env.shard_seeds(), env.guidance(self.device)

        def for_shard(shard: int) -> Decisions:
            return decide(self.policy.actor, *env.deciders(shard, self.device), seeds[shard], guidance)

        return Decisions.joined(share(env.cores, for_shard, range(len(seeds))))

    def update(self, learning_rate: float, rng: np.random.Generator) -> None:
        """Hand the last update's weights to the actor, and start learning from the buffer."""
        self.settle()
        self.policy.refresh_actor()
        if self.rollout_buffer.size():
            self.rollout_buffer.shuffle(rng)
            learner = copy.copy(self)
            learner.lr_schedule, self.rollout_buffer = ConstantSchedule(learning_rate), copy.copy(self.rollout_buffer)
            self.submit(learner.train)

    def submit(self, job: Callable[[], None]) -> None:
        """Run a job on the update thread, after those already there."""
        self._jobs += (_UPDATES.submit(job),)
        if self.policy.cores == 1:
            self.settle()

    def settle(self) -> None:
        """Wait for the update thread. Until its next job, the network and the logger are safe to use."""
        jobs, self._jobs = self._jobs, ()
        try:
            for job in jobs:
                job.result()
        finally:
            wait(jobs)  # even after Ctrl-C, a checkpoint must not be written once the folder's lock is gone


_UPDATES = ThreadPoolExecutor(1, "update")
