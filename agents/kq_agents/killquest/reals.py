"""Fractions in a scratch record. The game's own records hold only whole numbers."""

from collections.abc import MutableSequence
from typing import Any, TypeAlias

import numpy as np

from kq_env.native.records import Field

Reals: TypeAlias = MutableSequence[float]


def reals(count: int) -> Any:
    """An array of doubles, so that compiled and uncompiled arithmetic agree."""
    return Field(np.dtype(np.float64), count, False, (0, 0))
