"""One game reported as PettingZoo's dicts. Making Python objects costs more than the rules, so few are made."""

import functools
import struct
import sys
from collections import deque
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from kq_env.api.buffers import blank_observations
from kq_env.api.engine import PLAY, blank_frame
from kq_env.api.games import Games
from kq_env.arena import kernels
from kq_env.arena.rewards import DENSE, SHAPING
from kq_env.arena.state import ONGOING
from kq_env.native.threads import ALONE

ByAgent = dict[str, Any]
Report = tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]
PAGES = 4  # a training loop holds the last observations or two
_THE_GAME = np.zeros(1, np.int64)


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

    def __init__(self, core: Games) -> None:
        self._cut(core)
        self.references = sum(map(sys.getrefcount, self.arrays))

    def _cut(self, core: Games) -> None:
        raw, self.buffers = blank_observations(core.ruleset, 1, core.size)
        converted, self.convert = core.form.prepare(raw)
        whole = converted if isinstance(converted, dict) else {"": converted}
        rows = {key: list(array[0]) for key, array in whole.items()}
        self.masks = list(raw["action_mask"][0]) if core.form.mask_in_info else []
        self.observations: ByAgent = {
            agent: rows[""][seat] if "" in rows else {key: row[seat] for key, row in rows.items()}
            for seat, agent in enumerate(core.agents)
        }
        self.arrays = [*whole.values(), *(array for row in rows.values() for array in row), *self.masks]
        if self.masks:
            self.arrays.append(raw["action_mask"])


class SingleGame:
    """Steps `Games` of one game, and builds PettingZoo's dicts. Call `declare` and then `advance`.

    Every step writes into the same `core.frame`, which has no observations.
    """

    def __init__(self, core: Games) -> None:
        self._core, self._engine, self._agents = core, core.engine, tuple(core.agents)
        seats = len(core.scenario.agents)
        self._seat = {agent: seat for seat, agent in enumerate(self._agents)}
        self._pick = itemgetter(*self._agents) if core.size > 1 else lambda actions: (actions[core.agents[0]],)
        self._action_count, self._action_bytes = len(core.ruleset.actions), bytearray(8 * seats)
        self._pack = functools.partial(
            struct.Struct(f"{core.size}Q").pack_into, self._action_bytes, 8 * core.seats.start
        )
        self._actions = np.frombuffer(self._action_bytes, np.int64).reshape(1, seats)
        frame = getattr(core, "frame", None) or blank_frame({}, 1, core.size)
        self._flag_bytes = bytearray(frame.flags.tobytes())
        self._frame = core.frame = frame._replace(flags=np.frombuffer(self._flag_bytes, np.bool_).reshape(4, 1, -1))
        self._outputs = self._frame[1:]
        self._unrewarded = dict.fromkeys(self._agents, 0.0)
        self._dense = bool(self._engine.terms[DENSE] or self._engine.terms[SHAPING])
        self._nested = core.form.name != "flat"
        self._kernel = core.ruleset.kernel(kernels.advance, self._engine.compiled)
        self._pages: deque[_Page] = deque()
        self.outcome = ONGOING

    def __reduce__(self) -> tuple[Any, ...]:
        return SingleGame, (self._core,)

    def is_alive(self, agent: str) -> bool:
        return self._flag_bytes[self._seat[agent]] == 1

    def declare(self, actions: Mapping[str, Any]) -> bool:
        """Store the next step's actions. Return False unless there is exactly one for each agent, all in range."""
        try:
            chosen = self._pick(actions)
            self._pack(*chosen)
        except (LookupError, TypeError, struct.error):
            return False
        return bool(len(actions) == len(chosen) and max(chosen) < self._action_count)

    def advance(self, orders: int) -> Report:
        """Carry out `orders`, as `Engine.advance` does, and return the five dicts of PettingZoo's `step`."""
        core, engine, agents = self._core, self._engine, self._agents
        scenario = engine.scenario
        if core.opponents and orders & PLAY:
            core.ask_opponents(self._actions)
        page = self._pages.popleft() if len(self._pages) == PAGES else None
        if page is None or sum(map(sys.getrefcount, page.arrays)) != page.references:  # the user still holds some of it
            page = _Page(core)
        self._pages.append(page)
        self._kernel.run(
            *ALONE, engine.games, scenario.setup, scenario.pool, orders, self._actions, engine.terms, core.seats.start,
            *(engine.unobserved if engine.own_vision else page.buffers), *self._outputs,
        )  # fmt: skip
        if engine.own_vision:
            engine.observe_alone(_THE_GAME, core.side, page.buffers)
        if page.convert:
            page.convert()
        self.outcome = outcome = self._frame.outcomes.item()
        terminations, truncations, infos = _flagged(agents, bytes(self._flag_bytes))
        rewards = self._unrewarded.copy()
        if outcome != ONGOING or self._dense:
            rewards.update(zip(agents, self._frame.rewards[0].tolist(), strict=True))
        observations, infos = page.observations.copy(), infos.copy()
        for agent in agents:  # the user may change any dict
            infos[agent] = infos[agent].copy()
        if self._nested:
            for agent in agents:
                observations[agent] = observations[agent].copy()
        if page.masks:
            for info, mask in zip(infos.values(), page.masks, strict=True):
                info["action_mask"] = mask
        return observations, rewards, terminations.copy(), truncations.copy(), infos
