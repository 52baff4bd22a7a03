"""PettingZoo's turn-by-turn (AEC) interface."""

from typing import Any

from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from kq_env.api.parallel import KillQuestEnv
from kq_env.errors import KillQuestError


class KillQuestAECEnv(parallel_to_aec_wrapper):  # type: ignore[misc]
    """A PettingZoo `AECEnv`, also named `kq_env.env`. It takes the arguments of `parallel_env`.

    Actions are collected from one agent at a time and played together once all are in, so no agent observes an earlier
    agent's choice.
    """

    def __init__(self, *scenario: Any, **options: Any) -> None:
        super().__init__(KillQuestEnv(*scenario, **options))
        self.scenario, self.names = self.env.scenario, self.env.names
        self.agents: list[str] = []

    @property
    def max_cycles(self) -> int | None:
        """The steps of the whole game after which an episode is truncated, or None. It can be assigned."""
        limit: int | None = self.env.max_cycles
        return limit

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.env.max_cycles = limit

    def step(self, action: Any) -> None:
        """Take the action of `agent_selection`. It must be None if that agent is terminated or truncated."""
        if not self.agents:
            raise KillQuestError("no game is in play: call reset()")
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            action = self.env.checked_action(agent, action)  # now, while the agent can still try again
        elif action is not None:
            raise KillQuestError(f"{agent} has finished, so its action must be None, not {action!r}")
        super().step(action)


env = KillQuestAECEnv
