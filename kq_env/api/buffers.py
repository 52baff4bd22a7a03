"""The arrays that observations are written into."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.observation import CROP, PLANES
from kq_env.rulesets.base import AnyRuleset

Observations = dict[str, NDArray[Any]]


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
