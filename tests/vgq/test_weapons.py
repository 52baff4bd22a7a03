"""The weapon table, ammunition, grenades and flame."""

import pytest

from support.dice import loaded
from support.vgq import armed, build, duel, exchange, level

YARD = """
+---+---+---+---+---+---+---+
| 1           2   2   1   2 |
+   +   +   +   +---+   +   +
|             1   2         |
+---+---+---+---+---+---+---+
"""


def hurt(position):
    return {name: 100 - position[name].hp for name in position.names if position[name].hp < 100}


@pytest.mark.covers("VGQ-13", "VGQ-H1")
@pytest.mark.parametrize(
    ("slot", "weapon", "coins", "bonus", "squares", "damage", "shots"),
    [  # damage is with every die showing 2
        ("secondary", "pistol", 30, 1, 12, 6, 20),
        ("secondary", "shotgun", 40, 1, 5, 10, 8),
        ("secondary", "SMG", 40, 2, 9, 8, 45),
        ("secondary", "sniper rifle", 40, 6, 65, 8, 10),
        ("secondary", "broadsword", 30, 1, 1, 6, 0),
        ("secondary", "katana", 30, 3, 1, 4, 0),
        ("secondary", "falchion", 30, 1, 1, 4, 0),
        ("primary", "chainsaw", 60, 1, 1, 8, 0),
        ("primary", "coil gun", 60, 3, 50, 8, 0),
        ("primary", "flamethrower", 60, 1, 3, 10, 0),
        ("tertiary", "knife", 5, 0, 1, 3, 0),
        ("tertiary", "grenade", 15, None, 5, 5, 10),
        ("tertiary", "frag grenade", 20, None, 5, 8, 10),
        ("tertiary", "shuriken", 5, 0, 4, 2, 10),
        ("tertiary", "kunai", 5, 0, 3, 4, 10),
    ],
)
def test_the_weapon_table(slot, weapon, coins, bonus, squares, damage, shots):
    action, index = f"{slot}_enemy_0", ("primary", "secondary", "tertiary").index(slot)
    gap = min(squares, 31)
    position = level("1" + "." * (gap - 1) + "2" + "." * (gap < 31), [build("Ann", **{slot: weapon})], [armed("Bob")])
    assert position.ruleset.sheet(position.scenario.rosters[0][0])[0]["coins"] == coins
    assert position["Ann"].shots[index] == shots
    if bonus is not None:
        assert exchange(position, action)[0] == (4, 5 + bonus)
    with loaded(then=2):
        position.play(Ann=action)
    assert hurt(position) == {"Bob": damage}
    assert position["Ann"].shots[index] == max(0, shots - 1)
    if gap == squares:
        assert action not in position.play(Bob="move_e1").legal("Ann")


@pytest.mark.covers("VGQ-H7")
def test_an_empty_gun_takes_a_turn_to_reload():
    position = duel("1.2", {"primary": "shotgun", "secondary": "pistol", "tertiary": "shuriken"}, {})
    assert "reload" not in position.legal("Ann")
    position["Ann"].shots[0] = 1
    position.play(Ann="primary_enemy_0").play(Ann="secondary_enemy_0").play(Ann="tertiary_enemy_0")
    assert "primary_enemy_0" not in position.legal("Ann")
    assert list(position.play(Ann="reload")["Ann"].shots) == [8, 20, 9]


@pytest.mark.covers("VGQ-14", "VGQ-H7")
def test_thrown_weapons_come_in_tens():
    position = duel("1..2", {"primary": "katana", "tertiary": "grenade"}, {})
    for _ in range(10):
        position.play(Ann="tertiary_enemy_0")
    assert hurt(position) == {"Bob": 50}
    assert not {"tertiary_enemy_0", "reload"} & position.legal("Ann")


