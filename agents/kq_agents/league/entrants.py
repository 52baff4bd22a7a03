"""Who is in a league, and how each is asked for its actions so that a fault costs it one game and no more."""

import inspect
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kq_agents.levels import at_full_strength
from kq_agents.match import Forfeit, is_remote
from kq_agents.planner import Planner
from kq_agents.scripted.base import Scripted
from kq_agents.typed import describe, module_of, names_code
from kq_env.api.bots import Bot, ask
from kq_env.api.team import TeamView
from kq_env.arena.actions import WAIT
from kq_env.arena.state import ALIVE
from kq_env.native import digest


class Identity(NamedTuple):
    """What a result is a result of. Games are reused only for a bot whose identity and conduct are the same."""

    version: str  # a policy file's holds a hash of its weights
    play: str  # scripted, greedy, sampled or unstated
    fingerprint: str  # of the file that holds its code
    remote: bool  # a URL or a program

    @classmethod
    def of(cls, spec: str, bot: Bot) -> Self:
        play = "scripted" if isinstance(bot, Scripted | Planner) else "unstated"
        if hasattr(bot, "sampled"):
            play = "sampled" if bot.sampled else "greedy"
        file = Path(inspect.getfile(module_of(spec) if names_code(spec) else type(at_full_strength(bot))))
        return cls(str(getattr(bot, "version", "")), play, digest([file]), is_remote(bot))


class Entrant(NamedTuple):
    name: str  # as typed
    spec: str  # the same, with any path made absolute for other processes
    identity: Identity
    conduct: str = ""  # tells apart bots of one identity: see `reuse`


def answer(bot: Bot, team: TeamView) -> NDArray[np.int64] | str:
    """A bot's actions, or why it forfeits one of the games."""
    try:
        actions = ask(bot, team)
    except (Exception, SystemExit) as error:
        return f"failed: {describe(error)}"
    return next(iter(_illegal(team, actions).values()), actions)


def _illegal(team: TeamView, actions: NDArray[np.int64]) -> dict[int, str]:
    """By row. What the fallen declare is ignored, as it is in the engine."""
    records, rows = team.records, np.arange(len(actions))[:, None]
    seats = records["first"][rows, records["team"][:, None]] + np.arange(team.size)
    legal = records["choices"]["legal"][rows, seats, actions >> 5] >> (actions & 31) & 1
    faults = np.argwhere((legal == 0) & (records["fighters"]["status"][rows, seats] == ALIVE))
    names = team.ruleset.actions.names
    return {int(row): f"illegal action: {names[actions[row, seat]]} for fighter {seat}" for row, seat in faults[::-1]}


def gathered(answers: list[NDArray[np.int64] | str], size: int) -> NDArray[np.int64]:
    """One answer for each game, as `act` gives them."""
    waiting = np.full((1, size), WAIT, np.int64)
    actions = np.concatenate([waiting if isinstance(each, str) else each for each in answers])
    if reasons := {row: each for row, each in enumerate(answers) if isinstance(each, str)}:
        raise Forfeit(actions, reasons)
    return actions


def one_game(team: TeamView, row: int) -> TeamView:
    return team._replace(records=team.records[row : row + 1])


class Refereed:
    """One of our own bots, or a URL, which has its own deadline. Neither can hang, so it is asked in this process."""

    def __init__(self, spec: str, bot: Bot) -> None:
        self.bot, self.identity = bot, Identity.of(spec, bot)
        self.remote = self.identity.remote

    def act(self, team: TeamView) -> NDArray[np.int64]:
        try:
            actions = ask(self.bot, team)
        except Forfeit:
            raise
        except Exception:  # asking game by game finds the ones at fault
            return gathered([answer(self.bot, one_game(team, row)) for row in range(len(team.records))], team.size)
        if reasons := _illegal(team, actions):
            raise Forfeit(actions, reasons)
        return actions

    def renew(self) -> None:
        """It remembers nothing here."""

    def close(self) -> None:
        """There is nothing to stop."""
