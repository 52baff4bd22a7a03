"""Initiative, movement, surprise, death and victory."""

import pytest

from kq_env.arena.state import DEAD, DRAW, GONE, ONGOING
from support.dice import loaded
from support.vgq import armed, build, duel, exchange, level

CORNER = """
+---+---+---+---+
| 1   1 | 2     |
+   +---+---+   +
|               |
+---+---+---+---+
"""
LOOKOUT = """
+---+---+---+
| 1 | 1   2 |
+   +   +---+
|     1     |
+---+---+---+
"""
DOOR = """
+---+---+
| 1 D 2 D
+---+---+
"""


def longest_move(position):
    return max(int(name[6:]) for name in position.legal("Ann") if name.startswith("move_e"))


def movers(position):
    return [position.names[event["actor"]] for event in position.happened("moved")]


@pytest.mark.covers("VGQ-8", "VGQ-H2")
def test_initiative_is_agility_plus_reflex_without_bonuses():
    position = duel("1..2", {"abilities": ["ninja"]}, {"agi": 4, "rfx": 6, "armour": "half plate"})
    assert position["Ann"].initiative == 9  # check 1
    assert movers(position.play(Ann="move_e1", Bob="move_w1")) == ["Bob", "Ann"]


@pytest.mark.covers("VGQ-H2")
def test_dice_settle_equal_initiative():
    positions = (level("1..2", [armed("Ann")], [armed("Bob")], seed=seed) for seed in range(8))
    assert {movers(each.play(Ann="move_e1", Bob="move_w1"))[0] for each in positions} == {"Ann", "Bob"}


@pytest.mark.covers("VGQ-7", "VGQ-8", "VGQ-H1")
@pytest.mark.parametrize(("armour", "squares"), [("none", 12), ("chainmail", 10), ("half plate", 8), ("full plate", 6)])
def test_four_moves(armour, squares):  # check 12
    position = level("21" + "." * 16, [armed("Ann", armour=armour)], [armed("Bob")])
    for _ in range(4):
        position.play(Ann=f"move_e{longest_move(position)}")
    assert position.where("Ann") == (1 + squares, 0)


@pytest.mark.covers("VGQ-10", "VGQ-H3")
def test_combat_starts_only_when_a_round_opens_with_an_enemy_in_sight():
    position = level(CORNER, [armed("Ann"), armed("Cal")], [armed("Bob")]).play(Ann="move_s1")
    assert position["Ann"].surprised
    assert not position.happened("combat")
    position.play(Bob="move_s1_e1")
    assert len(position.happened("combat")) == 1
    assert position["Ann"].surprised
    assert not position.play()["Ann"].surprised


@pytest.mark.covers("VGQ-9", "VGQ-10")
def test_the_unaware_sit_out_one_round_and_stay_surprised():
    position = level(CORNER, [armed("Ann"), armed("Cal")], [armed("Bob")]).play(Ann="move_s1", Bob="move_s1_e1")
    assert position.legal("Cal") == {"wait"}
    assert "move_e1" in position.legal("Ann")
    assert position.play()["Cal"].surprised
    assert "move_w1" in position.legal("Cal")
    assert not position.play()["Cal"].surprised


@pytest.mark.covers("VGQ-5", "VGQ-15", "VGQ-H3")
@pytest.mark.parametrize(
    ("team", "aware"),
    [
        ([armed("Ann"), armed("Cal")], False),
        ([armed("Ann", familiar="cat")], True),
        ([armed("Ann"), build("Cal", creature="cat")], False),
        ([armed("Ann"), build("Cal", creature="drone")], True),
        ([armed("Ann"), build("Cal", creature="modbot")], True),
    ],
)
def test_who_can_warn_a_fighter_who_sees_nothing(team, aware):
    assert (level(LOOKOUT, team, [armed("Bob")]).legal("Ann") != {"wait"}) == aware


@pytest.mark.covers("VGQ-12", "VGQ-H2")
def test_a_miss_exposes_the_attacker_until_its_next_turn():
    ninja = {"abilities": ["ninja"], "atk": 1, "str": 1}
    for agility, defence in ((12, (4, 0)), (1, (4, 25))):
        position = duel("12", {"agi": agility, "dfn": 8}, ninja).play(Bob="tertiary_enemy_0")
        assert position["Bob"].surprised
        assert exchange(position, "tertiary_enemy_0")[1] == defence


@pytest.mark.covers("VGQ-6", "VGQ-H7")
def test_a_medkit_heals_ten_once_up_to_the_maximum():
    position = duel("1.2", {"medkits": 2}, {})
    assert "medkit" not in position.legal("Ann")
    position["Ann"].hp = 86
    position.refresh()
    assert position.play(Ann="medkit")["Ann"].hp == 96
    assert position.play(Ann="medkit")["Ann"].hp == 100
    position["Ann"].hp = 50
    position.refresh()
    assert "medkit" not in position.legal("Ann")


@pytest.mark.covers("VGQ-5", "VGQ-H9")
def test_a_familiar_fights_and_leaves_when_its_owner_dies():
    position = level("1222", [armed("Ann", tertiary="grenade")], [armed("Bob", familiar="dog"), armed("Cal")])
    assert "tertiary_enemy_0" in position.play(**{"Bob's dog": "move_w1"}).legal("Bob's dog")
    position["Bob"].hp = 5
    position.play(Ann="tertiary_enemy_0")
    assert (position["Bob"].status, position["Bob's dog"].status) == (DEAD, GONE)
    assert position.game.outcome == ONGOING


@pytest.mark.covers("VGQ-H9")
def test_the_last_team_with_an_armed_fighter_wins():
    blues = [armed("Bob"), build("Cal", creature="civilian")]
    position = level("1..2..2", [armed("Ann", tertiary="grenade")], blues)
    position["Bob"].hp = 5
    assert position.play(Ann="tertiary_enemy_0").game.outcome == 0


@pytest.mark.covers("VGQ-H9")
def test_throwing_the_last_weapon_disarms():
    position = duel("1..2", {"tertiary": "grenade"}, {"tertiary": "grenade"})
    position["Ann"].shots[2] = position["Bob"].shots[2] = 1
    assert position.play(Ann="tertiary_enemy_0", Bob="tertiary_enemy_0").game.outcome == DRAW


@pytest.mark.covers("VGQ-H9")
def test_the_fire_does_6d6():
    position = level("1.2", [armed("Ann", armour="full plate")], [armed("Bob")], fire=True, fire_round=1)
    with loaded(1, 2, 3, 4, 5, 6, *[1] * 6):
        position.play()
    assert (position["Ann"].hp, position["Bob"].hp) == (79, 94)


@pytest.mark.covers("VGQ-H10")
def test_an_enemy_learns_scores_but_not_supplies():
    position = duel("1.2", {}, {"atk": 7, "primary": "pistol", "medkits": 3})
    known = position.view("Ann").fighters[position.seat("Bob")]
    assert (known.atk, known.medkits, known.shots[0]) == (7, 0, 0)


@pytest.mark.covers("VGQ-H1", "VGQ-H11")
def test_a_door_parts_neighbours_until_it_is_opened():
    position = level(DOOR, [armed("Ann")], [armed("Bob")])
    assert position.legal("Ann") == {"wait", "open_east"}
    assert position.legal("Bob") == {"wait", "open_west"}
    position.play(Ann="open_east", Bob="open_west")
    assert len(position.happened("opened")) == 1
    assert position.legal("Ann") == {"wait", "move_e1", "tertiary_enemy_0"}