@pytest.mark.covers("VGQ-13")
def test_a_kunai_in_melee_uses_strength_and_is_kept():
    position = duel("12", {"tertiary": "kunai", "str": 9}, {})
    assert exchange(position, "tertiary_enemy_0")[0] == (4, 9)
    assert position.play(Ann="tertiary_enemy_0")["Ann"].shots[2] == 10


@pytest.mark.covers("VGQ-13", "VGQ-H5")
def test_a_coil_charge_adds_one_die_to_one_shot():
    position = duel("1.2", {"primary": "coil gun"}, {}).play(Ann="charge_coil")
    assert "charge_coil" not in position.legal("Ann")
    with loaded(then=1):
        position.play(Ann="primary_enemy_0").play(Ann="primary_enemy_0")
    assert [event["damage"] for event in position.happened("hurt")] == [5, 4]


@pytest.mark.covers("VGQ-H6")
@pytest.mark.parametrize(
    ("grenade", "victims"),
    [
        ("grenade", dict.fromkeys(["Bob", "Near", "Edge", "Below"], 5)),
        ("frag grenade", dict.fromkeys(["Bob", "Near", "Edge", "Below", "Far", "Ann"], 8)),
    ],
)
def test_a_grenade_hurts_everyone_in_radius_and_sight_with_no_roll(grenade, victims):
    reds = [armed("Ann", tertiary=grenade), armed("Edge"), armed("Below")]
    position = level(YARD, reds, [armed(name) for name in ("Bob", "Near", "Far", "Sheltered")])
    with loaded():
        position.play(Ann="tertiary_enemy_0")
    assert hurt(position) == victims


@pytest.mark.covers("VGQ-H1", "VGQ-H6")
@pytest.mark.parametrize(
    ("faces", "victims", "surprised"),
    [
        ([6, 1, 1, 1, 1, 1, 1, 6, 1, 1, 1, 1, 1, 1], {"Cal": 5, "Dee": 5}, False),
        ([1, 6, 6, 3], {}, False),  # the last is a tie
        ([1, 6, 6, 6], {}, True),
    ],
)
def test_flame_is_one_roll_that_each_on_its_line_opposes(faces, victims, surprised):
    weak = {"dfn": 1, "rfx": 1, "agi": 9}
    reds = [armed("Behind"), armed("Ann", primary="flamethrower", atk=1, agi=1), armed("Cal", **weak)]
    blues = [armed("Bob", **weak, armour="undercover vest"), armed("Dee", **weak), armed("Beyond")]
    position = level("112122", reds, blues)
    with loaded(*faces):
        position.play(Ann="primary_enemy_0")
    assert (hurt(position), position["Ann"].surprised) == (victims, surprised)


@pytest.mark.covers("VGQ-H1")
def test_flame_spares_those_beside_its_line():
    position = level(YARD, [armed("Ann", primary="flamethrower"), armed("Cal"), armed("Dee")], [armed("Bob")])
    position.play(Ann="move_e2").play(Ann="primary_enemy_0")
    assert [position.names[event["actor"]] for event in position.happened("defended")] == ["Cal", "Bob"]


@pytest.mark.covers("VGQ-H1")
def test_flame_is_fifteen_feet_wide():
    """On a diagonal, Cal's centre is 7.1 feet from the line and Dee's 14.1. The flame reaches 7.5 to each side."""
    drawing = "+---+---+---+\n| 1   1   1 |\n+   +   +   +\n|     2     |\n+---+---+---+"
    position = level(drawing, [armed("Ann", primary="flamethrower"), armed("Cal"), armed("Dee")], [armed("Bob")])
    position.play(Ann="primary_enemy_0")
    assert [position.names[event["actor"]] for event in position.happened("defended")] == ["Cal", "Bob"]


@pytest.mark.covers("VGQ-H1")
def test_a_target_who_steps_out_of_reach_wastes_the_turn():
    position = duel("12.", {}, {"agi": 9}).play(Ann="tertiary_enemy_0", Bob="move_e1")
    assert position.story()[-1] == "Ann has lost the target, and the turn"
    assert not position.happened("attacked")
