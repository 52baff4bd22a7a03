"""One team's knowledge of some games: all that a bot is ever given."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_env.arena import kernels
from kq_env.arena.observing import CROP, PLANES
from kq_env.rulesets.base import AnyRuleset

Observations = dict[str, NDArray[Any]]


def blank_observations(ruleset: AnyRuleset, games: int, seats: int) -> tuple[Observations, tuple[NDArray[Any], ...]]:
    """Room for observations: as users get them, and the same memory as kernels write it."""
    layout = ruleset.observation.dtype
    grid = np.empty((games, seats, CROP, CROP, len(PLANES)), np.uint8)
    vector = np.empty((games, seats, layout.itemsize), np.int8)
    mask = np.empty((games, seats, len(ruleset.actions)), np.int8)
    return {"action_mask": mask, "grid": grid, "observation": vector}, (grid, np.frombuffer(vector, layout), mask)


class TeamView(NamedTuple):
    ruleset: AnyRuleset
    records: NDArray[np.void]  # [games] of the ruleset's `World`; bots must not write to them
    size: int  # the team's seats
    compiled: bool = True

    def observe(self) -> Observations:
        """The team's observations, each [games, size, ...]."""
        observations, buffers = blank_observations(self.ruleset, len(self.records), self.size)
        self.ruleset.kernel(kernels.observe_team, self.compiled).run(self.records, *buffers)
        return observations
