"""Difficulty levels for any bot: `NAME#easy` and `NAME#normal` make mistakes, and `NAME#hard` is the bot itself."""

import functools
import numbers
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.levels.mistakes import CERTAIN, lapse_all
from kq_agents.match import Forfeit, is_remote
from kq_env.api.bots import LEVELS, Bot, BotSpec, ask, load_bot
from kq_env.api.team import TeamView
from kq_env.arena.state import FOES
from kq_env.errors import KillQuestError, match_name, quoted
from kq_env.native import digest
from kq_env.rulesets.base import AnyRuleset

__all__ = ["RATES", "Fallible", "at_full_strength", "at_level", "kind_of"]

RATES = Path(__file__).with_name("rates.toml")
EASIER = ("easy", "normal")


class Fallible:
    """A bot whose fighters sometimes attack a worse target, take poor cover or are slow off the mark.

    The lapses are drawn from the team's `luck`, so it is as stateless and as repeatable as the bot inside.

    Args:
        bot: Any bot.
        level: "easy", "normal", or the share of its decisions in which a fighter lapses, from 0 to 1.
    """

    sampled, redraws = True, 16  # see `protocol.lending`

    def __init__(self, bot: BotSpec, level: str | float) -> None:
        if not isinstance(level, str) and not (isinstance(level, numbers.Real) and 0 <= level <= 1):
            raise KillQuestError(f"level: must be easy, normal or a number from 0 to 1, not {quoted(level)}")
        self.bot = load_bot(bot)
        self.level = match_name("level", level, EASIER) if isinstance(level, str) else level
        self.remote = is_remote(self.bot)
        self.stateless = getattr(self.bot, "stateless", False)

    @property
    def version(self) -> str:
        """It is empty if the bot's is: a league trusts a remote bot that gives one to be unchanged."""
        own, rates = getattr(self.bot, "version", ""), (_rates().get(kind_of(self.bot)), _rates()["default"])
        return f"{own}, {self.level} {digest([], rates)[:6]}" if own != "" else ""

    def rate(self, ruleset: AnyRuleset) -> float:
        """The share of its decisions in which a fighter lapses."""
        if not isinstance(self.level, str):
            return self.level
        calibrated = _rates().get(kind_of(self.bot), {})
        return float(calibrated.get(ruleset.name, _rates()["default"])[self.level])

    def check(self, ruleset: AnyRuleset) -> None:
        load_bot(self.bot, ruleset)

    def act(self, team: TeamView) -> NDArray[np.int64]:
        try:
            return self._with_lapses(team, ask(self.bot, team))
        except Forfeit as forfeit:  # it plays on in its other games
            forfeit.actions = self._with_lapses(team, forfeit.actions)
            raise

    def _with_lapses(self, team: TeamView, meant: NDArray[np.int64]) -> NDArray[np.int64]:
        actions, ruleset = np.array(meant, np.int64, order="C"), team.ruleset
        rate = round(CERTAIN * self.rate(ruleset))
        ruleset.kernel(lapse_all, team.compiled).run(team.records, actions, _at_enemy(ruleset), rate)
        return actions


@functools.cache
def _rates() -> dict[str, Any]:
    return tomllib.loads(RATES.read_text())


@functools.cache
def _at_enemy(ruleset: AnyRuleset) -> NDArray[np.bool_]:
    return np.isin(ruleset.actions.slots, range(FOES))


def kind_of(bot: Bot) -> str:
    """Its key in `RATES`. It goes by class, so `champion` has the same levels under any name that a server gives it."""
    return type(bot).__name__.lower()


def at_full_strength(bot: Bot) -> Bot:
    return bot.bot if isinstance(bot, Fallible) else bot


def at_level(bot: Bot, level: str) -> Bot:
    """A bot at one of `LEVELS`, in place of any that it had. A policy may also be `sampled`."""
    bot = at_full_strength(bot)
    level = match_name("level", level, [*LEVELS, "sampled"] if hasattr(bot, "sampling") else LEVELS)
    if level == "sampled":
        return load_bot(bot.sampling())  # type: ignore[attr-defined]
    return Fallible(bot, level) if level in EASIER else bot
