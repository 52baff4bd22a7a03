"""A world's map as JSON. Each edge is listed once, and the walls round the floor are not listed at all."""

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
    """Squares that are not floor."""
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


def _where(chosen: NDArray[Any]) -> list[list[int]]:
    rows, columns = chosen.nonzero()
    return [[x, y] for x, y in zip(columns.tolist(), rows.tolist(), strict=True)]


def map_to_json(ruleset: AnyRuleset, world: World) -> GameMap:
    frame = framed(world)
    squares, inside = frame[1:-1, 1:-1], frame["marks"] & INSIDE != 0
    here, floor = inside[1:-1, 1:-1], squares["floor"]
    parts: dict[str, Any] = {name: [] for name in EDGE_KINDS}
    for side, side_name in enumerate(SIDE_NAMES):
        kinds, inner = squares["edges"] >> side & DOOR, facing(inside, side)
        listed = here & np.where(inner, side in (EAST, SOUTH), kinds != WALL)
        for name, kind in EDGE_KINDS.items():
            parts[name] += [[x, y, side_name] for x, y in _where(listed & (kinds == kind))]
    parts["rock"] = _where(~here)
    parts["floors"] = {ruleset.floors[kind]: _where(floor == kind) for kind in np.unique(floor) if kind}
    parts["marks"] = {name: found for name, (plane, bit) in MARKS.items() if (found := _where(squares[plane] & bit))}
    whole: Any = {"width": world.width, "height": world.height} | {name: part for name, part in parts.items() if part}
    return whole  # type: ignore[no-any-return]
