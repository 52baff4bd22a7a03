"""The six stats, and what follows from them."""

import pytest

from support.killquest import Zone, ann, blind, bob, faults, sheet, who

covers = pytest.mark.covers


@covers("STAT-1")
@pytest.mark.parametrize(
    ("stat", "dollars"), {"str": 30, "dex": 40, "con": 20, "siz": 10, "iq": 40, "luck": 30}.items()
)
def test_each_point_above_nine_has_a_flat_price(stat, dollars):
    assert [sheet(**{stat: score})["price"] for score in (9, 10, 20)] == [0, dollars, 11 * dollars]


@covers("STAT-2", "WIN-9")
def test_only_a_veteran_passes_twenty_and_at_double_the_price():
    assert "DEX 21 is above a new fighter's limit of 20" in faults(dex=21)
    assert not faults(dex=21, veteran=True)
    assert sheet(dex=22)["price"] - sheet(dex=20)["price"] == 160


@covers("STAT-3")
def test_a_stat_may_fall_to_six_with_no_refund():
    assert (faults(siz=6), sheet(siz=6, dex=10)["price"]) == ("", 40)
    assert "SIZ 5 is below 6" in faults(siz=5)


@covers("STAT-4")
def test_melee_uses_str_and_needs_the_same_square():
    zone = Zone("12", ann(str=14), bob())
    assert "strike_enemy_0" not in zone.acts("Ann")
    assert zone.move(Ann="move_e1").act(then=1, Ann="strike_enemy_0").last("rolled", "attack") == 14


@covers("STAT-5", "ACT-4", "ACT-5")
@pytest.mark.parametrize(("move", "defence"), [("wait", 12), ("dodge", 18), ("go_flat", 12), ("dive_east", 12)])
def test_melee_defence_is_dex_and_only_a_dodge_adds_to_it(move, defence):
    zone = Zone("1.2", ann(), bob("riot shield", dex=12, siz=6)).move(Bob="move_w2")
    assert zone.defence("strike_enemy_0", Bob=move) == defence


@covers("STAT-6")
def test_a_shot_uses_dex_costs_nothing_for_moving_and_reaches_exactly_its_range():
    zone = Zone("1......2", ann(".38 revolver", dex=15), bob())
    assert "fire_1_enemy_0" not in zone.move(Ann="move_e2").acts("Ann")
    assert zone.move(Ann="move_e1").act(then=1, Ann="fire_1_enemy_0").last("rolled", "attack", "defence") == (15, 16)


@covers("STAT-7")
@pytest.mark.parametrize(("siz", "modifier"), [(6, 2), (7, 1), (8, 0), (11, 0), (12, -1), (20, -9)])
def test_missile_defence_counts_distance_and_size(siz, modifier):
    assert Zone("1..2", ann(".22 pistol"), bob(siz=siz)).defence() == 8 + 6 + modifier


@covers("STAT-8")
@pytest.mark.parametrize("squares", [1, 2, 3])
def test_each_square_moved_this_round_adds_two(squares):
    zone = Zone("1..." + "." * (squares - 1) + "2", ann(".22 pistol"), bob()).move(Bob=f"move_w{squares}")
    assert [zone.defence(), zone.defence()] == [14 + 2 * squares, 14]


@covers("STAT-9")
def test_hit_points():
    assert [sheet(con=con, siz=siz)["hp"] for con, siz in ((9, 9), (9, 7), (20, 20))] == [11, 10, 25]


@covers("STAT-10")
@pytest.mark.parametrize(
    ("strength", "dice", "plus"), [(6, 1, 0), (11, 1, 0), (12, 2, 0), (17, 2, 0), (18, 3, 0), (20, 3, 2), (24, 3, 6)]
)
def test_bare_hands(strength, dice, plus):
    zone = Zone(["12"], ann(str=strength), bob()).act(6, 6, *[4] * dice, Ann="strike_enemy_0")
    assert zone.lost("Bob") == 4 * dice + plus


