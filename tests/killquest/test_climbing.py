"""Walls under open sky, ledges, pits and rope."""

import pytest

from kq_env.rulesets.killquest.zone.furnishing import _clear_the_zone
from support.dice import odds
from support.killquest import RULES, WALLED, Zone, ann, blind, bob, gear, who

covers = pytest.mark.covers


def climber(*lines, drawing=WALLED, **keys):
    return blind(drawing, ann(*lines, **{"climbing": 1, "con": 30} | keys), bob(), sky="open")


def aloft(*lines, **keys):
    return climber(*lines, **keys).move(6, 6, Ann="climb_10_south")


def fallen(*team, drawing="1p..2", **keys):
    """Ann has walked into a pit that she had not seen."""
    return blind(drawing, [ann(iq=1, con=30, **keys), *team], bob(iq=1)).move(then=2, Ann="move_e2")


@covers("MAP-2")
def test_the_sky_is_open_on_even_odds():
    zone = Zone("12", sky="random")
    setup = RULES.setup.at(zone.scenario.setup, 0)
    assert odds(lambda: _clear_the_zone(zone.game, setup) or zone.world.open_sky) == {True: 0.5, False: 0.5}


@covers("MAP-2", "SKILL-15")
def test_climbing_needs_the_skill_open_sky_and_an_inner_wall():
    def climbs(zone):
        return {name for name in zone.moves("Ann") if name.startswith("climb")}

    assert climbs(climber()) == {"climb_5_south", "climb_10_south"}
    assert not climbs(climber(climbing=0)) | climbs(Zone(WALLED, ann(climbing=1), bob()))


@covers("MAP-2")
def test_from_the_top_one_sees_and_is_seen_over_walls():
    zone = aloft(".22 pistol")
    assert zone.sees("Ann", "Bob") and zone.sees("Bob", "Ann")
    assert zone.move().act(then=1, Ann="fire_1_enemy_0").last("rolled", "defence") == 8 + 2


@covers("SKILL-15", "ACT-9")
def test_a_climb_is_str_against_twice_the_feet_and_takes_the_turn_and_both_hands():
    zone = climber(".22 pistol", climbing=3).move(1, 1, Ann="climb_5_south")
    assert (zone.last("tested", "score", "need"), zone["Ann"].height, zone.acts("Ann")) == ((9, 10), 5, {"wait"})
    assert not zone.sees("Ann", "Bob")
    assert zone.move().acts("Ann") == {"wait"}
    assert zone.move(1, 1, Ann="climb_5_south")["Ann"].height == 10
    assert "ready_weapons" in zone.move().acts("Ann")


@covers("SKILL-15", "SKILL-13")
def test_a_failed_climb_is_a_fall_for_half_siz():
    zone = climber(siz=13).move(5, 6, Ann="climb_10_south")
    assert (zone["Ann"].height, zone.lost("Ann")) == (0, 6)


@covers("SKILL-15")
@pytest.mark.parametrize(("action", "square"), [("climb_down", (0, 0)), ("climb_over", (0, 1))])
def test_one_comes_down_on_either_side(action, square):
    zone = aloft().move(Ann=action)
    assert (zone.where("Ann"), zone["Ann"].height, zone.acts("Ann")) == (square, 0, {"wait"})


@covers("SKILL-15", "MAP-3")
def test_whoever_is_on_a_wall_falls_with_it():
    zone = blind(WALLED, ann(climbing=1), bob("tommy gun", str=13), sky="open").move(6, 6, Ann="climb_10_south")
    zone.act(then=6, Bob="attack_wall_north")
    assert (zone["Ann"].height, zone.last("hurt", "damage", "cause")) == (0, (4, "the fall"))


@covers("SKILL-15", "MAP-12")
def test_trying_to_climb_an_illusion_dispels_it():
    zone = climber(drawing=WALLED.replace("+---+---+---+   +", "+ i +---+---+   +")).move(Ann="climb_10_south")
    assert (zone["Ann"].height, zone.sees("Ann", "Bob")) == (0, True)


@covers("SKILL-12")
def test_only_an_acrobat_moves_along_the_top_and_only_by_the_same_wall():
    assert aloft().moves("Ann") == {"wait", "climb_down", "climb_over"}
    ledges = {name for name in aloft(acrobat=1).moves("Ann") if name.startswith("move")}
    assert {"move_e1", "move_e2", "move_s1_e2"} <= ledges
    assert "move_e3" not in ledges


