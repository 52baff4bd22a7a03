"""`camper`: stay put and attack whoever comes into reach. Only the fire moves it."""

from collections.abc import Sequence
from typing import Any

from kq_agents.scripted.base import Scripted
from kq_agents.scripted.hunter import best_in_place
from kq_agents.scripted.navigation import add_middle, approach, is_doomed, measure
from kq_env.arena.actions import WAIT
from kq_env.arena.grid import RADIUS
from kq_env.arena.paths import Flood, drain
from kq_env.arena.state import ALIVE, World
from kq_env.native import rule, scratch


@rule
def camp(view: World, me: int) -> int:
    if is_doomed(view, view.fighters[me].square):
        middle = scratch(Flood)
        drain(view, middle)
        add_middle(view, middle)
        measure(view, middle)
        action = approach(view, me, middle, RADIUS)
        if action != WAIT:
            return action
    return best_in_place(view, me)


def camp_all(views: Sequence[World], actions: Any) -> None:
    for index in range(len(views)):
        view = views[index]
        first = view.first[view.team]
        for me in range(first, view.first[view.team + 1]):
            if view.fighters[me].status == ALIVE:
                actions[index, me - first] = camp(view, me)


class Camper(Scripted):
    decide = camp_all
