"""What happened in a step, for narration and replays. No rule reads an event."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kq_env.arena.grid import NOWHERE
from kq_env.arena.state import ALL_TEAMS, NOBODY, TEAM_NAMES, Game
from kq_env.native import outlined, rule

Telling = str | Callable[[Mapping[str, Any]], str]


@dataclass(frozen=True)
class EventKind:
    """`says` is a format string, or a function, over `actor`, `target`, `square` and the named values.

    It may also read `fallen`: whether the target is known to be dead by then.
    Words that start with a punctuation mark continue the line before.
    """

    name: str
    says: Telling
    values: Sequence[str] = ()
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names for values that are kinds


class EventTable(list[EventKind]):
    """A ruleset's kinds of event. It starts with the arena's own."""

    def __init__(self) -> None:
        super().__init__(_ARENA_EVENTS)

    def add(self, name: str, says: Telling, *values: str, **labels: Sequence[str]) -> int:
        """Add a kind with up to four values, and return its number."""
        self.append(EventKind(name, says, values, labels))
        return len(self) - 1


def _death(words: Mapping[str, Any]) -> str:
    """The target is the killer. A death by nobody's hand reads like one by an unseen hand, which gives nothing away."""
    return f"{words['actor']} dies" + ("" if words["target"] == "someone unseen" else f", killed by {words['target']}")


MOVED, DIED, FIRE_SPREAD, HELD = range(4)
_ARENA_EVENTS = (
    EventKind("moved", "{actor} moves to {square}", ("squares",)),
    EventKind("died", _death),
    EventKind("fire_spread", "The fire closes in: ring {ring} is burning", ("ring",)),
    EventKind(
        "held",
        "The {team} team holds the objective: round {held} of {of}",
        ("team", "held", "of"),
        {"team": TEAM_NAMES},
    ),
)


@rule
def witnesses(game: Game, seat: int) -> int:
    """A bit for each team that perceives a fighter now, its own included."""
    if seat == NOBODY:
        return 0
    teams = 1 << game.world.fighters[seat].team
    for team in range(game.world.teams):
        teams |= (game.views[team].visible >> seat & 1) << team
    return teams


@outlined
def record(game: Game, kind: int, actor: int, target: int, square: int, a: int, b: int, c: int, d: int) -> None:
    """Record an event in full. One with neither actor, target nor square is known to all."""
    if game.event_count == len(game.events):
        return
    event = game.events[game.event_count]
    game.event_count += 1
    event.kind, event.actor, event.target, event.square = kind, actor, target, square
    public = actor == NOBODY and target == NOBODY and square == NOWHERE
    event.knows_actor = ALL_TEAMS if public else witnesses(game, actor)
    event.knows_target = witnesses(game, target)
    event.values[0], event.values[1], event.values[2], event.values[3] = int(a), int(b), int(c), int(d)


@rule
def tell(game: Game, kind: int, actor: int, a: int, b: int, c: int, d: int) -> None:
    """Record something that a fighter does, or suffers, where it stands."""
    record(game, kind, actor, NOBODY, game.world.fighters[actor].square, a, b, c, d)


@rule
def tell_of(game: Game, kind: int, actor: int, target: int, a: int, b: int, c: int, d: int) -> None:
    """Record something that one fighter does to another."""
    record(game, kind, actor, target, game.world.fighters[actor].square, a, b, c, d)


@rule
def tell_death(game: Game, victim: int, killer: int) -> None:
    """Only teams that perceive the victim hear of it, and only those that also perceive the killer learn who it was."""
    index = game.event_count
    tell_of(game, DIED, victim, killer, 0, 0, 0, 0)
    if index < len(game.events):
        game.events[index].knows_target &= game.events[index].knows_actor


@rule
def tell_only(game: Game, teams: int, kind: int, actor: int, square: int, a: int, b: int) -> None:
    """Record something that only `teams` (a bit for each) know of."""
    index = game.event_count
    record(game, kind, actor, NOBODY, square, a, b, 0, 0)
    if index < len(game.events):
        game.events[index].knows_actor = teams
