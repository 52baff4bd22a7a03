"""Where an enemy could be hiding: the squares that the team has probably never seen.

A view marks only the squares that were stood on. From those the team saw along the rows and columns, and across rooms.
"""

from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import CLOUD, DARK, HAZARD, INSIDE, MAX_SIDE, VISITED, square_at
from kq_env.arena.paths import Flood, add_source
from kq_env.arena.sight import NORTH_BITS
from kq_env.native import Ints, Record, lowest_bit, rule, scratch, span
from kq_env.rulesets.killquest.state import World

ROOM_SIGHT = 3  # squares seen in every direction across open floor
LINE_SIGHT = 8  # and along a row
SOON = 6  # rounds: the fire will flush out whoever hides where it comes sooner
_ROW = 2**63 - 1


class Rows(Record):
    """A word for each row of the map, with a bit for each square."""

    visited: Ints = span(0, _ROW, MAX_SIDE)
    floor: Ints = span(0, _ROW, MAX_SIDE)  # worth searching
    murky: Ints = span(0, _ROW, MAX_SIDE)  # it hides whoever is in it
    seen: Ints = span(0, _ROW, MAX_SIDE)


@rule
def _read_marks(view: World, rows: Rows) -> None:
    for y in range(view.height):
        visited = floor = murky = 0
        for x in range(view.width):
            marks = view.squares[square_at(x, y)].marks
            visited |= (marks & VISITED != 0) << x
            floor |= (marks & (INSIDE | HAZARD) == INSIDE) << x
            murky |= (marks & (DARK | CLOUD) != 0) << x
        rows.visited[y], rows.floor[y], rows.murky[y], rows.seen[y] = visited, floor, murky, visited


@rule
def _open_east(view: World, y: int) -> int:
    return ~view.opaque[y] & (1 << view.width - 1) - 1


@rule
def _open_north(view: World, y: int) -> int:
    return ~(view.opaque[y] >> NORTH_BITS) & (1 << view.width) - 1


@rule
def _look_across_rooms(view: World, rows: Rows) -> None:
    """Sight spreads through each block of four squares that has no wall in it."""
    for _ in range(ROOM_SIGHT):
        above = rows.seen[0] + 0
        for y in range(1, view.height):
            north, here = _open_north(view, y), rows.seen[y] + 0
            blocks = _open_east(view, y - 1) & _open_east(view, y) & north & north >> 1
            blocks &= above | here | (above | here) >> 1
            rows.seen[y - 1] |= blocks | blocks << 1
            rows.seen[y] |= blocks | blocks << 1
            above = here


@rule
def _look_along_lines(view: World, rows: Rows) -> None:
    south = north = 0
    for y in range(view.height):
        along, east, back = rows.visited[y] + 0, _open_east(view, y), view.height - 1 - y
        for _ in range(LINE_SIGHT):
            along |= (along & east) << 1 | along >> 1 & east
        south = south & _open_north(view, y) | rows.visited[y]
        rows.seen[y] |= along | south
        rows.seen[back] |= north
        north = (north | rows.visited[back]) & _open_north(view, back)


@rule
def add_unseen(view: World, flood: Flood) -> None:
    """Make a source of every square that is worth a look."""
    rows = scratch(Rows)
    _read_marks(view, rows)
    _look_across_rooms(view, rows)
    _look_along_lines(view, rows)
    for y in range(view.height):
        unseen = rows.floor[y] & ~rows.visited[y] & (~rows.seen[y] | rows.murky[y])
        while unseen:
            square = square_at(lowest_bit(unseen), y)
            unseen &= unseen - 1
            if rounds_until_fire(view, square) > SOON:
                add_source(flood, square)
