"""What follows from the rest of a view is worked out here, and never taken on trust."""

from collections.abc import Sequence

from kq_env.arena.board import marked, shade, visit
from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import BURNING, VISITED, square_at
from kq_env.arena.rounds import list_choices
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, World, has_bit, seats
from kq_env.native import rule


def derive(views: Sequence[World], untold: int) -> None:
    """`untold` has a bit for each of the team's fighters whose `sees` was not given."""
    view = views[0]
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            shade(view, square)
            if marked(view, square, VISITED):
                visit(view, square)
            if rounds_until_fire(view, square) == 0:
                view.squares[square].marks |= BURNING
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if has_bit(untold, me):
            _look(view, me)
        view.visible |= view.fighters[me].sees
    list_choices(view)


@rule
def _look(view: World, me: int) -> None:
    fighter = view.fighters[me]
    for seat in range(seats(view)):
        other = view.fighters[seat]
        present = other.team != view.team and other.status == ALIVE and view.last_seen[seat] == view.round
        if present and clear_line(view, fighter.square, other.square):
            fighter.sees |= 1 << seat
