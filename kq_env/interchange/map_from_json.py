"""Lay a map from outside into a world. Its outer edges are closed, and its edges agree, by construction."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from kq_env.arena.grid import DOOR, HAZARD, HAZARDOUS, INSIDE, SIDE_NAMES, WALL, opposite
from kq_env.arena.state import World
from kq_env.errors import unknown
from kq_env.interchange.map_to_json import EDGE_KINDS, MARKS, NEIGHBOURS, GameMap, facing, framed, shores
from kq_env.interchange.shapes import FieldError

_SIDES = {name: side for side, name in enumerate(SIDE_NAMES)}


def map_from_json(floors: Sequence[str], world: World, game_map: GameMap) -> None:
    """`world` is blank, and `floors` names the kinds of floor."""
    world.width, world.height = game_map["width"], game_map["height"]
    frame = framed(world)
    squares = frame[1:-1, 1:-1]
    squares["marks"] = INSIDE
    squares["marks"][_indices(world, game_map.get("rock", []), "rock")] = 0
    water = game_map.get("water", [])
    _check_water(world, game_map, water)
    frame["edges"] = _edges(world, game_map, frame["marks"] != 0)
    for name, where in game_map.get("floors", {}).items():
        _check_name("floor", name, floors, "floors")
        squares["floor"][_indices(world, where, f"floors.{name}")] = floors.index(name)
    for name, where in game_map.get("marks", {}).items():
        _check_name("mark", name, MARKS, "marks")
        plane, bit = MARKS[name]
        squares[plane][_indices(world, where, f"marks.{name}")] |= bit
    squares["marks"][squares["marks"] & INSIDE == 0] &= ~np.uint8(HAZARD)  # or rock would be taken for water
    if water:
        wet = _indices(world, water, "water")
        squares["marks"][wet] = squares["marks"][wet] & ~np.uint8(INSIDE) | HAZARD
        squares["edges"] |= shores(frame) * (squares["marks"] & INSIDE)


def _check_water(world: World, game_map: Any, water: Sequence[Sequence[int]]) -> None:
    if not water:
        return
    _indices(world, water, "water")
    wet = {(x, y) for x, y in water}
    for number, (x, y) in enumerate(game_map.get("rock", ())):
        if (x, y) in wet:
            raise FieldError(f"rock[{number}]", f"[{x}, {y}] is also listed as water")
    for name in ("doors", "hazards"):
        for number, (x, y, side_name) in enumerate(game_map.get(name, ())):
            dx, dy = NEIGHBOURS[_SIDES[side_name]]
            if wet & {(x, y), (x + dx, y + dy)}:
                raise FieldError(f"{name}[{number}]", "water can have only a wall round it, or nothing")


def off_map(world: World, x: int, y: int) -> str:
    return f"[{x}, {y}] is outside the map of {world.width} x {world.height}"


def _check_name(what: str, name: str, known: Collection[str], field: str) -> None:
    if name not in known:
        raise FieldError(field, unknown(what, name[:60], known))


def _indices(world: World, squares: Sequence[Sequence[int]], field: str) -> tuple[list[int], list[int]]:
    width, height = world.width, world.height
    for number, (x, y) in enumerate(squares):
        if x >= width or y >= height:
            raise FieldError(f"{field}[{number}]", off_map(world, x, y))
    return [y for _, y in squares], [x for x, _ in squares]


def _edges(world: World, game_map: Any, inside: Any) -> list[list[int]]:
    """The framed plane of edges."""
    width, height = world.width, world.height
    walled = np.zeros(inside.shape, np.uint8)
    for side in range(4):
        outer = (~(inside[1:-1, 1:-1] & facing(inside, side))).view(np.uint8)
        walled[1:-1, 1:-1] |= outer << side
        facing(walled, side)[:] |= outer << opposite(side)
    edges: list[list[int]] = walled.tolist()
    implied = walled.tolist()
    for name, kind in EDGE_KINDS.items():
        for number, (x, y, side_name) in enumerate(game_map.get(name, ())):
            if x >= width or y >= height:
                raise FieldError(f"{name}[{number}]", off_map(world, x, y))
            side = _SIDES[side_name]
            dx, dy = NEIGHBOURS[side]
            standing, outer = edges[y + 1][x + 1] >> side & DOOR, implied[y + 1][x + 1] >> side & WALL
            if outer and kind == HAZARDOUS:
                raise FieldError(f"{name}[{number}]", "an edge that can be crossed needs floor on both sides")
            if standing and standing != kind and not outer:
                raise FieldError(f"{name}[{number}]", "this edge is already listed as something else")
            edges[y + 1][x + 1] |= kind << side
            edges[y + 1 + dy][x + 1 + dx] |= kind << (side ^ 2)
    return edges
