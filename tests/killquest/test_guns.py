"""Guns, ammunition and melee weapons."""

import pytest

from kq_env.errors import KillQuestError
from kq_env.scenarios.files import checked
from support.killquest import RULES, Zone, ann, bob, faults, gear, sheet, who

covers = pytest.mark.covers
PISTOL = ".22 pistol"
# Rounds held, range, the least and most damage, STR, jams on doubles up to, dollars, single shots, bursts, hands.
GUNS = {
    "GUN-10": (".45 auto", 6, 4, (1, 36), 9, 2, 500, 6, False, 1),
    "GUN-11": (".38 revolver", 6, 4, (1, 24), 9, 0, 400, 4, False, 1),
    "GUN-12": (".45 revolver", 6, 4, (1, 36), 10, 0, 500, 4, False, 1),
    "GUN-13": (".357 magnum", 6, 5, (2, 42), 13, 0, 600, 4, False, 2),
    "GUN-14": (".44 magnum", 6, 6, (4, 49), 13, 0, 700, 4, False, 2),
    "GUN-15": (".22 pistol", 6, 6, (1, 18), 6, 0, 300, 4, False, 1),
    "GUN-16": ("tommy gun", 15, 5, (1, 36), 13, 3, 400, 0, True, 2),
    "GUN-17": ("m-16", 30, 9, (1, 18), 10, 2, 600, 6, True, 2),
    "GUN-18": ("m-1", 30, 9, (1, 18), 10, 1, 300, 6, False, 2),
    "GUN-19": ("ak-47", 25, 8, (1, 18), 10, 1, 700, 0, True, 2),
    "GUN-20": ("uzi", 15, 6, (1, 24), 9, 1, 800, 0, True, 2),
    "GUN-21": ("pump shotgun", 12, 3, (2, 36), 13, 2, 500, 3, False, 2),
    "GUN-22": ("auto shotgun", 12, 3, (2, 36), 15, 3, 800, 6, False, 2),
    "GUN-23": ("m203", 30, 9, (1, 18), 15, 2, 1000, 0, True, 2),
}


@covers("GUN-10", "GUN-11", "GUN-12", "GUN-13", "GUN-14", "GUN-15", "GUN-16")
@covers("GUN-17", "GUN-18", "GUN-19", "GUN-20", "GUN-21", "GUN-22", "GUN-23", "GUN-2", "GUN-3", "GUN-5", "GUN-6")
@pytest.mark.parametrize("rule", GUNS)
def test_each_gun_plays_as_listed(rule):
    name, holds, reach, damage, strength, jam, dollars, shots, bursts, hands = GUNS[rule]
    assert sheet(gear(name, rounds=0))["price"] == dollars
    assert not faults(name, str=strength) and "too heavy" in faults(name, str=strength - 1)
    zone = Zone("1" + "." * reach + "2", ann(gear(name, rounds=40), "flashlight", str=strength, dex=40), bob())
    assert (zone.amounts("Ann", name), zone["Ann"].lit) == ([holds], hands == 1)
    assert not any(action.endswith("enemy_0") for action in zone.acts("Ann"))
    modes = {action[:-8] for action in zone.move(Ann="move_e1").acts("Ann") if action.startswith(("fire", "burst"))}
    assert modes == {f"fire_{n + 1}" for n in range(shots)} | ({"burst"} if bursts else set())
    restore = zone.save()

    def shoot(*attack, then):
        restore()
        return zone.act(*[1, 1] * bursts, *attack, then=then, Ann="burst_enemy_0" if bursts else "fire_1_enemy_0")

    assert tuple(shoot(5, 6, then=face).all("rolled", "damage")[0] for face in (1, 6)) == damage
    assert zone["Ann"].initiative == (17 if rule >= "GUN-16" else 20)
    assert [face for face in range(1, 5) if shoot(face, face, then=6).happened("jammed")] == list(range(1, jam + 1))
    assert not shoot(1, 2, then=6).happened("jammed")


