"""Check keyword arguments, so that a misspelt option gets a suggestion."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec

from kq_env.errors import KillQuestError, unknown

P = ParamSpec("P")


def known_options(initialiser: Callable[P, None]) -> Callable[P, None]:
    """Decorate an `__init__`, so that an unknown keyword raises a KillQuestError that suggests the nearest."""
    _, *options = inspect.signature(initialiser).parameters

    @functools.wraps(initialiser)
    def checked(*args: P.args, **given: P.kwargs) -> None:
        if faults := [unknown("option", name, options) for name in given if name not in options]:
            raise KillQuestError("\n".join(faults))
        initialiser(*args, **given)

    return checked
