"""Call rules through kernels. Numba is imported only when a kernel is first called."""

import functools
import inspect
from pathlib import Path
from typing import Any

import numpy as np

from kq_env.native.cache import cache_key
from kq_env.native.dependencies import Dependencies
from kq_env.native.records import Record, record_class
from kq_env.native.rules import Function, Program


def home(thing: Any) -> Path:
    """The source that defines a function or class: its package's folder, or its file if it stands alone."""
    file = Path(inspect.getfile(thing))
    return file.parent if (file.parent / "__init__.py").exists() else file


def source_key(function: Function, program: Program) -> str:
    """A hash of the ruleset, of every package whose rules a kernel reaches, and of the constants that they read."""
    reached = Dependencies(function, program)
    one_from_each_file = {each.__code__.co_filename: each for each in reached.functions}.values()
    homes = dict.fromkeys([Path(__file__).parent, *program.sources, *map(home, one_from_each_file)])
    return cache_key(homes, reached.values)


class Kernel:
    """A function that Python calls with NumPy arrays, bound to one ruleset. It releases the GIL when compiled.

    It is compiled for the types of its first call, and later calls must match. `rerun` spares the half microsecond that
    `run` takes to check that: give it only arguments made just as some that `run` has accepted.
    """

    def __init__(self, function: Function, program: Program, compiled: bool) -> None:
        self._function, self._program = function, program
        self.run: Function = self._first_run if compiled else functools.partial(_interpret, function)
        self.rerun = self.run

    def _first_run(self, *args: Any) -> Any:
        from kq_env.native import linker

        self.run = linker.build(self._function, self._program, args, source_key(self._function, self._program))
        [compiled] = self.run.overloads.values()
        self.rerun = compiled.entry_point
        return self.run(*args)


def _interpret(function: Function, *args: Any) -> Any:
    def wrapped(value: Any) -> Any:
        record = record_class(value.dtype) if isinstance(value, np.ndarray) else None
        return value if record is None else _Elements(record, value)

    return function(*map(wrapped, args))


class _Elements:
    """A NumPy array of records, as an uncompiled kernel sees it."""

    def __init__(self, record: type[Record], array: Any) -> None:
        self._record, self._array, self.strides = record, array, array.strides

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int) -> Record:
        return self._record.at(self._array, index)
