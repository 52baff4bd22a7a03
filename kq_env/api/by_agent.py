"""One game reported as PettingZoo's dicts. Making Python objects costs more than the rules, so few are made."""

import functools
import struct
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from kq_env.api.games import Games
from kq_env.api.single_game import Page, SingleGame
from kq_env.arena.rewards import DENSE, SHAPING
from kq_env.arena.state import ONGOING

ByAgent = dict[str, Any]
Report = tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]


@functools.lru_cache(maxsize=1024)
def _flagged(agents: tuple[str, ...], flags: bytes) -> tuple[ByAgent, ...]:
    """Terminations, truncations and infos to copy from. The same few turn up again and again."""
    alive, masked, terminated, truncated = np.frombuffer(flags, np.bool_).reshape(4, -1).tolist()
    infos = [{"alive": lives, "masked": slipped} for lives, slipped in zip(alive, masked, strict=True)]
    return tuple(dict(zip(agents, column, strict=True)) for column in (terminated, truncated, infos))


class _PageByAgent(Page):
    """Its `observations` are a dict by agent. Its `masks` are too, if they go in the infos."""

    def _cut(self, parts: dict[str, Any], masks: Any, core: Games) -> None:
        self.masks = dict(zip(core.agents, masks, strict=True)) if core.form.mask_in_info else {}
        self.arrays += self.masks.values()
        self.observations = {agent: {} for agent in core.agents}
        for key, part in parts.items():
            rows = list(part)
            self.arrays += rows
            if key:
                for observation, row in zip(self.observations.values(), rows, strict=True):
                    observation[key] = row
            else:
                self.observations = dict(zip(core.agents, rows, strict=True))


class GameByAgent(SingleGame):
    """Call `declare` and then `report`."""

    _page = _PageByAgent

    def __init__(self, core: Games) -> None:
        super().__init__(core)
        self._agents = tuple(core.agents)
        self._seat = {agent: seat for seat, agent in enumerate(self._agents)}
        self._pick = itemgetter(*self._agents) if core.size > 1 else lambda actions: (actions[core.agents[0]],)
        self._action_count = len(core.ruleset.actions)
        self._pack = functools.partial(
            struct.Struct(f"{core.size}Q").pack_into, self._action_bytes, 8 * core.seats.start
        )
        self._unrewarded = dict.fromkeys(self._agents, 0.0)
        self._dense = bool(core.engine.terms[DENSE] or core.engine.terms[SHAPING])
        self._nested = core.form.name != "flat"
        self._read_outcome, self._read_rewards = self._frame.outcomes.item, self._frame.rewards[0].tolist
        self.outcome = ONGOING

    def is_alive(self, agent: str) -> bool:
        return self._flag_bytes[self._seat[agent]] == 1

    def declare(self, actions: Mapping[str, Any]) -> bool:
        """Store the next step's actions. Return False unless there is exactly one for each agent, all in range."""
        try:
            chosen = self._pick(actions)
            self._pack(*chosen)
        except (LookupError, TypeError, struct.error):
            return False
        return len(actions) == len(chosen) and max(chosen) < self._action_count

    def report(self, orders: int) -> Report:
        """Carry out `orders`, and return the five dicts of PettingZoo's `step`."""
        page, agents = self.advance(orders), self._agents
        self.outcome = outcome = self._read_outcome()
        terminations, truncations, infos = _flagged(agents, bytes(self._flag_bytes))
        rewards = self._unrewarded.copy()
        if outcome != ONGOING or self._dense:
            rewards.update(zip(agents, self._read_rewards()))  # noqa: B905 - `strict` would double its time
        observations, infos = page.observations.copy(), infos.copy()
        for agent in agents:  # the user may change any dict
            infos[agent] = infos[agent].copy()
        if self._nested:
            for agent in agents:
                observations[agent] = observations[agent].copy()
        if masks := page.masks:
            for agent in agents:
                infos[agent]["action_mask"] = masks[agent]
        return observations, rewards, terminations.copy(), truncations.copy(), infos
