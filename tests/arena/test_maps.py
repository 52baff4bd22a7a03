import pytest

import kq_env
from kq_env.arena.board import edge
from kq_env.arena.grid import DOOR, EAST, SOUTH, square_at, x_of, y_of
from support.mazes import distances, neighbours, places
from support.suite import snowballs


def worlds(count, **keys):
    batch = kq_env.Batch(snowballs(map=keys), count)
    batch.reset()
    return [batch.engine.game(index).world for index in range(count)]


@pytest.mark.covers("MAP-19")
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"doors": 30},
        {"width": 4, "height": 4},
        {"width": 32, "height": 32, "room_side": 2, "doorways": 1},
        {"width": 32, "height": 4, "room_side": 32},
        {"width": 5, "height": 23, "room_side": 3, "doorways": 16},
    ],
    ids=str,
)
def test_generated_maps_are_walled_in_and_connected_without_their_doors(keys):
    for world in worlds(12, **keys):
        assert sorted(distances(world, (0, 0))) == sorted(places(world))


@pytest.mark.covers("MAP-19")
def test_generated_maps_have_loops_and_differ():
    """A wall that does not join the outer wall can be walked round."""
    plans = set()
    for world in worlds(40):
        walls = {(x, y): [] for x in range(world.width + 1) for y in range(world.height + 1)}
        for x, y in places(world):
            for beyond, end in (((x + 1, y), (x + 1, y)), ((x, y + 1), (x, y + 1))):
                if beyond not in neighbours(world, (x, y)):
                    walls[end].append((x + 1, y + 1))
                    walls[x + 1, y + 1].append(end)
        joined = [corner for corner in walls if 0 in corner]
        for corner in joined:
            joined += [other for other in walls[corner] if other not in joined]
        assert any(ends and corner not in joined for corner, ends in walls.items())
        plans.add(str(walls))
    assert len(plans) == 40


def test_a_map_gets_the_doors_asked_for():
    for world in worlds(10, doors=5):
        assert sum(edge(world, square_at(*at), side) == DOOR for at in places(world) for side in (EAST, SOUTH)) == 5


def test_teams_arrive_together_and_out_of_sight():
    for world in worlds(40):
        assert not any(world.fighters[seat].sees for seat in range(8))
        for first in (0, 4):
            team = [
                (x_of(world.fighters[seat].square), y_of(world.fighters[seat].square))
                for seat in range(first, first + 4)
            ]
            assert max(distances(world, team[0])[place] for place in team) <= 3
