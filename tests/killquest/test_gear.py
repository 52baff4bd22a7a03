"""Armour, shields, lights and the rest."""

import pytest

from kq_env.errors import KillQuestError
from kq_env.scenarios.files import checked
from support.killquest import RULES, Zone, ann, blind, bob, faults, gear, row, sheet, who

covers = pytest.mark.covers
PISTOL = ".22 pistol"


@covers(
    "GEAR-3", "GEAR-4", "GEAR-5", "GEAR-6", "GEAR-7", "GEAR-8", "GEAR-9", "GEAR-10", "GEAR-11", "GEAR-12", "GEAR-13"
)
@pytest.mark.parametrize(
    ("line", "dollars"),
    [
        ("riot shield", 200),
        (gear(PISTOL, rounds=0, scope=3), 600),
        ("lockpicks", 200),
        ("flashlight", 50),
        ("first aid kit", 400),
        ("gas mask", 50),
        ("miner's helmet", 80),
        (gear("tool kit", bonus=5), 100),
        (gear("rope", feet=35), 35),
        (gear("string", feet=30), 3),
        ("tape", 10),
    ],
)
def test_prices(line, dollars):
    assert sheet(line)["price"] == dollars


@covers("GEAR-4", "GEAR-10")
@pytest.mark.parametrize("line", [gear(PISTOL, scope=6), gear("tool kit", bonus=6)])
def test_a_bonus_stops_at_five(line):
    with pytest.raises(KillQuestError, match="less than or equal to 5"):
        checked(RULES.roster_file, {"fighters": [who("Ann", line)]}, "team")


@covers("GEAR-1")
def test_armour_takes_a_d2_off_the_multiplier_of_each_hit_down_to_nothing():
    zone = Zone("12", ann(PISTOL), bob("body armour"))
    zone.act(6, 6, 5, 3, 1, 6, 6, 5, 3, 2, 6, 6, 5, 1, 2, Ann="fire_3_enemy_0")
    assert zone.all("rolled", "damage") == [10, 5, 0]


@covers("GEAR-1")
def test_armour_helps_against_a_trap_but_not_against_fire():
    zone = blind(row("| 1   x f   D 2 |"), ann("body armour", iq=1, con=40), bob()).move(
        4, 3, 2, 2, 2, 2, Ann="move_e2"
    )
    assert zone.all("hurt", "damage") == [4 * (3 - 2), 6]


@covers("GEAR-2")
def test_armour_costs_more_from_siz_fourteen():
    assert [sheet("body armour", siz=siz)["price"] - sheet(siz=siz)["price"] for siz in (6, 13, 14, 15)] == [
        200,
        200,
        400,
        600,
    ]


@covers("GEAR-3")
@pytest.mark.parametrize(
    ("faces", "lost", "left"), [((1, 1), 0, 30), ((1, 2, 2, 3), 0, 24), ((5, 5, 2, 3), 0, 24), ((5, 6, 2, 3), 6, 30)]
)
def test_a_shield_takes_the_shots_that_only_its_eight_turned(faces, lost, left):
    zone = Zone("12", ann(PISTOL, dex=8), bob("riot shield")).act(*faces, Ann="fire_1_enemy_0")
    assert (zone.last("rolled", "defence"), zone.lost("Bob"), zone.amounts("Bob", "riot shield")) == (18, lost, [left])


@covers("GEAR-3")
def test_a_shield_breaks_at_thirty_and_lets_the_rest_through():
    zone = Zone("12", ann(".45 auto"), bob("riot shield")).act(3, 4, 6, 6, 3, 4, 1, 1, Ann="fire_2_enemy_0")
    assert (zone.lost("Bob"), zone.all("rolled", "defence"), zone.kit("Bob")) == (6 + 1, [20, 12], [])


@covers("GEAR-3")
def test_one_shield_each_and_it_must_be_in_hand():
    assert "only one riot shield" in faults("riot shield", "riot shield")
    assert Zone("12", ann(PISTOL), bob("m-1", "riot shield")).defence() == 10


@covers("GEAR-4")
def test_a_scope_adds_to_its_own_gun_in_any_mode():
    zone = Zone("12", ann(gear(PISTOL, scope=3), PISTOL, two_weapons=1), bob(dodge=20))
    assert zone.act(then=1, Ann="fire_1_enemy_0").all("rolled", "attack") == [12, 9]
    assert Zone("12", ann(gear("uzi", scope=5)), bob()).act(then=2, Ann="burst_enemy_0").last("rolled", "attack") == 14


