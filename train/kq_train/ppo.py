"""MaskablePPO's extension points: a policy and a rollout buffer that spend nothing on slots with no decision to make.

The loss, the clipping and the update are Stable-Baselines3's own.
"""

import copy
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.buffers import BaseBuffer
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor

from kq_train.features import take
from kq_train.network import ActorCritic, NetworkOutput, deciders, tensors
from kq_train.optimiser import MuonAdam
from kq_train.vec_env import OneTeamVecEnv


class Decisions(NamedTuple):
    """One step's features and sampled actions, for the fighters who had more than one legal action."""

    slots: Tensor
    features: Any
    chosen: Tensor  # indices into the features' choices
    log_probability: Tensor
    value: Tensor
    own_value: Tensor


def decide(network: ActorCritic, observations: dict[str, Tensor]) -> tuple[Tensor, Decisions]:
    """Sample an action for every slot."""
    slots, observed = deciders(observations)
    features = network.extract(observed)
    output: NetworkOutput = network(features)
    chosen = output.choose()[: len(slots)]
    actions = slots.new_zeros(len(observations["grid"])).index_copy(0, slots, take(features.action, chosen))
    values = output.value[: len(slots)], output.own_value[: len(slots)]
    return actions, Decisions(slots, features, chosen, take(output.log_probability, chosen), *values)


class TeamPolicy(MaskableActorCriticPolicy):
    """It takes masks from the observation. `actor`, a copy of `network`, plays, so that an update can run meanwhile."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: ActorCritic,
    ) -> None:
        BasePolicy.__init__(self, observation_space, action_space)
        self.network = network
        self.optimizer = MuonAdam(network, lr_schedule(1))
        self.actor = copy.deepcopy(network).requires_grad_(False)

    def set_training_mode(self, mode: bool) -> None:
        """Networks stay in evaluation mode: dropout or batch statistics would falsify PPO's probability ratios."""

    def refresh_actor(self) -> None:
        self.actor.load_state_dict(self.network.state_dict())

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        """It is the team's mean value that is fitted, so one fighter's may swing with what only that fighter sees."""
        (features, games), count = obs, len(actions)
        output: NetworkOutput = self.network(features)
        values = output.value[:count]
        sizes = games.bincount()
        means = take(values.new_zeros(sizes.shape).scatter_add(0, games, values), games) / take(sizes, games)
        fitted = torch.cat([means, output.own_value[:count]])
        return fitted, take(output.log_probability, actions), output.entropy()[:count]


class Estimates(NamedTuple):
    """The critic's, at one step, for each game or each slot."""

    value: NDArray[np.float64]
    known: NDArray[np.bool_]  # false where nobody had a choice


def lambda_returns(
    estimates: Sequence[Estimates], steps: Sequence[tuple[NDArray[Any], NDArray[np.bool_]]], gamma: float, decay: float
) -> list[NDArray[np.float64]]:
    """TD(lambda), passing straight through steps with no estimate. `steps` holds rewards, and whether they were the last."""
    (ahead, known), returns = estimates[-1], []
    for (value, decided), (rewards, ended) in zip(estimates[-2::-1], steps[::-1], strict=True):
        # A rollout that stops where there is no choice leaves only the previous value to go on.
        target = rewards + gamma * np.where(ended, 0, np.where(known, ahead, value))
        ahead, known = np.where(decided, value + decay * (target - value), target), known | ended | decided
        returns.append(target)
    return returns[::-1]


class Earnings(NamedTuple):
    """One step's rewards, for each slot."""

    shared: NDArray[np.float32]  # what the whole team got
    own: NDArray[np.float32]  # what this fighter got beyond that
    over: NDArray[np.bool_]  # its game ended
    fell: NDArray[np.bool_]  # it is out of play


