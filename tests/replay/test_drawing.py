"""Water, objectives and games of varying size: as JSON, as text and as pixels."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor

import kq_env
from kq_agents.protocol.views import team_from, view_of
from kq_env.arena.state import World
from kq_env.interchange.map_from_json import map_from_json
from kq_env.interchange.map_to_json import framed, map_to_json
from kq_env.interchange.shapes import FieldError
from kq_env.render.picture import CARD_HEIGHT, HEADER, MARGIN
from kq_env.render.sprites import GOLD, PANEL
from kq_env.render.tiles import EDGES, WATER
from kq_env.replay import check_replay, load_replay, record, save_replay
from kq_env.replay.film import film
from support.position import hallway
from support.suite import snowballs

# The pond's upper square has a wall on its west shore. Its lower one has none.
POND = """
+---+---+---+---+
| 1 | ~       2 |
+   +   +   +   +
|     ~   !     |
+   +   +   +---+
|           | # |
+---+---+---+---+
"""
HOLD = {"task": "hold", "defender": "blue", "rounds": 2}
CELL = 48


def pond():
    return snowballs(map={"drawing": POND}, team_size=1, rounds=30, objective=HOLD)


def started(scenario, games=1):
    batch = kq_env.Batch(scenario, games, seed=0, compiled=False)
    batch.reset()
    return batch


def colour_at(pixels, x, y):
    """`x` and `y` are in squares."""
    return tuple(pixels[HEADER + round(y * CELL), MARGIN + round(x * CELL)].tolist())


def count(pixels, colour):
    return np.count_nonzero((pixels == ImageColor.getrgb(colour)).all(-1))


def test_a_map_lists_its_water_and_real_walls_but_no_shore():
    assert view_of(started(pond()).team("red"))["map"] == {
        "width": 4,
        "height": 3,
        "walls": [[0, 0, "east"]],
        "rock": [[3, 2]],
        "water": [[1, 0], [1, 1]],
        "marks": {"visited": [[0, 0]]},
    }


@pytest.mark.parametrize("plan", [{"drawing": POND}, {"width": [6, 9], "height": [6, 9], "water": 9, "doors": 2}])
def test_water_comes_back_from_the_protocol_as_it_went(plan):
    batch = started(snowballs(map=plan, team_size=1, objective=HOLD), games=4)
    team = batch.team("red")
    for game in range(4):
        sent, view = team.ruleset.world.at(team.records, game), view_of(team, game)
        back = team.ruleset.world.at(team_from(view, compiled=False).records, 0)
        assert view["map"]["water"]
        assert (framed(back) == framed(sent)).all() and list(back.opaque) == list(sent.opaque)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"water": [[3, 0]]}, r"water\[0\]: \[3, 0\] is outside"),
        ({"rock": [[1, 0]]}, r"rock\[0\]: .* also listed as water"),
        ({"doors": [[0, 0, "east"]]}, r"doors\[0\]: water can have only a wall"),
        ({"hazards": [[1, 0, "east"]]}, r"hazards\[0\]: water can have only a wall"),
    ],
)
def test_impossible_water_is_refused(keys, words):
    with pytest.raises(FieldError, match=words):
        map_from_json([""], World(), {"width": 3, "height": 1, "water": [[1, 0]]} | keys)


def test_rock_that_is_marked_as_a_hazard_stays_rock():
    world, game_map = World(), {"width": 2, "height": 1, "rock": [[1, 0]]}
    map_from_json([""], world, game_map | {"marks": {"hazard": [[1, 0]]}})
    assert map_to_json(pond().ruleset, world) == game_map


def test_text_shows_water_the_goal_and_the_objective():
    assert started(pond()).render(mode="ansi").splitlines()[1:10] == [
        "Red must hold (2, 1) for 2 rounds by round 30, or blue wins",
        "+---+---+---+---+",
        "|r0 | ~      b0 |",
        "+   +   +   +   +",
        "|     ~  (!)    |",
        "+   +   +   +---+",
        "|           |###|",
        "+---+---+---+---+",
        "~ water   (!) objective",
    ]


def test_a_picture_shows_water_the_goal_and_only_real_walls():
    batch, wall = started(pond()), ImageColor.getrgb(EDGES[1])
    truth, red = batch.render(), batch.render(team="red")
    assert colour_at(truth, 1.5, 0.15) == colour_at(truth, 1.5, 1.15) == ImageColor.getrgb(WATER)
    assert colour_at(truth, 1, 0.5) == colour_at(truth, 1.5, 0) == wall != colour_at(truth, 1, 1.5)
    assert count(truth[HEADER + CELL : HEADER + 2 * CELL, MARGIN + 2 * CELL : MARGIN + 3 * CELL], GOLD) > 100
    assert truth[24:40, :, 0].max() > 200  # the objective's line, in gold
    blue = batch.render(team="blue")
    assert colour_at(blue, 1.5, 0.15) == ImageColor.getrgb(WATER) != colour_at(red, 1.5, 0.15)


def test_a_replay_keeps_the_objective_and_the_sight_over_water(tmp_path):
    scenario = snowballs(map={"drawing": hallway("1!~2")}, team_size=1, rounds=30, objective=HOLD)
    steps = [[scenario.ruleset.actions.names.index("move_e1"), 0], [0, 0]]
    save_replay(record(scenario, 0, steps, compiled=False), tmp_path / "game.json")
    replay = load_replay(tmp_path / "game.json")
    check_replay(replay, compiled=False)
    scene = replay["frames"][1]["scenes"]["blue"]
    assert (scene["sight"], replay["outcome"]) == (["1111"], "red")
    assert scene["objective"] == HOLD | {
        "square": [1, 0],
        "held": 1,
        "holder": "red",
        "says": "Red must hold (1, 0) for 2 rounds by round 30, or blue wins; red has held it for 1",
    }
    with Image.open(io.BytesIO(film(replay))) as gif:
        pixels = np.array(gif.convert("RGB")).astype(int)
    assert np.allclose(colour_at(pixels, 2.5, 0.15), ImageColor.getrgb(WATER), atol=8)


@pytest.mark.parametrize(
    ("objective", "line"),
    [
        ({"task": "reach"}, "The first team to reach (1, 0) wins"),
        ({"task": "hold", "rounds": 1}, "The first team to hold (1, 0) for 1 round wins"),
        ({"defender": "red"}, "Blue must be the last team standing by round 9, or red wins"),
        ({}, "+---+---+---+"),
    ],
)
def test_each_objective_is_stated(objective, line):
    drawing = hallway("1!2" if "task" in objective else "1.2")
    scenario = snowballs(map={"drawing": drawing}, team_size=1, rounds=9, objective=objective)
    assert started(scenario).render(mode="ansi").splitlines()[1] == line


def test_pictures_are_one_size_and_show_no_empty_seat():
    batch = started(snowballs(map={"width": [4, 20], "height": [4, 14]}, team_size=[1, 4]), games=6)
    shapes, games = set(), set()
    for game in range(6):
        world, pixels = batch.engine.game(game).world, batch.render(game)
        fighters = sum(map(bool, batch.scenario.names(batch.engine.game(game))))
        cards = pixels[HEADER + 8 :: CARD_HEIGHT, 2 * MARGIN + 20 * 24 + 3]
        assert count(cards, PANEL) == fighters == batch.render(game, "ansi").count("Child")
        shapes.add(pixels.shape)
        games.add((world.width, fighters))
    assert len(shapes) == 1 and all(len(set(each)) > 1 for each in zip(*games, strict=True))


def test_a_frame_is_the_callers_own():
    batch = started(pond())
    first = batch.render()
    kept, first[:] = first.copy(), 0
    assert (batch.render() == kept).all()
