"""Turn order, reach, spells and locks."""

import pytest

from kq_env.api.bots import load_bot
from support.dice import loaded
from support.position import Position, hallway
from support.sskiller import HIT, MISS, NATURAL_18, duel, dungeon, hero

CELL = """
+---+---+---+
| 1 D   | 2 |
+-D-+   +   +
|           |
+---+---+---+
"""
ROOM = """
+---+---+---+
| 1     |   |
+   +   +   +
|           |
+---+   +   +
|         2 |
+---+---+---+
"""


def deeds(position):
    return {name.removesuffix("_enemy_0") for name in position.legal("Ann") if "enemy" in name and "train" not in name}


@pytest.mark.covers("SSK-14", "SSK-H1")
def test_the_table_is_shuffled_once_for_each_match():
    orders = set()
    for seed in range(6):
        teams = [hero("Ann"), hero("Cal")], [hero("Bob"), hero("Dee")]
        position = Position(hallway("1122.."), *teams, ruleset="sskiller", seed=seed)
        for _ in range(2):
            position.play(**dict.fromkeys(position.names, "move_e1"))
        movers = tuple(event["actor"] for event in position.happened("moved"))
        assert movers[:4] == movers[4:]
        orders.add(movers)
    assert len(orders) > 2


@pytest.mark.covers("SSK-12", "SSK-H3")
@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        (1, {"sword", "charge", "stun", "bow"}),
        (2, {"charge", "stun", "bow"}),
        (4, {"charge", "stun", "bow"}),
        (5, {"bow"}),
        (8, {"bow"}),
        (9, set()),
    ],
)
def test_enemies_may_attack_on_sight_within_reach(gap, expected):
    assert deeds(duel("1" + "." * (gap - 1) + "2")) == expected


@pytest.mark.covers("SSK-H3")
def test_a_move_is_three_squares_and_attacks_need_sight():
    assert {name for name in duel("1....2").legal("Ann") if "move" in name} == {"move_e1", "move_e2", "move_e3"}
    assert deeds(duel(CELL)) == set()


@pytest.mark.covers("SSK-H5")
def test_a_charge_follows_its_target_and_stops_beside_it():
    position = duel("..1.2")
    with loaded(*MISS):
        position.play(Ann="move_w2", Bob="charge_enemy_0")
    assert position.where("Bob") == (1, 0)


@pytest.mark.covers("SSK-H5")
def test_a_charge_may_turn_corners():
    position = duel(ROOM)
    with loaded(*MISS):
        position.play(Ann="charge_enemy_0")
    assert position.where("Ann") in {(2, 1), (1, 2)}


@pytest.mark.covers("SSK-19", "SSK-H7")
def test_cure_wound_heals_one_wound_by_touch_at_normal_skill():
    position = dungeon("111.2", [hero("Ann", magic=8), hero("Cal"), hero("Far")], [hero("Bob")])
    assert not any("cure" in name for name in position.legal("Ann"))
    for name in ("Ann", "Cal", "Far"):
        position[name].wounds = 2
    position.refresh()
    assert {name for name in position.legal("Ann") if name.startswith("cure")} == {"cure_self", "cure_ally_0"}
    with loaded(3, 3, 3, 3, 3, 2, *HIT, *NATURAL_18):
        for action in ("cure_ally_0", "cure_ally_0", "cure_self", "cure_self"):
            position.play(Ann=action)
    assert [position[name].wounds for name in ("Ann", "Cal", "Far")] == [1, 1, 2]
    assert position.legal("Ann") == {"wait"}


@pytest.mark.covers("SSK-5", "SSK-H8")
def test_a_life_has_as_many_castings_as_pow():
    position = duel("1.2", {"pow": 5, "dex": 4})
    for _ in range(5):
        with loaded(*MISS):
            position.play(Ann="stun_enemy_0")
    position["Ann"].wounds = 1
    position.refresh()
    assert not {"stun_enemy_0", "cure_self"} & position.legal("Ann")


@pytest.mark.covers("SSK-5", "SSK-H8")
def test_each_lock_allows_as_many_tries_as_dex():
    position = duel(CELL, {"dex": 4, "pow": 5})
    for _ in range(4):  # check 6
        with loaded(*MISS):
            position.play(Ann="pick_east")
    assert {"pick_east", "pick_south"} & position.legal("Ann") == {"pick_south"}
    with loaded(*HIT):
        position.play(Ann="pick_south")
    position.play(Ann="move_e1")  # the long way round, to the first door's other side
    assert position.where("Ann") == (1, 0)
    assert "pick_west" not in position.legal("Ann")


@pytest.mark.covers("SSK-H7")
def test_a_natural_18_uses_up_a_lock():
    position = duel(CELL)
    with loaded(*NATURAL_18):
        position.play(Ann="pick_east")
    assert "pick_east" not in position.legal("Ann")


@pytest.mark.covers("SSK-H12")
def test_a_hero_has_patience_for_eight_locks_at_once():
    rail = "+---" * 10 + "+"
    drawing = f"{rail}\n| 1{' ' * 37}|\n{'+-D-' * 9}+---+\n|{' ' * 37}2 |\n{rail}"
    position = duel(drawing)
    for _ in range(8):
        with loaded(*MISS):
            position.play(Ann="pick_south").play(Ann="move_e1")
    assert "pick_south" not in position.legal("Ann")
    with loaded(*HIT):
        position.play(Ann="move_w1").play(Ann="pick_south").play(Ann="move_e1")
    assert "pick_south" in position.legal("Ann")


def test_hunter_picks_a_lock_that_is_in_its_way():
    position = duel(CELL)
    [[action]] = load_bot("hunter").act(position.engine.team(0))
    assert position.ruleset.actions.names[action] in {"pick_east", "pick_south"}