class TeamBuffer(MaskableRolloutBuffer):
    """Keeps each step's features, which are bytes and indices, and serves one step as one minibatch.

    A team wins or loses together, so advantages are the team's, from the mean of its deciders' values. What a fighter
    did before it fell is thereby credited with the rest of the game. Where rewards are not wholly shared, the critic
    learns the team's mean, and a fighter's advantage adds what it earns beyond that in the rest of the rollout.
    """

    def __init__(
        self, *args: Any, gamma: float, gae_lambda: float, n_envs: int, team_sizes: NDArray[np.int64], unshared: bool
    ) -> None:
        steps, observation_space, action_space, device = args
        BaseBuffer.__init__(self, steps, observation_space, action_space, device, n_envs)
        self.gamma, self.gae_lambda = gamma, gae_lambda
        self._game = np.repeat(np.arange(len(team_sizes)), team_sizes)  # of each slot
        self._leader = np.cumsum(team_sizes) - team_sizes  # a slot of each game
        self.unshared = unshared
        self.reset()

    def reset(self) -> None:
        self._steps: list[tuple[Decisions, Earnings]] = []
        self._minibatches: list[MaskableRolloutBufferSamples] = []

    def add(self, *args: Any, **kwargs: Any) -> None:
        decisions, earnings = args
        self._steps.append((decisions, earnings))

    def _team_values(self, decisions: Decisions) -> Estimates:
        games = self._game[decisions.slots.cpu().numpy()]
        counts = np.bincount(games, minlength=len(self._leader))
        totals = np.bincount(games, decisions.value.cpu().numpy(), len(self._leader))
        return Estimates(totals / np.maximum(counts, 1), counts > 0)

    def _own_values(self, decisions: Decisions) -> Estimates:
        values, decided = np.zeros(len(self._game)), np.zeros(len(self._game), np.bool_)
        slots = decisions.slots.cpu().numpy()
        values[slots], decided[slots] = decisions.own_value.cpu().numpy(), True
        return Estimates(values, decided)

    def compute_returns_and_advantage(self, last_values: Any, dones: Any = None) -> None:
        moments, earned = [*(each for each, _ in self._steps), last_values], [each for _, each in self._steps]
        team, own = [self._team_values(each) for each in moments], [self._own_values(each) for each in moments]
        shared = [(each.shared[self._leader], each.over[self._leader]) for each in earned]
        team_returns = lambda_returns(team, shared, self.gamma, self.gae_lambda)
        own_returns = lambda_returns(
            own, [(each.own, each.over | each.fell) for each in earned], self.gamma, self.gae_lambda
        )
        values, returns = [np.zeros(1)], [np.zeros(1)]
        for step, decisions in enumerate(moments[:-1]):
            slots = decisions.slots.cpu().numpy()
            games = self._game[slots]
            value, target = team[step].value[games], team_returns[step][games]
            values.append(value)
            returns.append(target)
            if len(games) > 1:  # advantages are normalised, which takes two
                own_value, own_target = own[step].value[slots], own_returns[step][slots]
                gains, targets = (
                    target - value + self.unshared * (own_target - own_value),
                    np.concatenate([target, own_target]),
                )
                features: Any = decisions.features, self.to_torch(games)
                self._minibatches.append(
                    MaskableRolloutBufferSamples(
                        features,
                        decisions.chosen,
                        decisions.value,
                        decisions.log_probability,
                        self.to_torch(gains.astype(np.float32)),
                        self.to_torch(targets.astype(np.float32)),
                        decisions.features.action,
                    )
                )
        self.values, self.returns = np.concatenate(values), np.concatenate(returns)

    def size(self) -> int:
        return len(self._minibatches)

    def shuffle(self, rng: np.random.Generator) -> None:
        self._minibatches = [self._minibatches[index] for index in rng.permutation(self.size())]

    def get(self, batch_size: int | None = None) -> Any:
        return iter(self._minibatches)


class OverlappedPPO(MaskablePPO):
    """Runs each update on a second thread while the next rollout is played, so the actor is one update behind.

    PPO's ratios are against the probabilities that the actor really used, so the clipping still holds. With one core
    the threads take turns, and the actor lags just the same, so the result does not depend on the number of cores.
    """

    policy: TeamPolicy
    rollout_buffer: TeamBuffer
    overlap = True
    _jobs: tuple[Future[None], ...] = ()

    @torch.no_grad()
    def collect(self, env: OneTeamVecEnv, stop: Callable[[], bool]) -> bool:
        """Fill the buffer, unless `stop` comes true first. Stock collection would loop over every slot in Python."""
        self.rollout_buffer.reset()
        for _ in range(self.n_steps):
            actions, decisions = decide(self.policy.actor, tensors(env.observations, self.device))
            env.step(actions.cpu().numpy())
            if stop():
                return False
            self.rollout_buffer.add(decisions, env.earnings)
        last = decide(self.policy.actor, tensors(env.observations, self.device))[1]
        self.rollout_buffer.compute_returns_and_advantage(last)
        return True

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
        if not self.overlap:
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
