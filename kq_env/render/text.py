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
from kq_env.interchange.narration import story_of
from kq_env.interchange.scene import Card, Scene
from kq_env.render.labels import is_remembered, line_up, listed, name_of
from kq_env.render.terrain import Terrain

Place = tuple[int, ...]  # x, y

_LETTERS = "rbgy"  # gold is y, as green has the g
_ANSI_COLOURS = (91, 94, 92, 93)
_ACROSS = {OPEN: "   ", WALL: "---", DOOR: "-D-", HAZARDOUS: "!!!"}
_UPRIGHT = {OPEN: " ", WALL: "|", DOOR: "D", HAZARDOUS: "!"}
_CONTENTS = {DANGER: (" ! ", "danger"), PRIZE: (" $ ", "prize"), LOOT: (" * ", "loot")}
_MARKS = {CLOUD: ("%%%", "cloud"), NOXIOUS: ("~~~", "gas"), BURNING: (" ^ ", "fire"), DARK: (" : ", "dark")}


def text(scene: Scene, heading: str, coloured: bool = False) -> str:
    """The heading, any objective, the map with a key to it, a line for each fighter, and what last happened."""
    terrain = Terrain(scene)
    bodies = {tuple(card.get("at", ())) for card in scene["fighters"] if card["status"] == "dead"}
    places = [(x, y) for y in range(terrain.height) for x in range(terrain.width)]
    things: dict[Place, tuple[str, str]] = {place: _thing(terrain, *place, place in bodies) for place in places}
    cells = {place: sign for place, (sign, _) in things.items()} | _tokens(scene, coloured)
    key = {meaning: sign.strip() for place, (sign, meaning) in things.items() if meaning and cells[place] == sign}
    lines, edges = [heading, scene["objective"]["says"] if "objective" in scene else ""], terrain.edges.tolist()
    for y, row in enumerate(edges):
        walls = [_UPRIGHT[sides >> WEST & DOOR] + cells[x, y] for x, sides in enumerate(row)]
        lines += [_rail(row, NORTH), "".join(walls) + _UPRIGHT[row[-1] >> EAST & DOOR]]
    lines += [_rail(edges[-1], SOUTH), "   ".join(f"{sign} {meaning}" for meaning, sign in key.items())]
    lines += [_card(*fighter, coloured) for fighter in line_up(scene)]
    lines += [*story_of(scene["events"]), scene.get("ending", "")]
    return "\n".join(line.rstrip() for line in lines if line)


def _rail(row: list[int], side: int) -> str:
    return "".join("+" + _ACROSS[sides >> side & DOOR] for sides in row) + "+"


def _thing(terrain: Terrain, x: int, y: int, body: bool) -> tuple[str, str]:
    """The sign for the most notable thing on a square, and its meaning."""
    marks, contents, floor = terrain.marks.item(y, x), terrain.contents.item(y, x), terrain.floors.item(y, x)
    if not marks & INSIDE:
        return (" ~ ", "water") if terrain.water[y, x] else ("###", "")
    found = [thing for bit, thing in _CONTENTS.items() if contents & bit]
    if floor:
        name = terrain.floor_names[floor]
        found.append((name.split()[-1][:3].ljust(3), name))
    if terrain.goal[y, x]:
        found.insert(bool(contents & DANGER), ("(!)", "objective"))
    if body:
        found.append((" x ", "body"))
    found += [thing for bit, thing in _MARKS.items() if marks & bit]
    return found[0] if found else (" . ", "out of sight") if terrain.fogged[y, x] else ("   ", "")


def _tokens(scene: Scene, coloured: bool) -> dict[Place, str]:
    """`b1?` is where an enemy was last seen, and `r0+` has company on its square."""
    tokens: dict[Place, str] = {}
    for team, number, card in sorted(line_up(scene), key=lambda fighter: not is_remembered(fighter[2])):
        if card["status"] == "alive":
            place = tuple(card["at"])
            note = "+" if place in tokens else "?" if is_remembered(card) else " "
            tokens[place] = _paint(f"{_LETTERS[team]}{number}{note}"[:3], team, coloured)
    return tokens


def _card(team: int, number: int, card: Card, coloured: bool) -> str:
    status = "as last seen" if is_remembered(card) else "" if card["status"] == "alive" else card["status"]
    details = ", ".join(filter(None, (card.get("caption"), status)))
    details = "; ".join(filter(None, [details, *listed(card.get("facts", {}))]))
    return f"{_paint(f'{_LETTERS[team]}{number}', team, coloured)} {name_of(card)}{details and ': '}{details}"


def _paint(words: str, team: int, coloured: bool) -> str:
    return f"\x1b[1;{_ANSI_COLOURS[team]}m{words}\x1b[0m" if coloured else words
