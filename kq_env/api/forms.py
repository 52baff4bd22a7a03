"""Observation formats: what a fighter observes, in the shapes and types that other libraries ask for."""

import functools
import math
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kq_env.api.buffers import Observations
from kq_env.api.names import GRID_BITS
from kq_env.api.spaces import observation_space
from kq_env.arena.grid import RADIUS
from kq_env.arena.observation import CROP, PLANES
from kq_env.arena.unpacking import COMPACT_PLANES, EVERY_BIT, unpack
from kq_env.errors import match_name
from kq_env.native import Kernel
from kq_env.native.threads import share_out
from kq_env.rulesets.base import AnyRuleset

FORMS = ("bytes", "floats", "compact", "flat", "rllib")
COMPACT_SIZE = 600  # floats, at most
_BITS = (CROP, CROP, len(GRID_BITS))
_NO_MASKS = np.empty((0, 0), np.float32)


class Form:
    """One of `FORMS`. Call it to convert observations in bytes, of one fighter or with any leading axes.

    Attributes:
        space: One fighter's observation space.
        scale: What each field is divided by.
        radius: How many squares `compact` shows on each side of the fighter.
        mask_in_info: Whether the action mask is left out, for the interface to put in its infos.
    """

    def __init__(
        self, ruleset: AnyRuleset, name: str, *, mask_in_info: bool = False, compiled: bool = True, threads: int = 1
    ) -> None:
        self.name = match_name("form", str(name), FORMS)
        self.mask_in_info = mask_in_info or self.name == "flat"
        self._ruleset, self._compiled, self._threads = ruleset, compiled, threads
        parts: dict[str, Any] = dict(observation_space(ruleset))
        low, high = parts["observation"].low.astype(np.float32), parts["observation"].high.astype(np.float32)
        self.scale = np.maximum(np.maximum(-low, high), 1)
        self._factors = 1 / self.scale.astype(np.float64)
        side = math.isqrt(max(0, COMPACT_SIZE - len(low)) // len(COMPACT_PLANES))
        self.radius = max(1, min((side - 1) // 2, RADIUS))
        compact = self.name == "compact"
        squares = np.ones((2 * self.radius + 1) ** 2 * len(COMPACT_PLANES) if compact else math.prod(_BITS), np.float32)
        low, high, mask = low / self.scale, high / self.scale, parts["action_mask"]
        vector = spaces.Box(np.append(low, -squares if compact else 0 * squares), np.append(high, squares))
        self._width = vector.shape[0]
        if self.name == "floats":
            parts |= {"grid": spaces.Box(0, 1, _BITS), "observation": spaces.Box(low, high)}
        elif compact:
            parts = {"action_mask": mask, "observation": vector}
        elif self.name == "rllib":
            parts = {"action_mask": spaces.Box(0, 1, mask.shape), "observations": vector}
        self.space: Any = vector if self.name == "flat" else spaces.Dict(**self._without_mask(parts))

    @property
    def kernel(self) -> Kernel:
        return self._ruleset.kernel(unpack, self._compiled)

    def __call__(self, observations: Observations) -> Any:
        converted, job = self.prepare(observations)
        if job:
            share_out(self.kernel.rerun, self._threads, *job)
        return converted

    def prepare(self, observations: Observations) -> tuple[Any, tuple[Any, ...] | None]:
        """Room for the converted observations, and the arguments, always of the same types, for `kernel` to fill it."""
        if self.name == "bytes":
            return self._without_mask(observations), None
        mask, count = observations["action_mask"], len(self.scale)
        axes, masks_out = mask.shape[:-1], _NO_MASKS
        converted: Any
        if self.name == "floats":
            fields, squares = np.empty((*axes, count), np.float32), np.empty((*axes, *_BITS), np.float32)
            converted = {"action_mask": mask, "grid": squares, "observation": fields}
            outputs = fields.reshape(-1, count), squares.reshape(-1, self._width - count), 0
        else:
            vector = np.empty((*axes, self._width), np.float32)
            converted = {"action_mask": mask, "observation": vector}
            outputs = *[vector.reshape(-1, self._width)] * 2, count  # type: ignore[assignment]
        if self.name == "rllib":
            converted = {"action_mask": np.empty(mask.shape, np.float32), "observations": vector}
            masks_out = converted["action_mask"].reshape(-1, mask.shape[-1])
        inputs = (
            _rows(observations["grid"], np.uint8, CROP * CROP * len(PLANES)),
            _rows(observations["observation"], np.int8, count),
            _rows(mask, np.int8, mask.shape[-1]),
        )
        job = (*inputs, self._factors, self.radius if self.name == "compact" else EVERY_BIT, *outputs, masks_out)
        return vector if self.name == "flat" else self._without_mask(converted), job

    def _without_mask(self, parts: dict[str, Any]) -> dict[str, Any]:
        return {key: part for key, part in parts.items() if key != "action_mask"} if self.mask_in_info else parts


def rows_of(observations: Any) -> list[Any]:
    """Observations in any form, split along their first axis."""
    if not isinstance(observations, dict):
        return list(observations)
    return [dict(zip(observations, row, strict=True)) for row in zip(*observations.values(), strict=True)]


def _rows(array: NDArray[Any], dtype: type, width: int) -> NDArray[Any]:
    """As the kernel was compiled to take it. What the engine made already is, and is not copied."""
    if not (array.flags.carray and array.dtype == dtype):
        array = np.array(array, dtype, order="C")
    return array.reshape(-1, width)


@functools.lru_cache(maxsize=64)
def form_of(ruleset: AnyRuleset, name: str, compiled: bool) -> Form:
    """A shared `Form`, for callers that convert at every step and keep nothing."""
    return Form(ruleset, name, compiled=compiled)
