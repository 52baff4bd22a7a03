"""A scene as pixels: the map, with a card for each fighter beside it. Its size depends only on the scenario."""

import functools
import math
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from kq_env.arena.grid import BURNING, CLOUD, DANGER, DARK, DOOR, HAZARD, HAZARDOUS, INSIDE, LOOT, NOXIOUS, PRIZE, WALL
from kq_env.render.scene import Figure, Place, Scene

Point = tuple[float, float]

FINE = 2  # drawn this much larger and then shrunk, as Pillow does not smooth its shapes
MARGIN, HEADER, CARD_WIDTH, CARD_HEIGHT, CARDS_IN_COLUMN = 16, 44, 224, 40, 12
BACKGROUND, PANEL, INK, FAINT, GOLD = "#12151c", "#1d222d", "#eef1f6", "#8d97a9", "#ffd666"
FLOORS = ("#2f3646", "#333b4c")
TEAMS = ("#ef5a56", "#4c9df5", "#4fc078", "#e3ae3c")
EDGES = {WALL: "#cfd6e4", DOOR: "#c9853e", HAZARDOUS: "#ff6a3d"}
TINTS = {DARK: "#05060c80", NOXIOUS: "#9bd24a50", BURNING: "#ff5a1f68", CLOUD: "#cbbfa8c0"}
CONTENTS = {LOOT: "#c4ccd9", PRIZE: GOLD, DANGER: "#ff3b3b"}
FOG = "#0b0d12a8"
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))  # side n runs from corner n to the next


@functools.cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * FINE)


