"""Lay rosters out as the pool of fighters that games are dealt from."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kq_env.native import Record, cache_key, cached, copy_record
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Roster, ScenarioFile
from kq_env.scenarios.rosters import random_roster

RANDOM_ROSTERS = 512  # for each scenario; teams draw from them independently


def pool_of(ruleset: AnyRuleset, rosters: Sequence[Roster], seats: int) -> NDArray[np.void]:
    """`seats` fighter records for each roster in turn, empty where a team is short."""
    pool = np.zeros(len(rosters) * seats, ruleset.fighter.dtype)
    for index, roster in enumerate(rosters):
        for seat, recruit in zip(range(seats), ruleset.muster(roster), strict=False):
            copy_record(ruleset.fighter.at(pool, index * seats + seat), recruit.fighter)
    return pool


def random_pool(ruleset: AnyRuleset, scenario: ScenarioFile, size: int) -> NDArray[np.void]:
    """The pool of a scenario's random teams. It is kept on disk, as outfitting them takes seconds."""
    terms = scenario.model_dump_json(exclude={"about", "rounds", "fire", "fire_round", "map", "teams"})
    code = [Path(inspect.getfile(each)) for each in (random_pool, random_roster, Roster, Record)]
    key = cache_key([*ruleset.sources, *code], type(ruleset).__qualname__, ruleset.fighter.dtype.descr, terms, size)

    def outfit() -> NDArray[np.void]:
        rosters = [random_roster(ruleset, scenario, size, index) for index in range(RANDOM_ROSTERS)]
        return pool_of(ruleset, rosters, ruleset.seats(size))

    return cached(
        f"{ruleset.name}/rosters_{key}",
        outfit,
        lambda pool: pool.tobytes(),
        lambda data: np.frombuffer(data, ruleset.fighter.dtype),
    )
