"""One game reported as PettingZoo's dicts. Making Python objects costs more than the rules, so few are made."""

import functools
import operator
import struct
import sys
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from kq_env.api.engine import Engine
from kq_env.api.team import blank_observations
from kq_env.arena import kernels
from kq_env.arena.state import ONGOING
from kq_env.native.threads import ALONE
from kq_env.scenarios import Scenario

ByAgent = dict[str, Any]
Report = tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]
PAGES = 4  # a training loop holds the last observations or two


@functools.lru_cache(maxsize=1024)
def _flagged(agents: tuple[str, ...], flags: bytes) -> tuple[ByAgent, ...]:
    """Terminations, truncations and infos to copy from. The same few turn up again and again."""
    alive, masked, terminated, truncated = np.frombuffer(flags, np.bool_).reshape(4, -1).tolist()
    infos = [{"alive": lives, "masked": slipped} for lives, slipped in zip(alive, masked, strict=True)]
    return tuple(dict(zip(agents, column, strict=True)) for column in (terminated, truncated, infos))


class _Page:
    """Room for one step's observations, already cut into each agent's arrays.

    Cutting takes longer than a step, so a page is used again, but only once nothing outside refers to its arrays. A
    slice or tensor made from one of them counts as such a reference, so no observation ever changes under its holder.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.observations, self.buffers, self.arrays = self._cut(scenario)
        self.references = sum(map(sys.getrefcount, self.arrays))

    @staticmethod
    def _cut(scenario: Scenario) -> tuple[ByAgent, tuple[Any, ...], list[Any]]:
        whole, buffers = blank_observations(scenario.ruleset, 1, len(scenario.agents))
        masks, grids, fields = [list(array[0]) for array in whole.values()]
        observations = {
            agent: {"action_mask": masks[seat], "grid": grids[seat], "observation": fields[seat]}
            for seat, agent in enumerate(scenario.agents)
        }
        return observations, buffers, [*whole.values(), *masks, *grids, *fields]


class SingleGame:
    """Steps an engine of one game, and builds PettingZoo's dicts. Call `declare` and then `advance`."""

    def __init__(self, engine: Engine, flags: bytes = b"") -> None:
        scenario = engine.scenario
        self._engine, self._agents = engine, tuple(scenario.agents)
        seats = len(self._agents)
        self._seat = {agent: seat for seat, agent in enumerate(self._agents)}
        self._pick, self._pack = operator.itemgetter(*self._agents), struct.Struct(f"{seats}Q").pack_into
        self._action_count = len(scenario.ruleset.actions)
        self._action_bytes = bytearray(8 * seats)
        self._actions = np.frombuffer(self._action_bytes, np.int64).reshape(1, seats)
        self._rewards = np.zeros((1, seats), np.float32)
        self.potentials = np.zeros((1, seats), np.float32)
        self._flag_bytes = bytearray(flags or 4 * seats)
        self._flags = np.frombuffer(self._flag_bytes, np.bool_).reshape(4, 1, seats)
        self._outcomes = np.zeros(1, np.int8)
        self._unrewarded = dict.fromkeys(self._agents, 0.0)
        self._kernel = scenario.ruleset.kernel(kernels.advance, engine.compiled)
        self._pages = deque(_Page(scenario) for _ in range(PAGES))
        self.outcome = ONGOING

    def __reduce__(self) -> tuple[Any, ...]:
        return SingleGame, (self._engine, bytes(self._flag_bytes))

    def is_alive(self, agent: str) -> bool:
        return self._flag_bytes[self._seat[agent]] == 1

    def declare(self, actions: Mapping[str, Any]) -> bool:
        """Store the next step's actions. Return False unless there is exactly one for each agent, all in range."""
        try:
            chosen = self._pick(actions)
            self._pack(self._action_bytes, 0, *chosen)
        except (LookupError, TypeError, struct.error):
            return False
        return bool(len(actions) == len(chosen) and max(chosen) < self._action_count)

    def advance(self, orders: int) -> Report:
        """Carry out `orders`, as `Engine.advance` does, and return the five dicts of PettingZoo's `step`."""
        engine, agents = self._engine, self._agents
        scenario = engine.scenario
        page = self._pages.popleft()
        if sum(map(sys.getrefcount, page.arrays)) != page.references:  # the user still holds some of it
            page = _Page(scenario)
        self._pages.append(page)
        grids, records, masks = page.buffers
        self._kernel.run(
            *ALONE, engine.games, scenario.setup, scenario.pool, orders, self._actions, engine.shaping, 0,
            grids, records, masks, self._rewards, self._flags, self._outcomes, self.potentials,
        )  # fmt: skip
        self.outcome = outcome = self._outcomes.item()
        terminations, truncations, infos = _flagged(agents, bytes(self._flag_bytes))
        rewards = self._unrewarded.copy()
        if outcome != ONGOING or engine.shaping:
            rewards.update(zip(agents, self._rewards[0].tolist(), strict=True))
        observations, infos = page.observations.copy(), infos.copy()
        for agent in agents:  # the user may change any dict
            observations[agent] = observations[agent].copy()
            infos[agent] = infos[agent].copy()
        return observations, rewards, terminations.copy(), truncations.copy(), infos
