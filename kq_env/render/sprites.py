"""Small images that are drawn once with Pillow, and then copied into any number of frames with NumPy."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

Pixels = NDArray[np.uint8]  # [height, width, 3]
Point = tuple[float, float]

BACKGROUND, PANEL, INK, FAINT, GOLD = "#12151c", "#1d222d", "#eef1f6", "#8d97a9", "#ffd666"
FINE = 2  # drawn this much larger and then shrunk, as Pillow does not smooth its shapes


@functools.cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * FINE)


def _fine(point: Point) -> Point:
    return round(point[0] * FINE), round(point[1] * FINE)


class Canvas:
    """Draws in the final picture's pixels, blending colours that are given with an alpha."""

    def __init__(self, width: int, height: int, colour: str = BACKGROUND) -> None:
        self._image = Image.new("RGB", (width * FINE, height * FINE), colour)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def box(self, start: Point, end: Point, colour: str, radius: float = 0) -> None:
        (left, top), (right, bottom) = _fine(start), _fine(end)
        self._draw.rounded_rectangle((left, top, max(left, right - 1), bottom - 1), radius * FINE, colour)

    def line(self, start: Point, end: Point, colour: str, width: float) -> None:
        self._draw.line((_fine(start), _fine(end)), colour, round(width * FINE))

    def disc(self, centre: Point, radius: float, fill: str | None, rim: str | None = None) -> None:
        x, y = centre
        self._draw.ellipse((_fine((x - radius, y - radius)), _fine((x + radius, y + radius))), fill, rim, 2 * FINE)

    def diamond(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.regular_polygon((_fine(centre), radius * FINE), 4, 45, colour)

    def write(self, point: Point, words: str, size: int, colour: str, anchor: str = "lm", room: float = 999) -> None:
        words = words[:200]  # a replay may hold any text
        while _font(size).getlength(words) > room * FINE:
            words = words.removesuffix("...")[:-1] + "..."
        self._draw.text(_fine(point), words, ImageColor.getrgb(colour), _font(size), anchor)

    def pixels(self) -> Pixels:
        return np.asarray(self._image.reduce(FINE))


def paste(frame: Pixels, sprite: Pixels, x: int, y: int) -> None:
    frame[y : y + sprite.shape[0], x : x + sprite.shape[1]] = sprite


class Stamp(NamedTuple):
    """A see-through sprite, as a list of the pixels that it touches, counted from its anchor."""

    xs: NDArray[np.intp]
    ys: NDArray[np.intp]
    keeps: NDArray[np.uint16]  # how much of what lies beneath shows through, out of 255
    adds: Pixels

    def press(self, frame: Pixels, x: int, y: int) -> None:
        pixels, where = frame.view("V3").ravel(), (self.ys + y) * frame.shape[1] + self.xs + x
        beneath = pixels.take(where).view(np.uint8)
        pixels[where] = ((beneath * self.keeps // 255).astype(np.uint8) + self.adds).view("V3")


def stamp_of(reach: int, draw: Callable[[Canvas, Point], None]) -> Stamp:
    """What `draw` puts within `reach` of a point. Its opacity is found by drawing it on black and on white."""
    canvases = [Canvas(2 * reach, 2 * reach, colour) for colour in ("black", "white")]
    for canvas in canvases:
        draw(canvas, (reach, reach))
    on_black, on_white = (canvas.pixels() for canvas in canvases)
    keeps = on_white - on_black
    ys, xs = np.nonzero(keeps.min(2) < 255)
    return Stamp(xs - reach, ys - reach, keeps[ys, xs].astype(np.uint16).ravel(), on_black[ys, xs].ravel())


def ray(dx: int, dy: int, colour: str, opacity: float) -> Stamp:
    """A smooth line, two pixels wide. It is worked out directly, since a canvas that held it could be large."""
    length = max(abs(dx), abs(dy), 1)
    along, across = np.arange(length + 1) / length, np.arange(-2, 3)[:, None]
    xs = (np.rint(dx * along).astype(np.intp) + across * (abs(dx) < abs(dy))).ravel()
    ys = (np.rint(dy * along).astype(np.intp) + across * (abs(dx) >= abs(dy))).ravel()
    cover = opacity * np.clip(1.5 - abs(xs * dy - ys * dx) / max(math.hypot(dx, dy), 1), 0, 1)
    adds = np.outer(cover, ImageColor.getrgb(colour)).astype(np.uint8)
    return Stamp(xs, ys, np.repeat(255 * (1 - cover), 3).astype(np.uint16), adds.ravel())
