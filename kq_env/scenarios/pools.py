"""Lay rosters out as the pool of fighters that games are dealt from."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kq_env.native import cache_folder, cache_key, copy_record
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Roster, ScenarioFile
from kq_env.scenarios.files import write_atomically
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
    key = cache_key([*ruleset.sources, Path(__file__)], terms, size)
    path = cache_folder() / ruleset.name / f"rosters-{key}"
    with contextlib.suppress(OSError):
        return np.fromfile(path, ruleset.fighter.dtype)
    rosters = [random_roster(ruleset, scenario, size, index) for index in range(RANDOM_ROSTERS)]
    pool = pool_of(ruleset, rosters, ruleset.seats(size))
    with contextlib.suppress(OSError):  # a read-only cache costs only time
        write_atomically(path, pool.tobytes())
    return pool
