"""The known paths that an observation points along: to the objective, a trail, unexplored ground and safety.

A set of squares is a word for each row of the map, and all the rows fit in vector registers. So a breadth-first
search takes a step everywhere at once, in a few instructions, and one search serves a whole team.
"""

from collections.abc import Sequence

from kq_env.arena.dice import WORD
from kq_env.arena.fire import ROUNDS_PER_RING
from kq_env.arena.grid import MAX_SIDE, NOWHERE, x_of, y_of
from kq_env.arena.layout import LATE, LOOKAHEAD, Path, Paths
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, SquareSet, World, team_bits, with_status
from kq_env.native import Record, lanes, lowest_bit, many, rule, scratch, wipe
from kq_env.native.lanes import Lanes, Shape

EXPLORED = 3  # steps from a visited square
FIRE_WARNING = 2 * ROUNDS_PER_RING  # rounds for which a safe square will not burn

_SMALL_SIDE = 16
_SMALL_MAP, _ANY_MAP = Shape(_SMALL_SIDE, _SMALL_SIDE), Shape(MAX_SIDE, MAX_SIDE)  # the first is a quarter of the work
_OBJECTIVE, _TRAIL, _UNEXPLORED, _SAFETY = range(4)


class TeamPaths(Record):
    seats: Sequence[Paths] = many(Paths, MAX_FIGHTERS)


class Search(Record):
    within: Sequence[SquareSet] = many(SquareSet, 2 * LATE + 2)  # the squares within so many steps of a source


@rule
def find_paths(view: World, found: TeamPaths) -> None:
    """Fill in the paths of each of the team's living fighters."""
    find_paths_of(view, team_bits(view, view.team), found)


@rule
def find_paths_of(view: World, seekers: int, found: TeamPaths) -> None:
    """Likewise for some of the team, given as a bit for each."""
    for me in range(view.first[view.team], view.first[view.team + 1]):
        wipe(found.seats[me])
    if max(view.width, view.height) <= _SMALL_SIDE:
        _find(view, seekers, found, lanes.zeros(_SMALL_MAP))
    else:
        _find(view, seekers, found, lanes.zeros(_ANY_MAP))


@rule
def _find(view: World, seekers: int, found: TeamPaths, nowhere: Lanes) -> None:
    living = with_status(view, ALIVE)
    ours, enemies = living & seekers, living & ~team_bits(view, view.team)
    standing = _squares_of(view, ours, nowhere)
    kinds = (view.objective.square != NOWHERE) << _OBJECTIVE | (enemies != 0) << _TRAIL | 1 << _UNEXPLORED
    kinds |= (view.fire_round != 0 and view.round + FIRE_WARNING >= view.fire_round) << _SAFETY
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        if kind == _OBJECTIVE:
            sources = _just(view.objective.square, nowhere)
        elif kind == _TRAIL:
            sources = _squares_of(view, _seen_last(view, enemies), nowhere)
        else:
            sources = _unexplored(view, nowhere) if kind == _UNEXPLORED else _safe(view, nowhere)
        unreached, through_doors = ours, False
        while unreached:
            unreached = _search(view, sources, standing, unreached, through_doors, found, kind) * (not through_doors)
            through_doors = True


@rule
def _just(square: int, like: Lanes) -> Lanes:
    return lanes.only(like, y_of(square), 1 << x_of(square))


@rule
def _squares_of(view: World, fighters: int, squares: Lanes) -> Lanes:
    while fighters:
        squares = lanes.either(squares, _just(view.fighters[lowest_bit(fighters)].square, squares))
        fighters &= fighters - 1
    return squares


@rule
def _has(squares: SquareSet, x: int, y: int) -> int:
    return squares.rows[y] >> x & 1


@rule
def _seen_last(view: World, enemies: int) -> int:
    latest = chosen = 0
    while enemies:
        seen, bit = view.last_seen[lowest_bit(enemies)], enemies & -enemies
        chosen = chosen * (seen <= latest) | bit * (seen >= latest)
        latest, enemies = max(latest, seen), enemies ^ bit
    return chosen


