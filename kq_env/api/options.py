"""Answer a misspelt keyword as a misspelt name in a file is answered."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec

from kq_env.errors import KillQuestError, unknown

P = ParamSpec("P")


def known_options(initialiser: Callable[P, None]) -> Callable[P, None]:
    _, *options = inspect.signature(initialiser).parameters

    @functools.wraps(initialiser)
    def checked(*args: P.args, **given: P.kwargs) -> None:
        if faults := [unknown("option", name, options) for name in given if name not in options]:
            raise KillQuestError("\n".join(faults))
        initialiser(*args, **given)

    return checked
