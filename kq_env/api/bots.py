"""What a bot is, and how one is found. Bots register by entry point, so this package imports none of them."""

import functools
import os
import re
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Protocol, SupportsIndex, cast, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from kq_env.api.engine import checked_actions, whole_number
from kq_env.api.team import Observations, TeamView
from kq_env.errors import KillQuestError, match_name
from kq_env.rulesets.base import AnyRuleset


@runtime_checkable
class Bot(Protocol):
    """The interface of an opponent: any object with an `act` method.

    It may also have a `version`, which a league records, and `check(ruleset)`, which raises `KillQuestError` if it
    cannot play that ruleset.
    """

    def act(self, team: TeamView) -> NDArray[np.integer]:
        """Choose the actions of one team in many games.

        Args:
            team: What the team knows. `team.observe()` gives its observations and action masks.

        Returns:
            Whole numbers, `[games, team.size]`.
        """


Policy = Callable[[Observations], SupportsIndex]
BotSpec = str | os.PathLike[str] | Bot | Policy


class EachFighter:
    """A bot made from a policy function, which maps one living fighter's observation to its action."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def act(self, team: TeamView) -> NDArray[np.int64]:
        observations, last = team.observe(), len(team.ruleset.actions) - 1
        alive = observations["observation"][..., team.ruleset.fields.index("me.alive")]
        actions = np.zeros(alive.shape, np.int64)
        for game, seat in np.argwhere(alive):
            answer = self.policy({key: array[game, seat] for key, array in observations.items()})
            actions[game, seat] = whole_number("a bot's action", answer, 0, last)
        return actions


@functools.cache
def _installed(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=f"killquest.{group}")}


def bot_names() -> list[str]:
    """The names of the installed bots, as `kq list bots` shows them."""
    return sorted(_installed("bots"))


def load_bot(spec: BotSpec, ruleset: AnyRuleset | None = None) -> Bot:
    """Make a `Bot` from anything that the `opponent` option accepts.

    Args:
        spec: A bot's name, the path of an `.onnx` policy, a URL, an object with `act`, or a function from one
            fighter's observation to its action.
        ruleset: If given, check that the bot can play it.

    Raises:
        KillQuestError: If there is no such bot, or it cannot play `ruleset`.
    """
    bot = _find(spec)
    if ruleset is not None and hasattr(bot, "check"):
        bot.check(ruleset)
    return bot


def names_policy(text: str) -> bool:
    """Whether `text` names a policy file, as `FILE.onnx` or `FILE.onnx#LEVEL`."""
    return re.search(r"\.onnx(#\w*)?$", text, re.IGNORECASE) is not None


def _find(spec: Any) -> Bot:
    if isinstance(spec, type):
        raise KillQuestError(f"a bot must be an object, not a class: pass {spec.__name__}()")
    if isinstance(spec, Bot):
        return spec
    if callable(spec):
        return EachFighter(spec)
    if not isinstance(spec, str | os.PathLike):
        raise KillQuestError(f"a bot is a name, an .onnx file, a URL, an object with act() or a function, not {spec!r}")
    text = os.fspath(spec)
    if text.lower().startswith(("http://", "https://")):
        bot = _installed("bot_sources")["url"].load()(text)
    elif names_policy(text):
        bot = _installed("bot_sources")["onnx"].load()(text)
    elif any(mark in text for mark in "./\\"):
        raise KillQuestError(f"{text}: a policy file must be .onnx, and a URL must start with http:// or https://")
    else:
        bot = _installed("bots")[match_name("bot", text, bot_names())].load()()
    return cast(Bot, bot)


def ask(bot: Bot, team: TeamView) -> NDArray[np.int64]:
    """Call `bot.act`, and check the shape and range of its actions. Masked ones pass, and count as waiting."""
    answer = bot.act(team)
    try:
        return checked_actions(answer, (len(team.records), team.size), len(team.ruleset.actions))
    except KillQuestError as error:
        raise KillQuestError(f"bot {type(bot).__name__}: {error}") from None
