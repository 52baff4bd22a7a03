"""Maps drawn as text.

    +---+---+---+
    | 1     D 2 |
    +   +---+   +
    |     #     |
    +---+---+---+

`#` is solid rock, `~` water, `!` the objective, `D` a door, and digits are where teams start.
Lines that start with `+` hold the edges between rows of squares. The first one fixes how wide a square is drawn.
A drawing with no corners is a plain grid: see `tiles`.
"""

import re
from collections.abc import Iterator

from kq_env.arena.board import make_water, put_edge
from kq_env.arena.grid import ALL_SIDES, DOOR, INSIDE, MAX_SIDE, NORTH, OPEN, WALL, WEST, beside, square_at, x_of, y_of
from kq_env.arena.paths import Flood, add_source, drain, spread
from kq_env.arena.state import MAX_SYMBOLS, NOBODY, TEAM_NAMES, Setup, World
from kq_env.errors import KillQuestError
from kq_env.native import copy_run
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import tiles
from kq_env.scenarios.tiles import FLOOR, GOAL, ROCK, STARTS, WATER

EDGES = {"": OPEN, "-": WALL, "|": WALL, "d": DOOR}


def draw(setup: Setup, text: str, ruleset: AnyRuleset, set_piece: bool = False) -> list[str]:
    """Read a drawing into a setup's floor plan and symbols. Returns a line on each sign that can have no effect."""
    lines = tiles.lines_of(text)
    if tiles.is_grid(lines):
        setup.width, setup.height = tiles.measure_grid(lines)
        squares, edges = _grid_squares(lines, setup.teams), _grid_edges(lines)
    else:
        pitch = _measure(setup, lines)
        squares, edges = _squares(lines, pitch, setup.width), _edges(lines, pitch, setup.width)
    world = World()
    world.width, world.height = setup.width, setup.height
    idle: list[str] = []
    water = []
    for number, square, letters in squares:
        idle += (f"line {number}: {cause}" for cause in _idle_in_square(letters, setup.teams))
        if ROCK not in letters:
            world.squares[square].marks = INSIDE
            if WATER in letters and WATER not in ruleset.square_letters:
                if letters.strip(WATER):
                    raise KillQuestError(f"line {number}: {letters.replace(WATER, '')!r} cannot be in the water")
                water.append(square)
            else:
                _add_square_symbols(setup, number, square, letters, ruleset)
    for number, square, side, signs in edges:
        letter = signs[:1]
        floors = sum(world.squares[each].marks & INSIDE for each in (square, beside(square, side)))
        if letter not in EDGES and letter not in ruleset.edge_letters:
            legend = {"- or |": "wall", "d": "door", **ruleset.edge_letters}
            raise KillQuestError(f"line {number}: {letter!r} means nothing on an edge; use {_legend(legend)}")
        outer = not all(_on_map(setup, each) for each in (square, beside(square, side)))
        idle += (f"line {number}: {cause}" for cause in _idle_on_edge(signs, floors, outer, ruleset))
        if floors == 2 and letter in ruleset.edge_letters:
            _add_symbol(setup, letter, square, side)
        kind = EDGES.get(letter, OPEN)
        put_edge(world, square, side, WALL if floors < 2 and kind == OPEN else kind)
    _check_connected(world)
    if water:
        _flood(setup, world, water, set_piece)
    if set_piece:
        _check_rim(world)
    copy_run(setup.plan, 0, world.squares, 0, len(setup.plan))
    return list(dict.fromkeys(idle))


def _add_square_symbols(setup: Setup, number: int, square: int, letters: str, ruleset: AnyRuleset) -> None:
    for letter in letters:
        if letter not in STARTS + GOAL and letter not in ruleset.square_letters:
            legend = {FLOOR: "floor", ROCK: "rock", WATER: "water", "1-4": "a team's start", GOAL: "the objective"}
            meanings = _legend({**legend, **ruleset.square_letters})
            raise KillQuestError(f"line {number}: {letter!r} means nothing in a square; use {meanings}")
        _add_symbol(setup, letter, square, NOBODY)


