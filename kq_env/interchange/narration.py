"""A step's events as plain data, and as sentences."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NotRequired

from pydantic import Field, StrictInt, with_config
from typing_extensions import TypedDict

from kq_env.arena.events import Telling
from kq_env.arena.grid import MAX_SIDE, NOWHERE, x_of, y_of
from kq_env.arena.state import NOBODY, Event, Game, has_bit
from kq_env.interchange.shapes import CLOSED, At, Seat
from kq_env.rulesets.base import AnyRuleset

_COMMON = ("kind", "actor", "target", "square")  # the keys of an event with no values


@with_config(CLOSED)
class Happening(TypedDict):
    """An event. Whatever the team did not perceive of it is null."""

    kind: str
    actor: Seat | None
    target: Seat | None
    square: At | None
    values: dict[str, StrictInt | str]
    """The dice and other numbers behind it, by name."""
    says: str
    """In words. Words that start with a comma, colon or semicolon continue those before."""
    blast: NotRequired[Annotated[StrictInt, Field(ge=0, le=MAX_SIDE)]]
    """The radius, if it is an explosion."""


def events_of(ruleset: AnyRuleset, game: Game, team: int | None = None) -> list[dict[str, Any]]:
    """The last step's events: `kind`, `actor` and `target` (seats, or None), `square` ([x, y], or None) and values.

    Given a team, only what it perceived: a shot from an unseen enemy has neither an actor nor a square.
    """
    events = (game.events[index] for index in range(game.event_count))
    return [
        _decode(ruleset, event, team)
        for event in events
        if team is None or has_bit(event.knows_actor | event.knows_target, team)
    ]


def _decode(ruleset: AnyRuleset, event: Event, team: int | None) -> dict[str, Any]:
    kind = ruleset.events[event.kind]
    knows_actor = team is None or has_bit(event.knows_actor, team)
    knows_target = team is None or has_bit(event.knows_target, team)
    values = zip(kind.values, event.values, strict=False)
    return {
        "kind": kind.name,
        "actor": event.actor if knows_actor and event.actor != NOBODY else None,
        "target": event.target if knows_target and event.target != NOBODY else None,
        "square": [x_of(event.square), y_of(event.square)] if knows_actor and event.square != NOWHERE else None,
        **{name: kind.labels[name][value] if name in kind.labels else value for name, value in values},
    }


@functools.cache
def _tellings(ruleset: AnyRuleset) -> dict[str, Telling]:
    return {kind.name: kind.says for kind in ruleset.events}


def happening_of(ruleset: AnyRuleset, event: Mapping[str, Any], names: Sequence[str]) -> Happening:
    """A decoded event with its words, so that it can be shown without the ruleset. `names` has one for each seat."""
    words = {
        **event,
        "actor": "Someone unseen" if event["actor"] is None else names[event["actor"]],
        "target": "someone unseen" if event["target"] is None else names[event["target"]],
        "square": "somewhere" if event["square"] is None else "({}, {})".format(*event["square"]),
    }
    says = _tellings(ruleset)[event["kind"]]
    happening: Any = {key: event[key] for key in _COMMON}
    happening["values"] = {key: value for key, value in event.items() if key not in _COMMON}
    happening["says"] = says.format_map(words) if isinstance(says, str) else says(words)
    if event["kind"] in ruleset.blasts:
        happening["blast"] = ruleset.blasts[event["kind"]]
    return happening  # type: ignore[no-any-return]


def story_of(happenings: Iterable[Happening]) -> list[str]:
    """Their words, joined into sentences."""
    lines: list[str] = []
    last = None
    for happening in happenings:
        if happening == last and not happening["values"]:  # a volley at nobody is told once, not for each bullet
            continue
        last, words = happening, happening["says"]
        if lines and words.startswith((",", ";", ":")):
            lines[-1] += words if ":" in lines[-1] else words.replace(";", ":", 1)  # a list opens with a colon
        elif words:
            lines.append(words)
    return lines


def narrate(ruleset: AnyRuleset, events: Iterable[Mapping[str, Any]], names: Sequence[str]) -> list[str]:
    """Sentences for decoded events. `names` has one for each seat."""
    return story_of(happening_of(ruleset, event, names) for event in events)
