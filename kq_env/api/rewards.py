"""Check the options that make up a reward, and lay them out as the kernel reads them."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.rewards import DENSE, KINDS, SHAPING, SHARING, STEP_LIMIT
from kq_env.arena.shaping import MAX_WEIGHT
from kq_env.arena.state import TALLIES
from kq_env.arena.tallies import LOSS
from kq_env.errors import KillQuestError, match_name, quoted

TOTALS = (*TALLIES, "return", "length")


def _weight(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not -MAX_WEIGHT <= value <= MAX_WEIGHT:  # type: ignore[operator]
        raise KillQuestError(f"{name} must be a finite number within ±{MAX_WEIGHT:,}, not {quoted(value)}")
    return float(value)


def weights_of(reward: Mapping[str, float] | None) -> dict[str, float]:
    """The weight of every tally, from the `reward` option."""
    reward = {"win": 1} if reward is None else reward
    if not isinstance(reward, Mapping):
        raise KillQuestError(f"reward must be a dict such as {{'win': 1, 'kills': 0.1}}, not {quoted(reward)}")
    given = {match_name("reward", str(name), TALLIES): _weight(f"reward: {name}", reward[name]) for name in reward}
    return dict.fromkeys(TALLIES, 0.0) | {"loss": 0 - given.get("win", 0.0)} | given


def terms_of(reward: Mapping[str, float] | None = None, sharing: float = 1, shaping: float = 0) -> NDArray[np.float64]:
    """The `terms` of `kernels.advance`, with no step limit."""
    if not isinstance(sharing, numbers.Real) or not 0 <= sharing <= 1:
        raise KillQuestError(f"reward_sharing must be a number from 0 to 1, not {quoted(sharing)}")
    terms = np.full(STEP_LIMIT + 1, np.inf)
    terms[:KINDS] = list(weights_of(reward).values())
    terms[SHARING], terms[DENSE], terms[SHAPING] = sharing, terms[LOSS + 1 : KINDS].any(), _weight("shaping", shaping)
    return terms