def _flood(setup: Setup, world: World, water: list[int], set_piece: bool) -> None:
    """Water may make islands, as long as nobody could arrive on one by chance."""
    on_edges = [setup.symbols[index] for index in range(setup.symbol_count) if setup.symbols[index].side != NOBODY]
    dry = {each for symbol in on_edges for each in (symbol.square, beside(symbol.square, symbol.side))}
    for square in water:
        if square in dry or world.squares[square].edges > ALL_SIDES:
            raise KillQuestError(f"the water in {_place(square)} can have only walls round it, or nothing")
        make_water(world, square)
    starts = {chr(setup.symbols[index].letter) for index in range(setup.symbol_count)}
    if not set_piece and not starts >= set(STARTS[: setup.teams]) and (islands := _cut_off(world)):
        raise KillQuestError(f"water cuts off the square in {_place(islands[0])}, so every team's start must be drawn")


def _check_rim(world: World) -> None:
    """A set piece must not cut the map that it is set in."""
    cut_off = _cut_off(world)
    for y in range(world.height):
        for x in range(world.width):
            square, on_rim = square_at(x, y), x in (0, world.width - 1) or y in (0, world.height - 1)
            if on_rim and (square in cut_off or not world.squares[square].marks & INSIDE):
                raise KillQuestError(
                    f"its outermost squares must be connected floor, and that in {_place(square)} is not"
                )


def _place(square: int) -> str:
    return f"row {y_of(square) + 1}, column {x_of(square) + 1}"


def _on_map(setup: Setup, square: int) -> bool:
    return 0 <= x_of(square) < setup.width and 0 <= y_of(square) < setup.height


def _idle_in_square(letters: str, teams: int) -> Iterator[str]:
    for letter in letters.replace(ROCK, ""):
        if ROCK in letters:
            thing = f"{TEAM_NAMES[int(letter) - 1]}'s start" if letter in STARTS else repr(letter)
            yield f"{thing} is on rock, so it is not used; move it, or remove the {ROCK}"
        elif letter in STARTS[teams:]:
            yield f"{letter} is a start for {TEAM_NAMES[int(letter) - 1]}, so it is not used: only {teams} teams play"


def _idle_on_edge(signs: str, floors: int, outer: bool, ruleset: AnyRuleset) -> Iterator[str]:
    letter = signs[:1]
    if letter in ruleset.edge_letters and floors < 2:
        where = "on an outer wall" if outer else "beside rock"
        meaning = ruleset.edge_letters[letter]
        yield f"{letter!r} ({meaning}) is {where}, so it is a plain wall; it needs floor on both sides"
    if EDGES.get(letter) == DOOR and not floors:
        yield "a door has no floor on either side, so it is not used"
    if others := "".join(dict.fromkeys(signs.replace(letter, ""))):
        yield f"an edge takes one sign, so {others!r} is not used beside {letter!r}"


def _measure(setup: Setup, lines: list[tuple[int, str]]) -> int:
    """Set the map's size, and return how many characters each square takes."""
    if len(lines) < 3 or len(lines) % 2 == 0 or lines[0][1].count("+") < 2:
        _refuse_stand_ins(lines)
        raise KillQuestError("a map is rows of squares, each between two lines of corners such as +---+---+")
    top = lines[0][1]
    pitch, width, height = max(2, top.find("+", 1)), top.count("+") - 1, len(lines) // 2
    tiles.check_size(width, height)
    for index, (number, line) in enumerate(lines):
        if len(line) != width * pitch + 1:
            _refuse_stand_ins(lines)
            open_ended = index % 2 and not {line[0], line[-1]} <= {"|", "d"}
            ends = "; each row starts and ends with a wall or a door" * open_ended
            raise KillQuestError(f"line {number}: {len(line)} characters, where each needs {width * pitch + 1}{ends}")
        if index % 2 == 0 and set(line[::pitch]) != {"+"}:
            _refuse_stand_ins(lines)
            raise KillQuestError(f"line {number}: expected a + every {pitch} characters")
    setup.width, setup.height = width, height
    return pitch


