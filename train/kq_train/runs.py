"""A run's folder. Only the settings that began a run may resume it, and a finished one is never written to."""

import contextlib
import errno
import io
import itertools
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from kq_agents.trained import Stamp
from kq_env.errors import KillQuestError
from kq_env.native import digest
from kq_env.scenarios.files import read_text, write_atomically
from kq_train.recipes import DEFAULT, Plan

FORMAT_VERSION = 1
SETTINGS, CHECKPOINT, POLICY, RESULT, LOCK = "run.json", "checkpoint.npz", "policy.onnx", "result.json", ".lock"
_CANNOT_WRITE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO}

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


def settings(plan: Plan, seeds: range) -> dict[str, Any]:
    """All that a run's result depends on."""
    return {
        "format": FORMAT_VERSION,
        "seeds": list(seeds),
        **plan.recipe.model_dump(mode="json", exclude={"version"}),
        "rules": f"{plan.ruleset.name} {plan.ruleset.version}",
        "layout": digest([], Stamp.of(plan.ruleset)),
        "scenario_contents": [digest([], each.spec, each.drawing, each.rosters) for each in plan.scenarios.values()],
        "opponent_versions": [str(getattr(bot, "version", "")) for bot in plan.opponents.values()],
    }


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, json.dumps(value, indent=1).encode() + b"\n")


def _obstacle(folder: Path, wanted: dict[str, Any]) -> str | None:
    """Why a run can neither begin nor go on in a folder."""
    if not folder.exists():
        return None
    if not folder.is_dir():
        return "is not a folder"
    if not (folder / SETTINGS).exists():
        used = any(each.name != LOCK and not each.name.startswith(".partial-") for each in folder.iterdir())
        return "holds other files" if used else None
    if (folder / RESULT).exists():
        return "holds a finished run"
    try:
        found = dict(json.loads(read_text(folder / SETTINGS)))
    except (TypeError, ValueError):
        return f"holds a {SETTINGS} that is not a run's"
    changes = [f"{key} {found.get(key)}, not {value}" for key, value in wanted.items() if found.get(key) != value]
    return f"holds an unfinished run with other settings ({'; '.join(changes)})" if changes else None


def default_folder(plan: Plan, seeds: range) -> Path:
    """Under runs/: the first that is free, or that holds this very run unfinished."""
    name = Path(plan.home.name).stem if plan.name == DEFAULT else plan.name
    folders = (Path("runs", name if number == 1 else f"{name}-{number}") for number in itertools.count(1))
    wanted = settings(plan, seeds)
    return next(folder for folder in folders if _obstacle(folder, wanted) is None)


@contextlib.contextmanager
def claimed(folder: Path, wanted: dict[str, Any]) -> Iterator[None]:
    """Hold a folder for a run. The system drops the lock if the process is killed.

    A full disk, at any time while it is held, is a plain error.
    """
    with contextlib.ExitStack() as held:
        try:
            if (obstacle := _obstacle(folder, wanted)) is None:
                folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(folder / LOCK, blocking=False))
                obstacle = _obstacle(folder, wanted)  # another process may have come and gone
            if obstacle:
                raise KillQuestError(f"{folder} {obstacle}; choose another --out")
            write_json(folder / SETTINGS, wanted)
        except Timeout:
            raise KillQuestError(f"{folder} is in use by another `kq train`; choose another --out") from None
        except OSError as error:
            raise KillQuestError(f"{folder}: {error.strerror}") from None
        try:
            yield
        except OSError as error:
            if error.errno not in _CANNOT_WRITE:
                raise
            raise KillQuestError(
                f"{folder}: {error.strerror}. Any checkpoint is whole: once that is mended, the same command resumes"
            ) from None


def save_checkpoint(folder: Path, arrays: Arrays, history: list[Point]) -> None:
    data = io.BytesIO()
    np.savez(data, allow_pickle=False, history=np.frombuffer(json.dumps(history).encode(), np.uint8), **arrays)
    write_atomically(folder / CHECKPOINT, data.getvalue())


def load_checkpoint(folder: Path) -> tuple[Arrays, list[Point]]:
    try:
        with (folder / CHECKPOINT).open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        return arrays, [Point(*each) for each in json.loads(arrays.pop("history").tobytes())]
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise KillQuestError(f"{folder / CHECKPOINT}: cannot be resumed: {error}") from None
