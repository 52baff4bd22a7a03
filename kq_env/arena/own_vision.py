"""`vision="own"`: a fighter chooses and observes as if its team knew of no enemy but those that it sees itself.

The other enemies are taken out of the team's view, the ruleset is asked as usual, and they are put back. So no field or
mask can give one away, whatever the ruleset. The fighter's narrower choices stay in the view, and are what it declares
from. Enemies in its sight fill its first slots under either vision, so an action names the same one in both.
"""

from collections.abc import Sequence
from typing import Any

from kq_env.arena import hooks
from kq_env.arena.layout import Observation
from kq_env.arena.observation import observe
from kq_env.arena.rounds import clear_choices, offer_choices
from kq_env.arena.state import (
    ALIVE,
    EVERYONE,
    MAX_FIGHTERS,
    MAX_ROUNDS,
    UNSEEN,
    Fighter,
    World,
    team_bits,
    with_status,
)
from kq_env.arena.wayfinding import TeamPaths, find_paths_of
from kq_env.native import Ints, Record, copy_public, copy_run, lowest_bit, rule, scratch, span
from kq_env.native.threads import next_game

SPARES = MAX_FIGHTERS + 1  # fighter records for each thread: one for each seat, and a blank one


class Shared(Record):
    """What the team knows, while it is set aside."""

    sees: Ints = span(0, EVERYONE, MAX_FIGHTERS)
    last_seen: Ints = span(0, MAX_ROUNDS + 1, MAX_FIGHTERS)


def observe_alone(
    taken: Ints,
    thread: int,
    views: Sequence[World],
    rows: Any,
    spares: Sequence[Fighter],
    column: int,
    grids: Any,
    observations: Sequence[Observation],
    masks: Any,
) -> None:
    """Narrow one team's choices in the games that `rows` lists, and write its observations from `column` on."""
    paths, shared, width = scratch(TeamPaths), scratch(Shared), masks.shape[1]
    place = next_game(taken, thread, -1, len(rows))
    while place < len(rows):
        index = int(rows[place])
        view = views[index]
        first, visible, goal = view.first[view.team] + 0, view.visible + 0, view.objective.square + 0
        living = with_status(view, ALIVE)
        for me in range(first, view.first[view.team + 1]):
            hidden = living & ~team_bits(view, view.team) & ~view.fighters[me].sees
            alive, at = view.fighters[me].status == ALIVE, column + me - first
            if alive:
                _set_aside(view, me, hidden, shared, spares, thread * SPARES)
                hooks.reorient(view)
                clear_choices(view.choices[me])
                offer_choices(view, me, living & ~hidden)
                find_paths_of(view, 1 << me, paths)
            observe(view, me, paths, grids[index, at], observations[index * width + at], masks[index, at])
            if alive:
                _put_back(view, hidden, shared, spares, thread * SPARES)
                view.visible, view.objective.square = visible, goal
        place = next_game(taken, thread, place, len(rows))


@rule
def _set_aside(view: World, me: int, hidden: int, shared: Shared, spares: Sequence[Fighter], start: int) -> None:
    view.visible = view.fighters[me].sees
    copy_run(shared.last_seen, 0, view.last_seen, 0, MAX_FIGHTERS)
    for seat in range(view.first[view.team], view.first[view.team + 1]):
        shared.sees[seat] = view.fighters[seat].sees
        view.fighters[seat].sees &= view.visible
    while hidden:
        seat = lowest_bit(hidden)
        hidden &= hidden - 1
        enemy, kept = view.fighters[seat], spares[start + seat]
        copy_public(kept, enemy)
        copy_public(enemy, spares[start + MAX_FIGHTERS])
        enemy.team, enemy.status, view.last_seen[seat] = kept.team, UNSEEN, 0


@rule
def _put_back(view: World, hidden: int, shared: Shared, spares: Sequence[Fighter], start: int) -> None:
    copy_run(view.last_seen, 0, shared.last_seen, 0, MAX_FIGHTERS)
    for seat in range(view.first[view.team], view.first[view.team + 1]):
        view.fighters[seat].sees = shared.sees[seat]
    while hidden:
        copy_public(view.fighters[lowest_bit(hidden)], spares[start + lowest_bit(hidden)])
        hidden &= hidden - 1
