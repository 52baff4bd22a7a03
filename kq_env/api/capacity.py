"""Refuse a batch that memory cannot hold. The system would grant it, and kill the process once play had filled it."""

import contextlib
from pathlib import Path

import psutil
from gymnasium import spaces

from kq_env.api.buffers import blank_observations
from kq_env.api.forms import Form
from kq_env.errors import KillQuestError
from kq_env.scenarios import Scenario

_SMALL = 50_000_000  # bytes: less is not worth asking the system about
# A container's limit, under control groups version 2 and version 1.
_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")


def free_memory() -> int:
    """The bytes that this process can still fill."""
    free = psutil.virtual_memory().available
    for path in _LIMITS:
        with contextlib.suppress(OSError, ValueError):  # there is no such group, or it has no limit
            free = min(free, max(0, int(path.read_text()) - psutil.Process().memory_info().rss))
    return int(free)


def bytes_per_game(scenario: Scenario) -> int:
    """The memory for one game and two steps' observations: the last are still held while the next are made."""
    observations, _ = blank_observations(scenario.ruleset, 1, len(scenario.agents))
    return int(scenario.game.dtype.itemsize + 2 * sum(array.nbytes for array in observations.values()))


def bytes_per_fighter(form: Form) -> int:
    """The memory for one observation in a form."""
    parts = form.space.values() if isinstance(form.space, spaces.Dict) else [form.space]
    return sum(part.low.nbytes for part in parts)  # type: ignore[union-attr]


def shortage(games: int, each: int) -> str:
    """The start of an error message that says how much memory `games` games of `each` bytes need."""
    return f"games: {games:,} need {games * each / 1e9:.2f} GB of memory, at {each / 1e3:,.0f} kB each"


def require_memory(games: int, each: int) -> None:
    """Raise KillQuestError unless `games` games of `each` bytes fit in the free memory."""
    if games * each > _SMALL and games * each > (free := free_memory()):
        raise KillQuestError(f"{shortage(games, each)}, but {free / 1e9:.2f} GB is free: enough for {free // each:,}")
