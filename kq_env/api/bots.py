"""What a bot is, and how one is found. Bots register by entry point, so this package imports none of them."""

import functools
import numbers
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Protocol, SupportsIndex, cast, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from kq_env.api.engine import checked_actions, whole_number
from kq_env.api.team import Observations, TeamView
from kq_env.arena.state import EPISODE_LUCK, World
from kq_env.errors import KillQuestError, match_name, quoted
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


LEVELS = ("easy", "normal", "hard")

Policy = Callable[[Observations], SupportsIndex]
BotSpec = str | os.PathLike[str] | Bot | Policy | Mapping[Any, float]
Opponents = BotSpec | Sequence[BotSpec]  # one bot for all the other teams, or one for each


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


class Mix:
    """A bot that is one of several for a whole episode, drawn by their weights.

    The draw is read from the team's `luck`, which follows from the game's seed. So it needs no memory, and a seed meets
    the same bot in every interface.
    """

    _LOTS = (World.fields["luck"].high + 1) // EPISODE_LUCK

    def __init__(self, weights: Mapping[Any, float]) -> None:
        for spec, weight in weights.items():
            if not isinstance(weight, numbers.Real) or not 0 <= weight <= sys.float_info.max:
                raise KillQuestError(f"opponent: the weight of {quoted(spec)} must be 0 or more, not {quoted(weight)}")
        if not any(weights.values()):
            raise KillQuestError("opponent: a mix needs a bot with a weight above 0")
        self.bots = [_find(spec) for spec in weights]
        if any(isinstance(bot, Mix) for bot in self.bots):
            raise KillQuestError("opponent: a mix cannot hold another")
        shares = np.cumsum(np.array(list(weights.values()), float) / float(max(weights.values())))
        self._ends = shares / shares[-1] * self._LOTS

    def check(self, ruleset: AnyRuleset) -> None:
        for bot in self.bots:
            load_bot(bot, ruleset)

    def drawn(self, team: TeamView) -> NDArray[np.int64]:
        """The index in `bots` of the one that plays each game."""
        return np.asarray(self._ends.searchsorted(team.records["luck"] // EPISODE_LUCK, side="right"))

    def act(self, team: TeamView) -> NDArray[np.int64]:
        drawn, actions = self.drawn(team), np.empty((len(team.records), team.size), np.int64)
        for index in sorted(set(drawn.tolist())):
            games = np.flatnonzero(drawn == index)
            actions[games] = ask(self.bots[index], team if len(games) == len(drawn) else team.select(games))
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
            fighter's observation to its action. A dict from those to weights is a mix, drawn for each episode.
            A name, path or URL may end in a level: `#easy`, `#normal` or `#hard`.
        ruleset: If given, check that the bot can play it.

    Raises:
        KillQuestError: If there is no such bot, or it cannot play `ruleset`.
    """
    bot = _find(spec)
    if ruleset is not None and hasattr(bot, "check"):
        bot.check(ruleset)
    return bot


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def split_level(text: str) -> tuple[str, str | None]:
    """`NAME#LEVEL` in its two parts; the level is None if there is none. A URL has other settings after `#` too."""
    parts = re.fullmatch(r"(.+)#(\w*)", text, re.DOTALL)
    if parts is None or (is_url(text) and parts[2] not in LEVELS):
        return text, None
    return parts[1], parts[2]


def with_level(bot: Bot, level: str | None) -> Bot:
    """A bot at a level from `split_level`."""
    return bot if level is None else cast(Bot, _installed("bot_sources")["level"].load()(bot, level))


def names_policy(text: str) -> bool:
    """Whether `text` names a policy file, as `FILE.onnx` or `FILE.onnx#LEVEL`."""
    return split_level(text)[0].lower().endswith(".onnx")


def _find(spec: Any) -> Bot:
    if isinstance(spec, type):
        raise KillQuestError(f"a bot must be an object, not a class: pass {spec.__name__}()")
    if isinstance(spec, Bot):
        return spec
    if isinstance(spec, Mapping):
        return Mix(spec)
    if callable(spec):
        return EachFighter(spec)
    if not isinstance(spec, str | os.PathLike):
        raise KillQuestError(f"a bot is a name, an .onnx file, a URL, an object with act() or a function, not {spec!r}")
    text, level = split_level(os.fspath(spec))
    if is_url(text):
        bot = _installed("bot_sources")["url"].load()(text)
    elif text.lower().endswith(".onnx"):
        bot = _installed("bot_sources")["onnx"].load()(text)
    elif any(mark in text for mark in "./\\"):
        raise KillQuestError(f"{text}: a policy file must be .onnx, and a URL must start with http:// or https://")
    else:
        bot = _installed("bots")[match_name("bot", text, bot_names())].load()()
    return with_level(bot, level)


def ask(bot: Bot, team: TeamView) -> NDArray[np.int64]:
    """Call `bot.act`, and check the shape and range of its actions. Masked ones pass, and count as waiting."""
    answer = bot.act(team)
    try:
        return checked_actions(answer, (len(team.records), team.size), len(team.ruleset.actions))
    except KillQuestError as error:
        raise KillQuestError(f"bot {type(bot).__name__}: {error}") from None
