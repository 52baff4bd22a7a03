"""Scenarios whose teams, maps and terms are drawn afresh for each game."""

import pickle
from collections import Counter

import numpy as np
import pytest

import kq_env
from kq_env.arena.board import is_water, shade
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.grid import DOOR, INSIDE, OPEN, square_at, x_of, y_of
from kq_env.arena.state import ABSENT
from kq_env.replay import check_replay, record
from kq_env.rulesets.killquest.gear.prices import roster_price
from support.mazes import distances, places
from support.suite import assert_same, lively, scenario, snowballs

PIECE = """
+-+-+-+-+-+
|2        |
+ +-+-+-+ +
| D! ~ ~| |
+ +-+-+-+ +
|         |
+-+-+-+-+-+
"""


def begun(chosen, count, first=0):
    batch = kq_env.Batch(chosen, count, seed=range(first, first + count))
    batch.reset()
    return [batch.engine.game(index) for index in range(count)]


def heads(game, team):
    world = game.world
    return sum(world.fighters[seat].status != ABSENT for seat in range(world.first[team], world.first[team + 1]))


def test_every_value_of_a_range_is_drawn_about_as_often():
    games = begun(snowballs(team_size=[2, 4], map={"width": [5, 8]}, fire=[False, True], fire_round=[7, 8]), 600)
    drawn = [(heads(game, 0), game.world.width, game.world.fire_round) for game in games]
    sizes, widths, fires = map(Counter, zip(*drawn, strict=True))
    assert sizes == pytest.approx(dict.fromkeys([2, 3, 4], 200), abs=45)
    assert widths == pytest.approx(dict.fromkeys([5, 6, 7, 8], 150), abs=45)
    assert fires == pytest.approx({0: 300, 7: 150, 8: 150}, abs=45)
    assert all(heads(game, 0) == heads(game, 1) for game in games)


def test_a_teams_own_range_is_drawn_apart_from_the_others():
    games = begun(snowballs(teams=[{"size": [1, 2]}, {"size": [1, 3]}]), 200)
    assert {(heads(game, 0), heads(game, 1)) for game in games} == {(a, b) for a in (1, 2) for b in (1, 2, 3)}


def test_teams_keep_within_the_funds_that_they_drew_and_may_have_unequal_ones():
    chosen = kq_env.scenario_from({"team_size": 1, "funds": [600, 2000], "teams": [{}, {"funds": 100}]})
    games = begun(chosen, 40)
    funds = [chosen.terms(game, 0).funds for game in games]
    assert min(funds) < 800 < 1800 < max(funds) <= 2000
    for game, fund in zip(games, funds, strict=True):
        assert fund * 50 < roster_price(chosen.roster(game, 0)) == game.world.fighters[0].price <= fund * 100
        assert game.world.fighters[1].price <= 100 * 100


@pytest.mark.parametrize("name", ["skirmish", "anything"])
def test_held_out_seeds_draw_teams_that_training_never_does(name):
    chosen = scenario(name)
    drawn = [{game.rosters[0] for game in begun(chosen, 200, first)} for first in (0, HELD_OUT_SEEDS)]
    teams = chosen.pool.view(np.uint8).reshape(-1, chosen.sizes[0] * chosen.pool.itemsize)
    training = {team.tobytes() for team in teams[: len(teams) // 2]}
    assert max(drawn[0]) < len(teams) // 2 <= min(drawn[1])
    assert not training & {teams[index].tobytes() for index in drawn[1]}


def test_a_team_may_list_rosters_and_write_one_in_place():
    own = {"name": "Alone", "fighters": [{"name": "Ann"}]}
    chosen = kq_env.scenario_from({"funds": 9000, "teams": [{"roster": ["musketeers", own]}, {"roster": own}]})
    assert chosen.sizes == [4, 1]
    assert {(chosen.roster(game, 0).name == "Alone", heads(game, 0)) for game in begun(chosen, 20)} == {
        (True, 1),
        (False, 4),
    }


def test_a_game_owes_nothing_to_a_larger_one_before_it():
    batch = kq_env.Batch(scenario("anything"), 16, seed=1)
    batch.reset()
    for _ in range(20):
        batch.step(lively(batch))
    fresh = kq_env.Batch(scenario("anything"), 16)
    assert_same(batch.reset(seed=2), fresh.reset(seed=2))
    for _ in range(20):
        actions = lively(fresh)
        assert_same((batch.step(actions), batch.state()), (fresh.step(actions), fresh.state()))


def test_ranges_survive_pickling_and_a_replay():
    chosen = snowballs(
        team_size=[1, 3], fire=[False, True], map={"width": [7, 9], "set_piece": PIECE}, objective={"task": "hold"}
    )
    assert pickle.loads(pickle.dumps(chosen)).setup.tobytes() == chosen.setup.tobytes()
    replay = record(chosen, 5, [[0] * 6])
    assert (replay["setup"]["keys"]["team_size"], replay["setup"]["keys"]["fire"]) == ([1, 3], [False, True])
    check_replay(replay)


def test_generated_maps_stay_connected_with_water_and_a_set_piece():
    plan = {"width": [6, 14], "height": [6, 14], "water": [0, 25], "openness": [0, 100], "doors": 3, "set_piece": PIECE}
    games, turns = begun(snowballs(map=plan, objective={"task": "hold"}), 60), set()
    for game in games:
        world, guard = game.world, game.world.fighters[4].square
        floor = {place for place in places(world) if world.squares[square_at(*place)].marks & INSIDE}
        assert set(distances(world, (x_of(guard), y_of(guard)), (OPEN, DOOR))) == floor
        goal = x_of(world.objective.square), y_of(world.objective.square)
        assert distances(world, goal) == {goal: 0}
        assert sum(is_water(world, square_at(*place)) for place in places(world)) >= 2
        turns.add((goal[0] - x_of(guard), goal[1] - y_of(guard), game.placement.width))
        indexed = bytes(world.raw)
        for place in places(world):
            shade(world, square_at(*place))
        assert bytes(world.raw) == indexed
    assert len(turns) == 8


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"team_size": [5, 2]}, r"team_size: a range is \[low, high\], with the lower value first"),
        ({"funds": [1, 2, 3]}, "funds: .* needs 2 values, not 3"),
        ({"map": {"width": [4, 33]}}, "map.width: .*32"),
        ({"features": {"traps": [-1, 3]}}, "features.traps: .*0"),
        ({"team_size": [1, 13]}, "26 fighters in all"),
        ({"teams": [{"roster": "musketeers", "funds": 100}, {}]}, "over budget"),
        ({"teams": [{"roster": []}, {}]}, r"teams\[1\].roster: must be a name"),
    ],
)
def test_a_bad_range_is_refused(keys, fault):
    with pytest.raises(kq_env.KillQuestError, match=fault):
        kq_env.scenario_from(keys)
