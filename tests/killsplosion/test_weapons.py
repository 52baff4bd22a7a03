import pytest

from kq_env.errors import KillQuestError
from kq_env.interchange.narration import events_of
from kq_env.rulesets.killsplosion.attacks import ram
from kq_env.rulesets.killsplosion.tables import WEAPON_NAMES
from kq_env.scenarios import scenario_from
from support.dice import loaded, mean
from support.killsplosion import FOURTEEN, HIT, MISS, Street, duel, killer

CORNER = """
+---+---+---+
| 1       2 |
+   +---+---+
|           |
+---+---+---+
"""
WALLED = """
+---+---+
| 1 | 2 |
+   +   +
|       |
+---+---+
"""
ROOM = """
+---+---+---+
| 1         |
+   +   +   +
|         2 |
+---+---+---+
"""


def apart(squares):
    return "1" + "." * (squares - 1) + "2"


def carried(position, name):
    return {weapon for index, weapon in enumerate(WEAPON_NAMES) if position[name].weapons >> index & 1}


@pytest.mark.covers("KS-H1")
def test_initiative_is_d20_and_reflexes_each_round():
    position = duel(bob_has={"reflexes": 4})
    for faces in ((10, 9), (12, 9)):
        with loaded(*faces, MISS, MISS):
            position.play().play(Ann="attack_enemy_0", Bob="attack_enemy_0")
    assert [event["actor"] for event in position.happened("attacked")] == [1, 0, 0, 1]


@pytest.mark.covers("KS-H1")
def test_a_target_who_has_gone_wastes_the_turn_and_the_points():
    position = duel(CORNER).round(Ann="move_s1", Bob="stunt_enemy_0")
    assert (position.story()[-1], position["Bob"].points[0]) == ("Bob's chance has passed", 2)


@pytest.mark.covers("KS-H1")
def test_nothing_reaches_through_a_wall():
    assert duel(WALLED).actions("Ann") == {"wait"}


@pytest.mark.covers("KS-H2", "KS-H3")
@pytest.mark.parametrize(
    ("gear", "ann", "bob", "twentieths"),
    [
        ("automatic pistol", {}, {}, 13),
        ("automatic pistol", {"senses": 4, "strength": 3}, {"reflexes": 3}, 14),
        ("club", {"senses": 4, "strength": 3}, {}, 14),
        ("knife", {}, {}, 15),
        ("sledgehammer", {}, {}, 11),
    ],
)
def test_check_9_hitting(gear, ann, bob, twentieths):
    assert duel("12", ann=[gear], ann_has=ann, bob_has=bob).hit_chance("attack_enemy_0") == twentieths


@pytest.mark.covers("KS-18", "KS-22", "KS-H3", "KS-H7")
@pytest.mark.parametrize(
    ("gear", "dice", "plus", "reach"),
    [
        ("automatic pistol", 4, 0, 6),
        ("revolver", 4, 2, 4),
        ("shotgun", 5, 0, 3),
        ("club", 2, 3, 1),
        ("knife", 2, 3, 1),
        ("big club", 3, 3, 1),
        ("sledgehammer", 4, 3, 1),
        ("sniper rifle", 6, 0, 12),
        ("rocket launcher", 5, 0, 6),
    ],
)
def test_each_weapons_damage_and_range(gear, dice, plus, reach):
    assert "attack_enemy_0" not in duel(apart(reach + 1), ann=[gear]).actions("Ann")
    position = duel(apart(reach), ann=[gear], ann_has={"strength": 3}).round(HIT, *[2] * dice, Ann="attack_enemy_0")
    assert position.hp("Bob")["chest"] == 50 - 2 * dice - plus


@pytest.mark.covers("KS-H3", "KS-H7")
@pytest.mark.parametrize(("squares", "weapon"), [(1, "revolver"), (4, "C4")])
def test_the_best_usable_weapon_is_used(squares, weapon):
    position = duel(apart(squares), ann=["automatic pistol", "revolver", "C4"])
    assert position.round(MISS, Ann="attack_enemy_0").happened("attacked")[0]["weapon"] == weapon


def test_an_attack_is_told_with_its_dice():
    assert duel(bob=["kevlar"]).round(11, *FOURTEEN, Ann="attack_enemy_0").story() == [
        "Ann attacks Bob with the automatic pistol: 11+2 against 10, a hit; 4d6+0 comes to 14",
        "Bob's Kevlar stops 10 and has 0 left",
        "Bob takes 4 to the chest, leaving 46",
    ]


@pytest.mark.covers("KS-H7")
def test_an_explosive_hurts_everyone_beside_its_target():
    position = Street("1..212", [killer("Ann", "rocket launcher"), killer("Amy")], [killer("Bob"), killer("Ben")])
    position.round(HIT, *[2] * 5, Ann="attack_enemy_0")
    assert [position.hp(name)["chest"] for name in position.names] == [50, 40, 40, 50]


