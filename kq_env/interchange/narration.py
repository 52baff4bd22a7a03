"""A step's events as plain data, and as sentences."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NotRequired

from pydantic import Field, StrictInt, with_config
from typing_extensions import TypedDict

from kq_env.arena.events import DIED, Telling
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
    shown: NotRequired[dict[str, str]]
    """Words to show in place of those values that are codes, such as the damage of a miss."""
    says: str
    """In words. Words that start with a comma, colon or semicolon continue those before."""
    blast: NotRequired[Annotated[StrictInt, Field(ge=0, le=MAX_SIDE)]]
    """The radius, if it is an explosion."""


def events_of(ruleset: AnyRuleset, game: Game, team: int | None = None) -> list[dict[str, Any]]:
    """The last step's events: `kind`, `actor` and `target` (seats, or None), `square` ([x, y], or None) and values.

    Given a team, only what it perceived: a shot from an unseen enemy has neither an actor nor a square.
    """
    decoded, places = [], dict[int, Any]()
    for event in (game.events[index] for index in range(game.event_count)):
        if team is None or has_bit(event.knows_actor | event.knows_target, team):
            each = _decode(ruleset, game, event, team)
            if each["kind"] == "moved":  # a move is told before any harm on the way, so it may have been told already
                if places.get(event.actor) == each["square"]:
                    continue
                places[event.actor] = each["square"]
            decoded.append(each)
    return decoded


def _was_named_by(game: Game, event: Event, team: int) -> bool:
    """A team knows whom its own fighter chose to attack, even if that enemy has since fallen or left its sight."""
    if event.actor == NOBODY or event.kind == DIED:
        return False
    actor = game.world.fighters[event.actor]
    return actor.team == team and actor.target == event.target


def _decode(ruleset: AnyRuleset, game: Game, event: Event, team: int | None) -> dict[str, Any]:
    kind = ruleset.events[event.kind]
    knows_actor = team is None or has_bit(event.knows_actor, team)
    knows_target = team is None or has_bit(event.knows_target, team) or _was_named_by(game, event, team)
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


def happenings_of(ruleset: AnyRuleset, events: Sequence[Mapping[str, Any]], names: Sequence[str]) -> list[Happening]:
    """Decoded events with their words, so that they can be shown without the ruleset. `names` has one for each seat."""
    return [_happening(ruleset, event, names, _target_has_fallen(events, index)) for index, event in enumerate(events)]


def _target_has_fallen(events: Sequence[Mapping[str, Any]], index: int) -> bool:
    """Whether an event's target died before it, or in the same deed: a death is told only once a volley is over."""
    actor, target = events[index]["actor"], events[index]["target"]
    if target is None:
        return False
    end = next((later for later in range(index, len(events)) if events[later]["actor"] != actor), index)
    return any(event["kind"] == "died" and event["actor"] == target for event in events[: end + 1])


def _happening(ruleset: AnyRuleset, event: Mapping[str, Any], names: Sequence[str], fallen: bool) -> Happening:
    words = {
        **event,
        "fallen": fallen,
        "actor": "Someone unseen" if event["actor"] is None else names[event["actor"]],
        "target": "someone unseen" if event["target"] is None else names[event["target"]],
        "square": "somewhere" if event["square"] is None else "({}, {})".format(*event["square"]),
    }
    says = _tellings(ruleset)[event["kind"]]
    happening: Any = {key: event[key] for key in _COMMON}
    happening["values"] = {key: value for key, value in event.items() if key not in _COMMON}
    happening["says"] = says.format_map(words) if isinstance(says, str) else says(words)
    if codes := [each for each in happening["values"].items() if each in ruleset.value_words]:
        happening["shown"] = {name: ruleset.value_words[name, value] for name, value in codes}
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
    return story_of(happenings_of(ruleset, list(events), names))