class _Canvas:
    """Draws in the final picture's pixels, blending colours that are given with an alpha."""

    def __init__(self, width: int, height: int, cell: int) -> None:
        self.image, self.cell = Image.new("RGB", (width * FINE, height * FINE), BACKGROUND), cell
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def at(self, place: Place, dx: float = 0.5, dy: float = 0.5) -> Point:
        return MARGIN + (place[0] + dx) * self.cell, HEADER + (place[1] + dy) * self.cell

    def box(self, start: Point, end: Point, colour: str, radius: float = 0) -> None:
        (left, top), (right, bottom) = _fine(start), _fine(end)
        self._draw.rounded_rectangle((left, top, max(left, right - 1), bottom - 1), radius * FINE, colour)

    def tile(self, place: Place, colour: str, inset: float = 0) -> None:
        self.box(self.at(place, inset, inset), self.at(place, 1 - inset, 1 - inset), colour, inset * self.cell)

    def line(self, start: Point, end: Point, colour: str, width: float) -> None:
        self._draw.line((_fine(start), _fine(end)), colour, round(width * FINE))

    def disc(self, centre: Point, radius: float, fill: str | None, rim: str | None = None) -> None:
        x, y = centre
        self._draw.ellipse((_fine((x - radius, y - radius)), _fine((x + radius, y + radius))), fill, rim, 2 * FINE)

    def diamond(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.regular_polygon((_fine(centre), radius * FINE), 4, 45, colour)

    def write(self, point: Point, words: str, size: int, colour: str, anchor: str = "lm", room: float = 999) -> None:
        while _font(size).getlength(words) > room * FINE:
            words = words.removesuffix("...")[:-1] + "..."
        self._draw.text(_fine(point), words, ImageColor.getrgb(colour), _font(size), anchor)


def _fine(point: Point) -> Point:
    return round(point[0] * FINE), round(point[1] * FINE)


def picture(scene: Scene) -> NDArray[np.uint8]:
    """[height, width, 3]. Both sides are multiples of 16, as video encoders like."""
    cell = min(48, max(22, 496 // max(scene.width, scene.height)))
    cards_left = 2 * MARGIN + scene.width * cell
    width = cards_left + math.ceil(scene.seats / CARDS_IN_COLUMN) * (CARD_WIDTH + MARGIN)
    height = HEADER + max(scene.height * cell, min(scene.seats, CARDS_IN_COLUMN) * CARD_HEIGHT) + MARGIN
    canvas = _Canvas(16 * math.ceil(width / 16), 16 * math.ceil(height / 16), cell)
    canvas.write((MARGIN, HEADER / 2), scene.heading, 17, INK)
    for place in scene.squares:
        _floor(canvas, scene, place)
    for place in scene.squares:
        _edges(canvas, scene, place)
    _fighters(canvas, scene)
    for index, figure in enumerate(scene.figures):
        column, row = divmod(index, CARDS_IN_COLUMN)
        _card(canvas, figure, cards_left + column * (CARD_WIDTH + MARGIN), HEADER + row * CARD_HEIGHT)
    return np.array(canvas.image.reduce(FINE))


def _floor(canvas: _Canvas, scene: Scene, place: Place) -> None:
    square = scene.squares[place]
    if not square.marks & INSIDE:
        return
    canvas.tile(place, FLOORS[sum(place) % 2])
    if square.floor:
        canvas.tile(place, "#a0522dc0" if square.marks & HAZARD else "#3d7f8cc0", 0.1)
        noun = scene.floors[square.floor].split()[-1]
        canvas.write(canvas.at(place), noun[:5], canvas.cell * 3 // 10, INK, "mm")
    for mark, tint in TINTS.items():
        if square.marks & mark:
            canvas.tile(place, tint)
    for index, (content, colour) in enumerate(CONTENTS.items()):
        if square.contents & content:
            canvas.diamond(canvas.at(place, 0.2 + 0.3 * index, 0.8), canvas.cell * 0.13, colour)
    if place in scene.fogged:
        canvas.tile(place, FOG)


def _edges(canvas: _Canvas, scene: Scene, place: Place) -> None:
    square = scene.squares[place]
    for side in range(4):
        if square.marks & INSIDE and (kind := square.edges >> side & DOOR):
            (left, top), (right, bottom) = sorted(canvas.at(place, *corner) for corner in _CORNERS[side : side + 2])
            canvas.box((left - 1.5, top - 1.5), (right + 1.5, bottom + 1.5), EDGES[kind])
            if kind == DOOR:
                along_x, along_y = (right - left) * 0.25, (bottom - top) * 0.25
                start, end = (left + along_x - 3, top + along_y - 3), (right - along_x + 3, bottom - along_y + 3)
                canvas.box(start, end, EDGES[kind], 2)


def _fighters(canvas: _Canvas, scene: Scene) -> None:
    for actor, target in scene.strikes:
        canvas.line(canvas.at(actor.place), canvas.at(target.place), TEAMS[actor.team] + "d0", 2)
        canvas.disc(canvas.at(target.place), canvas.cell * 0.46, GOLD + "48")
    crowds = defaultdict(list)
    for figure in scene.figures:
        if figure.standing:
            crowds[figure.place].append(figure)
        elif figure.status == "dead":
            for near, far in ((0.3, 0.7), (0.7, 0.3)):
                ends = canvas.at(figure.place, 0.3, near), canvas.at(figure.place, 0.7, far)
                canvas.line(*ends, TEAMS[figure.team] + "b0", 3)
    for place, crowd in crowds.items():
        spread = 0.0 if len(crowd) == 1 else 0.22
        for index, figure in enumerate(crowd):
            angle = math.tau * (index / len(crowd) + 1 / 8)
            centre = canvas.at(place, 0.5 + spread * math.cos(angle), 0.5 + spread * math.sin(angle))
            _token(canvas, figure, centre, canvas.cell * (0.36 - spread / 2))


def _token(canvas: _Canvas, figure: Figure, centre: Point, radius: float) -> None:
    colour, solid = TEAMS[figure.team], figure.status == "alive"
    canvas.disc(centre, radius, colour if solid else None, BACKGROUND if solid else colour + "90")
    canvas.write(centre, str(figure.number), round(radius * 1.15), "#ffffff" if solid else FAINT, "mm")


def _card(canvas: _Canvas, figure: Figure, left: float, top: float) -> None:
    room, alive = CARD_WIDTH - 48, figure.status == "alive"
    canvas.box((left, top), (left + CARD_WIDTH, top + CARD_HEIGHT - 3), PANEL, 6)
    _token(canvas, figure, (left + 20, top + 18), 13)
    canvas.write((left + 40, top + 10), figure.name, 12, INK if alive else FAINT, room=room)
    canvas.write((left + 40, top + 23), figure.caption if figure.standing else figure.status, 10, FAINT, room=room)
    if figure.standing:
        canvas.box((left + 40, top + 31), (left + 40 + room, top + 34), BACKGROUND)
        bar = TEAMS[figure.team] + ("ff" if alive else "70")
        canvas.box((left + 40, top + 31), (left + 40 + room * figure.vigour, top + 34), bar)