@pytest.mark.covers("KS-23", "KS-H6")
def test_a_fired_gun_empties_after_three_quiet_rounds():
    position = duel(CORNER).round(MISS, Ann="attack_enemy_0").round(Ann="move_s1").round()
    assert position["Ann"].empty == 0
    position.round()
    assert events_of(position.ruleset, position.game, team=1) == []
    position.round(Ann="move_n1")
    assert ("attack_enemy_0" in position.actions("Ann"), "attack_enemy_0" in position.actions("Bob")) == (False, True)
    assert position.view("Bob").fighters[0].empty == 0


@pytest.mark.covers("KS-H6")
def test_seeing_an_enemy_keeps_the_battle_going():
    position = duel(CORNER).round(MISS, Ann="attack_enemy_0")
    for _ in range(2):
        position.round(Ann="move_s1").round().round(Ann="move_n1")
    assert "attack_enemy_0" in position.actions("Ann")


@pytest.mark.covers("KS-24", "KS-H6")
@pytest.mark.parametrize(
    ("ann", "bob", "guns"),
    [
        ("automatic pistol", "shotgun", {"automatic pistol", "shotgun"}),
        ("shotgun", "revolver", {"shotgun"}),
        ("club", "club", {"automatic pistol"}),
    ],
)
def test_a_corpse_is_looted_once_from_its_own_square(ann, bob, guns):
    position = Street("12.2", [killer("Ann", ann)], [killer("Bob", bob), killer("Ben")]).injure("Bob", chest=1)
    position.round(HIT, then=1, Ann="attack_enemy_0")
    position["Ann"].empty = position["Ann"].fired
    assert "loot" not in position.actions("Ann")
    position.round(Ann="move_e1").round(Ann="loot")
    assert carried(position, "Ann") == {"club", *guns}
    assert {"loot", "attack_enemy_0"} & position.actions("Ann") == {"attack_enemy_0"}


@pytest.mark.covers("KS-22", "KS-H7")
def test_one_rare_weapon_lies_mid_map_for_whoever_loots_it_first():
    position = duel("1...2", guns=["rare"])
    gun = position.ruleset.floors[position.square(2, 0).floor]
    assert gun not in ("bare", "automatic pistol", "revolver", "shotgun")
    assert (position.observe("Bob")["me.gun_known"], position.observe("Bob")["me.gun_dx"]) == (1, -2)
    position.round(Ann="move_e2", Bob="move_w2").round(Ann="loot", Bob="loot")
    assert (gun in carried(position, "Ann"), gun in carried(position, "Bob")) == (True, False)
    assert position.observe("Bob")["me.gun_known"] == 0


@pytest.mark.covers("KS-25")
def test_a_scenario_chooses_its_guns():
    position = duel("1.....2", guns=["Shotgun", "minigun"])
    floors = [position.ruleset.floors[position.square(x, 0).floor] for x in range(7)]
    assert (floors[3], sorted(floors)) == ("shotgun", ["bare"] * 5 + ["minigun", "shotgun"])
    with pytest.raises(KillQuestError, match=r"guns\[1\]: .*did you mean 'minigun'"):
        scenario_from({"ruleset": "killsplosion", "guns": ["minigin"]})


@pytest.mark.covers("KS-19", "KS-H8")
@pytest.mark.parametrize(
    ("vehicle", "speed", "damage"),
    [("motorcycle", 7, 3.5), ("compact car", 6, 3.5), ("sedan", 5, 7), ("truck", 4, 10.5)],
)
def test_check_7_each_vehicles_speed_and_ram(vehicle, speed, damage):
    assert "ram_enemy_0" not in duel(apart(speed + 1), ann=[vehicle]).actions("Ann")
    position = duel(apart(speed) + ".", ann=[vehicle])
    assert "ram_enemy_0" in position.actions("Ann")
    assert sum(action.startswith("move") for action in position.legal("Ann")) == min(speed, 6)
    assert mean(position.chances(lambda: ram(position.game, 0, 1), lambda: 50 - position["Bob"].hp[1])) == damage


@pytest.mark.covers("KS-H8")
@pytest.mark.parametrize(("squares", "end"), [("1.2...", 4), ("1.2.", 3), ("2.1", 0)])
def test_a_ram_runs_on_two_squares_or_to_a_wall(squares, end):
    assert duel(squares, ann=["sedan"]).round(1, 1, Ann="ram_enemy_0").where("Ann") == (end, 0)


@pytest.mark.covers("KS-H8")
@pytest.mark.parametrize(("drawing", "gear"), [("12.", "truck"), (ROOM, "truck"), ("1.2", "knife")])
def test_a_ram_needs_a_run_up_a_straight_line_and_a_vehicle(drawing, gear):
    assert "ram_enemy_0" not in duel(drawing, ann=[gear]).actions("Ann")


@pytest.mark.covers("KS-H11")
def test_a_door_takes_a_turn_to_open():
    position = duel("+---+---+\n| 1 D 2 |\n+---+---+")
    assert position.actions("Ann") == {"wait", "open_east"}
    assert "attack_enemy_0" in position.round(Ann="open_east").actions("Bob")
