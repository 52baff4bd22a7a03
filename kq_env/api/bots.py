"""What a bot is, and how one is found. Bots register by entry point, so this package imports none of them."""

import functools
from importlib.metadata import EntryPoint, entry_points
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from kq_env.api.team import TeamView
from kq_env.errors import spelt


@runtime_checkable
class Bot(Protocol):
    def act(self, team: TeamView) -> NDArray[np.integer]:
        """An action for each of a team's seats in each game: [games, team.size]."""


@functools.cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="killquest.bots")}


def bot_names() -> list[str]:
    return sorted(_installed())


def load_bot(bot: str | Bot) -> Bot:
    if isinstance(bot, Bot):
        return bot
    loaded: Bot = _installed()[spelt("bot", bot, bot_names())].load()()
    return loaded