def _refuse_stand_ins(lines: list[tuple[int, str]]) -> None:
    """A map that is out of line may look right in an editor, if that has put in tabs or long dashes."""
    for number, line in lines:
        if "\t" in line:
            raise KillQuestError(f"line {number}: holds a tab, which has no fixed width; draw with spaces")
        if odd := re.search("[\u2010-\u2015\u2500-\u257f]", line):
            raise KillQuestError(f"line {number}: holds {odd[0]!r}; draw with the keyboard's own +, - and |")


def _squares(lines: list[tuple[int, str]], pitch: int, width: int) -> Iterator[tuple[int, int, str]]:
    for y, (number, line) in enumerate(lines[1::2]):
        for x in range(width):
            yield number, square_at(x, y), "".join(line[x * pitch + 1 : (x + 1) * pitch].replace(".", " ").split())


def _edges(lines: list[tuple[int, str]], pitch: int, width: int) -> Iterator[tuple[int, int, int, str]]:
    for index, (number, line) in enumerate(lines):
        for x in range(width + index % 2):
            if index % 2:
                yield number, square_at(x, index // 2), WEST, line[x * pitch].strip()
            else:
                drawn = line[x * pitch + 1 : (x + 1) * pitch]
                signs = "".join(drawn.replace("-", " ").split())
                yield number, square_at(x, index // 2), NORTH, signs or drawn.strip()[:1]


def _grid_squares(lines: list[tuple[int, str]], teams: int) -> Iterator[tuple[int, int, str]]:
    for y, row in enumerate(tiles.without_pockets(lines, teams)):
        for x, signs in enumerate(row):
            yield lines[y][0], square_at(x, y), signs.strip(FLOOR)


def _grid_edges(lines: list[tuple[int, str]]) -> Iterator[tuple[int, int, int, str]]:
    """Nothing is drawn on any of them, so they are walls round the floor and open within it."""
    for y, (number, line) in enumerate(lines):
        for x in range(len(line)):
            yield from ((number, square_at(x, y), side, "") for side in range(4))


def _add_symbol(setup: Setup, letter: str, square: int, side: int) -> None:
    if setup.symbol_count == MAX_SYMBOLS:
        raise KillQuestError(f"more than {MAX_SYMBOLS} things are drawn on the map")
    symbol = setup.symbols[setup.symbol_count]
    symbol.letter, symbol.square, symbol.side = ord(letter), square, side
    setup.symbol_count += 1


def _legend(meanings: dict[str, str]) -> str:
    return ", ".join(f"{letter} ({meaning})" for letter, meaning in meanings.items())


def _check_connected(world: World) -> None:
    """MAP-19: every square can be reached from every other, if need be through doors or over water."""
    if cut_off := _cut_off(world):
        raise KillQuestError(
            f"the square in {_place(cut_off[0])} is walled off; open a way to it, or draw {ROCK} there"
        )


def _cut_off(world: World) -> list[int]:
    """The floor that cannot be reached from its first square."""
    squares = (square_at(x, y) for y in range(world.height) for x in range(world.width))
    unreached = dict.fromkeys((square for square in squares if world.squares[square].marks & INSIDE), True)
    if not unreached:
        raise KillQuestError("the map is all rock or water")
    flood, frontier = Flood(), [next(iter(unreached))]
    while frontier:  # a long maze outruns one flood's count of steps
        drain(world, flood)
        for square in frontier:
            add_source(flood, square)
        spread(world, flood, MAX_SIDE**2, True)
        frontier = [square for square in flood.order[: flood.count] if unreached.pop(square, None)]
    return list(unreached)
