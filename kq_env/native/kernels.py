"""Mark functions as rules, and call them through kernels. Numba is imported only when a kernel is first called."""

import functools
import hashlib
import inspect
import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numpy as np
import platformdirs

from kq_env.native.records import Record, record_class

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

_STARTED = time.time()
RULES: list[Function] = []
UNALIASED: set[Function] = set()
HOOKS: dict[str, Function] = {}
_HOOKS_BY_RECORD: dict[type[Record], Mapping[Function, Function]] = {}


class Program(Protocol):
    """What a kernel is compiled for: one ruleset."""

    name: str
    game: Any  # its `Record` class
    answers: dict[Function, Function]  # its own function for each hook that it fills
    sources: list[Path]


def rule(function: F) -> F:
    """Let compiled code call this function. Python may call it as well, and then runs it uncompiled.

    A rule allocates nothing and takes positional arguments only: records, arrays, numbers and truth values.
    """
    RULES.append(function)
    return function


def unaliased(function: F) -> F:
    """A rule whose record arguments never overlap, so that writing one need not reread another."""
    UNALIASED.add(function)
    return rule(function)


def hook(default: F) -> F:
    """A rule that each ruleset may replace with its own. The first argument is that ruleset's game or world."""

    @functools.wraps(default)
    def dispatch(record: Record, *args: Any) -> Any:
        return _HOOKS_BY_RECORD[type(record)].get(dispatch, default)(record, *args)

    HOOKS[default.__name__] = dispatch
    return cast(F, rule(dispatch))


def answer_hooks(records: Sequence[type[Record]], functions: Sequence[Function]) -> dict[Function, Function]:
    """Make each of `functions` the hook of the same name, for these kinds of record."""
    answers = {HOOKS[function.__name__]: function for function in functions}
    _HOOKS_BY_RECORD.update(dict.fromkeys(records, answers))
    return answers


def home(thing: Any) -> Path:
    """The source that defines a function or class: its package's folder, or its file if it stands alone."""
    file = Path(inspect.getfile(thing))
    return file.parent if (file.parent / "__init__.py").exists() else file


def digest(sources: Sequence[Path], *more: object) -> str:
    """A short hash of the Python files at `sources`, and of anything else that a cached result depends on."""
    hashed = hashlib.sha256(repr(more).encode())
    for file in _files(sources):
        hashed.update(file.read_bytes())
    return hashed.hexdigest()[:16]


def cache_key(sources: Sequence[Path], *more: object) -> str:
    """A `digest` for what the code in memory makes. If a file has changed since start-up, that code may be older
    than the file, so the key is this process's alone.
    """
    key = digest(sources, *more)
    edited = any(_STARTED < file.stat().st_mtime <= time.time() for file in _files(sources))
    return digest([], key, _STARTED) if edited else key


def _files(sources: Sequence[Path]) -> list[Path]:
    return [file for source in sources for file in (sorted(source.glob("*.py")) if source.is_dir() else [source])]


def cache_folder() -> Path:
    """Where compiled kernels and generated rosters are kept. It is safe to delete."""
    return Path(os.environ.get("KQ_CACHE_DIR") or platformdirs.user_cache_dir("killquest"))


class Kernel:
    """A function that Python calls with NumPy arrays, bound to one ruleset. It releases the GIL when compiled.

    It is compiled for the types of its first call, and later calls must match. The disk cache is keyed on the
    ruleset's sources and the function's own package, as Numba's own check misses edits in other files.
    """

    def __init__(self, function: Function, program: Program, compiled: bool) -> None:
        self._function, self._program = function, program
        self.run: Function = self._first_run if compiled else functools.partial(_interpret, function)

    def _first_run(self, *args: Any) -> Any:
        from kq_env.native import linker

        self.run = linker.build(self._function, self._program, args)
        return self.run(*args)


def _interpret(function: Function, *args: Any) -> Any:
    def wrapped(value: Any) -> Any:
        record = record_class(value.dtype) if isinstance(value, np.ndarray) else None
        return value if record is None else _Elements(record, value)

    return function(*map(wrapped, args))


class _Elements:
    """A NumPy array of records, as an uncompiled kernel sees it."""

    def __init__(self, record: type[Record], array: Any) -> None:
        self._record, self._array = record, array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int) -> Record:
        return self._record.at(self._array, index)
