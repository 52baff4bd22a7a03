"""Where a team that has lost its way should go to find a fight."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena.board import marked
from kq_env.arena.grid import INSIDE, VISITED, square_at
from kq_env.arena.paths import FAR, Flood, add_source, drain, move_square, spread
from kq_env.arena.state import MOVES, World, has_bit, seats
from kq_env.native import rule, scratch

SWEEP = 2  # steps: floor this near to where the team has been is searched last


def measure_search(views: Sequence[World], me: int, trails: int, steps: Any) -> None:
    """For each move of a fighter, the steps that are left from its end to the first goal that can be reached.

    The goals are the enemies in sight, those of `trails`, floor far from where the team has been, and any new floor.
    """
    view, goal = views[0], scratch(Flood)
    origin = view.fighters[me].square
    for kind in range(4):
        drain(view, goal)
        if kind < 2:
            for seat in range(seats(view)):
                if has_bit(view.visible if kind == 0 else trails, seat):
                    add_source(goal, view.fighters[seat].square)
        else:
            _add_unexplored(view, goal, SWEEP if kind == 2 else 0)
        spread(view, goal, FAR, False)
        if goal.steps[origin] != FAR:
            break
    for move in range(MOVES):
        square = move_square(origin, move)
        steps[move] = goal.steps[square] if marked(view, square, INSIDE) else FAR


@rule
def _add_unexplored(view: World, goal: Flood, sweep: int) -> None:
    searched = scratch(Flood)
    drain(view, searched)
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            if marked(view, square, VISITED) and marked(view, square, INSIDE):
                add_source(searched, square)
    spread(view, searched, sweep, False)
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            if marked(view, square, INSIDE) and searched.steps[square] == FAR:
                add_source(goal, square)
