"""A world's map as JSON. Each edge is listed once, and outer walls and shores are not listed at all."""

from typing import Annotated, Any, Literal, NotRequired

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictInt, with_config
from typing_extensions import TypedDict

from kq_env.arena import grid
from kq_env.arena.grid import DOOR, EAST, HAZARDOUS, INSIDE, MAX_SIDE, RADIUS, SIDE_NAMES, SOUTH, STRIDE, WALL, Square
from kq_env.arena.state import World
from kq_env.interchange.shapes import CLOSED, At, Coordinate
from kq_env.rulesets.base import AnyRuleset

EDGE_KINDS = {"walls": WALL, "doors": DOOR, "hazards": HAZARDOUS}
# Each mark's plane and bit.
MARKS = {
    "visited": ("marks", grid.VISITED),
    "burning": ("marks", grid.BURNING),
    "hazard": ("marks", grid.HAZARD),
    "cloud": ("marks", grid.CLOUD),
    "dark": ("marks", grid.DARK),
    "noxious": ("marks", grid.NOXIOUS),
    "loot": ("contents", grid.LOOT),
    "prize": ("contents", grid.PRIZE),
    "danger": ("contents", grid.DANGER),
}
NEIGHBOURS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # by side

Side = Annotated[StrictInt, Field(ge=1, le=MAX_SIDE)]
Squares = Annotated[list[At], Field(max_length=MAX_SIDE**2)]
Edge = tuple[Coordinate, Coordinate, Literal["north", "east", "south", "west"]]
Edges = Annotated[list[Edge], Field(max_length=4 * MAX_SIDE**2)]


@with_config(CLOSED)
class GameMap(TypedDict):
    """A map. An edge is [x, y, side], from either of its squares. Walls round the map and round rock are implied."""

    width: Side
    height: Side
    walls: NotRequired[Edges]
    doors: NotRequired[Edges]
    """Shut doors. An open door is no edge at all."""
    hazards: NotRequired[Edges]
    """Edges that can be crossed, at a price."""
    rock: NotRequired[Squares]
    """Solid squares."""
    water: NotRequired[Squares]
    """Squares that can be seen and shot across, but not entered. A shore is implied; list only a real wall on one."""
    floors: NotRequired[Annotated[dict[str, Squares], Field(max_length=Square.fields["floor"].high)]]
    """By the ruleset's name for each kind of floor that is not bare."""
    marks: NotRequired[dict[str, Squares]]
    """By name: visited, burning, hazard, cloud, dark, noxious, loot, prize or danger."""


def framed(world: World) -> NDArray[np.void]:
    """A world's squares as [y, x], with one square of margin all round. Changes write through."""
    squares = world.as_array()["squares"].view(Square.dtype).reshape(-1, STRIDE)
    return squares[RADIUS - 1 : RADIUS + world.height + 1, RADIUS - 1 : RADIUS + world.width + 1]


def facing(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """From a framed plane, what lies beyond one side of each square of the map."""
    (dx, dy), (height, width) = NEIGHBOURS[side], plane.shape
    return plane[1 + dy : height - 1 + dy, 1 + dx : width - 1 + dx]


def water_in(frame: NDArray[np.void]) -> NDArray[np.bool_]:
    """`is_water`, as a framed plane."""
    water = np.zeros(frame.shape, np.bool_)
    water[1:-1, 1:-1] = frame["marks"][1:-1, 1:-1] & (INSIDE | grid.HAZARD) == grid.HAZARD
    return water


def shores(frame: NDArray[np.void]) -> NDArray[np.uint8]:
    """For each square of the map, the WALL bit of each side that has water beyond it and no wall."""
    water, bits = water_in(frame), np.zeros(frame[1:-1, 1:-1].shape, np.uint8)
    for side in range(4 if water.any() else 0):
        bits |= (facing(water, side) & ~facing(frame["edges"], side) >> grid.opposite(side)) << side
    return bits


def standing_edges(frame: NDArray[np.void]) -> NDArray[np.uint8]:
    """The map's plane of edges, less the shores: they stop a fighter, but nothing stands on them."""
    edges: NDArray[np.uint8] = frame["edges"][1:-1, 1:-1] & ~shores(frame)
    return edges


def _where(chosen: NDArray[Any]) -> list[list[int]]:
    rows, columns = chosen.nonzero()
    return [[x, y] for x, y in zip(columns.tolist(), rows.tolist(), strict=True)]


def map_to_json(ruleset: AnyRuleset, world: World) -> GameMap:
    frame = framed(world)
    squares, edges, water = frame[1:-1, 1:-1], standing_edges(frame), water_in(frame)
    clear = (frame["marks"] & INSIDE != 0) | water
    here, wet, floor = clear[1:-1, 1:-1], water[1:-1, 1:-1], squares["floor"]
    planes = {"marks": squares["marks"] & ~(wet * np.uint8(grid.HAZARD)), "contents": squares["contents"]}
    parts: dict[str, Any] = {name: [] for name in EDGE_KINDS}
    for side, side_name in enumerate(SIDE_NAMES):
        kinds, inner = edges >> side & DOOR, facing(clear, side)
        listed = here & np.where(inner, side in (EAST, SOUTH), kinds != WALL)
        for name, kind in EDGE_KINDS.items():
            parts[name] += [[x, y, side_name] for x, y in _where(listed & (kinds == kind))]
    parts["rock"], parts["water"] = _where(~here), _where(wet)
    parts["floors"] = {ruleset.floors[kind]: _where(floor == kind) for kind in np.unique(floor) if kind}
    parts["marks"] = {name: found for name, (plane, bit) in MARKS.items() if (found := _where(planes[plane] & bit))}
    whole: Any = {"width": world.width, "height": world.height} | {name: part for name, part in parts.items() if part}
    return whole  # type: ignore[no-any-return]
