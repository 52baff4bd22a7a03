"""A run's checkpoint: plain arrays and JSON in one `.npz` file, so that loading it unpickles nothing."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_env.errors import KillQuestError
from kq_env.scenarios.files import write_atomically

CHECKPOINT, SETTINGS, POLICY = "checkpoint.npz", "run.json", "policy.onnx"

Arrays = dict[str, NDArray[Any]]


class Point(NamedTuple):
    """Totals from the start of a run."""

    seconds: float
    samples: int  # steps of living fighters
    wins: dict[str, int]  # by opponent
    games: dict[str, int]


def win_rates(since: Point, until: Point) -> dict[str, float]:
    """Against each opponent that was played between two points."""
    played = {name: games - since.games.get(name, 0) for name, games in until.games.items()}
    return {name: (until.wins[name] - since.wins.get(name, 0)) / games for name, games in played.items() if games}


class Checkpoint(NamedTuple):
    groups: dict[str, Arrays]  # `network`, `adamN` for its Nth parameter, `pastN`, and mid-stage `actor` and `games`
    history: list[Point]
    state: dict[str, Any]  # the trainer's other state; empty in format 1


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    arrays = {f"{name}/{key}": each for name, group in checkpoint.groups.items() for key, each in group.items()}
    for name, value in (("history", checkpoint.history), ("state", checkpoint.state)):
        arrays[name] = np.frombuffer(json.dumps(value).encode(), np.uint8)
    data = io.BytesIO()
    np.savez(data, allow_pickle=False, **arrays)
    write_atomically(folder / CHECKPOINT, data.getvalue())


def load_checkpoint(folder: Path) -> Checkpoint:
    try:
        with (folder / CHECKPOINT).open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        history = [Point(*each) for each in json.loads(arrays.pop("history").tobytes())]
        state = dict(json.loads(arrays.pop("state").tobytes())) if "state" in arrays else {}
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise KillQuestError(f"{folder / CHECKPOINT}: cannot be resumed: {error}") from None
    groups: dict[str, Arrays] = {}
    for path, array in arrays.items():
        name, _, key = path.partition("/")
        groups.setdefault(name, {})[key] = array
    return Checkpoint(groups, history, state)