@covers("GUN-1")
def test_a_gun_too_heavy_is_carried_but_not_fired():
    zone = Zone("12", ann(".45 revolver", str=9), bob())
    assert zone.at("Ann", "hand") == [".45 revolver"] and "fire_1_enemy_0" not in zone.acts("Ann")
    assert "launch_enemy_0" not in Zone("12", ann("law", str=9), bob()).acts("Ann")


@covers("GUN-4")
def test_a_jam_wastes_its_round_and_stops_that_gun_but_not_the_other():
    zone = Zone("12", ann(gear(".45 auto", count=2), dex=20, two_weapons=1), bob(dodge=20))
    zone.act(1, 2, 2, 2, then=3, Ann="fire_3_enemy_0")
    assert (zone.amounts("Ann", ".45 auto"), len(zone.happened("rolled"))) == ([4, 3], 1 + 3)
    assert not any(held.jammed for held in zone.act(Ann="clear_jam").kit("Ann"))


@covers("GUN-4")
def test_clearing_a_jam_is_the_combat_move_after_any_move():
    zone = Zone("1..2", ann(".45 auto", dex=20), bob()).act(1, 1, Ann="fire_1_enemy_0")
    assert zone.lost("Bob") == 0 and "fire_1_enemy_0" not in zone.move(Ann="move_e2").acts("Ann")
    assert "fire_1_enemy_0" in zone.act(Ann="clear_jam").acts("Ann")


@covers("GUN-5")
def test_a_rifle_is_slow_only_when_it_is_fired():
    assert Zone(["12"], ann("m-1", str=10), bob()).act(then=1, Ann="strike_enemy_0")["Ann"].initiative == 20


@covers("GUN-7")
def test_a_burst_is_two_dice_of_bullets_up_to_the_load_with_no_penalty():
    zone = Zone("12", ann("uzi", dex=1), bob()).act(5, 4, then=3, Ann="burst_enemy_0")
    assert (zone.all("rolled", "defence"), zone.amounts("Ann", "uzi")) == ([10] * 9, [6])
    assert zone.act(6, 6, then=3, Ann="burst_enemy_0").last("fired", "shots") == 6


@covers("GUN-8")
@pytest.mark.parametrize(
    ("gun", "strength", "shielded"), [("uzi", 11, False), ("uzi", 12, True), (".44 magnum", 20, False)]
)
def test_an_uzi_takes_one_hand_at_str_twelve_and_a_magnum_always_two(gun, strength, shielded):
    assert Zone("12", ann(gun, "riot shield", str=strength), bob())["Ann"].shielded == shielded


@covers("GUN-8", "SKILL-7", "GUN-6")
def test_beside_a_pistol_an_uzi_fires_alone():
    zone = Zone("12", ann("uzi", PISTOL, str=12, dex=1, two_weapons=1), bob()).act(then=2, Ann="burst_enemy_0")
    assert zone.all("fired", "gun") == ["uzi"]


@covers("GUN-9", "MAP-13")
@pytest.mark.parametrize("item", ["plasma rifle", "master key", "treasure"])
def test_some_things_are_not_for_sale(item):
    with pytest.raises(KillQuestError, match=f"unknown item '{item}'"):
        checked(RULES.roster_file, {"fighters": [who("Ann", item)]}, "team")


@covers("AMMO-1")
def test_rounds_fit_one_model_and_types_do_not_mix_in_a_load():
    spares = gear("rounds", gun=".38 revolver", rounds=6), gear("rounds", gun=PISTOL, rounds=4, ammo="teflon")
    zone = Zone("12", ann(gear(PISTOL, rounds=1), *spares), bob("body armour"))
    assert "reload" not in zone.acts("Ann")
    zone.act(then=1, Ann="fire_1_enemy_0").act(Ann="reload")
    assert (zone.amounts("Ann", PISTOL), zone.amounts("Ann", "rounds")) == ([4], [6])
    assert zone.act(6, 6, 5, 1, Ann="fire_1_enemy_0").last("rolled", "damage") == 5


