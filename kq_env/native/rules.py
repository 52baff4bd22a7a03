"""Mark functions as rules and hooks, which compiled code may call."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from kq_env.native.records import Record

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

RULES: list[Function] = []
UNALIASED: set[Function] = set()
OUTLINED: set[Function] = set()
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


def outlined(function: F) -> F:
    """A rule that is never inlined, as it has many callers and copies of it would only lengthen compiling."""
    OUTLINED.add(function)
    return rule(function)


def hook(default: F) -> F:
    """A rule that each ruleset may replace with its own. The first argument is that ruleset's game or world."""

    @functools.wraps(default)
    def dispatch(record: Record, *args: Any) -> Any:
        return _HOOKS_BY_RECORD[record.declared].get(dispatch, default)(record, *args)

    HOOKS[default.__name__] = dispatch
    return cast(F, rule(dispatch))


def answer_hooks(records: Sequence[type[Record]], functions: Sequence[Function]) -> dict[Function, Function]:
    """Make each of `functions` the hook of the same name, for these kinds of record."""
    answers = {HOOKS[function.__name__]: function for function in functions}
    _HOOKS_BY_RECORD.update(dict.fromkeys(records, answers))
    return answers


def bound(function: Function, program: Program) -> Function:
    """What runs when a rule is called: for a hook, the program's answer or else the default."""
    return program.answers.get(function) or cast(Function, inspect.unwrap(function))
