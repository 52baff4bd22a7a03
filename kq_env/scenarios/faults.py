"""Check a table, and tell all that is wrong with it at once.

One fault can hide others: a table with an unknown key is read no further, and a roster with a misspelt gun cannot be
priced. So a copy is mended, by taking each suggestion or else leaving the faulty part out, and checked again.
The copy serves only to find faults. It is never played.
"""

import logging
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kq_env.errors import MAX_FAULTS, KillQuestError, UnknownNameError, as_text, plain
from kq_env.rulesets.schema import UnknownKeysError
from kq_env.scenarios.wording import LISTS, Location, lines_of

M = TypeVar("M", bound=BaseModel)

ONCE_MENDED = "with those read as suggested, or else left out, there are these faults too:"
_PASSES = 12  # each reaches one level deeper
_GONE = object()


def refuse(where: object, faults: Iterable[str]) -> None:
    """Raise one error that lists every fault, if there are any."""
    if listed := list(faults):
        raise _listing(where, listed)


def _listing(where: object, faults: list[str]) -> KillQuestError:
    told = faults[:MAX_FAULTS] + ["and more faults besides"] * (len(faults) > MAX_FAULTS)
    return KillQuestError("\n".join(f"{where}: {fault}" for fault in told))


def notify(where: object, slips: Iterable[str]) -> None:
    """Report slips that format 1 allows, so that they cannot be refused without locking users out of their files."""
    for slip in slips:
        logging.getLogger("killquest").warning("%s: %s", where, slip)


def checked(model: type[M], table: Any, where: object, legality: Callable[[M], Iterable[str]] = lambda value: ()) -> M:
    """Validate a table, naming the file, field and cause of each fault. `legality` lists those that a model cannot."""
    value, faults = _validated(model, table)
    if value is not None:
        refuse(where, legality(value))
        return value
    mender = _Mender(table)
    for _ in range(_PASSES):
        mender.note(faults)
        if len(mender.lines) > MAX_FAULTS or len(faults) > MAX_FAULTS or not mender.mend(faults):
            break
        value, faults = _validated(model, mender.table)
        if value is not None:
            if further := [fault for fault in legality(value) if not mender.may_have_caused(fault)]:
                mender.lines += [ONCE_MENDED, *further]
            break
    raise _listing(where, mender.lines)


def _validated(model: type[M], table: Any) -> tuple[M | None, list[ErrorDetails]]:
    try:
        return model.model_validate(table), []
    except ValidationError as error:
        return None, error.errors(include_url=False)


class _Mender:
    def __init__(self, table: Any) -> None:
        self.table = table
        self.lines: list[str] = []
        self._left_out: list[Location] = []
        self._renumbered = False  # a list has lost an entry, so places in the copy are no longer the file's

    def note(self, faults: list[ErrorDetails]) -> None:
        """Keep the faults that are the file's own, and not the result of leaving something out."""
        for fault in [] if self._renumbered else faults[: MAX_FAULTS + 1]:
            if not any(gap[: len(fault["loc"])] == fault["loc"] for gap in self._left_out):
                self.lines += [line for line in lines_of(fault) if line not in self.lines]

    def may_have_caused(self, fault: str) -> bool:
        """Whether a fault of legality speaks of a key whose value was left out, or of all the list that held it."""
        if any(fault.startswith(f"{gap[0]}:") for gap in self._left_out):
            return True
        keys = {part for gap in self._left_out for part in [each for each in gap if isinstance(each, str)][-1:]}
        return not set(map(plain, keys)).isdisjoint(map(plain, re.findall(r"\w+", fault)))

    def mend(self, faults: list[ErrorDetails]) -> bool:
        """False if nothing more can be done. Entries leave their lists last, when all else has been found."""
        before = self.table
        entries = {place for fault in faults if (place := self._mend_in_place(fault))}
        if self.table is before and entries:
            self._renumbered = True
            for place in sorted(entries, key=lambda place: (len(place), place[-1]), reverse=True):
                self._leave_out(place)
        return self.table is not before

    def _mend_in_place(self, fault: ErrorDetails) -> Location | None:
        """Or else return the place of a list's entry that must go."""
        place, error = fault["loc"], fault.get("ctx", {}).get("error")
        guess = error.guess if isinstance(error, UnknownNameError) else None
        if isinstance(error, UnknownKeysError):
            self._rename(place, error.guesses)
        elif place[-1:] == ("[key]",):
            self._rename(place[:-2], {place[-2]: guess})
        elif guess:
            self._change(place, lambda value: guess)
        elif fault["type"] in LISTS:
            self._change(place, lambda value: [value])
        elif place[:1] == ("fighters",) and len(place) > 1 and place[2:] in ((), ("name",)):  # it keeps its number
            self._change(place[:2], lambda entry: _named(entry if place[2:] else {}, place[1]))
        else:
            place = _existing(self.table, place)
            if place and isinstance(place[-1], int):
                return place
            if place:
                self._leave_out(place)
        return None

    def _rename(self, place: Location, guesses: dict[Any, str | None]) -> None:
        def renamed(table: dict[Any, Any]) -> dict[Any, Any]:
            kept = {key: value for key, value in table.items() if key not in guesses}
            for key, guess in guesses.items():
                if guess and key in table and _key_in(kept, guess) is _GONE:
                    kept[guess] = table[key]
            return kept

        self._change(place, renamed)

    def _leave_out(self, place: Location) -> None:
        self._left_out.append(place)
        self._change(place, lambda value: _GONE)

    def _change(self, place: Location, change: Callable[[Any], Any]) -> None:
        self.table = _changed(self.table, _existing(self.table, place), change)


def _named(entry: dict[str, Any], index: Any) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if plain(as_text(key)) != "name"} | {
        "name": f"fighter {index + 1}"
    }


def _key_in(holder: Any, part: int | str) -> Any:
    """The key or index as it stands in the file, where it may be in another letter case."""
    if isinstance(holder, dict):
        return next((key for key in holder if plain(as_text(key)) == plain(str(part))), _GONE)
    return part if isinstance(holder, list | tuple) and isinstance(part, int) and part < len(holder) else _GONE


def _existing(table: Any, place: Location) -> Location:
    """As much of a place as is in the table: a key may be missing, or a bare name may stand for a table."""
    for depth, part in enumerate(place):
        if (key := _key_in(table, part)) is _GONE:
            return place[:depth]
        table = table[key]
    return place


def _changed(holder: Any, place: Location, change: Callable[[Any], Any]) -> Any:
    if not place:
        return change(holder)
    key, copy = _key_in(holder, place[0]), dict(holder) if isinstance(holder, dict) else list(holder)
    copy[key] = _changed(holder[key], place[1:], change)
    if copy[key] is _GONE:
        del copy[key]
    return copy
