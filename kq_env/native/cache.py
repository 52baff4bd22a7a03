"""The disk cache of compiled kernels and random rosters. Whatever is wrong with it costs time and nothing else."""

import contextlib
import hashlib
import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")

log = logging.getLogger("killquest")
PATIENCE = 300.0  # seconds to wait for another process's build, in case that process has been suspended
_STARTED = time.time()
_CHECKSUM = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """Where compiled kernels and generated rosters are kept. It is safe to delete."""
    return Path(os.environ.get("KQ_CACHE_DIR") or platformdirs.user_cache_dir("killquest"))


def digest(sources: Sequence[Path], *more: object) -> str:
    """A short hash of the Python files at `sources`, subfolders included, and of the `repr` of anything else."""
    hashed = hashlib.sha256(repr(more).encode())
    for file in _files(sources):
        hashed.update(file.read_bytes())
    return hashed.hexdigest()[:16]


def cache_key(sources: Iterable[Path], *more: object) -> str:
    """A `digest` for what the code in memory makes, wherever that code is installed.

    If a file has changed since start-up, the code in memory may be older than it, so the key is this process's alone.
    """
    files = list(dict.fromkeys(_files(sources)))
    key = digest(files, sys.implementation.cache_tag, *more)
    edited = any(_STARTED < file.stat().st_mtime <= time.time() for file in files)
    return digest([], key, _STARTED) if edited else key


def _files(sources: Iterable[Path]) -> Iterator[Path]:
    for source in sources:
        if source.is_dir():
            # What Python could not import, such as `.venv` or an editor's `.#rules.py`, is not source.
            inside = (each for each in source.iterdir() if each.name != "__pycache__" and each.name[0] != ".")
            yield from _files(
                sorted(each for each in inside if each.suffix == ".py" or (each.name.isidentifier() and each.is_dir()))
            )
        else:
            yield source


def cached(name: str, build: Callable[[], T], dump: Callable[[T], bytes | None], load: Callable[[bytes], T]) -> T:
    """Load the entry called `name`, or build it and store it, unless `dump` gives None.

    Of the processes that want one entry at the same time, one builds it and the others wait.
    """
    try:
        path = cache_folder() / name
    except RuntimeError:  # as in a container that runs under a bare user ID
        log.warning("There is no home folder to keep %s in. Set KQ_CACHE_DIR to a writable folder.", name)
        return build()
    if (data := _read(path)) is None:
        with _locked(path):
            if (data := _read(path)) is None:
                built = build()
                if (data := dump(built)) is not None:
                    _write(path, data)
                return built
    return load(data)


def _checksum(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()


def _read(path: Path) -> bytes | None:
    """An entry's data, unless it is missing, damaged or still being written."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    data = stored[_CHECKSUM:]
    return data if stored[:_CHECKSUM] == _checksum(path, data) else None


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # a damaged entry may be another user's
        path.write_bytes(_checksum(path, data) + data)
    except OSError as error:
        log.warning(
            "Cannot write %s (%s), so the next run will build it again. Set KQ_CACHE_DIR to a writable folder.",
            path,
            error.strerror,
        )


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold an entry's lock if it can be had. The operating system frees the lock of a process that is killed."""
    from filelock import FileLock  # slow to import, and a warm cache has no need of it

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):  # nowhere to write, out of patience, or no locks here
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(f"{path}.lock", timeout=PATIENCE))
        yield
