"""Maps for tests of the arena, and plain reference answers about them."""

import random

from kq_env.arena.board import edge, put_edge, shade
from kq_env.arena.grid import DOOR, EAST, INSIDE, NORTH, OPEN, SOUTH, WALL, WEST, square_at
from kq_env.arena.state import World

HEADINGS = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}


def places(world):
    return [(x, y) for y in range(world.height) for x in range(world.width)]


def maze(seed, width, height, density):
    """A walled rectangle with walls and doors strewn inside it. It need not be connected."""
    rng, world = random.Random(seed), World()
    world.width, world.height = width, height
    for x, y in places(world):
        world.squares[square_at(x, y)].marks = INSIDE
        for side, (dx, dy) in HEADINGS.items():
            if not (0 <= x + dx < width and 0 <= y + dy < height):
                put_edge(world, square_at(x, y), side, WALL)
            elif side in (EAST, SOUTH) and rng.random() < density:
                put_edge(world, square_at(x, y), side, rng.choice([WALL, WALL, DOOR]))
    for place in places(world):
        shade(world, square_at(*place))
    return world


def neighbours(world, place, through=(OPEN,)):
    x, y = place
    return [(x + dx, y + dy) for side, (dx, dy) in HEADINGS.items() if edge(world, square_at(x, y), side) in through]


def distances(world, start, through=(OPEN,)):
    steps, queue = {start: 0}, [start]
    for place in queue:
        for neighbour in neighbours(world, place, through):
            if neighbour not in steps:
                steps[neighbour] = steps[place] + 1
                queue.append(neighbour)
    return steps
