"""One team's knowledge of some games: all that a bot is ever given."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.api.buffers import Observations, blank_observations
from kq_env.api.forms import form_of
from kq_env.arena import kernels
from kq_env.arena.own_vision import SPARES, observe_alone
from kq_env.errors import as_text, match_name
from kq_env.native.threads import ALONE
from kq_env.rulesets.base import AnyRuleset

__all__ = ["VISIONS", "Observations", "TeamView", "blank_observations", "is_own_vision", "team_number"]

VISIONS = ("team", "own")


def team_number(teams: Sequence[str], team: int | str) -> int:
    """The index in `teams` of a team given by colour or by number."""
    return int(team) if team in range(len(teams)) else teams.index(match_name("team", as_text(team), teams))


def is_own_vision(vision: str) -> bool:
    """Check the `vision` option."""
    return match_name("vision", str(vision), VISIONS) == "own"


class _Knowledge(NamedTuple):
    ruleset: AnyRuleset
    records: NDArray[np.void]  # [games] of the ruleset's `World`
    size: int  # the team's seats
    compiled: bool = True


class TeamView(_Knowledge):
    """What one team knows in each of many games: the argument of a bot's `act`. Nothing hidden is in it.

    Attributes:
        ruleset: The ruleset being played.
        records: The team's knowledge, as a structured array with a row for each game. It is read-only, because it
            may be a live game's memory: copy what you want to change or keep.
        size: How many fighters the team has, the dead included.
    """

    __slots__ = ()

    def __new__(cls, ruleset: AnyRuleset, records: NDArray[np.void], size: int, compiled: bool = True) -> Self:
        records = records[:]
        records.setflags(write=False)
        return tuple.__new__(cls, (ruleset, records, size, compiled))

    @classmethod
    def _make(cls, fields: Iterable[Any]) -> Self:  # type: ignore[override]
        """`_replace` comes through here."""
        return cls(*fields)

    def observe(self, form: str = "bytes", vision: str = "team") -> Any:
        """The team's observations, each array `[games, size, ...]`.

        Args:
            form: As for the environments. The default gives `action_mask`, `grid` and `observation`.
            vision: "own" shows each fighter only the enemies that it sees, as a policy trained that way expects.
        """
        ruleset, count = self.ruleset, len(self.records)
        observations, buffers = blank_observations(ruleset, count, self.size)
        if is_own_vision(vision):
            job = (self._copies(slice(None)), np.arange(count), ruleset.fighter.array(SPARES), 0, *buffers)
            ruleset.kernel(observe_alone, self.compiled).run(*ALONE, *job)
        else:
            ruleset.kernel(kernels.observe_team, self.compiled).run(self.records, *buffers)
        return observations if form == "bytes" else form_of(ruleset, str(form), self.compiled)(observations)

    def select(self, games: NDArray[np.integer]) -> Self:
        """A copy of what the team knows in some of the games, given by index."""
        return self._replace(records=self._copies(games))

    def _copies(self, games: Any) -> NDArray[np.void]:
        """By way of bytes, as NumPy copies records a field at a time."""
        copied: NDArray[np.uint8] = self.records[:, None].view(np.uint8)[np.arange(len(self.records))[games]]
        return copied.reshape(-1).view(self.records.dtype)
