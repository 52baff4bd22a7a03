"""Our house rules for objectives and water, on small drawn maps."""

import pytest

import kq_env
from kq_env.arena.grid import square_at
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ONGOING, UNDECIDED
from kq_env.rulesets.killquest.fighting.wounds import kill
from support.dice import loaded
from support.position import Position, hallway

covers = pytest.mark.covers
RED, BLUE = 0, 1
ANN, BOB = {"name": "Ann", "stats": {"str": 12}, "gear": [".22 pistol"]}, {"name": "Bob"}


def position(squares, **keys):
    return Position(hallway(squares) if "+" not in squares else squares, [ANN], [BOB], **keys)


def a_round(game, **moves):
    return game.play(**moves).play().game.outcome


@covers("HOUSE-3")
@pytest.mark.parametrize(("objective", "outcome"), [({}, UNDECIDED), ({"defender": "blue"}, BLUE)])
def test_the_defender_wins_when_time_runs_out(objective, outcome):
    game = position("1..2", rounds=2, objective=objective)
    assert [a_round(game), a_round(game)] == [ONGOING, outcome]
    assert bool(game.frame.flags[2, 0, 0]) == (outcome == BLUE)  # terminated, not truncated


@covers("HOUSE-3")
@pytest.mark.parametrize(
    ("objective", "outcome"),
    [
        ({"task": "reach"}, RED),
        ({"task": "reach", "defender": "blue"}, ONGOING),
        ({"task": "reach", "defender": "red"}, RED),
    ],
)
def test_killing_the_defenders_does_not_do_the_task(objective, outcome):
    game = position("1.!2", objective=objective)
    kill(game.game, game.seat("Bob"))
    assert a_round(game) == outcome


@covers("HOUSE-4")
def test_ending_a_round_on_the_square_wins_though_a_defender_is_there_too():
    game = position("1.!2", objective={"task": "reach", "defender": "blue"})
    assert a_round(game, Bob="move_w1") == ONGOING
    assert game.play(Ann="move_e2").game.outcome == ONGOING
    assert game.play().game.outcome == RED


@covers("HOUSE-4")
def test_two_teams_that_reach_it_together_have_not_won():
    game = position("1!2", objective={"task": "reach"})
    assert a_round(game, Ann="move_e1", Bob="move_w1") == ONGOING
    assert a_round(game, Ann="move_w1") == BLUE


@covers("HOUSE-5")
def test_a_square_must_be_held_alone_for_rounds_running():
    game = position("1!2", objective={"task": "hold", "rounds": 2, "defender": "blue"})
    assert a_round(game, Ann="move_e1") == ONGOING
    assert [game.observe(name)["objective.to_hold"] for name in ("Ann", "Bob")] == [1, 1]
    assert game.story()[-1] == "The red team holds the objective: round 1 of 2"
    assert a_round(game, Bob="move_w1") == ONGOING
    assert game.observe("Ann")["objective.to_hold"] == 2
    assert [a_round(game, Bob="move_e1"), a_round(game)] == [ONGOING, RED]


@covers("HOUSE-5")
def test_a_defender_gains_nothing_by_holding():
    game = position("1!2", objective={"task": "hold", "rounds": 1, "defender": "blue"})
    assert [a_round(game, Bob="move_w1"), a_round(game)] == [ONGOING, ONGOING]


@covers("HOUSE-6")
def test_carrying_treasure_out_wins_and_the_objective_leads_the_way():
    game = position(
        "+-+-+-+-+\nD. 1 $|2|\n+ + + + +\n|       |\n+-+-+-+-+", objective={"task": "carry", "defender": "blue"}
    )
    assert game.observe("Ann")["objective.dx"] == 1
    game.play(Ann="move_e1").play(Ann="take_treasure")
    assert game.observe("Ann")["objective.dx"] == -2
    game.play(Ann="move_w2")
    while "exit" not in game.legal("Ann"):
        game.play(Ann="attack_lock_west").play()
    assert game.play(Ann="exit").game.outcome == RED


def test_each_side_is_told_its_part():
    game = position("1..!2", rounds=9, objective={"task": "reach", "defender": "blue"})
    keys = ("kind", "attacking", "defending", "dx", "dy", "rounds_left")
    assert [game.observe("Ann")[f"objective.{key}"] for key in keys] == [1, 1, 0, 3, 0, 8]
    assert [game.observe("Bob")[f"objective.{key}"] for key in keys] == [1, 0, 1, -1, 0, 8]


@covers("HOUSE-7")
def test_water_is_seen_and_shot_across_but_never_entered():
    game = position("1.~2")
    assert {action for action in game.legal("Ann") if action.startswith("move")} == {"move_e1"}
    game.play(Ann="run_east")
    assert (game.where("Ann"), game["Ann"].hp) == ((1, 0), game["Ann"].max_hp)
    assert not {"dive_east", "attack_wall_east"} & game.legal("Ann")
    with loaded(6, 6, 1, 1):
        game.play(Ann="fire_1_enemy_0")
    assert game["Bob"].hp == game["Bob"].max_hp - 1


@covers("HOUSE-7")
def test_a_wall_on_the_shore_still_blocks_sight():
    game = position("+-+-+-+\n|1 ~|2|\n+ + + +\n|     |\n+-+-+-+")
    assert not clear_line(game.world, square_at(0, 0), square_at(2, 0))
    assert clear_line(game.world, square_at(0, 0), square_at(2, 1))


@covers("HOUSE-8")
def test_a_team_may_arrive_wounded():
    game = position("1.2", teams=[{"hp": 3}, {}])
    assert (game["Ann"].hp, game["Ann"].wounds, game["Bob"].hp, game["Bob"].wounds) == (3, 1, 11, 0)


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"objective": {"defender": "gold"}}, "objective.defender: gold is not playing"),
        ({"objective": {"task": "hodl"}}, "objective.task: unknown task 'hodl'; did you mean 'hold'"),
        ({"objective": {"task": "reach", "rounds": 5}}, "rounds applies only to the task hold"),
        ({"objective": {"task": "carry"}, "ruleset": "quest"}, "has no treasure to carry out"),
        ({"objective": {"task": "carry"}, "features": {"safes": [0, 1], "exits": 1}}, "needs a safe or a treasure"),
        ({"objective": {"task": "carry"}, "features": {"safes": 1}}, "needs an exit"),
        ({"objective": {"task": "hold"}, "salvage_rounds": 5}, "there is no salvage"),
        ({"map": {"drawing": hallway("1!2")}}, "objective.task must be reach or hold"),
        ({"map": {"drawing": hallway("1!!2")}, "objective": {"task": "hold"}}, "there can be only one"),
        ({"map": {"drawing": hallway("1~.")}}, "water cuts off the square in row 1, column 3"),
        ({"map": {"drawing": hallway(["1", "~2"])}}, "'2' cannot be in the water"),
        ({"map": {"drawing": "+-+-+-+\n|1D~ 2|\n+-+-+-+"}}, "can have only walls round it"),
        ({"map": {"set_piece": hallway("1#2")}}, "map set_piece: the square in row 1, column 3 is walled off"),
        ({"map": {"set_piece": hallway("1~2")}}, "outermost squares must be connected floor"),
        ({"map": {"set_piece": hallway("1...2"), "width": [5, 9]}}, "the map must be larger"),
    ],
)
def test_an_objective_or_map_that_cannot_work_is_refused(keys, fault):
    with pytest.raises(kq_env.KillQuestError, match=fault):
        kq_env.scenario_from(keys)
