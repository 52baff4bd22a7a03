"""`hunter`: do what the ruleset reckons is worth most; with nothing worth doing, go and find the enemy."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted
from kq_agents.scripted.navigation import approach, find_quarry, peril
from kq_env.arena import hooks
from kq_env.arena.actions import WAIT, next_rated
from kq_env.arena.grid import RADIUS
from kq_env.arena.paths import Flood
from kq_env.arena.state import ALIVE, MOVES, NOBODY, World
from kq_env.native import rule, scratch

PERIL_WORTH = 0.1  # of each step that `peril` counts


@rule
def best_action(view: World, me: int) -> int:
    """The legal action of most worth, after the fire and hazards; NOBODY if none has any."""
    return _best_after(view, me, WAIT)


@rule
def best_in_place(view: World, me: int) -> int:
    """Like `best_action`, but it is not a plain move, and it is WAIT if none has any worth."""
    return max(WAIT, _best_after(view, me, MOVES - 1))


@rule
def _best_after(view: World, me: int, skipped: int) -> int:
    """Among waiting and the actions after `skipped`."""
    choices = view.choices[me]
    can_move = WAIT < next_rated(choices, WAIT) < MOVES
    staying = PERIL_WORTH * peril(view, me, WAIT) if can_move else 0.0
    best, most, action = NOBODY, 0.0, WAIT
    while True:
        worth = hooks.worth(view, me, action)
        if worth > most:
            worth -= PERIL_WORTH * peril(view, me, action) if WAIT < action < MOVES else staying
            if worth > most:
                best, most = action, worth
        action = next_rated(choices, max(action, skipped))
        if action == WAIT:
            return best


@rule
def hunt(view: World, actions: Any) -> None:
    goal, measured = scratch(Flood), False
    first = view.first[view.team]
    for me in range(first, view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE:
            action = best_action(view, me)
            if action == NOBODY:
                if not measured:
                    find_quarry(view, goal)
                    measured = True
                action = approach(view, me, goal, RADIUS)
            actions[me - first] = action


def hunt_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        hunt(views[index], actions[index])


class Hunter(Scripted):
    decide = hunt_all
