"""A scene as text, in the style of a map drawn by hand."""

from kq_env.arena.grid import (
    BURNING,
    CLOUD,
    DANGER,
    DARK,
    DOOR,
    EAST,
    HAZARDOUS,
    INSIDE,
    LOOT,
    NORTH,
    NOXIOUS,
    OPEN,
    PRIZE,
    SOUTH,
    WALL,
    WEST,
)
from kq_env.render.scene import Figure, Place, Scene

_LETTERS = "rbgy"  # gold is y, as green has the g
_ANSI_COLOURS = (91, 94, 92, 93)
_ACROSS = {OPEN: "   ", WALL: "---", DOOR: "-D-", HAZARDOUS: "!!!"}
_UPRIGHT = {OPEN: " ", WALL: "|", DOOR: "D", HAZARDOUS: "!"}
_CONTENTS = {DANGER: (" ! ", "danger"), PRIZE: (" $ ", "prize"), LOOT: (" * ", "loot")}
_MARKS = {CLOUD: ("%%%", "cloud"), NOXIOUS: ("~~~", "gas"), BURNING: (" ^ ", "fire"), DARK: (" : ", "dark")}


def text(scene: Scene, coloured: bool = False) -> str:
    """The heading, the map with a key to what is on it, a line for each fighter, and what last happened."""
    things = {place: _thing(scene, place) for place in scene.squares}
    cells = {place: sign for place, (sign, _) in things.items()} | _tokens(scene, coloured)
    key = {meaning: sign.strip() for place, (sign, meaning) in things.items() if meaning and cells[place] == sign}
    lines = [scene.heading]
    for y in range(scene.height):
        row = [(x, y) for x in range(scene.width)]
        walls = [_UPRIGHT[_edge(scene, place, WEST)] + cells[place] for place in row]
        lines += [_rail(scene, y, NORTH), "".join(walls) + _UPRIGHT[_edge(scene, row[-1], EAST)]]
    lines += [_rail(scene, scene.height - 1, SOUTH), "   ".join(f"{sign} {meaning}" for meaning, sign in key.items())]
    lines += [_card(figure, coloured) for figure in scene.figures]
    return "\n".join(line.rstrip() for line in lines + scene.story if line)


def _edge(scene: Scene, place: Place, side: int) -> int:
    return scene.squares[place].edges >> side & DOOR


def _rail(scene: Scene, y: int, side: int) -> str:
    return "".join("+" + _ACROSS[_edge(scene, (x, y), side)] for x in range(scene.width)) + "+"


def _thing(scene: Scene, place: Place) -> tuple[str, str]:
    """The sign for the most notable thing on a square, and its meaning."""
    square = scene.squares[place]
    if not square.marks & INSIDE:
        return "###", ""
    found = [thing for bit, thing in _CONTENTS.items() if square.contents & bit]
    if square.floor:
        name = scene.floors[square.floor]
        found.append((name.split()[-1][:3].ljust(3), name))
    found += [(" x ", "body") for figure in scene.figures if figure.status == "dead" and figure.place == place]
    found += [thing for bit, thing in _MARKS.items() if square.marks & bit]
    return found[0] if found else (" . ", "out of sight") if place in scene.fogged else ("   ", "")


def _tokens(scene: Scene, coloured: bool) -> dict[Place, str]:
    """`b1?` is where an enemy was last seen, and `r0+` has company on its square."""
    tokens: dict[Place, str] = {}
    for figure in sorted(scene.figures, key=lambda each: each.status == "alive"):
        if figure.standing:
            note = "+" if figure.place in tokens else "?" if figure.status == "remembered" else " "
            tokens[figure.place] = _paint((_tag(figure) + note)[:3], figure, coloured)
    return tokens


def _card(figure: Figure, coloured: bool) -> str:
    status = {"alive": "", "remembered": "as last seen"}.get(figure.status, figure.status)
    details = ", ".join(filter(None, (figure.caption, status)))
    return f"{_paint(_tag(figure), figure, coloured)} {figure.name}{details and ': '}{details}"


def _tag(figure: Figure) -> str:
    return f"{_LETTERS[figure.team]}{figure.number}"


def _paint(words: str, figure: Figure, coloured: bool) -> str:
    return f"\x1b[1;{_ANSI_COLOURS[figure.team]}m{words}\x1b[0m" if coloured else words
