"""The error that bad input raises, and helpers for matching typed names and wording messages."""

import difflib
import re
import unicodedata
from collections.abc import Collection

MAX_DIGITS = 19  # of any number in a file or an option; a seed may need them all
TOO_LONG = f"too long a number; the limit is {MAX_DIGITS} digits"
MAX_FAULTS = 100  # that one error lists
_LONGEST_QUOTE = 60


class KillQuestError(ValueError):
    """A file, option or action is wrong. The message names the cause and is fit to show to a user."""


class UnknownNameError(KillQuestError):
    """A name matched nothing. `guess` is the known name that was probably meant, or None."""

    guess: str | None = None


def plain(name: str) -> str:
    """A name reduced to what matters when it is typed: `M-16`, `m16` and ` M 16 ` are one gun."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_too_long(value: object) -> bool:
    """Whether `value` is a whole number of more than `MAX_DIGITS` digits."""
    return isinstance(value, int) and abs(value) >= 10**MAX_DIGITS


def as_text(value: object) -> str:
    """`str`, even of a number with more digits than Python will write out."""
    try:
        return str(value)
    except ValueError:
        return "a huge number"


def quoted(value: object) -> str:
    """What a user gave, short enough for a message."""
    text = as_text(value)
    text = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
    return repr(text) if isinstance(value, str) else text


def nearest(name: str, known: Collection[str]) -> str | None:
    """The entry of `known` that is spelt most like `name`, or None if none is close."""
    by_plain = {plain(each): each for each in known}
    return next((by_plain[close] for close in difflib.get_close_matches(plain(name), by_plain, n=1)), None)


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """An error message such as "unknown bot 'huntr'; did you mean 'hunter'?", where `what` is "bot"."""
    guess = nearest(name, known)
    hint = f"did you mean {guess!r}?" if guess else f"choose from {', '.join(known)}"
    return f"unknown {what} {quoted(name)}; {hint}"


def match_name(what: str, name: str, known: Collection[str]) -> str:
    """The entry of `known` that equals `name`, ignoring case and punctuation. Otherwise raise UnknownNameError."""
    if name in known:
        return name
    wanted = plain(name)
    for each in known:
        if plain(each) == wanted:
            return each
    error = UnknownNameError(unknown(what, name, known))
    error.guess = nearest(name, known)
    raise error
