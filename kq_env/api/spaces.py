"""Gymnasium spaces for one fighter. Their bounds are those that the records declare."""

import numpy as np
from gymnasium import spaces

from kq_env.arena.grid import Square
from kq_env.arena.observation import CROP
from kq_env.rulesets.base import AnyRuleset


def observation_space(ruleset: AnyRuleset) -> spaces.Dict:
    """A `Dict` of `action_mask`, `grid` and `observation`, in the default `form="bytes"`."""
    fields = ruleset.observation.leaves()
    planes = np.tile(np.array([plane.high for plane in Square.leaves()], np.uint8), (CROP, CROP, 1))
    low, high = np.array([(field.low, field.high) for field in fields], np.int8).T
    return spaces.Dict(
        action_mask=spaces.Box(0, 1, (len(ruleset.actions),), np.int8),
        grid=spaces.Box(0, planes, dtype=np.uint8),
        observation=spaces.Box(low, high, dtype=np.int8),
    )


def action_space(ruleset: AnyRuleset) -> spaces.Discrete[np.int64]:
    """A `Discrete` space over the ruleset's action table."""
    return spaces.Discrete(len(ruleset.actions))
