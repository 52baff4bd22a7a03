"""Lay rosters out as the pool of fighters that games are dealt from."""

import functools
import inspect
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kq_env.native import Record, cache_key, cached, copy_record
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.ranges import LINE_UPS, Between, lowest
from kq_env.rulesets.schema import Roster, ScenarioFile
from kq_env.scenarios.rosters import random_roster

RANDOM_ROSTERS = 512  # that a team draws from, if no team's size or funds are a range
ROSTERS_PER_LINE_UP = 8  # otherwise
_NOT_FOR_OUTFITTING = ("about", "rounds", "fire", "fire_round", "map", "objective", "teams")


def pool_of(ruleset: AnyRuleset, rosters: Sequence[Roster], seats: int) -> NDArray[np.void]:
    """`seats` fighter records for each roster in turn, empty where a team is short."""
    pool = np.zeros(len(rosters) * seats, ruleset.fighter.dtype)
    for index, roster in enumerate(rosters):
        for seat, recruit in zip(range(seats), ruleset.muster(roster), strict=False):
            copy_record(ruleset.fighter.at(pool, index * seats + seat), recruit.fighter)
    return pool


class RandomTeams:
    """The random rosters of one team: `choice` for each line-up, and then as many that only held-out seeds draw."""

    def __init__(self, ruleset: AnyRuleset, spec: ScenarioFile, team: int) -> None:
        self._ruleset, self._spec, self._team = ruleset, spec, team
        self.line_ups = line_ups_of(spec)
        self.choice = RANDOM_ROSTERS if self.line_ups == 1 else ROSTERS_PER_LINE_UP
        self.count = 2 * self.line_ups * self.choice
        size = spec.for_team(team).team_size
        self.seats = max(map(ruleset.seats, range(lowest(size), size + 1)))

    def terms(self, index: int) -> ScenarioFile:
        """The scenario, with the size and funds that a roster was made for."""
        return self._spec.for_team(self._team, index // self.choice % self.line_ups)

    def roster(self, index: int) -> Roster:
        terms = self.terms(index)
        return random_roster(self._ruleset, terms, terms.team_size, index)

    @functools.cached_property
    def identity(self) -> str:
        """It is the same for teams that have the same rosters."""
        keys = self._spec.team_keys
        shared = self._spec.model_dump_json(exclude={*keys, *_NOT_FOR_OUTFITTING})
        line_ups = (self._spec.for_team(self._team, line_up) for line_up in range(self.line_ups))
        return repr((shared, [[getattr(terms, key) for key in keys] for terms in line_ups]))

    def pool(self) -> NDArray[np.void]:
        """It is kept on disk, as outfitting takes seconds."""
        ruleset = self._ruleset
        code = [Path(inspect.getfile(each)) for each in (RandomTeams, random_roster, Between, Roster, Record)]
        kind = type(ruleset).__qualname__, ruleset.fighter.dtype.descr
        return cached(
            f"{ruleset.name}/rosters_{cache_key([*ruleset.sources, *code], *kind, self.identity)}",
            lambda: pool_of(ruleset, [self.roster(index) for index in range(self.count)], self.seats),
            lambda pool: pool.tobytes(),
            lambda data: np.frombuffer(data, ruleset.fighter.dtype),
        )


def line_ups_of(spec: ScenarioFile) -> int:
    values = (getattr(spec.for_team(team), key) for team in range(len(spec.teams)) for key in spec.team_keys)
    return LINE_UPS if any(isinstance(value, Between) for value in values) else 1
