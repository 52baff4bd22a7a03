"""Maps drawn as text.

    +---+---+---+
    | 1     D 2 |
    +   +---+   +
    |     #     |
    +---+---+---+

`#` is solid rock, `D` a door, and digits are where teams start.
Lines that start with `+` hold the edges between rows of squares. The first one fixes how wide a square is drawn.
"""

import re
from collections.abc import Iterator

from kq_env.arena.board import put_edge
from kq_env.arena.grid import DOOR, INSIDE, MAX_SIDE, NORTH, OPEN, WALL, WEST, beside, square_at, x_of, y_of
from kq_env.arena.paths import Flood, add_source, drain, spread
from kq_env.arena.state import MAX_SYMBOLS, MAX_TEAMS, NOBODY, TEAM_NAMES, Setup, World
from kq_env.errors import KillQuestError
from kq_env.native import copy_run
from kq_env.rulesets.base import AnyRuleset

ROCK = "#"
STARTS = "".join(str(team + 1) for team in range(MAX_TEAMS))
EDGES = {"": OPEN, "-": WALL, "|": WALL, "d": DOOR}


def draw(setup: Setup, text: str, ruleset: AnyRuleset) -> list[str]:
    """Read a drawing into a setup's floor plan and symbols. Returns a line on each sign that can have no effect."""
    lines = [(number, line.strip().lower()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    pitch = _measure(setup, lines)
    world = World()
    world.width, world.height = setup.width, setup.height
    setup.drawn = True
    idle: list[str] = []
    for number, square, letters in _squares(lines, pitch, setup.width):
        idle += (f"line {number}: {cause}" for cause in _idle_in_square(letters, setup.teams))
        if ROCK not in letters:
            world.squares[square].marks = INSIDE
            for letter in letters:
                if letter not in STARTS and letter not in ruleset.square_letters:
                    legend = {ROCK: "rock", "1-4": "a team's start", **ruleset.square_letters}
                    raise KillQuestError(f"line {number}: {letter!r} means nothing in a square; use {_legend(legend)}")
                _add_symbol(setup, letter, square, NOBODY)
    for number, square, side, signs in _edges(lines, pitch, setup.width):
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
    copy_run(setup.plan, 0, world.squares, 0, len(setup.plan))
    return list(dict.fromkeys(idle))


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
    if max(width, height) > MAX_SIDE:
        raise KillQuestError(f"the map is {width} x {height} squares; the limit is {MAX_SIDE} x {MAX_SIDE}")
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


def _add_symbol(setup: Setup, letter: str, square: int, side: int) -> None:
    if setup.symbol_count == MAX_SYMBOLS:
        raise KillQuestError(f"more than {MAX_SYMBOLS} things are drawn on the map")
    symbol = setup.symbols[setup.symbol_count]
    symbol.letter, symbol.square, symbol.side = ord(letter), square, side
    setup.symbol_count += 1


def _legend(meanings: dict[str, str]) -> str:
    return ", ".join(f"{letter} ({meaning})" for letter, meaning in meanings.items())


def _check_connected(world: World) -> None:
    """MAP-19: every square can be reached from every other, if need be through doors."""
    floor = {
        square_at(x, y): (x, y)
        for y in range(world.height)
        for x in range(world.width)
        if world.squares[square_at(x, y)].marks & INSIDE
    }
    if not floor:
        raise KillQuestError("the map is all rock")
    flood = Flood()
    frontier = [next(iter(floor))]
    unreached = dict(floor)
    while frontier:  # a long maze outruns one flood's count of steps
        drain(world, flood)
        for square in frontier:
            add_source(flood, square)
        spread(world, flood, len(floor), True)
        frontier = [square for square in flood.order[: flood.count] if unreached.pop(square, None)]
    if unreached:
        x, y = next(iter(unreached.values()))
        raise KillQuestError(
            f"the square in row {y + 1}, column {x + 1} is walled off; open a way to it, or draw {ROCK} there"
        )
