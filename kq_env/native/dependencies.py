"""Find what goes into a kernel's machine code, without compiling it."""

import enum
import hashlib
import sys
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from kq_env.native.lanes import Shape, Shuffle
from kq_env.native.records import Record
from kq_env.native.rules import Function, Program, bound

_LIBRARIES = {"numba", "numpy", *sys.stdlib_module_names}


class Dependencies:
    """The functions that a kernel reaches, and a description of the global values that they read.

    Compiling freezes those values, and they may come from anywhere, such as a module with no rules or a data file.
    """

    def __init__(self, kernel: Function, program: Program) -> None:
        self._program = program
        self.functions = {kernel: 0}  # each with its place in the order of discovery
        self._waiting = [kernel]
        self._described: dict[int, object] = {}
        self.values = [self._describe(program.game)]
        for function in self._waiting:  # grows as it is walked
            read = [(name, self._describe(value)) for name, value in _reads(function)]
            self.values.append((function.__module__, function.__qualname__, function.__code__.co_firstlineno, read))

    def _describe(self, value: Any) -> object:
        """Something whose `repr` is the same in every process. It is None for what compiled code cannot read."""
        if isinstance(value, int | float | str | bytes | np.generic | enum.Enum | Shape):
            return value
        if isinstance(value, tuple):
            return getattr(value, "_fields", None), [self._describe(each) for each in value]
        if id(value) not in self._described:
            self._described[id(value)] = self._describe_object(value)
        return self._described[id(value)]

    def _describe_object(self, value: Any) -> object:
        if isinstance(value, np.ndarray):
            return value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, Shuffle):
            return value.places, value.filler
        if isinstance(value, enum.EnumType):
            return list(value.__members__.items())
        if isinstance(value, type) and issubclass(value, Record):
            fields = [
                (name, each.count, each.element.str, self._describe(each.record)) for name, each in value.fields.items()
            ]
            return hashlib.sha256(repr((fields, value.offsets, value.public_size, value.grain)).encode()).hexdigest()
        value = getattr(value, "py_func", value) if callable(value) else value  # a function under Numba's own `njit`
        if isinstance(value, FunctionType) and str(value.__module__).partition(".")[0] not in _LIBRARIES:
            function = bound(value, self._program)
            if function not in self.functions:
                self.functions[function] = len(self.functions)
                self._waiting.append(function)
            return self.functions[function]
        return None


def _reads(function: Function) -> Iterator[tuple[str, Any]]:
    """Every value from outside a function that it might read. A field named like a global only adds one too many."""
    yield from _look_up(_names(function.__code__), function.__globals__, ())
    yield "defaults", function.__defaults__
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        yield name, cell.cell_contents


def _names(code: CodeType) -> list[str]:
    return [*code.co_names, *(name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))]


def _look_up(names: Sequence[str], scope: dict[str, Any], within: tuple[ModuleType, ...]) -> Iterator[tuple[str, Any]]:
    for name in filter(scope.__contains__, names):
        value = scope[name]
        if not isinstance(value, ModuleType):
            yield name, value
        elif value not in within and value.__name__.partition(".")[0] not in _LIBRARIES:
            yield from _look_up(names, vars(value), (*within, value))
