"""PettingZoo's turn-by-turn form. Declarations are collected one at a time, and played once all are in."""

from typing import Any

from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from kq_env.api.parallel import KillQuestEnv
from kq_env.errors import KillQuestError


class KillQuestAECEnv(parallel_to_aec_wrapper):  # type: ignore[misc]
    """It takes the options of `parallel_env`."""

    def __init__(self, *scenario: Any, **options: Any) -> None:
        super().__init__(KillQuestEnv(*scenario, **options))
        self.scenario, self.names = self.env.scenario, self.env.names
        self.agents: list[str] = []

    @property
    def max_cycles(self) -> int | None:
        limit: int | None = self.env.max_cycles
        return limit

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.env.max_cycles = limit

    def step(self, action: Any) -> None:
        if not self.agents:
            raise KillQuestError("no game is in play: call reset()")
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            action = self.env.checked_action(agent, action)  # now, while the agent can still try again
        elif action is not None:
            raise KillQuestError(f"{agent} has finished, so its action must be None, not {action!r}")
        super().step(action)


env = KillQuestAECEnv
