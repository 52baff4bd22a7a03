"""A step's events as plain data, and as sentences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kq_env.arena.grid import NOWHERE, x_of, y_of
from kq_env.arena.state import NOBODY, Event, Game, has_bit
from kq_env.rulesets.base import AnyRuleset

_BARE = {"kind", "actor", "target", "square"}  # the keys of an event with no values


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


def narrate(ruleset: AnyRuleset, events: Iterable[Mapping[str, Any]], names: Sequence[str]) -> list[str]:
    """Sentences for decoded events. `names` has one for each seat."""
    tellings = {kind.name: kind.says for kind in ruleset.events}
    lines: list[str] = []
    last = None
    for event in events:
        if event == last and event.keys() == _BARE:  # a volley at nobody is told once, not for each bullet
            continue
        last = event
        words = {
            **event,
            "actor": "Someone unseen" if event["actor"] is None else names[event["actor"]],
            "target": "someone unseen" if event["target"] is None else names[event["target"]],
            "square": "somewhere" if event["square"] is None else "({}, {})".format(*event["square"]),
        }
        says = tellings[event["kind"]]
        sentence = says.format_map(words) if isinstance(says, str) else says(words)
        if lines and sentence.startswith((",", ";", ":")):
            lines[-1] += sentence if ":" in lines[-1] else sentence.replace(";", ":", 1)  # a list opens with a colon
        elif sentence:
            lines.append(sentence)
    return lines
