"""What a rollout holds: the sampled decisions, their rewards, and the advantage of each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.buffers import BaseBuffer
from torch import Tensor

from kq_train.features import take
from kq_train.network import ActorCritic, NetworkOutput

UNGUIDED = -1
GUIDANCE = 0.5  # the advantage of an action that the teacher chose, in standard deviations of the minibatch's


class Decisions(NamedTuple):
    """One step's sampled actions, for the fighters who had more than one legal action."""

    shards: list[tuple[Any, Tensor]]  # each one's features, and the indices of the chosen among their choices
    slots: Tensor
    actions: Tensor
    log_probability: Tensor
    value: Tensor
    own_value: Tensor
    guided: Tensor  # the action was the teacher's

    @classmethod
    def joined(cls, parts: Sequence["Decisions"]) -> "Decisions":
        _, *columns = zip(*parts, strict=True)
        return cls([shard for part in parts for shard in part.shards], *map(torch.cat, columns))


class Earnings(NamedTuple):
    """One step's rewards, for each slot."""

    shared: NDArray[np.float32]  # what the whole team got
    own: NDArray[np.float32]  # what this fighter got beyond that
    over: NDArray[np.bool_]  # its game ended
    fell: NDArray[np.bool_]  # it is out of play


class Estimates(NamedTuple):
    """The critic's, at one step, for each game or each slot."""

    value: NDArray[np.float64]
    known: NDArray[np.bool_]  # false where nobody had a choice


class TeamBuffer(MaskableRolloutBuffer):
    """Keeps each step's features, which are bytes and indices, and serves one step as one minibatch.

    An advantage is the sum of two. One is the team's, from the mean of its deciders' values, so what a fighter did
    before it fell is credited with the rest of the game. The other is of the rewards that the fighter does not share.
    """

    def __init__(self, *args: Any, gamma: float, gae_lambda: float, n_envs: int, team_sizes: NDArray[np.int64]) -> None:
        steps, observation_space, action_space, device = args
        BaseBuffer.__init__(self, steps, observation_space, action_space, device, n_envs)
        self.gamma, self.gae_lambda = gamma, gae_lambda
        self._game = np.repeat(np.arange(len(team_sizes)), team_sizes)  # of each slot
        self._leader = np.cumsum(team_sizes) - team_sizes  # a slot of each game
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

    def _returns(
        self, estimates: Sequence[Estimates], steps: Sequence[tuple[NDArray[Any], NDArray[np.bool_]]]
    ) -> list[NDArray[np.float64]]:
        """TD(lambda), passing straight through where there is no estimate. A step is its rewards, and who ended."""
        (ahead, known), returns = estimates[-1], []
        for (value, decided), (rewards, ended) in zip(estimates[-2::-1], steps[::-1], strict=True):
            # A rollout that stops where there is no choice leaves only the previous value to go on.
            target = rewards + self.gamma * np.where(ended, 0, np.where(known, ahead, value))
            ahead = np.where(decided, value + self.gae_lambda * (target - value), target)
            known = known | ended | decided
            returns.append(target)
        return returns[::-1]

    def compute_returns_and_advantage(self, last_values: Any, dones: Any = None) -> None:
        """`last_values` are the decisions that follow the last step."""
        moments, earned = [*(each for each, _ in self._steps), last_values], [each for _, each in self._steps]
        team, own = [self._team_values(each) for each in moments], [self._own_values(each) for each in moments]
        team_returns = self._returns(team, [(each.shared[self._leader], each.over[self._leader]) for each in earned])
        own_returns = self._returns(own, [(each.own, each.over | each.fell) for each in earned])
        values, returns = [np.zeros(1)], [np.zeros(1)]
        for step, decisions in enumerate(moments[:-1]):
            slots = decisions.slots.cpu().numpy()
            games = self._game[slots]
            value, target, own_target = team[step].value[games], team_returns[step][games], own_returns[step][slots]
            values.append(value)
            returns.append(target)
            if len(games) > 1:  # advantages are normalised, which takes two
                gains = target - value + own_target - own[step].value[slots]
                gains[decisions.guided.cpu().numpy()] = GUIDANCE * gains.std()
                self._minibatches.append(self._minibatch(decisions, games, gains, np.concatenate([target, own_target])))
        self.values, self.returns = np.concatenate(values), np.concatenate(returns)

    def _minibatch(
        self, decisions: Decisions, games: NDArray[Any], gains: NDArray[Any], targets: NDArray[Any]
    ) -> MaskableRolloutBufferSamples:
        observed: Any = decisions.shards, self.to_torch(games), decisions.guided
        advantages, returns = (self.to_torch(each.astype(np.float32)) for each in (gains, targets))
        before, no_masks = decisions.log_probability.masked_fill(decisions.guided, 0), torch.zeros(0)
        return MaskableRolloutBufferSamples(
            observed, decisions.actions, decisions.value, before, advantages, returns, no_masks
        )

    def size(self) -> int:
        return len(self._minibatches)

    def shuffle(self, rng: np.random.Generator) -> None:
        self._minibatches = [self._minibatches[index] for index in rng.permutation(self.size())]

    def get(self, batch_size: int | None = None) -> Any:
        return iter(self._minibatches)


@torch.no_grad()
def decide(
    network: ActorCritic, slots: Tensor, observed: Mapping[str, Tensor], seed: int, guidance: Tensor | None = None
) -> Decisions:
    """Sample an action for each of the fighters that `deciders` found. One that `guidance` gives a slot is taken."""
    features, count = network.extract(observed), len(slots)
    output: NetworkOutput = network(features)
    if guidance is None:
        chosen, guided = output.choose(seed)[:count], torch.zeros_like(slots, dtype=torch.bool)
    else:
        shown = features.action == take(take(guidance, slots), features.chooser)
        chosen = output._replace(log_probability=output.log_probability.masked_fill(shown, 1e9)).choose(seed)[:count]
        guided = take(shown, chosen)
    drawn = take(features.action, chosen), take(output.log_probability, chosen)
    return Decisions([(features, chosen)], slots, *drawn, output.value[:count], output.own_value[:count], guided)


def by_slot(slots: Tensor, actions: Tensor, count: int) -> NDArray[np.int64]:
    """The deciders' actions among everyone's. The rest wait."""
    return slots.new_zeros(count).index_copy(0, slots, actions).cpu().numpy()
