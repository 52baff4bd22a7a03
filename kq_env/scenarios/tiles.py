"""Maps as a plain grid, with one sign for each square.

    #######
    #1..~2#
    #.....#
    #######

`#` is a wall, `.` floor, `~` water and `!` the objective. Digits are where teams start.
"""

from collections.abc import Sequence

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.objectives import GOAL_LETTER
from kq_env.arena.state import MAX_TEAMS
from kq_env.errors import KillQuestError

ROCK, FLOOR, WATER, GOAL = "#", ".", "~", chr(GOAL_LETTER)
STARTS = "".join(str(team + 1) for team in range(MAX_TEAMS))

Line = tuple[int, str]  # its number in the text, and its signs
Tile = tuple[int, int]  # x, y


def lines_of(text: str) -> list[Line]:
    return [(number, line.strip().lower()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]


def is_grid(lines: Sequence[Line]) -> bool:
    """The other kind of drawing has corners and edges between its squares."""
    return bool(lines) and not any(sign in "+|" or "\u2500" <= sign <= "\u257f" for sign in lines[0][1])


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise KillQuestError(f"the map is {width} x {height} squares; the limit is {MAX_SIDE} x {MAX_SIDE}")


def measure_grid(lines: Sequence[Line]) -> tuple[int, int]:
    """A grid's width and height."""
    if not lines:
        raise KillQuestError("the map has no rows")
    width = len(lines[0][1])
    for number, line in lines:
        if len(line.split()) > 1:
            raise KillQuestError(f"line {number}: a grid has one sign for each square and no spaces; floor is {FLOOR}")
        if len(line) != width:
            raise KillQuestError(f"line {number}: {len(line)} squares, where the first row has {width}")
    check_size(width, len(lines))
    return width, len(lines)


def regions(rows: Sequence[str]) -> list[list[Tile]]:
    """The parts of a grid that walls seal off from each other, largest first. Water seals nothing."""
    unreached = {(x, y): True for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != ROCK}
    found = []
    while unreached:
        region = [unreached.popitem()[0]]
        for x, y in region:
            region += [tile for tile in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)) if unreached.pop(tile, False)]
        found.append(region)
    return sorted(found, key=len, reverse=True)


def without_pockets(lines: Sequence[Line], teams: int) -> list[list[str]]:
    """Each square's signs, with rock in every sealed pocket that nobody starts in.

    With no start drawn, play is in the part that has most floor.
    """
    rows = [line for _, line in lines]
    parts = sorted(regions(rows), key=lambda part: -sum(rows[y][x] != WATER for x, y in part))
    kept = [part for part in parts if any(rows[y][x] in STARTS[:teams] for x, y in part)] or parts[:1]
    if len(kept) > 1:
        y, x = min((y, x) for x, y in kept[1] if rows[y][x] in STARTS[:teams])
        raise KillQuestError(f"line {lines[y][0]}: the start in column {x + 1} is walled off from another; open a way")
    filled = [list(row) for row in rows]
    for x, y in (tile for part in parts if part not in kept for tile in part):
        if rows[y][x] == GOAL:
            raise KillQuestError(f"line {lines[y][0]}: the objective in column {x + 1} is walled off; open a way to it")
        filled[y][x] = ROCK + rows[y][x].strip(FLOOR + WATER)  # a sign that is lost with it gets a notice
    return filled
