import pytest

from kq_env.arena.actions import allow_moves, is_legal
from kq_env.arena.board import blocked, put_edge
from kq_env.arena.grid import DOOR, EAST, HAZARD, HAZARDOUS, OPEN, SOUTH, beside, square_at
from kq_env.arena.paths import (
    FAR,
    MOVE_OFFSETS,
    Flood,
    add_source,
    drain,
    move_square,
    move_to,
    plan_routes,
    route_hazards,
    route_length,
    route_sides,
    spread,
)
from kq_env.arena.state import MAX_ACTIONS, MOVES, Choices
from support.mazes import distances, maze, places


def planned(world, origin, limit):
    choices = Choices()
    plan_routes(world, choices, square_at(*origin), limit)
    allow_moves(choices, 0, limit)
    return choices, [move for move in range(MAX_ACTIONS) if is_legal(choices, move)]


def route(choices, origin, move):
    """Each square left, with the side that it is left by, and the square reached."""
    square, crossings = square_at(*origin), []
    for step in range(route_length(choices, move)):
        crossings.append((square, route_sides(choices, move) >> 2 * step & 3))
        square = beside(*crossings[-1])
    return crossings, square


def test_moves_name_each_square_within_six_steps_once():
    assert sorted(MOVE_OFFSETS) == [(x, y) for x in range(-6, 7) for y in range(-6, 7) if abs(x) + abs(y) <= 6]
    origin = square_at(0, 31)
    assert [move_to(origin, move_square(origin, move)) for move in range(MOVES)] == list(range(MOVES))
    assert move_to(origin, square_at(4, 28)) == MOVES


@pytest.mark.parametrize("limit", [0, 1, 3, 6, 9])
def test_routes_are_the_shortest_open_paths(limit):
    world = maze(limit, 9, 9, 0.25)
    for origin in places(world)[::4]:
        choices, moves = planned(world, origin, limit)
        steps = {
            square_at(*place): count for place, count in distances(world, origin).items() if count <= min(limit, 6)
        }
        assert sorted(move_square(square_at(*origin), move) for move in moves) == sorted(steps)
        for move in moves:
            crossings, end = route(choices, origin, move)
            assert (end, len(crossings)) == (move_square(square_at(*origin), move), steps[end])
            assert not any(blocked(world, *crossing) for crossing in crossings)


@pytest.mark.parametrize(("hazard", "other"), [((1, 0), (0, 1)), ((0, 1), (1, 0))])
def test_of_equal_routes_the_one_without_a_hazard_is_taken(hazard, other):
    world, diagonal = maze(0, 2, 2, 0), MOVE_OFFSETS.index((1, 1))
    world.squares[square_at(*hazard)].marks |= HAZARD
    choices, _ = planned(world, (0, 0), 2)
    assert (route(choices, (0, 0), diagonal)[0][1][0], route_hazards(choices, diagonal)) == (square_at(*other), 0)
    world.squares[square_at(*other)].marks |= HAZARD
    assert route_hazards(planned(world, (0, 0), 2)[0], diagonal) == 1


@pytest.mark.parametrize("through_doors", [False, True])
@pytest.mark.parametrize("limit", [4, FAR])
def test_a_flood_measures_from_the_nearest_source(through_doors, limit):
    world, flood, sources = maze(3, 32, 12, 0.4), Flood(), [(0, 0), (20, 7)]
    drain(world, flood)
    for source in sources:
        add_source(flood, square_at(*source))
    spread(world, flood, limit, through_doors)
    maps = [distances(world, source, (OPEN, DOOR) if through_doors else (OPEN,)) for source in sources]
    for place in places(world):
        nearest = min(each.get(place, FAR) for each in maps)
        assert flood.steps[square_at(*place)] == (nearest if nearest <= limit else FAR)


def test_a_wall_of_fire_is_a_hazard_and_one_s_own_square_is_not():
    world, diagonal = maze(0, 2, 2, 0), MOVE_OFFSETS.index((1, 1))
    world.squares[square_at(0, 0)].marks |= HAZARD
    assert route_hazards(planned(world, (0, 0), 2)[0], diagonal) == 0
    put_edge(world, square_at(0, 0), EAST, HAZARDOUS)
    put_edge(world, square_at(0, 0), SOUTH, HAZARDOUS)
    assert route_hazards(planned(world, (0, 0), 2)[0], diagonal) == 1
