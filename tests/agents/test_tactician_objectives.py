"""`tactician` plays objectives from either side, and each mission needs its mechanic."""

import pytest

import kq_env
from kq_agents.handicaps import MECHANICS, MOVING, Without
from kq_agents.match import score
from support.position import Position, hallway

GAMES = 100
ANN = {"name": "Ann", "stats": {"str": 12, "dex": 20, "luck": 13}}
SNIPER = {"name": "Bob", "stats": {"dex": 20}, "gear": [{"item": ".38 revolver", "scope": 5}]}


def choice(game, name):
    actions = kq_env.load_bot("tactician").act(game.engine.team(game[name].team))
    return game.ruleset.actions.names[actions[0, 0]]


@pytest.mark.parametrize("mission", MECHANICS)
def test_a_mission_is_won_with_its_mechanic_and_seldom_without(mission):
    reds = "tactician", Without("tactician", MECHANICS[mission]), Without("tactician", MOVING)
    whole, without, still = (score(red, "tactician", mission, GAMES, team="red").wins for red in reds)
    assert whole >= 55
    assert without <= whole / 2
    assert still < 10


def test_a_handicap_masks_only_the_actions_that_it_names():
    batch = kq_env.Batch("skirmish", 64)
    batch.reset()
    before = batch.engine.games.tobytes()
    chosen = {batch.names.actions[action] for action in Without("random", "move_n|run_").act(batch.team("red")).flat}
    assert "move_s1" in chosen
    assert not [name for name in chosen if name.startswith(("move_n", "run_"))]
    assert batch.engine.games.tobytes() == before


@pytest.mark.parametrize("team", ["red", "blue"])
@pytest.mark.parametrize("task", ["none", "reach", "hold"])
def test_it_plays_an_objective_better_than_hunter_from_either_side(task, team):
    chosen = kq_env.scenario_from({"rounds": 20, "fire": False, "objective": {"defender": "blue", "task": task}})
    wins = [score(bot, "hunter", chosen, 2 * GAMES, team=team).wins for bot in ("tactician", "hunter")]
    assert wins[0] > wins[1]


def test_it_screens_the_square_where_its_next_run_will_end():
    drawing = "+-+-+-+-+-+-+\n|~ ~ ~ ~ ~ 2|\n+ + + + + + +\n|1         !|\n+-+-+-+-+-+-+"
    game = Position(
        drawing, [ANN | {"gear": ["smoke grenade"]}], [SNIPER], objective={"task": "reach", "defender": "blue"}
    )
    assert choice(game.play(), "Ann") == "throw_smoke_e4"
    assert choice(game.play(Ann="throw_smoke_e4"), "Ann") == "move_e4"


def test_it_lights_the_dark_round_the_objective():
    game = Position(
        hallway(["1", ".", ".", "*", "*!", "*", ".", ".", "2"]),
        [ANN | {"gear": ["flare"]}],
        [{"name": "Bob"}],
        objective={"task": "hold", "defender": "blue"},
    )
    assert choice(game.play(), "Ann") in {"throw_flare_e3", "throw_flare_e4", "throw_flare_e5"}


def test_it_lobs_a_grenade_into_a_bunker_before_it_opens_the_door():
    drawing = "+---+---+---+\n| 1 D 2!|   |\n+   +---+   +\n|           |\n+---+---+---+"
    keys = {"sky": "open", "objective": {"task": "hold", "defender": "blue"}}
    game = Position(drawing, [ANN | {"gear": [".22 pistol", "explosive grenade"]}], [SNIPER], **keys)
    assert choice(game.play(), "Ann") == "throw_explosive_e1"


def test_a_defender_opens_no_door_and_contests_a_square_that_is_being_held():
    keys = {"objective": {"task": "hold", "defender": "blue"}}
    shut_out = Position("+-+-+-+\n|1 !D2|\n+-+-+-+", [ANN], [SNIPER], **keys)
    assert choice(shut_out.play(), "Bob") in {"wait", "dodge"}
    game = Position(hallway("1!.2"), [ANN], [{"name": "Bob"}], **keys)
    game.play(Ann="move_e1").play().play().play()
    game.play(Bob=choice(game, "Bob"))
    assert game.where("Bob") == (1, 0)
