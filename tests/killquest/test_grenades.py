"""Grenades, the launcher and the rocket."""

import pytest

from kq_env.arena.grid import CLOUD, DANGER, DARK, LOOT
from kq_env.arena.state import DEAD
from support.killquest import SPOTTED, WALLED, Zone, ann, blind, bob, gear, row, sheet, who

covers = pytest.mark.covers
BOMB = "explosive grenade"


def landing(zone, roll, action="throw_explosive_enemy_0"):
    return tuple(zone.act(1, 1, roll // 2, roll - roll // 2, Ann=action).last("landed", "square"))


def thrown(*others, drawing="1...2", **keys):
    """Ann has landed a grenade at Bob's feet."""
    return Zone(drawing, ann(BOMB, con=40), [bob(**keys), *others]).act(then=6, Ann="throw_explosive_enemy_0")


def marks(zone, mark):
    return [x for x in range(zone.world.width) if zone.square(x, 0).marks & mark]


@covers("GREN-9", "GREN-10", "GREN-11", "GREN-12", "GREN-13")
def test_prices():
    assert [sheet(item)["price"] for item in (BOMB, "smoke grenade", "cs grenade", "flare", "law")] == [
        30,
        5,
        10,
        20,
        1500,
    ]


@covers("GREN-1")
def test_a_throw_is_one_check_and_two_initiative_and_spends_the_grenade():
    zone = Zone("1.2", ann("m-1", BOMB), bob()).act(6, 6, 1, 1, Ann="throw_explosive_enemy_0")
    assert (zone["Ann"].initiative, zone.at("Ann", "belt"), zone.at("Ann", "hand")) == (18, [], ["m-1"])


@covers("GREN-1")
def test_a_throw_needs_a_free_hand():
    assert "throw_explosive_east" not in Zone("1.2", ann(".22 pistol", "riot shield", BOMB), bob()).acts("Ann")


@covers("GREN-2", "GREN-5")
@pytest.mark.parametrize(("roll", "x"), [(8, 4), (7, 3), (4, 2), (3, 1)])
def test_a_square_defends_with_twice_its_distance_and_a_miss_falls_short(roll, x):
    assert landing(Zone("1...2", ann(BOMB, dex=1), bob(dodge=9)), roll) == (x, 0)


@covers("GREN-2")
def test_a_grenade_goes_to_the_square_declared_and_does_not_follow_a_diver():
    zone = Zone("1.2.", ann(BOMB, iq=6), bob()).act(then=6, Ann="throw_explosive_enemy_0", Bob="dive_east")
    assert (zone.last("landed", "square"), zone.where("Bob")) == ([2, 0], (3, 0))


@covers("GREN-3", "GREN-5")
@pytest.mark.parametrize(("roll", "square"), [(11, (2, 2)), (10, (2, 1)), (4, (2, 0))])
def test_out_of_sight_the_defence_is_tripled_along_the_open_path(roll, square):
    assert landing(Zone(SPOTTED, [ann(BOMB, dex=14), who("Cat")], bob()), roll) == square


@covers("GREN-3", "GREN-5", "MAP-2")
def test_under_open_sky_a_throw_goes_over_walls():
    def spotted(sky):
        return Zone(
            WALLED.replace("| 2             |", "| 2   1         |"), [ann(BOMB, dex=2), who("Cat")], bob(), sky=sky
        )

    assert "throw_explosive_enemy_0" not in spotted("ceiling").acts("Ann")
    assert [landing(spotted("open"), roll) for roll in (4, 5)] == [(0, 0), (0, 1)]


@covers("GREN-4", "ACT-10")
@pytest.mark.parametrize(("strength", "reach"), [(9, 4), (10, 5)])
def test_a_throw_carries_half_str_and_a_direction_means_full_range(strength, reach):
    zone = Zone("1....2..", ann(BOMB, str=strength), bob())
    assert ("throw_explosive_enemy_0" in zone.acts("Ann")) == (reach == 5)
    assert landing(zone, 12, "throw_explosive_east") == (reach, 0)


@covers("GREN-6")
def test_an_explosive_bursts_as_the_next_round_ends():
    zone = thrown()
    assert zone.known("Bob", 4, 0).contents == DANGER and zone.observe("Bob")["me.grenade_near"]
    assert not zone.move(Bob="move_w3").happened("exploded")
    zone.act(6, 6, 4)
    assert (zone.last("exploded", "square"), zone.lost("Bob"), zone.known("Bob", 4, 0).contents) == ([4, 0], 0, 0)


@covers("GREN-7")
def test_whoever_smothers_a_grenade_dies_and_saves_the_rest():
    zone = thrown(who("Dan"), who("Eve"), drawing="1...22")
    assert "smother" not in zone.acts("Dan")
    zone.act(Bob="smother", Eve="smother")
    assert (len(zone.happened("died")), zone.lost("Dan"), zone.happened("exploded")) == (1, 0, [])
    assert DEAD in (zone["Bob"].status, zone["Eve"].status)


@covers("GREN-8")
def test_a_grenade_thrown_back_keeps_its_fuse():
    zone = thrown().act(4, 4, 2, 3, 3, 1, 1, 6, 6, 5, 5, 2, Bob="throw_back_enemy_0")
    assert (zone.last("tested", "score", "need"), zone["Bob"].initiative) == ((9, 16), 7)
    assert (zone.lost("Ann"), zone.lost("Bob")) == (20, 0)


@covers("GREN-8")
@pytest.mark.parametrize("faces", [(3, 4), (4, 4, 3, 3, 3)], ids=["dex", "luck"])
def test_failing_either_roll_sets_it_off_at_once(faces):
    zone = thrown(who("Dan", iq=1), drawing="1...22").act(*faces, 5, 5, 3, Bob="throw_back_west", Dan="dive_west")
    assert (zone.lost("Bob"), zone.last("hurt", "damage"), len(zone.happened("exploded"))) == (30, 15, 1)


@covers("GREN-9", "GEAR-1", "ACT-5")
def test_one_roll_halves_with_each_square_and_only_armour_helps():
    team = [bob("riot shield"), who("Dan", "body armour", con=40), who("Eve"), who("Fay")]
    zone = Zone("1.2222", ann(BOMB), team).act(then=6, Ann="throw_explosive_enemy_0").act(4, 5, 3, 2, Bob="go_flat")
    assert [zone.lost(name) for name in zone.names] == [27 // 4, 27, 9 * (3 - 2) // 2, 27 // 4, 0]


@covers("GREN-10", "GREN-6")
def test_smoke_hides_its_square_at_once_and_for_a_die_of_rounds_more():
    zone = Zone("1.22", ann("smoke grenade"), [bob(), who("Dan")]).act(1, 1, 6, 6, 2, Ann="throw_smoke_enemy_0")
    assert (zone["Ann"].sees, zone["Bob"].sees, marks(zone, CLOUD)) == (0, 0, [2])
    assert zone.move(Ann="move_e2").sees("Ann", "Bob") and not zone.sees("Ann", "Dan")
    assert [marks(zone.rounds(1), CLOUD) for _ in range(2)] == [[2], []]


@covers("GREN-10", "MAP-10")
def test_a_cloud_shows_but_not_what_lies_in_it():
    zone = Zone(["1", ".", "c2", "2"], ann(), [who("Dan", "knife"), bob()]).slay("Dan").rounds(1)
    assert (zone.known("Ann", 2, 0).marks & CLOUD, zone.known("Ann", 2, 0).contents) == (CLOUD, 0)
    assert zone.move(Ann="move_e2").known("Ann", 2, 0).contents == LOOT


def gassed(*lines):
    zone = Zone(row("| 1           2 D   |"), ann("cs grenade"), bob(*lines, con=12))
    return zone.act(1, 1, 6, 6, 2, Ann="throw_cs_enemy_0", Bob="toggle_mask" if lines else "wait")


@covers("GREN-11")
def test_gas_fills_the_open_neighbours_and_from_the_next_round_costs_only_combat_moves():
    zone = gassed()
    assert (marks(zone, CLOUD), zone.happened("stunned")) == ([2, 3], [])
    assert "dodge" in zone.act(1, 5).acts("Bob")
    assert "move_w1" in zone.act(2, 3).moves("Bob")
    assert (zone.acts("Bob"), marks(zone, CLOUD), zone.lost("Bob")) == ({"wait"}, [], 0)


@covers("GEAR-8")
def test_a_mask_keeps_out_gas_but_does_not_see_through_it():
    zone = gassed("gas mask").act()
    assert (zone.happened("stunned"), zone["Bob"].sees) == ([], 0)


@covers("GREN-12")
def test_a_flare_lights_two_squares_round_for_good():
    zone = blind(["1", *"*****", "*2", "*"], ann("flare", iq=6), bob()).act(then=6, Ann="throw_flare_east")
    assert (marks(zone.rounds(8), DARK), zone.sees("Ann", "Bob")) == ([1, 7], True)


@covers("GREN-13", "GUN-5")
def test_the_law_is_one_shot_to_ten_squares_that_bursts_on_impact():
    zone = Zone("1..........22", ann("law", str=10), [bob(), who("Dan", con=40)])
    assert "launch_enemy_0" not in zone.acts("Ann")
    zone.move(Ann="move_e1").act(6, 6, 2, 3, 1, 5, Ann="launch_enemy_0")
    assert (zone.lost("Bob"), zone.lost("Dan"), zone["Ann"].initiative, zone.kit("Ann")) == (30, 15, 17, [])


@covers("GREN-13", "GREN-14")
def test_a_launcher_needs_sight_and_may_fall_short():
    assert "launch_enemy_0" not in Zone(SPOTTED, [ann("law", str=10), who("Cat")], bob(), sky="open").acts("Ann")
    zone = Zone("1........2", ann("law", str=10), bob()).act(then=1, Ann="launch_east")
    assert zone.last("exploded", "square") == [5, 0]


@covers("GREN-14")
def test_the_m203_sends_any_grenade_twelve_squares_and_reloads_in_a_still_round():
    loaded = gear("m203", grenade=BOMB, rounds=0)
    assert sheet(loaded)["price"] == 1030
    zone = Zone("1" + "." * 13 + "2", ann(loaded, "smoke grenade", str=15, dex=20), bob()).act(
        6, 6, 4, 4, 4, Ann="launch_east"
    )
    assert (zone.last("exploded", "square"), zone.lost("Bob"), zone["Ann"].initiative) == ([12, 0], 8, 17)
    assert not {"launch_east", "reload_launcher"} & zone.move(Ann="move_e1").acts("Ann")
    assert marks(zone.move().act(Ann="reload_launcher").act(6, 6, 3, Ann="launch_east"), CLOUD) == [13]
