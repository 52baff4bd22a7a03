"""PettingZoo's turn-by-turn (AEC) interface."""

import itertools
import operator
import sys
from collections.abc import Iterator
from typing import Any

from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from kq_env.api.by_agent import ByAgent
from kq_env.api.interface import Interface
from kq_env.api.parallel import KillQuestEnv
from kq_env.api.snapshots import Snapshot
from kq_env.errors import KillQuestError, quoted


class KillQuestAECEnv(Interface, parallel_to_aec_wrapper):  # type: ignore[misc]
    """A PettingZoo `AECEnv`, also named `kq_env.env`. It takes the arguments of `parallel_env`.

    Actions are collected from one agent at a time and played together once all are in, so no agent observes an earlier
    agent's choice. For the same reason, a snapshot is of the game before the first of them.
    """

    _games = 0

    def __init__(self, *scenario: Any, **options: Any) -> None:
        parallel = KillQuestEnv(*scenario, **options)
        self.core = parallel.core
        super().__init__(parallel)
        self.agents: list[str] = []
        self._finished = 0  # agents that have yet to take their last turn
        self._action_count = len(self.names.actions)

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Start an episode, as `parallel_env` does."""
        self._begin(*self.env.reset(seed, options))

    def restore(self, snapshot: Snapshot, seed: int | None = None, *, redraw: int | str | None = None) -> None:
        """Go back to a snapshot, as `parallel_env` does. It is then the first agent's turn."""
        self._begin(*self.env.restore(snapshot, seed, redraw=redraw))

    def _begin(self, observations: ByAgent, infos: ByAgent) -> None:
        unfinished = dict.fromkeys(self.env.agents, False)
        self._open(observations, dict.fromkeys(unfinished, 0.0), unfinished, unfinished.copy(), infos)

    def _open(
        self, observations: ByAgent, rewards: ByAgent, terminations: ByAgent, truncations: ByAgent, infos: ByAgent
    ) -> None:
        """Start a cycle of turns. Those who have just finished go first."""
        self._observations, self.infos = observations, infos
        self.terminations, self.truncations = terminations, truncations
        self.rewards, self._cumulative_rewards = rewards, rewards.copy()
        self._actions: ByAgent = {}
        playing = self.env.agents
        self._finished = len(rewards) - len(playing)
        self.agents, self._turns = playing[:], playing[::-1]  # the next is last
        if self._finished:
            finished = sorted(rewards.keys() - playing)
            self.agents += finished
            self._turns += reversed(finished)
        if self._turns:
            self.agent_selection = self._turns.pop()

    def step(self, action: Any) -> None:
        """Take the action of `agent_selection`. It must be None if that agent is terminated or truncated."""
        if self._finished or not self.agents:
            self._retire(action)
            return
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        agent, actions = self.agent_selection, self._actions
        if not 0 <= number < self._action_count:
            number = self.env.checked_action(agent, action)  # now, while the agent can still try again
        if not actions:
            self.rewards = dict.fromkeys(self.rewards, 0.0)
        actions[agent] = number
        if self._turns:
            self.agent_selection = self._turns.pop()
        else:
            self._open(*self.env.step(actions))

    def _retire(self, action: Any) -> None:
        if not self.agents:
            raise KillQuestError("no game is in play: call reset()")
        agent = self.agent_selection
        if action is not None:
            raise KillQuestError(f"{agent} has finished, so its action must be None, not {quoted(action)}")
        self.agents.remove(agent)
        for part in (self.terminations, self.truncations, self._cumulative_rewards, self.infos):
            del part[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._finished -= 1
        if self._turns:
            self.agent_selection = self._turns.pop()

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The observation, reward, termination, truncation and info of `agent_selection`."""
        agent = self.agent_selection
        observation = self._observations[agent] if observe else None
        reward = self._cumulative_rewards[agent]
        return observation, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Yield `agent_selection` until every agent has finished, or `max_iter` times."""
        for _ in itertools.repeat(None, int(min(max_iter, sys.maxsize))):
            if not self.agents:
                return
            yield self.agent_selection


env = KillQuestAECEnv
