"""A run's folder. Only the settings that began a run may resume it, and a finished one is never written to."""

import contextlib
import errno
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kq_agents.trained import Stamp
from kq_env.errors import KillQuestError
from kq_env.native import digest
from kq_env.scenarios.files import read_text, write_atomically
from kq_train.checkpoints import SETTINGS
from kq_train.recipes import DEFAULT, Plan, Recipe, Stage

FORMAT_VERSION = 2
RESULT, LOCK = "result.json", ".lock"
_CANNOT_WRITE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO}

# These follow from the release as well as from the user's files, so they cannot be compared with an earlier release's.
_DIGESTS = ("format", "rules", "layout", "scenario_contents", "opponent_versions")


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
        "init_version": plan.init_version,
        "network": plan.network and f"{getattr(plan.network, '__qualname__', 'a function')} on {plan.form}",
    }


def _upgraded(found: dict[str, Any], wanted: dict[str, Any]) -> dict[str, Any]:
    """Settings that an earlier release wrote, as today's would have. Each key that they lack is at its default."""
    name, _, version = str(found["rules"]).rpartition(" ")
    today = int(wanted["rules"].removeprefix(f"{name} "))
    if found["format"] > FORMAT_VERSION or int(version) > today:
        return found
    if (found["format"], int(version)) != (FORMAT_VERSION, today):
        found = found | {key: wanted[key] for key in _DIGESTS}
    then = [Stage().model_dump(mode="json") | stage for stage in found["then"]]
    return Recipe().model_dump(mode="json") | {"init_version": ""} | found | {"then": then}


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
    with contextlib.suppress(KeyError, TypeError, ValueError):  # the differences are then listed as they are
        found = _upgraded(found, wanted)
    changes = [f"{key} {found.get(key)}, not {value}" for key, value in wanted.items() if found.get(key) != value]
    return f"holds an unfinished run with other settings ({'; '.join(changes)})" if changes else None


def default_folder(plan: Plan, seeds: range) -> Path:
    """Under runs/: the first that is free, or that holds this very run unfinished."""
    name = Path(plan.title).stem if plan.name == DEFAULT else plan.name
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
