"""Find and read the files that people type, and say plainly what is wrong with them."""

import os
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kq_env.errors import KillQuestError, plain, spelt

MAX_BYTES = 1_000_000
SHIPPED = {
    "scenario": (Path(__file__).parent / "data", ".toml"),
    "roster": (Path(__file__).parent / "rosters", ".toml"),
    "map": (Path(__file__).parent / "maps", ".txt"),
}

M = TypeVar("M", bound=BaseModel)
Source = str | os.PathLike[str]


def shipped(kind: str) -> list[str]:
    """The names of the scenarios, rosters or maps that come with the package."""
    folder, suffix = SHIPPED[kind]
    return sorted(file.stem for file in folder.glob(f"*{suffix}"))


def locate(kind: str, source: Source, beside: Path = Path()) -> Path:
    """A bare name is a shipped file; anything with a dot or a slash is a path, relative to `beside`."""
    if not isinstance(source, str | os.PathLike):
        raise KillQuestError(f"a {kind} is a name or a path, not {source!r}")
    if isinstance(source, str) and not any(mark in source for mark in "./\\"):
        folder, suffix = SHIPPED[kind]
        return folder / f"{spelt(kind, source, shipped(kind))}{suffix}"
    return beside / (source.replace("\\", "/") if isinstance(source, str) else source)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KillQuestError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise KillQuestError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text.encode()) > MAX_BYTES:
        raise KillQuestError(f"{path}: larger than the limit of 1 MB")
    return text


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    if not text.strip():
        raise KillQuestError(f"{path}: the file is empty")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise KillQuestError(f"{path}: not valid TOML: {error}") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that a crash leaves either the old contents or the new, whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def peek(table: dict[str, Any], key: str, default: Any) -> Any:
    """The value of a key however it is spelt, before the table has been checked."""
    return next((value for each, value in table.items() if plain(each) == plain(key)), default)


def refuse(where: object, faults: Iterable[str]) -> None:
    """Raise one error that lists every fault, if there are any."""
    if lines := [f"{where}: {fault}" for fault in faults]:
        raise KillQuestError("\n".join(lines))


def checked(model: type[M], table: Any, where: object) -> M:
    """Validate a table, naming the file, field and cause of each fault."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        faults = [
            f"{where}: {_field(fault['loc'])}{cause}"
            for fault in error.errors()
            for cause in fault["msg"].removeprefix("Value error, ").splitlines()
        ]
    raise KillQuestError("\n".join(faults))


def _field(location: tuple[int | str, ...]) -> str:
    """Entries are counted from 1, as a person reading the file counts them."""
    path = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location if part != "[key]")
    return f"{path.removeprefix('.')}: " if path else ""
