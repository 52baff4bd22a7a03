"""One bot, shared by every client of a service."""

import copy
import functools
import hashlib
import logging
import threading
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from kq_agents.levels import at_full_strength, at_level
from kq_agents.protocol.hosting import Refusal
from kq_agents.protocol.remote import JsonBot
from kq_agents.protocol.views import view_of
from kq_agents.typed import describe
from kq_env.api.bots import Bot, ask, load_bot
from kq_env.api.team import TeamView
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset

log = logging.getLogger("killquest")


class LentBot:
    """A bot is asked one thing at a time, so it need not be safe for threads.

    One whose `stateless` is true remembers nothing, and is asked one thing at a time in each ruleset. So while it
    compiles for one, it still answers in the others.
    """

    def __init__(self, name: str, bot: Bot) -> None:
        self.name, self.bot = name, bot
        self._stateless = getattr(bot, "stateless", False)
        # Anything else that one of our own bots raises is a bug of ours, and must not pass for the operator's.
        ours = type(at_full_strength(bot)).__module__.startswith("kq_agents.")
        self._failures = KillQuestError if ours else Exception
        self._locks: dict[str, threading.Lock] = {}
        self._observed: set[str] = set()

    def at_level(self, level: str) -> Self:
        """It shares this one's locks, since it asks the same bot."""
        lent = copy.copy(self)
        lent.name, lent.bot = f"{self.name}#{level}", at_level(self.bot, level)
        return lent

    def _lock(self, ruleset: AnyRuleset) -> threading.Lock:
        return self._locks.setdefault(ruleset.name if self._stateless else "", threading.Lock())

    @functools.cache  # noqa: B019 (a service keeps its bots for good)
    def plays(self, ruleset: AnyRuleset) -> bool:
        try:
            with self._lock(ruleset):
                load_bot(self.bot, ruleset)
        except self._failures:
            return False
        return True

    def __call__(self, team: TeamView) -> NDArray[np.int64]:
        if not (self._stateless or isinstance(self.bot, JsonBot) or team.ruleset.name in self._observed):
            team.observe()  # so that this is not compiled while holding a lock that other rulesets need
            self._observed.add(team.ruleset.name)
        try:
            with self._lock(team.ruleset):
                return ask(self.bot, team)
        except self._failures as error:
            log.warning("Bot %s failed: %s", self.name, describe(error))  # it may name the operator's files
            raise Refusal(502, "bot", f"{self.name} failed to answer") from None

    def without_clock(self, team: TeamView) -> NDArray[np.int64]:
        """The answer to a view that has no `round`.

        Our bots draw their dice from `luck` and the round, so they would draw the same for ever: here the whole view
        seeds them. A team that waits may be sent that very view again, so a bot that can wait by chance draws again,
        up to its `redraws` times.
        """
        if not self._stateless:
            return self(team)
        digest, records = to_json(view_of(team)), np.frombuffer(bytearray(team.records.tobytes()), team.records.dtype)
        for _ in range(1 + getattr(self.bot, "redraws", 0)):
            digest = hashlib.sha256(digest).digest()
            records["luck"] = int.from_bytes(digest[:4]) >> 1
            actions = self(team._replace(records=records))
            if actions.any():
                break
        return actions