@covers("SKILL-12")
@pytest.mark.parametrize(("dex", "square", "height"), [(3, (2, 0), 10), (2, (0, 0), 0)])
def test_a_ledge_is_dex_against_twice_the_squares_or_a_fall(dex, square, height):
    zone = aloft(acrobat=1, dex=dex).move(1, 1, then=1, Ann="move_e2")
    assert (zone.where("Ann"), zone["Ann"].height, zone.lost("Ann")) == (square, height, 0 if height else 4)


@covers("SKILL-13")
@pytest.mark.parametrize(("faces", "damage"), [((1, 2), 5), ((2, 2), 2)])
def test_an_acrobat_halves_a_fall_on_dex_against_twelve(faces, damage):
    assert climber(acrobat=1, siz=10).move(1, 1, *faces, Ann="climb_10_south").lost("Ann") == damage


@covers("MAP-14", "SKILL-13")
def test_an_unseen_pit_ends_the_move_for_half_siz_in_dice():
    zone = fallen(siz=13)
    assert (zone.where("Ann"), zone["Ann"].height, zone.lost("Ann")) == ((1, 0), -10, 6 * 2)
    assert fallen(siz=13, acrobat=1).lost("Ann") == 6


@covers("MAP-14")
@pytest.mark.parametrize(("dex", "strength", "score"), [(7, 6, 7), (6, 10, 8)])
def test_a_known_pit_is_passed_on_the_better_of_two_tests(dex, strength, score):
    def cross(roll):
        return Zone("1p.2", ann(dex=dex, str=strength), bob(iq=1)).move(1, roll - 1, then=1, Ann="move_e2").where("Ann")

    assert [cross(10 - score), cross(11 - score)] == [(1, 0), (2, 0)]


@covers("MAP-14")
def test_sight_in_and_out_of_a_pit_reaches_one_square():
    zone = fallen()
    assert not zone.move(Bob="move_w1").sees("Bob", "Ann") and not zone.sees("Ann", "Bob")
    assert zone.move(Bob="move_w1").sees("Bob", "Ann") and zone.sees("Ann", "Bob")


@covers("MAP-14")
def test_anyone_climbs_out_of_a_pit_and_a_slip_does_no_harm():
    zone = fallen(str=8)
    assert zone.moves("Ann") == {"wait", "climb_5_out", "climb_10_out"}
    heights = [zone.move(*faces, Ann="climb_5_out")["Ann"].height for faces in ((1, 2), (1, 1), (1, 2), (1, 2))]
    assert (heights, zone.lost("Ann")) == ([-5, -10, -5, 0], 8)


@covers("SKILL-15", "CARRY-7")
def test_treasure_must_be_dropped_to_climb():
    zone = blind(["1$", "p", "2"], ann(iq=1, str=10), bob(iq=1)).act(Ann="take_treasure").move(then=1, Ann="move_e1")
    assert zone.moves("Ann") == {"wait", "drop"}
    assert "climb_5_out" in zone.move(Ann="drop").moves("Ann")


@covers("GEAR-11")
def test_ten_feet_of_rope_haul_an_ally_out_of_a_pit_with_no_roll():
    assert "haul_ally_0" not in fallen(who("Cat", gear("rope", feet=9), iq=1)).acts("Cat")
    assert fallen(who("Cat", "rope", iq=1)).act(Cat="haul_ally_0")["Ann"].height == 0


@covers("GEAR-11")
def test_rope_hauls_an_ally_up_a_wall():
    zone = Zone(WALLED, [ann("rope", climbing=1), who("Cat")], bob(), sky="open").move(6, 6, Ann="climb_10_south")
    assert zone.move().act(Ann="haul_ally_0").sees("Cat", "Bob")


def test_a_test_at_a_pit_is_told_only_to_those_who_see_the_pit():
    drawing = "+---+---+\n| 2   1 |\n+---+   +\n| #   p |\n+---+---+"
    zone = Zone(drawing, ann(), bob(iq=1)).move(6, 6, Ann="move_s1")
    assert (zone.told("Ann"), zone.told("Bob")) == (["moved", "tested"], [])
