"""Observation formats: the same information in the shapes and types that other libraries ask for."""

from typing import Any

import numpy as np
from gymnasium import spaces

from kq_env.api.names import GRID_BITS, unpack_grid
from kq_env.api.spaces import observation_space
from kq_env.api.team import Observations
from kq_env.arena.observation import CROP
from kq_env.errors import match_name
from kq_env.rulesets.base import AnyRuleset

FORMS = ("bytes", "floats", "flat", "rllib")


class Form:
    """One of `FORMS`. `space` is a fighter's observation space. Call it to convert observations, single or batched."""

    def __init__(self, ruleset: AnyRuleset, name: str) -> None:
        self.name = match_name("form", str(name), FORMS)
        self.space: Any = observation_space(ruleset)
        fields: Any = self.space["observation"]
        mask = self.space["action_mask"]
        low, high = fields.low.astype(np.float32), fields.high.astype(np.float32)
        self._scale = np.maximum(np.maximum(-low, high), 1)
        low, high, bits = low / self._scale, high / self._scale, (CROP, CROP, len(GRID_BITS))
        flat = spaces.Box(self._joined(low, np.zeros(bits)), self._joined(high, np.ones(bits)))
        if self.name == "floats":
            self.space = spaces.Dict(action_mask=mask, grid=spaces.Box(0, 1, bits), observation=spaces.Box(low, high))
        elif self.name == "flat":
            self.space = flat
        elif self.name == "rllib":
            self.space = spaces.Dict(action_mask=spaces.Box(0, 1, mask.shape), observations=flat)

    def __call__(self, observations: Observations) -> Any:
        if self.name == "bytes":
            return observations
        mask, bits = observations["action_mask"], unpack_grid(observations["grid"])
        fields = observations["observation"] / self._scale
        if self.name == "floats":
            return {"action_mask": mask, "grid": bits.astype(np.float32), "observation": fields}
        flat = self._joined(fields, bits)
        return flat if self.name == "flat" else {"action_mask": mask.astype(np.float32), "observations": flat}

    @staticmethod
    def _joined(fields: Any, bits: Any) -> Any:
        flattened = bits.reshape(*fields.shape[:-1], CROP * CROP * len(GRID_BITS))
        return np.concatenate([fields, flattened], axis=-1, dtype=np.float32)