@covers("STAT-11", "HOUSE-2")
@pytest.mark.parametrize(
    ("strength", "siz", "dex", "rates"),
    [
        (9, 9, 9, (2, 3)),
        (8, 6, 20, (1, 3)),
        (9, 6, 20, (2, 4)),
        (9, 6, 6, (2, 3)),
        (20, 20, 20, (4, 6)),
        (40, 40, 40, (5, 6)),
        (1, 1, 1, (1, 2)),
    ],
)
def test_rates_are_added_then_rounded_to_nearest_within_limits(strength, siz, dex, rates):
    line = sheet(str=strength, siz=siz, dex=dex)
    assert (line["walk"], line["run"]) == rates


@covers("STAT-12", "SKILL-11")
@pytest.mark.parametrize(("square", "levels", "needed"), [("p", 0, 7), ("p", 2, 5), ("*p", 2, 11)])
def test_perception_is_iq_against_twelve_plus_distance_and_six_more_in_the_dark(square, levels, needed):
    zone = blind(["1", ".", ".", square, "2"], ann(iq=9, attentiveness=levels), bob(iq=1))
    low = (needed - 1) // 2
    assert not zone.move(low, needed - 1 - low).happened("noticed")
    assert zone.move(low + 1, needed - 1 - low).last("noticed", "floor", "square") == ("pit", [3, 0])


@covers("STAT-12")
def test_no_roll_is_made_beyond_half_iq():
    zone = blind("1....p2", ann(iq=9), bob(iq=1)).move()
    assert zone.move(6, 6, Ann="move_e1").happened("noticed")


@covers("STAT-13")
@pytest.mark.parametrize("letter", "pxtswk")
def test_hidden_things_get_one_roll_a_round_and_only_the_team_is_told(letter):
    zone = blind(f"11.{letter}2", [ann(iq=9), who("Cat", iq=1)], bob(iq=1))
    assert not zone.move(1, 1).act().known("Cat", 3, 0).floor
    zone.move(6, 6)
    assert zone.known("Cat", 3, 0).floor == zone.square(3, 0).floor != zone.known("Bob", 3, 0).floor
    assert (zone.told("Cat"), zone.told("Bob")) == (["noticed"], [])


@covers("STAT-13")
def test_plain_things_need_no_roll_and_hidden_ones_get_one_on_arrival():
    zone = blind("1bv$c2", ann(iq=1), bob())
    assert all(zone.known("Ann", x, 0).floor for x in (1, 2, 4))
    assert zone.known("Ann", 3, 0).contents
    assert Zone("1p2").known("Ann", 1, 0).floor


@covers("STAT-13")
def test_a_fighter_in_the_dark_needs_a_roll_each_round_unless_in_the_same_square():
    zone = blind(["1", "*2"], ann(".22 pistol", iq=12), bob())
    assert (zone.sees("Ann", "Bob"), zone.sees("Bob", "Ann")) == (False, True)
    assert "fire_1_enemy_0" in zone.move(4, 4).acts("Ann")
    assert "fire_1_enemy_0" not in zone.move(4, 3).acts("Ann")
    assert zone.move(then=1, Ann="move_e1").sees("Ann", "Bob")


@covers("STAT-14")
def test_the_higher_iq_acts_first_and_ties_are_drawn_afresh():
    def first(zone):
        return zone.act(then=1, Ann="strike_enemy_0", Bob="strike_enemy_0").actors("struck")[-2]

    unequal, equal = (Zone(["12"], ann(iq=iq, dex=30), bob(iq=10, dex=30)) for iq in (9, 10))
    assert {first(unequal) for _ in range(8)} == {"Bob"}
    assert {first(equal) for _ in range(12)} == {"Ann", "Bob"}


@covers("STAT-14")
def test_delays_add_up_and_may_go_below_zero():
    zone = Zone("12", ann("knife", "m-1", iq=9, str=10), bob()).act(then=1, Ann="switch_and_attack_enemy_0")
    assert zone["Ann"].initiative == 9 - 10 - 3
