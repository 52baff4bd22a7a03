"""Maps from the Tiled editor, as plain grids.

A tile or an object means what its class, its name or a true property of it says, or else what its layer's does.
Higher layers prevail, and whatever nothing speaks for is floor.
"""

import contextlib
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pytiled_parser
from pytiled_parser import tiled_object
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tileset as json_tileset

from kq_env.arena.state import TEAM_NAMES
from kq_env.errors import KillQuestError, plain
from kq_env.scenarios.tiles import FLOOR, GOAL, ROCK, STARTS, WATER, Tile, check_size

_WORDS = {
    ROCK: ["wall", "walls", "rock", "solid", "collision", "collisions", "collides"],
    WATER: ["water"],
    FLOOR: ["floor", "bridge"],
    GOAL: ["objective"],
    **{start: [team, f"start {start}"] for start, team in zip(STARTS, TEAM_NAMES, strict=True)},
}
_SIGNS = {plain(word): sign for sign, words in _WORDS.items() for word in words}
_UNFLIPPED = 0x0FFFFFFF  # the top bits of a tile's number say how it is turned


def read_file(path: Path) -> list[str]:
    """A .tmx or .tmj file, with the tilesets and templates that it names."""
    try:
        # The library prints when it meets a template's tileset, which would spoil JSON on stdout.
        with _as_bad_map(), contextlib.redirect_stdout(io.StringIO()):
            chart = pytiled_parser.parse_map(path, "utf-8-sig")
            _check_layout(chart.orientation, chart.infinite, *map(int, chart.map_size))
            return _grid(chart.map_size, chart.tile_size, chart.layers, chart.tilesets.values())
    except KillQuestError as error:
        raise KillQuestError(f"{path}: {error}") from None


def read_text(text: str) -> list[str]:
    if text.lstrip().startswith("<"):
        raise KillQuestError("name a .tmx file in map.file, or export the map from Tiled as JSON")
    with _as_bad_map():
        return read_json(json.loads(text))


def read_json(chart: Mapping[str, Any]) -> list[str]:
    """A map in Tiled's JSON, which may come from anyone: no file is opened, and nothing is decompressed."""
    with _as_bad_map():
        _check_layout(chart["orientation"], chart.get("infinite", False), chart["width"], chart["height"])
        if any("source" in each for each in chart["tilesets"]):
            raise KillQuestError("its tilesets are in other files; export it with Embed Tilesets")
        _check_self_contained(chart["layers"])
        tilesets = [json_tileset.parse(each, each["firstgid"], "utf-8") for each in chart["tilesets"]]
        layers = [json_layer.parse(each, "utf-8") for each in chart["layers"]]
        return _grid((chart["width"], chart["height"]), (chart["tilewidth"], chart["tileheight"]), layers, tilesets)


@contextlib.contextmanager
def _as_bad_map() -> Iterator[None]:
    """The library checks nothing, and fails with whatever error the damage happens to cause."""
    try:
        yield
    except KillQuestError:
        raise
    except OSError as error:
        raise KillQuestError(f"{error.filename or 'its data'}: {error.strerror or error}") from None
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise KillQuestError(f"not a map as Tiled saves one: {cause[:200]}") from None


def _check_layout(orientation: str, infinite: bool, width: int, height: int) -> None:
    if orientation != "orthogonal" or infinite:
        raise KillQuestError("in Tiled's map properties, Orientation must be Orthogonal and Infinite must be off")
    if min(width, height) < 1:
        raise KillQuestError("the map has no squares")
    check_size(width, height)


def _check_self_contained(layers: Iterable[Mapping[str, Any]]) -> None:
    for layer in layers:
        if layer.get("compression"):
            raise KillQuestError("its layers are compressed; set Tile Layer Format to CSV")
        if any("template" in each for each in layer.get("objects", ())):
            raise KillQuestError("its templates are in other files; export it with Detach Templates")
        _check_self_contained(layer.get("layers", ()))


def _sign_of(thing: Any) -> str | None:
    flags = [name for name, value in (thing.properties or {}).items() if value is True]
    words = (plain(word) for word in (thing.class_, getattr(thing, "name", None), *flags) if word)
    return next((_SIGNS[word] for word in words if word in _SIGNS), None)


def _leaves(layers: Iterable[Any], inherited: str | None = None) -> Iterator[tuple[Any, str | None]]:
    """Each layer that is not a group, from the bottom up, with its sign."""
    for layer in layers:
        if isinstance(layer, pytiled_parser.LayerGroup):
            yield from _leaves(layer.layers or (), _sign_of(layer) or inherited)
        else:
            yield layer, _sign_of(layer) or inherited


def _grid(size: Any, pixels: Any, layers: Iterable[Any], tilesets: Iterable[pytiled_parser.Tileset]) -> list[str]:
    width, height = size
    rows, leaves = [[FLOOR] * width for _ in range(height)], list(_leaves(layers))
    signs = {each.firstgid + id_: _sign_of(tile) for each in tilesets for id_, tile in (each.tiles or {}).items()}
    spoken = {*signs.values(), *(usual for _, usual in leaves)}
    for layer, usual in leaves:
        if isinstance(layer, pytiled_parser.TileLayer):
            if [len(row) for row in layer.data or ()] != [width] * height:
                raise KillQuestError(f"the layer {layer.name[:60]!r} does not have {width} x {height} tiles")
            for row, numbers in zip(rows, layer.data or (), strict=True):
                for x, number in enumerate(numbers):
                    row[x] = (number and (signs.get(number & _UNFLIPPED) or usual)) or row[x]
        for thing in getattr(layer, "tiled_objects", ()):
            if sign := _sign_of(thing) or signs.get(getattr(thing, "gid", 0) & _UNFLIPPED) or usual:
                spoken.add(sign)
                for x, y in _covered(thing, size, pixels):
                    rows[y][x] = sign
    if ROCK not in spoken:
        raise KillQuestError("nothing says where its walls are: name a layer `walls`, or give tiles the class `wall`")
    return ["".join(row) for row in rows]


def _covered(thing: Any, size: Any, pixels: Any) -> list[Tile]:
    """The squares whose middles an object covers; for a small one, that under its own middle."""
    if thing.rotation or isinstance(thing, tiled_object.Polygon | tiled_object.Polyline):
        raise KillQuestError(f"object {thing.id} must be a point, a tile or a rectangle, and not rotated")
    left, top = thing.coordinates
    top -= thing.size.height * isinstance(thing, tiled_object.Tile)  # a tile is placed by its bottom
    spans = []
    for start, length, pitch, count in zip((left, top), thing.size, pixels, size, strict=True):
        middles = [each for each in range(count) if start <= (each + 0.5) * pitch < start + length]
        spans.append(middles or [each for each in [math.floor((start + length / 2) / pitch)] if 0 <= each < count])
    return [(x, y) for y in spans[1] for x in spans[0]]
