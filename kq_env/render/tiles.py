"""The map as pixels. Squares that look alike share a tile, which is kept from frame to frame and game to game."""

import functools

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import BURNING, CLOUD, DANGER, DARK, DOOR, HAZARD, HAZARDOUS, INSIDE, LOOT, NOXIOUS, PRIZE, WALL
from kq_env.interchange.map_to_json import facing
from kq_env.render.sprites import GOLD, INK, Canvas, Pixels
from kq_env.render.terrain import Terrain

OVERHANG = 4  # pixels by which the outer walls and doors reach beyond the map
FLOORS = ("#2f3646", "#333b4c")
WATER, RIPPLE, FOG = "#1b4a66", "#4a8aa8", "#0b0d12a8"
EDGES = {WALL: "#cfd6e4", DOOR: "#c9853e", HAZARDOUS: "#ff6a3d"}
TINTS = {DARK: "#05060c80", NOXIOUS: "#9bd24a50", BURNING: "#ff5a1f68", CLOUD: "#cbbfa8c0"}
CONTENTS = {LOOT: "#c4ccd9", PRIZE: GOLD, DANGER: "#ff3b3b"}
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))  # side n runs from corner n to the next

# All that decides how a square looks, in eight bytes. `posts` has a bit for each corner that a wall touches.
_LOOK = np.dtype([(name, np.uint8) for name in ("edges", "posts", "marks", "contents", "floor", "odd", "fog", "goal")])


def board(terrain: Terrain, cell: int) -> Pixels:
    """The map at `cell` pixels to a square, with OVERHANG all round."""
    looks = _looks(terrain)
    codes, which = np.unique(looks.view(np.uint64).ravel(), return_inverse=True)
    nouns = ["".join(name.split()[-1:])[:5] for name in terrain.floor_names]
    tiles = [
        _tile(cell, edges, posts, marks, contents, nouns[floor], *rest)
        for edges, posts, marks, contents, floor, *rest in codes.view(_LOOK).tolist()
    ]
    rows = which.reshape(len(looks), 1, -1) * cell + np.arange(cell)[:, None]
    whole = np.concatenate(tiles).take(rows, 0).reshape(len(looks) * cell, -1, 3)
    return whole[cell - OVERHANG : OVERHANG - cell, cell - OVERHANG : OVERHANG - cell]


def _looks(terrain: Terrain) -> NDArray[np.void]:
    """[y, x], with a square of margin to hold the far halves of the outer walls."""
    looks = np.zeros((terrain.height + 2, terrain.width + 2), _LOOK)
    inner, shown = looks[1:-1, 1:-1], (terrain.marks & INSIDE != 0) | terrain.water
    inner["marks"], inner["contents"], inner["floor"] = (
        plane * shown for plane in (terrain.marks, terrain.contents, terrain.floors)
    )
    inner["fog"], inner["goal"] = terrain.fogged & shown, terrain.goal
    inner["odd"][::2, 1::2] = inner["odd"][1::2, ::2] = 1
    edges, posts = np.zeros((2, *looks.shape), np.uint8)  # `posts` is at first by each square's top left corner
    for side in range(4):
        kinds = (terrain.edges >> side & DOOR) * shown
        edges[1:-1, 1:-1] |= kinds << side
        facing(edges, side)[:] |= kinds << (side ^ 2)
        for dx, dy in _CORNERS[side : side + 2]:
            posts[1 + dy :, 1 + dx :][: terrain.height, : terrain.width] |= kinds & WALL
    looks["edges"] = edges
    for corner, (dx, dy) in enumerate(_CORNERS[:4]):
        looks["posts"][: len(looks) - dy, : looks.shape[1] - dx] |= posts[dy:, dx:] << corner
    return looks


@functools.lru_cache(4096)
def _tile(
    cell: int, edges: int, posts: int, marks: int, contents: int, noun: str, odd: int, fog: int, goal: int
) -> Pixels:
    canvas = Canvas(cell, cell)

    def cover(colour: str, inset: float = 0) -> None:
        canvas.box((inset, inset), (cell - inset, cell - inset), colour, inset)

    if marks & INSIDE:
        cover(FLOORS[odd])
    elif marks & HAZARD:
        cover(WATER)
        for x, y in ((0.2, 0.35), (0.45, 0.65)):
            canvas.line((x * cell, y * cell), ((x + 0.35) * cell, y * cell), RIPPLE, 1.5)
    if noun:
        cover("#a0522dc0" if marks & HAZARD else "#3d7f8cc0", 0.1 * cell)
        canvas.write((cell / 2, cell / 2), noun, cell * 3 // 10, INK, "mm")
    for mark, tint in TINTS.items():
        if marks & mark:
            cover(tint)
    for index, (content, colour) in enumerate(CONTENTS.items()):
        if contents & content:
            canvas.diamond(((0.2 + 0.3 * index) * cell, 0.8 * cell), cell * 0.13, colour)
    if fog:
        cover(FOG)
    if goal:  # the outer ring shows round a fighter who stands there
        cover(GOLD + "38")
        for radius in (0.46,) if noun or contents else (0.46, 0.2):
            canvas.disc((cell / 2, cell / 2), radius * cell, None, GOLD)
    _draw_edges(canvas, cell, edges, posts)
    return canvas.pixels()


def _draw_edges(canvas: Canvas, cell: int, edges: int, posts: int) -> None:
    corners = [(x * cell, y * cell) for x, y in _CORNERS]
    for side in range(4):
        if kind := edges >> side & DOOR:
            (left, top), (right, bottom) = sorted(corners[side : side + 2])
            canvas.box((left - 1.5, top - 1.5), (right + 1.5, bottom + 1.5), EDGES[kind])
            if kind == DOOR:
                along_x, along_y = (right - left) * 0.25, (bottom - top) * 0.25
                start, end = (left + along_x - 3, top + along_y - 3), (right - along_x + 3, bottom - along_y + 3)
                canvas.box(start, end, EDGES[kind], 2)
    for corner, (x, y) in enumerate(corners[:4]):
        if posts >> corner & 1:
            canvas.box((x - 1.5, y - 1.5), (x + 1.5, y + 1.5), EDGES[WALL])