@covers("GEAR-5", "ACT-9")
def test_picks_take_a_whole_round_and_both_hands_and_open_the_safe_too():
    zone = Zone("1v2", ann(PISTOL, "lockpicks"), bob()).move(Ann="move_e1")
    assert "unlock_safe" not in zone.acts("Ann")
    zone.move().act(3, 4, Ann="unlock_safe")
    assert (zone.last("tested", "score", "need"), zone.lying(1, 0), zone["Ann"].unready) == (
        (9, 15),
        ["treasure"],
        True,
    )


@covers("GEAR-6", "GEAR-9")
@pytest.mark.parametrize(
    ("lines", "lit"),
    [((PISTOL, "flashlight"), True), (("m-1", "flashlight"), False), (("m-1", "miner's helmet"), True)],
)
def test_a_light_lifts_the_dark_for_its_bearer_and_shows_the_bearer_to_all(lines, lit):
    zone = blind(["*1", "*", "*2"], ann(*lines, iq=9), bob(iq=1)).move(3, 3)
    assert (zone.sees("Ann", "Bob"), zone.sees("Bob", "Ann")) == (lit, lit)


@covers("GEAR-6")
def test_a_light_that_is_put_away_is_missed_at_once():
    zone = blind(["*1", "2"], ann(PISTOL, "flashlight", "m-1", str=10), bob(iq=1))
    assert zone.sees("Bob", "Ann")
    assert not zone.act(1, 1, 1, then=3, Ann="switch_and_attack_enemy_0").sees("Bob", "Ann")


@covers("GEAR-7")
def test_anyone_can_use_a_kit_which_is_a_pool_of_ten_points():
    zone = Zone("12", ann("first aid kit", con=40), bob()).wound("Ann", 1)
    zone.act(4, Ann="treat_self").wound("Ann", 30)
    for _ in range(3):
        zone.act(4, Ann="treat_self")
    assert (zone.all("healed", "hp"), zone.kit("Ann")) == ([1, 4, 4, 1], [])


@covers("GEAR-8")
def test_a_mask_takes_a_combat_move_on_or_off_and_rules_out_perception():
    zone = blind("1p2", ann("gas mask", iq=9), bob(iq=1)).act(Ann="toggle_mask")
    assert not zone.move().happened("noticed")
    assert zone.act(Ann="toggle_mask").move(6, 6).happened("noticed")


@covers("GEAR-11")
@pytest.mark.parametrize(("faces", "left"), [((3, 3, 3), ["rope"]), ((2, 3, 4), [])])
def test_twenty_damage_cuts_a_rope(faces, left):
    zone = Zone("1...22", ann("explosive grenade"), [who("Dan", "rope"), bob()]).slay("Dan")
    assert zone.act(then=6, Ann="throw_explosive_east").act(*faces).lying(4, 0) == left


@covers("GEAR-12")
def test_two_damage_cuts_a_known_tripwire():
    zone = Zone("1.2", ann("tape", "string", gadgeteer=1), bob(iq=1)).act(6, 6, Ann="build_trap").move(Ann="move_e1")
    assert zone.act(1, Ann="attack_floor_west").square(0, 0).floor
    assert not zone.act(2, Ann="attack_floor_west").square(0, 0).floor


@covers("GEAR-14")
@pytest.mark.parametrize("taker", ["Cat", "Bob"])
def test_a_rigged_weapon_hurts_only_whoever_else_takes_it_and_is_destroyed(taker):
    rigged = gear("brass knuckles", self_destruct=True)
    assert sheet(rigged)["price"] == 15
    zone = Zone(["12"], [ann(rigged), who("Cat", con=40)], bob("body armour"))
    zone.move(Ann="drop").act(Ann="take_brass_knuckles").move(Ann="drop").act(**{taker: "take_brass_knuckles"})
    assert {name: zone.lost(name) for name in zone.names if zone.lost(name)} == {taker: 5 * 6}
    assert not zone.lying(0, 0) and "brass knuckles" not in zone.at(taker, "hand")


@covers("GEAR-15")
def test_a_rig_on_other_gear_does_a_point_for_each_dollar():
    assert sheet(gear("tape", rig=7))["price"] == 17
    zone = Zone(["12", "2"], ann(), [who("Dan", gear("tape", rig=7)), bob()]).slay("Dan").act(Ann="take_tape")
    assert (zone.lost("Ann"), zone.kit("Ann")) == (7, [])
