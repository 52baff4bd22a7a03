"""A view's map given as tiles, turned into the usual lists of squares."""

import functools
import typing
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from pydantic_core import PydanticSerializationError, to_json

from kq_agents.protocol.fields import table_shape
from kq_env.errors import KillQuestError
from kq_env.interchange.map_to_json import GameMap
from kq_env.interchange.shapes import FieldError, conform
from kq_env.scenarios import tiles
from kq_env.scenarios.tiles import FLOOR, GOAL, ROCK, STARTS, WATER, Tile

_SOURCES = {
    "grid": Annotated[list[str], Field(description="Rows from the top: # is a wall, ~ water, and . or a digit floor.")],
    "tiled": Annotated[dict[str, Any], Field(description="Tiled's JSON, with embedded tilesets and CSV layers.")],
}
_IMPLIED = ("width", "height", "rock", "water")
_LAID_OVER = {
    key: shape for key, shape in typing.get_type_hints(GameMap, include_extras=True).items() if key not in _IMPLIED
}
TileMap = table_shape("TileMap", _SOURCES | _LAID_OVER, "A map as tiles: give `grid` or `tiled`.")
_TILE_MAP = TypeAdapter(TileMap)


def is_tile_map(chart: Any) -> bool:
    return isinstance(chart, dict) and not _SOURCES.keys().isdisjoint(chart)


def untiled(chart: Mapping[str, Any], occupied: Collection[Tile]) -> dict[str, Any]:
    """A sealed pocket with nobody in it becomes rock, so that no bot sets out for it."""
    key = "grid" if "grid" in chart else "tiled"
    for other in sorted(chart.keys() & {*_SOURCES, *_IMPLIED} - {key}):
        raise FieldError(other, f"`{key}` says this already")
    rest: dict[str, Any] = conform(_TILE_MAP, chart)
    source = rest.pop(key)
    try:
        rows, parts = _read_grid("\n".join(source)) if key == "grid" else _read_tiled(to_json(source))
    except (KillQuestError, PydanticSerializationError) as error:
        raise FieldError(key, str(error)) from None
    pockets = tuple(number for number, part in enumerate(parts) if part.isdisjoint(occupied))
    return rest | _squares(rows, pockets)


@functools.lru_cache(32)
def _read_grid(text: str) -> tuple[tuple[str, ...], list[frozenset[Tile]]]:
    lines = tiles.lines_of(text)
    tiles.measure_grid(lines)
    for number, line in lines:
        for sign in sorted(set(line) - {ROCK, FLOOR, WATER, GOAL, *STARTS}):
            raise KillQuestError(f"line {number}: {sign!r} means nothing; use # (wall), . (floor) or ~ (water)")
    rows = tuple(line for _, line in lines)
    return rows, list(map(frozenset, tiles.regions(rows)))


@functools.lru_cache(32)
def _read_tiled(document: bytes) -> tuple[tuple[str, ...], list[frozenset[Tile]]]:
    from kq_env.scenarios import tiled

    return _read_grid("\n".join(tiled.read_text(document.decode())))


@functools.lru_cache(32)
def _squares(rows: tuple[str, ...], pockets: tuple[int, ...]) -> dict[str, Any]:
    parts = tiles.regions(rows)
    sealed = {tile for number in pockets for tile in parts[number]}
    signs = {(x, y): ROCK if (x, y) in sealed else sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    rock, water = ([list(tile) for tile, sign in signs.items() if sign == kind] for kind in (ROCK, WATER))
    return {"width": len(rows[0]), "height": len(rows), "rock": rock} | ({"water": water} if water else {})
