"""One team's knowledge of some games: all that a bot is ever given."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kq_env.arena import kernels
from kq_env.arena.observation import CROP, PLANES
from kq_env.errors import match_name
from kq_env.rulesets.base import AnyRuleset

Observations = dict[str, NDArray[Any]]


def team_number(teams: Sequence[str], team: int | str) -> int:
    """The index in `teams` of a team given by colour or by number."""
    return int(team) if team in range(len(teams)) else teams.index(match_name("team", str(team), teams))


def blank_observations(ruleset: AnyRuleset, games: int, seats: int) -> tuple[Observations, tuple[NDArray[Any], ...]]:
    """Allocate observations. Return the dict that users get, and the same memory as kernels take it."""
    grid = np.empty((games, seats, CROP, CROP, len(PLANES)), np.uint8)
    vector = np.empty((games, seats, ruleset.observation.dtype.itemsize), np.int8)
    mask = np.empty((games, seats, len(ruleset.actions)), np.int8)
    observations: Observations = {"action_mask": mask, "grid": grid, "observation": vector}
    return observations, kernel_buffers(ruleset, observations)


def kernel_buffers(ruleset: AnyRuleset, observations: Observations) -> tuple[NDArray[Any], ...]:
    """The arrays of `observations` in the order and types that kernels write: grids, records and masks."""
    records = np.frombuffer(observations["observation"], ruleset.observation.dtype)
    return observations["grid"], records, observations["action_mask"]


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

    def observe(self) -> Observations:
        """The team's `action_mask`, `grid` and `observation`, each `[games, size, ...]`."""
        observations, buffers = blank_observations(self.ruleset, len(self.records), self.size)
        self.ruleset.kernel(kernels.observe_team, self.compiled).run(self.records, *buffers)
        return observations