@rule
def _unexplored(view: World, like: Lanes) -> Lanes:
    """Nothing leads out of rock or the margin, so it does no harm to count them in."""
    east, north = lanes.load(view.passages.east.rows, like), lanes.load(view.passages.north.rows, like)
    explored = lanes.load(view.passages.visited.rows, like)
    for _ in range(EXPLORED):
        explored = _widened(explored, east, north)
    return lanes.inverted(explored)


@rule
def _safe(view: World, like: Lanes) -> Lanes:
    """The squares that will not burn soon, or else the innermost ring."""
    overdue, squares = view.round + FIRE_WARNING - view.fire_round, scratch(SquareSet)
    ring = min(overdue // ROUNDS_PER_RING + 1, (min(view.width, view.height) - 1) >> 1)
    wipe(squares)
    for y in range(ring, view.height - ring):
        squares.rows[y] = (1 << view.width - ring) - (1 << ring)
    return lanes.load(squares.rows, like)


@rule
def _widened(squares: Lanes, east: Lanes, north: Lanes) -> Lanes:
    """With each square that is one step from them."""
    across = lanes.either(lanes.bits_up(lanes.both(squares, east)), lanes.both(lanes.bits_down(squares), east))
    upward, downward = lanes.lanes_down(lanes.both(squares, north)), lanes.both(lanes.lanes_up(squares), north)
    return lanes.either(lanes.either(squares, across), lanes.either(upward, downward))


@rule
def _search(view: World, reached: Lanes, goals: Lanes, seekers: int, doors: bool, found: TeamPaths, kind: int) -> int:
    """Spread until every goal is reached, and trace the seekers' paths back. Returns those who are cut off."""
    east = view.passages.east_by_door if doors else view.passages.east
    north = view.passages.north_by_door if doors else view.passages.north
    eastward, northward = lanes.load(east.rows, reached), lanes.load(north.rows, reached)
    search, depth = scratch(Search), 0
    lanes.store(search.within[0].rows, reached)
    while depth <= 2 * LATE and lanes.any_set(lanes.without(goals, reached)):
        wider = _widened(reached, eastward, northward)
        if not lanes.any_set(lanes.without(wider, reached)):
            break
        reached, depth = wider, depth + 1
        lanes.store(search.within[depth].rows, reached)
    unreached = 0
    while seekers:
        me = lowest_bit(seekers)
        seekers &= seekers - 1
        x, y = x_of(view.fighters[me].square), y_of(view.fighters[me].square)
        if _has(search.within[depth], x, y):
            _trace(search, _steps_to(search, depth, x, y), east, north, x, y, _path(found.seats[me], kind))
        else:
            unreached |= 1 << me
    return unreached


@rule
def _steps_to(search: Search, depth: int, x: int, y: int) -> int:
    """In fours and then in ones. The tests of each kind do not wait on each other, as those of a bisection would."""
    start = 0
    while depth - start >= 16 and not _has(search.within[start + 15], x, y):
        start += 16
    fours = ones = 3
    for part in range(3):
        fours -= _has(search.within[min(start + 4 * part + 3, depth)], x, y)
    start += 4 * fours
    for part in range(3):
        ones -= _has(search.within[min(start + part, depth)], x, y)
    return start + ones


@rule
def _path(paths: Paths, kind: int) -> Path:
    if kind < _UNEXPLORED:
        return paths.objective if kind == _OBJECTIVE else paths.trail
    return paths.unexplored if kind == _UNEXPLORED else paths.safety


@rule
def _trace(search: Search, steps: int, east: SquareSet, north: SquareSet, x: int, y: int, out: Path) -> None:
    """Follow the first steps of the path from a square, without a branch on which way each goes."""
    here, at_y = 1 << x, y
    for ahead in range(1, LOOKAHEAD + 1):
        nearer, going = search.within[max(0, steps - ahead)], here * (steps >= ahead)
        row, open_east = nearer.rows[at_y] & WORD, east.rows[at_y] & WORD
        to_east, to_west = going << 1 & row & open_east << 1, going >> 1 & row & open_east
        across = to_east if to_east else to_west
        down = -1 if going & nearer.rows[max(0, at_y - 1)] & north.rows[at_y] else int(steps >= ahead)
        here, at_y = across if across else here, at_y + down * (across == 0)
    out.known, out.steps, out.dx, out.dy = 1, min(steps, LATE), lowest_bit(here) - x, at_y - y
