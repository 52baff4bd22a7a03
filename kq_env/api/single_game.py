"""Step one game into arrays that are used again. Making them would cost more than the rules do."""

import sys
from collections import deque
from typing import Any

import numpy as np

from kq_env.api.buffers import blank_observations
from kq_env.api.engine import PLAY, blank_frame
from kq_env.api.games import Games
from kq_env.arena import kernels
from kq_env.arena.own_vision import observe_alone
from kq_env.native.threads import ALONE

PAGES = 4  # a training loop holds the last observations or two
_THE_GAME = np.zeros(1, np.int64)


class Page:
    """Room for one step's observations.

    A page is used again only once nothing outside refers to its arrays. A slice or tensor made from one of them counts
    as such a reference, so no observation ever changes under its holder.

    Attributes:
        observations: In the form that was asked for, with a row for each fighter.
        masks: The action masks, likewise.
        arrays: Every array that may be handed out, and those whose memory they show.
    """

    observations: Any
    masks: Any
    play: tuple[Any, ...]  # the arguments of the kernel, to play a step into it
    alone: list[tuple[Any, ...]]  # and of the kernel for `vision="own"`, for each team
    references: int  # to `arrays`, while only the page holds them

    def __init__(self, core: Games) -> None:
        raw, self.buffers = blank_observations(core.ruleset, 1, core.size)
        converted, unpacking = core.form.prepare(raw)
        self.unpacking = unpacking and (*ALONE, *unpacking)
        wholes = converted if isinstance(converted, dict) else {"": converted}
        self.arrays = [*wholes.values(), raw["action_mask"]]
        self._cut({key: array[0] for key, array in wholes.items()}, raw["action_mask"][0], core)

    def _cut(self, parts: dict[str, Any], masks: Any, core: Games) -> None:
        self.observations, self.masks = parts.get("", parts), masks
        self.arrays += [*parts.values(), masks]


class SingleGame:
    """Steps `Games` of one game: write the caller's seats of `actions`, and call `advance`.

    Every step writes into the same `core.frame`, which has no observations.
    """

    _page = Page

    def __init__(self, core: Games) -> None:
        self._core, self._engine = core, core.engine
        self._action_bytes = bytearray(8 * len(core.scenario.agents))
        self.actions = np.frombuffer(self._action_bytes, np.int64).reshape(1, -1)
        frame = getattr(core, "frame", None) or blank_frame({}, 1, core.size)
        self._flag_bytes = bytearray(frame.flags.tobytes())
        self._frame = core.frame = frame._replace(flags=np.frombuffer(self._flag_bytes, np.bool_).reshape(4, 1, -1))
        self._kernel, self._unpack = core.ruleset.kernel(kernels.advance, core.engine.compiled), core.form.kernel
        self._alone = core.ruleset.kernel(observe_alone, core.engine.compiled)
        self._pages: deque[Page] = deque()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._core,)

    def advance(self, orders: int) -> Page:
        """Carry out `orders`, as `Engine.advance` does."""
        core, pages = self._core, self._pages
        page = pages.popleft() if len(pages) == PAGES else None
        if page is None or sum(map(sys.getrefcount, page.arrays)) != page.references:  # the user still holds some of it
            page = self._page(core)
            page.play = self._arguments(PLAY, page)
            page.alone = core.engine.alone_jobs(_THE_GAME, core.side, page.buffers) if core.engine.own_vision else []
            page.references = sum(map(sys.getrefcount, page.arrays))
        pages.append(page)
        if orders == PLAY:
            if core.opponents:
                core.ask_opponents(self.actions)
            self._kernel.rerun(*page.play)
        else:
            self._kernel.run(*self._arguments(orders, page))
        for job in page.alone:
            self._alone.rerun(*ALONE, *job)
        if page.unpacking:
            self._unpack.rerun(*page.unpacking)
        return page

    def _arguments(self, orders: int, page: Page) -> tuple[Any, ...]:
        engine, scenario = self._engine, self._engine.scenario
        job = engine.games, scenario.setup, scenario.pool, orders, self.actions, engine.terms, self._core.seats.start
        return *ALONE, *job, *(engine.unobserved if engine.own_vision else page.buffers), *self._frame[1:]
