"""`coward`: run from every fresh trail, and out of sight if possible. With nowhere better to go, it camps."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted
from kq_agents.scripted.camper import camp
from kq_agents.scripted.navigation import add_trails, peril
from kq_env.arena.actions import WAIT, next_legal
from kq_env.arena.paths import Flood, drain, move_square, spread
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MOVES, World
from kq_env.native import rule, scratch

FAR_ENOUGH = 20  # steps
COVER = 4  # steps that it gives up to be out of sight


@rule
def safety(view: World, me: int, move: int, threat: Flood) -> int:
    """In steps from the nearest enemy."""
    choices, square = view.choices[me], move_square(view.fighters[me].square, move)
    hidden = True
    for slot in range(choices.foe_count):
        hidden = hidden and not clear_line(view, square, view.fighters[choices.foes[slot]].square)
    return min(threat.steps[square], FAR_ENOUGH) + COVER * hidden - peril(view, me, move)


@rule
def safest_move(view: World, me: int, threat: Flood) -> int:
    best, most = WAIT, safety(view, me, WAIT, threat)
    move = next_legal(view.choices[me], WAIT)
    while WAIT < move < MOVES:
        gain = safety(view, me, move, threat)
        if gain > most:
            best, most = move, gain
        move = next_legal(view.choices[me], move)
    return best


@rule
def flee(view: World, actions: Any) -> None:
    threat = scratch(Flood)
    drain(view, threat)
    add_trails(view, threat)
    spread(view, threat, FAR_ENOUGH, False)
    first = view.first[view.team]
    for me in range(first, view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE:
            move = safest_move(view, me, threat) if threat.count else WAIT
            actions[me - first] = camp(view, me) if move == WAIT else move


def flee_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        flee(views[index], actions[index])


class Coward(Scripted):
    decide = flee_all
