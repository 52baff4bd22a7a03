"""A scene as pixels: the map, with a card for each fighter beside it."""

import functools
import math
from collections import defaultdict

import numpy as np
from PIL import Image

from kq_env.arena.state import TEAM_NAMES
from kq_env.interchange.scene import Card, Scene
from kq_env.render.labels import is_remembered, line_up, name_of
from kq_env.render.sprites import (
    BACKGROUND,
    FAINT,
    GOLD,
    INK,
    PANEL,
    Canvas,
    Pixels,
    Point,
    Stamp,
    paste,
    ray,
    stamp_of,
)
from kq_env.render.terrain import Terrain
from kq_env.render.tiles import OVERHANG, board

MARGIN, HEADER, CARD_WIDTH, CARD_HEIGHT, CARDS_IN_COLUMN = 16, 44, 224, 40, 12
SMALLEST_CELL, LARGEST_CELL, BOARD = 22, 48, 496  # a map is drawn about BOARD pixels across
CARD_ROOM = CARD_WIDTH - 48  # beside the token
TEAMS = ("#ef5a56", "#4c9df5", "#4fc078", "#e3ae3c")


def picture(scene: Scene, heading: str, largest: tuple[int, int] | None = None) -> Pixels:
    """[height, width, 3]. Both sides are multiples of 16, as video encoders like.

    Its size follows from the number of seats and from `largest`: the greatest width and height of the scenario's maps.
    """
    terrain, seats = Terrain(scene), len(scene["fighters"])
    largest = largest or (terrain.width, terrain.height)
    across, down = (side * min(LARGEST_CELL, max(SMALLEST_CELL, BOARD // max(largest))) for side in largest)
    cards_left = 2 * MARGIN + across
    width = cards_left + math.ceil(seats / CARDS_IN_COLUMN) * (CARD_WIDTH + MARGIN)
    height = HEADER + max(down, min(seats, CARDS_IN_COLUMN) * CARD_HEIGHT) + MARGIN
    frame = _blank(16 * math.ceil(width / 16), 16 * math.ceil(height / 16)).copy()
    _write_header(frame, heading, scene["objective"]["says"] if "objective" in scene else "")

    cell = min(LARGEST_CELL, across // terrain.width, down // terrain.height)
    left = MARGIN + (across - terrain.width * cell) // 2
    paste(frame, board(terrain, cell), left - OVERHANG, HEADER - OVERHANG)
    for stamp, (x, y) in _stamps(scene, terrain, cell):
        stamp.press(frame, left + round(x * cell), HEADER + round(y * cell))
    for index, (team, number, card) in enumerate(line_up(scene)):
        column, row = divmod(index, CARDS_IN_COLUMN)
        _show_card(frame, team, number, card, cards_left + column * (CARD_WIDTH + MARGIN), HEADER + row * CARD_HEIGHT)
    return frame


@functools.lru_cache(4)
def _blank(width: int, height: int) -> Pixels:
    return np.asarray(Image.new("RGB", (width, height), BACKGROUND))


def _write_header(frame: Pixels, heading: str, objective: str) -> None:
    room = frame.shape[1] - 2 * MARGIN
    paste(frame, _words(heading, 17, INK, BACKGROUND, room), MARGIN, 2 if objective else HEADER // 2 - 11)
    if objective:
        paste(frame, _words(objective, 12, GOLD, BACKGROUND, room), MARGIN, 24)


@functools.lru_cache(1024)
def _words(words: str, size: int, colour: str, paper: str, room: int) -> Pixels:
    width, height = min(room, size * len(words) + 1), size * 4 // 3
    canvas = Canvas(width, height, paper)
    canvas.write((0, height / 2), words, size, colour, room=room)
    return canvas.pixels()


def _stamps(scene: Scene, terrain: Terrain, cell: int) -> list[tuple[Stamp, Point]]:
    """The last step's strikes, then the dead, then the living, each with its place in squares."""
    cards = scene["fighters"]
    middles = {
        seat: (at[0] + 0.5, at[1] + 0.5)
        for seat, card in enumerate(cards)
        if (at := card.get("at")) and terrain.holds(at)
    }
    stamps = []
    strikes = ((event["actor"], event["target"]) for event in scene["events"] if event["kind"] != "died")
    for actor, target in dict.fromkeys(strikes):
        if actor is not None and target is not None and middles.keys() >= {actor, target}:
            dx, dy = (round((end - start) * cell) for start, end in zip(middles[actor], middles[target], strict=True))
            colour = TEAMS[TEAM_NAMES.index(cards[actor]["team"])]
            stamps += [(ray(dx, dy, colour, 0.82), middles[actor]), (_flash(cell), middles[target])]
    crowds = defaultdict(list)
    for team, number, card in line_up(scene):
        if (at := card.get("at")) and terrain.holds(at):
            if card["status"] == "alive":
                crowds[at[0] + 0.5, at[1] + 0.5].append((team, number, not is_remembered(card)))
            elif card["status"] == "dead":
                stamps.append((_cross(team, cell), (at[0] + 0.5, at[1] + 0.5)))
    for (x, y), crowd in crowds.items():
        spread = 0.0 if len(crowd) == 1 else 0.22
        for index, fighter in enumerate(crowd):
            angle = math.tau * (index / len(crowd) + 1 / 8)
            centre = x + spread * math.cos(angle), y + spread * math.sin(angle)
            stamps.append((_token(*fighter, cell * (0.36 - spread / 2)), centre))
    return stamps


@functools.cache
def _flash(cell: int) -> Stamp:
    return stamp_of(cell // 2, lambda canvas, centre: canvas.disc(centre, cell * 0.46, GOLD + "48"))


@functools.cache
def _cross(team: int, cell: int) -> Stamp:
    def draw(canvas: Canvas, centre: Point) -> None:
        (x, y), arm = centre, cell * 0.2
        for slope in (arm, -arm):
            canvas.line((x - arm, y - slope), (x + arm, y + slope), TEAMS[team] + "b0", 3)

    return stamp_of(cell // 2, draw)


@functools.lru_cache(512)
def _token(team: int, number: int, solid: bool, radius: float) -> Stamp:
    return stamp_of(
        math.ceil(radius) + 1, lambda canvas, centre: _draw_token(canvas, team, number, solid, centre, radius)
    )


def _draw_token(canvas: Canvas, team: int, number: int, solid: bool, centre: Point, radius: float) -> None:
    canvas.disc(centre, radius, TEAMS[team] if solid else None, BACKGROUND if solid else TEAMS[team] + "90")
    canvas.write(centre, str(number), round(radius * 1.15), "#ffffff" if solid else FAINT, "mm")


def _show_card(frame: Pixels, team: int, number: int, card: Card, left: int, top: int) -> None:
    alive = card["status"] == "alive"
    solid = alive and not is_remembered(card)
    caption = card.get("caption", "") if alive else card["status"]
    paste(frame, _blank_card(team, number, solid), left, top)
    paste(frame, _words(name_of(card), 12, INK if solid else FAINT, PANEL, CARD_ROOM), left + 40, top + 2)
    paste(frame, _words(caption, 10, FAINT, PANEL, CARD_ROOM), left + 40, top + 17)
    if alive:
        paste(frame, _meter(team, solid, round(CARD_ROOM * card.get("vigour", 0))), left + 40, top + 31)


@functools.cache
def _blank_card(team: int, number: int, solid: bool) -> Pixels:
    canvas = Canvas(CARD_WIDTH, CARD_HEIGHT)
    canvas.box((0, 0), (CARD_WIDTH, CARD_HEIGHT - 3), PANEL, 6)
    _draw_token(canvas, team, number, solid, (20, 18), 13)
    return canvas.pixels()


@functools.cache
def _meter(team: int, solid: bool, length: int) -> Pixels:
    canvas = Canvas(CARD_ROOM, 3)
    canvas.box((0, 0), (length, 3), TEAMS[team] + ("ff" if solid else "70"))
    return canvas.pixels()
