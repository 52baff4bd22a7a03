"""The known paths that an observation points along: to the objective, a trail, unexplored ground and safety.

A set of squares is a word for each row of the map, and all the rows fit in vector registers. So a breadth-first
search takes a step everywhere at once, in a few instructions, and one search serves a whole team.
"""

from collections.abc import Sequence

from kq_env.arena.fire import ROUNDS_PER_RING
from kq_env.arena.grid import MAX_SIDE, NOWHERE, x_of, y_of
from kq_env.arena.layout import LATE, LOOKAHEAD, Path, Paths
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, SquareSet, World, team_bits, with_status
from kq_env.native import Record, lanes, lowest_bit, many, rule, scratch, wipe
from kq_env.native.lanes import LANES, Lanes, Shuffle

EXPLORED = 3  # steps from a visited square
FIRE_WARNING = 2 * ROUNDS_PER_RING  # rounds for which a safe square will not burn

_ROW = LANES // MAX_SIDE  # bytes
_SOUTHWARD = Shuffle([lane - _ROW if lane >= _ROW else None for lane in range(LANES)], 0)
_NORTHWARD = Shuffle(range(_ROW, LANES), 0)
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
    living = with_status(view, ALIVE)
    ours, enemies = living & seekers, living & ~team_bits(view, view.team)
    for me in range(view.first[view.team], view.first[view.team + 1]):
        wipe(found.seats[me])
    search = scratch(Search)
    sources = search.within[0]
    for kind in range(4):
        wipe(sources)
        if kind == _OBJECTIVE:
            wanted = _mark_objective(view, sources)
        elif kind == _TRAIL:
            wanted = _mark_trail(view, enemies, sources)
        elif kind == _UNEXPLORED:
            wanted = _mark_unexplored(view, sources)
        else:
            wanted = _mark_safety(view, sources)
        unreached, through_doors = ours * wanted, False
        while unreached:
            unreached = _search(view, search, unreached, through_doors, found, kind) * (not through_doors)
            through_doors = True


@rule
def _add(squares: SquareSet, square: int) -> None:
    squares.rows[y_of(square)] |= 1 << x_of(square)


@rule
def _has(squares: SquareSet, x: int, y: int) -> int:
    return squares.rows[y] >> x & 1


@rule
def _mark_objective(view: World, sources: SquareSet) -> bool:
    if view.objective.square != NOWHERE:
        _add(sources, view.objective.square)
    return view.objective.square != NOWHERE


@rule
def _mark_trail(view: World, enemies: int, sources: SquareSet) -> bool:
    """Where the enemies who were seen most lately were then."""
    latest, rest = 0, enemies
    while rest:
        latest = max(latest, view.last_seen[lowest_bit(rest)])
        rest &= rest - 1
    rest = enemies
    while rest:
        if view.last_seen[lowest_bit(rest)] == latest:
            _add(sources, view.fighters[lowest_bit(rest)].square)
        rest &= rest - 1
    return enemies != 0


@rule
def _mark_unexplored(view: World, sources: SquareSet) -> bool:
    """Nothing leads out of rock or the margin, so it does no harm to count them in."""
    east, north = lanes.load(view.passages.east.rows), lanes.load(view.passages.north.rows)
    explored = lanes.load(view.passages.visited.rows)
    for _ in range(EXPLORED):
        explored = _widened(explored, east, north)
    lanes.store(sources.rows, lanes.without(lanes.all_of(lanes.FULL), explored))
    return True


@rule
def _mark_safety(view: World, sources: SquareSet) -> bool:
    """The squares that will not burn soon, or else the innermost ring. Far from any fire there is no such path."""
    overdue = view.round + FIRE_WARNING - view.fire_round
    if view.fire_round == 0 or overdue < 0:
        return False
    ring = min(overdue // ROUNDS_PER_RING + 1, (min(view.width, view.height) - 1) >> 1)
    for y in range(ring, view.height - ring):
        sources.rows[y] = (1 << view.width - ring) - (1 << ring)
    return True


@rule
def _widened(squares: Lanes, east: Lanes, north: Lanes) -> Lanes:
    """With each square that is one step from them."""
    across = lanes.either(lanes.words_up(lanes.both(squares, east)), lanes.both(lanes.words_down(squares), east))
    upward = lanes.shuffled(lanes.both(squares, north), _NORTHWARD)
    downward = lanes.both(lanes.shuffled(squares, _SOUTHWARD), north)
    return lanes.either(lanes.either(squares, across), lanes.either(upward, downward))


@rule
def _search(view: World, search: Search, seekers: int, through_doors: bool, found: TeamPaths, kind: int) -> int:
    """Spread from the sources until every seeker is reached, and trace their paths. Returns those who are cut off."""
    east = view.passages.east_by_door if through_doors else view.passages.east
    north = view.passages.north_by_door if through_doors else view.passages.north
    standing, rest = scratch(SquareSet), seekers
    wipe(standing)
    while rest:
        _add(standing, view.fighters[lowest_bit(rest)].square)
        rest &= rest - 1
    eastward, northward, targets = lanes.load(east.rows), lanes.load(north.rows), lanes.load(standing.rows)
    reached, depth = lanes.load(search.within[0].rows), 0
    while depth <= 2 * LATE and lanes.any_set(lanes.without(targets, reached)):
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
            _trace(search, depth, east, north, x, y, _path(found.seats[me], kind))
        else:
            unreached |= 1 << me
    return unreached


@rule
def _path(paths: Paths, kind: int) -> Path:
    if kind < _UNEXPLORED:
        return paths.objective if kind == _OBJECTIVE else paths.trail
    return paths.unexplored if kind == _UNEXPLORED else paths.safety


@rule
def _trace(search: Search, depth: int, east: SquareSet, north: SquareSet, x: int, y: int, out: Path) -> None:
    """Measure the path from a square, and follow its first steps, without a branch on which way each goes."""
    steps = 0
    for level in range(depth):
        steps += 1 - _has(search.within[level], x, y)
    at_x, at_y = x, y
    for ahead in range(1, LOOKAHEAD + 1):
        nearer, going = search.within[max(0, steps - ahead)], int(steps >= ahead)
        above, below = max(0, at_y - 1), min(MAX_SIDE - 1, at_y + 1)
        row, open_east = nearer.rows[at_y] + 0, east.rows[at_y] + 0
        to_east = (row >> 1 & open_east) >> at_x & going
        to_west = (row & open_east) << 1 >> at_x & going & ~to_east
        to_north = (nearer.rows[above] & north.rows[at_y]) >> at_x & going & ~(to_east | to_west)
        to_south = going & ~(to_east | to_west | to_north)
        at_x, at_y = at_x + to_east - to_west, below if to_south else at_y - to_north
    out.known, out.steps, out.dx, out.dy = 1, min(steps, LATE), at_x - x, at_y - y
