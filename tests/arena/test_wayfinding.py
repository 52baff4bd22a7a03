"""The paths in an observation, against a plain breadth-first search."""

import random

import numpy as np
import pytest

import kq_env
from kq_env.arena.board import is_inner
from kq_env.arena.fire import ring_of, rounds_until_fire
from kq_env.arena.grid import DOOR, HAZARDOUS, INSIDE, OPEN, VISITED, square_at, x_of, y_of
from kq_env.arena.state import ALIVE, seats
from support.mazes import HEADINGS, places
from support.position import Position, hallway
from support.suite import lively, scenario, snowballs

KINDS = ("objective", "trail", "unexplored", "safety")


def steps_from(view, sources, doors=False):
    steps, queue = dict.fromkeys(sources, 0), list(sources)
    for x, y in queue:
        for side, (dx, dy) in HEADINGS.items():
            kind = view.squares[square_at(x, y)].edges >> side & DOOR
            crossable = kind in (OPEN, HAZARDOUS) or (doors and kind == DOOR)
            if crossable and is_inner(view, square_at(x, y), side) and (x + dx, y + dy) not in steps:
                steps[x + dx, y + dy] = steps[x, y] + 1
                queue.append((x + dx, y + dy))
    return steps


def place(square):
    return x_of(square), y_of(square)


def sources_of(view, kind):
    floor = [each for each in places(view) if view.squares[square_at(*each)].marks & INSIDE]
    if kind == "objective":
        return [place(view.objective.square)] if view.objective.square else []
    if kind == "trail":
        known = [
            s for s in range(seats(view)) if view.fighters[s].team != view.team and view.fighters[s].status == ALIVE
        ]
        latest = max((view.last_seen[seat] for seat in known), default=0)
        return [place(view.fighters[seat].square) for seat in known if view.last_seen[seat] == latest]
    if kind == "unexplored":
        steps = steps_from(view, [each for each in floor if view.squares[square_at(*each)].marks & VISITED])
        return [each for each in floor if steps.get(each, 4) > 3]
    if rounds_until_fire(view, square_at(0, 0)) > 6:
        return []
    innermost = (min(view.width, view.height) - 1) // 2
    squares = {each: square_at(*each) for each in floor}
    return [each for each, at in squares.items() if rounds_until_fire(view, at) > 6 or ring_of(view, at) >= innermost]


def check(view, me, fields):
    """Returns the kinds of path that were known."""
    here, known = place(view.fighters[me].square), set()
    for kind in KINDS:
        sources = sources_of(view, kind)
        doors = here not in steps_from(view, sources)
        steps = steps_from(view, sources, doors)
        told = {key: int(fields[f"paths.{kind}.{key}"]) for key in ("known", "steps", "dx", "dy")}
        assert (told["known"], told["steps"]) == (here in steps, min(steps.get(here, 0), 127)), kind
        if told["known"]:
            ahead, taken = (here[0] + told["dx"], here[1] + told["dy"]), min(3, steps[here])
            assert (steps[ahead], steps_from(view, [here], doors)[ahead]) == (steps[here] - taken, taken), kind
            known.add(kind)
    return known


@pytest.mark.parametrize("name", ["snowballs", "anything"])
def test_paths_are_the_shortest_on_the_teams_own_map(name):
    plan = {"width": [6, 32], "height": [6, 32], "doors": 6, "water": [0, 12], "doorways": 1}
    chosen = snowballs(map=plan, fire_round=9, objective={"task": "hold", "rounds": 50})
    batch, rng, known = (
        kq_env.Batch(chosen if name == "snowballs" else scenario(name), 8, seed=3),
        random.Random(0),
        set(),
    )
    batch.reset()
    for _ in range(70):
        observations = batch.step(lively(batch))[0]
        game, me = rng.choice(np.argwhere(batch.alive).tolist())
        view = batch.engine.game(game).views[batch.engine.game(game).world.fighters[me].team]
        known |= check(view, me, {key: value[game, me] for key, value in batch.names.read(observations).items()})
    assert known >= {"trail", "unexplored"} | ({"objective", "safety"} if name == "snowballs" else set())


def test_a_path_goes_round_a_shut_door_if_it_can_and_otherwise_through():
    round_about = "+-+-+\n|1D!|\n+ + +\n|  2|\n+-+-+"
    for drawing, expected in ((round_about, (3, 1, 0)), ("+-+-+-+\n|1D! 2|\n+-+-+-+", (1, 1, 0))):
        seen = Position(drawing, [{"name": "Ann"}], [{"name": "Bob"}], objective={"task": "reach"}).observe("Ann")
        assert tuple(seen[f"paths.objective.{key}"] for key in ("steps", "dx", "dy")) == expected


def test_with_nowhere_to_go_every_path_is_unknown():
    seen = Position(hallway("1.2"), [{"name": "Ann"}], [{"name": "Bob"}]).observe("Ann")
    assert [seen[f"paths.{kind}.known"] for kind in KINDS] == [0, 1, 0, 0]
