"""The one error that bad input raises, and the words for a misspelt name."""

import difflib
import re
from collections.abc import Collection


class KillQuestError(ValueError):
    """A file, option or action is wrong. The message names the cause and is fit to show to a user."""


def plain(name: str) -> str:
    """A name reduced to what matters when it is typed: `M-16`, `m16` and ` M 16 ` are one gun."""
    return re.sub(r"[\W_]+", "", name.casefold())


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is no known `what`, and suggest the nearest that is."""
    by_plain = {plain(each): each for each in known}
    close = difflib.get_close_matches(plain(name), by_plain, n=1)
    hint = f"did you mean {by_plain[close[0]]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {what} {name!r}; {hint}"


def spelt(what: str, name: str, known: Collection[str]) -> str:
    """The entry of `known` that a user means by `name`."""
    if name in known:
        return name
    wanted = plain(name)
    for each in known:
        if plain(each) == wanted:
            return each
    raise KillQuestError(unknown(what, name, known))
