"""A host sends the same rosters at every step, and checking and mustering them would take most of an answer's time."""

import dataclasses
import functools
import typing
from typing import Any

from pydantic_core import from_json, to_json

from kq_env.arena.state import Fighter
from kq_env.interchange.shapes import FieldError
from kq_env.rulesets.base import AnyRuleset

ROOM, LONGEST = 4096, 4096  # entries, and bytes in one


def entry_shape(ruleset: AnyRuleset) -> Any:
    """The model of one fighter in a roster file."""
    return typing.get_args(ruleset.roster_file.model_fields["fighters"].annotation)[0]


def with_roster_checked(ruleset: AnyRuleset, fighter: Any) -> Any:
    """A view's fighter, with its `roster` as a model if that is sound. Any fault is left for the view's own check."""
    if not (isinstance(fighter, dict) and isinstance(fighter.get("roster"), dict)):
        return fighter
    try:
        text = to_json(fighter["roster"])
        return fighter | {"roster": _checked(ruleset, text)} if len(text) <= LONGEST else fighter
    except ValueError:
        return fighter


@functools.lru_cache(ROOM)
def _checked(ruleset: AnyRuleset, text: bytes) -> Any:
    return entry_shape(ruleset).model_validate(from_json(text))


@dataclasses.dataclass(frozen=True)
class _Entry:
    contents: str
    model: Any = dataclasses.field(compare=False)


def mustered(ruleset: AnyRuleset, entry: Any) -> Fighter:
    """The record of a roster's entry, which must not be changed. Raises FieldError if the entry is not legal."""
    return _mustered(ruleset, _Entry(entry.model_dump_json(exclude_unset=True), entry))


@functools.lru_cache(ROOM)
def _mustered(ruleset: AnyRuleset, entry: _Entry) -> Fighter:
    roster = ruleset.roster_file.model_construct(fighters=[entry.model])
    for fault in ruleset.faults(roster, None):
        if entry.model.name in fault:  # and not one of a whole team, which this is not
            raise FieldError("roster", fault)
    return ruleset.muster(roster)[0].fighter
