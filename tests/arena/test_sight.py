"""Sight against exact geometry: a line is blocked if it touches any wall, ends included."""

import itertools

import pytest

from kq_env.arena.board import blocked, shade
from kq_env.arena.grid import CLOUD, EAST, SOUTH, square_at
from kq_env.arena.sight import clear_line
from support.mazes import maze, places


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def touches(line, wall):
    """In doubled coordinates centres are odd and corners even, so a line never lies along a wall."""
    return turn(*line, wall[0]) * turn(*line, wall[1]) <= 0 and turn(*wall, line[0]) * turn(*wall, line[1]) <= 0


def walls_of(world):
    ends = {EAST: (2, 0), SOUTH: (0, 2)}
    return [
        ((2 * x + dx, 2 * y + dy), (2 * x + 2, 2 * y + 2))
        for x, y in places(world)
        for side, (dx, dy) in ends.items()
        if blocked(world, square_at(x, y), side)
    ]


@pytest.mark.covers("CORE-6")
@pytest.mark.parametrize(("seed", "width", "height", "density"), [(0, 7, 7, 0.1), (1, 8, 6, 0.25), (2, 32, 3, 0.04)])
def test_sight_matches_geometry(seed, width, height, density):
    world = maze(seed, width, height, density)
    walls, answers = walls_of(world), set()
    for start, end in itertools.combinations(places(world), 2):
        line = [(2 * x + 1, 2 * y + 1) for x, y in (start, end)]
        expected = not any(touches(line, wall) for wall in walls)
        a, b = square_at(*start), square_at(*end)
        assert clear_line(world, a, b) == clear_line(world, b, a) == expected, (start, end)
        answers.add(expected)
    assert answers == {True, False}


def test_a_cloud_hides_what_is_in_it_and_behind_it():
    world = maze(0, 5, 1, 0)
    world.squares[square_at(2, 0)].marks |= CLOUD
    shade(world, square_at(2, 0))
    assert [clear_line(world, square_at(0, 0), square_at(x, 0)) for x in range(5)] == [True, True, False, False, False]