@covers("AMMO-1")
def test_a_shotgun_takes_rifle_rounds():
    assert sheet(gear("pump shotgun", rounds=10))["price"] == 505


def shot(ammo, *faces, wearing=()):
    return Zone("12", ann(gear(PISTOL, ammo=ammo)), bob(*wearing)).act(6, 6, *faces, Ann="fire_1_enemy_0")


@covers("AMMO-2")
def test_a_dum_dum_adds_to_the_multiplier_but_is_plain_against_armour():
    assert shot("dum-dum", 5, 3).lost("Bob") == 5 * 4
    assert shot("dum-dum", 5, 3, 1, wearing=["body armour"]).lost("Bob") == 5 * 2


@covers("AMMO-3")
def test_a_glaser_wounds_and_stuns_but_only_wounds_the_armoured():
    zone = shot("glaser", 2, 3, 4, 5)
    assert (zone.lost("Bob"), zone.last("stunned", "stun"), zone.moves("Bob")) == (6, 20, {"wait"})
    assert not shot("glaser", 2, 3, 1, wearing=["body armour"]).happened("stunned")


@covers("AMMO-3", "CORE-9")
def test_each_glaser_is_tested_alone():
    zone = Zone("12", ann(gear(PISTOL, ammo="glaser")), bob()).act(*(6, 6, 1, 1, 3, 6) * 2, Ann="fire_2_enemy_0")
    assert "move_w1" in zone.moves("Bob")


@covers("AMMO-4")
def test_teflon_ignores_armour_and_leaves_a_shield_whole():
    zone = shot("teflon", 5, 3, wearing=["body armour", "riot shield"])
    assert (zone.last("rolled", "defence", "damage"), zone.amounts("Bob", "riot shield")) == ((10, 15), [30])


@covers("AMMO-5")
def test_a_two_dollar_loader_fills_any_gun_and_no_round_is_lost():
    assert sheet("speed loader")["price"] == 2
    zone = Zone("1.2", ann(gear("m-1", rounds=50), "speed loader", str=10, dex=1), bob()).act(
        then=3, Ann="fire_5_enemy_0"
    )
    zone.move(Ann="move_e1").act(Ann="reload")
    assert [zone.amounts("Ann", item) for item in ("m-1", "rounds", "speed loader")] == [[30], [15], []]


@covers("MELEE-1")
def test_a_taser_only_stuns_again_and_again_through_armour():
    zone = Zone(["12"], ann("taser", str=20), bob("body armour"))
    for _ in range(2):
        assert zone.act(6, 6, 4, 5, Ann="strike_enemy_0").last("stunned", "stun", "result") == (20, "reels")
    assert (zone.lost("Bob"), sheet("taser")["price"]) == (0, 70)


@covers("MELEE-2", "MELEE-3", "MELEE-4", "GEAR-1")
@pytest.mark.parametrize(
    ("weapon", "dollars", "faces", "extra"),
    [("knife", 50, (3, 4), 7), ("brass knuckles", 10, (3,), 3), ("nightstick", 20, (3,), 5)],
)
def test_a_melee_weapon_adds_to_the_fists_and_armour_is_no_help(weapon, dollars, faces, extra):
    zone = Zone(["12"], ann(weapon), bob("body armour")).act(6, 6, 2, *faces, Ann="strike_enemy_0")
    assert (zone.lost("Bob"), sheet(weapon)["price"]) == (2 + extra, dollars)


@covers("MELEE-3", "MELEE-5")
@pytest.mark.parametrize(
    ("held", "action", "faces"), [("knife", "strike", 3), ("knife", "punch", 1), ("m-1", "strike", 1)]
)
def test_bare_hands_are_always_allowed_and_knuckles_add_to_no_other_blow(held, action, faces):
    zone = Zone(["12"], ann(held, "brass knuckles"), bob()).act(6, 6, *[2] * faces, Ann=f"{action}_enemy_0")
    assert zone.lost("Bob") == 2 * faces
