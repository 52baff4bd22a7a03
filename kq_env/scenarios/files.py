"""Find, read and write files, within limits, and say plainly why one cannot be."""

import contextlib
import json
import os
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kq_env.errors import TOO_LONG, KillQuestError, as_text, match_name, plain, quoted
from kq_env.scenarios.faults import checked as checked
from kq_env.scenarios.faults import refuse as refuse

MAX_BYTES = 1_000_000
SHIPPED = {
    "scenario": (Path(__file__).parent / "data", ".toml"),
    "roster": (Path(__file__).parent / "rosters", ".toml"),
    "map": (Path(__file__).parent / "maps", ".txt"),
}

_CURLY_QUOTE = re.compile("[\u2018-\u201f\u00ab\u00bb]")

Source = str | os.PathLike[str]


def shipped(kind: str) -> list[str]:
    """The names of the scenarios, rosters or maps that come with the package."""
    folder, suffix = SHIPPED[kind]
    return sorted(file.stem for file in folder.glob(f"*{suffix}"))


def is_name(source: object) -> bool:
    return isinstance(source, str) and not any(mark in source for mark in "./\\")


def locate(kind: str, source: Source, beside: Path = Path()) -> Path:
    """A bare name is a shipped file; anything with a dot or a slash is a path, relative to `beside`."""
    if not isinstance(source, str | os.PathLike):
        raise KillQuestError(f"a {kind} is a name or a path, not {quoted(source)}")
    if is_name(source):
        folder, suffix = SHIPPED[kind]
        return folder / f"{match_name(kind, str(source), shipped(kind))}{suffix}"
    return beside / (source.replace("\\", "/") if isinstance(source, str) else source)


@contextlib.contextmanager
def file_errors(path: Source) -> Iterator[None]:
    """Turn the system's refusal of a path, such as a full disk, into a KillQuestError that names it."""
    if "\0" in str(path):
        raise KillQuestError(f"{str(path)!r}: a path cannot hold a NUL character")
    try:
        yield
    except OSError as error:
        raise KillQuestError(f"{path}: {error.strerror or error}") from None


def _too_large(path: Path, limit: int) -> KillQuestError:
    return KillQuestError(f"{path}: larger than the limit of {limit / 1e6:,g} MB")


def read_bytes(path: Path, limit: int) -> bytes:
    """A regular file of at most `limit` bytes. A larger one is refused unread."""
    with file_errors(path):
        if path.stat().st_size > limit:
            raise _too_large(path, limit)
        if not path.is_file():
            raise KillQuestError(f"{path}: not a file")
        return path.read_bytes()


def read_text(path: Path) -> str:
    """A file or pipe that a person typed."""
    try:
        with file_errors(path), path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except UnicodeError:
        raise KillQuestError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text.encode()) > MAX_BYTES:
        raise _too_large(path, MAX_BYTES)
    return text


def read_json(path: Path, limit: int) -> Any:
    data = read_bytes(path, limit)
    try:
        return json.loads(data)
    except (json.JSONDecodeError, UnicodeError) as error:
        cause = str(error)
    except RecursionError:
        cause = "its brackets are nested too deeply"
    except ValueError:
        cause = TOO_LONG
    raise KillQuestError(f"{path}: not valid JSON: {cause}")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    if not text.strip():
        raise KillQuestError(f"{path}: the file is empty")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = _toml_cause(text, str(error))
    except RecursionError:
        cause = "its brackets are nested too deeply"
    except ValueError:
        line = text.count("\n", 0, max(re.finditer(r"[\d_]+", text), key=lambda run: len(run[0])).start()) + 1
        cause = f"line {line}: {TOO_LONG}"
    raise KillQuestError(f"{path}: not valid TOML: {cause}")


def _toml_cause(text: str, complaint: str) -> str:
    """The parser says where it stopped. The usual slips can be told from what stands there."""
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+), column (\d+)", complaint)
    number, column = (min(int(place[1]), len(lines)), int(place[2])) if place else (len(lines), len(lines[-1]) + 1)
    line = lines[number - 1]
    rest, heading = line[column - 1 :], re.match(r"\s*\[+([^][]{1,60})\]", line)
    if _CURLY_QUOTE.match(rest) or (not rest and _CURLY_QUOTE.search(line)):
        cause = 'curly quotes, as a word processor types them; use straight ones (")'
    elif line.lstrip().startswith("```"):
        cause = "a Markdown fence was copied with the text; remove the lines of ```"
    elif heading and complaint.startswith("Cannot"):
        cause = f"{heading[1]} is given twice; if it is a list, head each entry [[{heading[1]}]]"
    elif complaint.startswith("Cannot overwrite"):
        cause = "this key already has a value"
    elif complaint.startswith("Invalid value") and re.match(r"[\w.]", rest):
        cause = "text needs quotes around it, and true and false are in lower case"
    elif "\\" in line and complaint.startswith(("Unescaped", "Invalid hex")):
        cause = "a \\ in quotes starts an escape; write a path with /"
    else:
        return complaint
    return f"line {number}: {cause}"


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


def check_writable(path: Path) -> None:
    """Refuse, before any long work, a path that `write_atomically` would fail on. It leaves nothing behind."""
    with file_errors(path):
        if path.exists() and not path.is_file():
            raise KillQuestError(f"{path}: not a file, and left as it is")
        home = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
        with tempfile.TemporaryDirectory(dir=home, prefix=".partial-") as folder:
            write_atomically(Path(folder, path.name), b"\n")


def peek(table: dict[str, Any], key: str, default: Any) -> Any:
    """The value of a key however it is spelt, before the table has been checked."""
    return next((value for each, value in table.items() if plain(as_text(each)) == plain(key)), default)
