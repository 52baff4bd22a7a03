"""Walking, running and charging."""

import pytest

from support.killquest import CORNER, Zone, ann, blind, bob, gear, row, who

covers = pytest.mark.covers
SWIFT = {"dex": 20, "str": 15}  # walks 2, runs 4
LONG_WAY = """
+---+---+---+---+---+---+
|     1                 |
+---+---+   +---+---+---+
| #   # | 2 | #   #   # |
+---+---+---+---+---+---+
"""


@covers("MOVE-1", "MOVE-2")
def test_a_move_is_any_walk_or_exactly_a_run():
    moves = Zone("1......2", ann(**SWIFT), bob()).moves("Ann")
    assert moves == {"wait", "move_e1", "move_e2", "move_e4", "run_east", "charge_enemy_0"}


@covers("MOVE-1")
@pytest.mark.parametrize("pit", [("p", " "), (" ", "p")])
def test_of_equal_paths_a_move_takes_the_one_without_a_known_hazard(pit):
    drawing = "+---+---+\n|12   {} |\n+   +   +\n| {}     |\n+---+---+".format(*pit)
    zone = Zone(drawing, ann(), bob(iq=1)).move(Ann="move_s1_e1")
    assert (zone.where("Ann"), zone.happened("tested")) == ((1, 1), [])


@covers("MOVE-2")
def test_a_run_may_turn_corners():
    assert Zone(CORNER, ann(**SWIFT), bob()).move(Ann="move_s2_e2").where("Ann") == (2, 2)


@covers("MOVE-2")
def test_a_runner_makes_no_perception_roll():
    zone = blind("1....p2", ann(iq=9), bob(iq=1)).move(Ann="run_east")
    assert (zone.where("Ann"), zone.happened("noticed")) == ((3, 0), [])
    assert zone.move(6, 6).happened("noticed")


@covers("MOVE-3")
@pytest.mark.parametrize("drawing", [row("|2 1    |"), row("| 1     D 2 |")], ids=["wall", "door"])
@pytest.mark.parametrize(("build", "dice"), [({}, 1), (SWIFT, 2)])
def test_a_runner_who_hits_something_takes_half_the_rate_in_dice(drawing, build, dice):
    zone = Zone(drawing, ann(**build), bob()).move(*[5] * dice, Ann="run_east")
    assert (zone.where("Ann"), zone.lost("Ann"), zone.game.scar_count) == ((1, 0), 5 * dice, 0)


@covers("MOVE-4")
def test_nobody_blocks_and_leaving_provokes_nothing():
    zone = Zone("12.").move(Ann="move_e2", Bob="move_w1")
    assert (zone.where("Ann"), zone.where("Bob"), {event["kind"] for event in zone.events}) == (
        (2, 0),
        (0, 0),
        {"moved"},
    )


@covers("MOVE-4")
@pytest.mark.parametrize(("flight", "end"), [("move_w1", 1), ("move_e1", 3), ("move_e2", 3)])
def test_a_charge_follows_the_moves_and_stops_at_its_enemy_or_its_rate(flight, end):
    zone = Zone("1.2..").move(Ann="charge_enemy_0", Bob=flight)
    assert (zone.where("Ann"), zone["Ann"].ran) == ((end, 0), True)


@covers("MOVE-4")
def test_charges_go_by_initiative():
    assert Zone("1..2").move(Ann="charge_enemy_0", Bob="charge_enemy_0").where("Bob") == (3, 0)
    assert Zone("1..2", ann(iq=8), bob()).move(Ann="charge_enemy_0", Bob="charge_enemy_0").where("Bob") == (0, 0)


@covers("MOVE-4")
def test_a_charge_goes_to_where_the_enemy_was_last_seen():
    zone = Zone(
        CORNER.replace("| 1         |", "| 1       2 |").replace("| 2 |\n+---+---+---+", "|   |\n+---+---+---+")
    )
    zone.move(Ann="charge_enemy_0", Bob="move_s2")
    assert (zone.where("Ann"), zone.where("Bob")) == ((2, 0), (2, 2))


@covers("MOVE-5")
def test_a_combat_move_follows_any_move_but_a_job_needs_stillness():
    jobs = {"reload", "switch_weapons", "treat_self"}
    zone = Zone("1..2", ann(gear(".22 pistol", rounds=12), "knife", "first aid kit"), bob()).wound("Ann", 1)
    zone.act(then=1, Ann="fire_1_enemy_0")
    assert jobs <= zone.acts("Ann")
    assert zone.move(Ann="move_e3").acts("Ann") & {*jobs, "fire_1_enemy_0"} == {"fire_1_enemy_0"}


@covers("RND-3")
def test_a_walker_stops_on_first_sighting_an_enemy():
    zone = Zone(LONG_WAY).move(Ann="move_e2")
    assert (zone.where("Ann"), zone["Ann"].moved) == ((2, 0), 1)
    assert zone.move(Ann="move_e2").where("Ann") == (4, 0)


@covers("RND-3")
def test_a_runner_carries_on_and_remembers_but_cannot_shoot_at_a_glimpse():
    zone = Zone(LONG_WAY, ann(".22 pistol"), bob()).move(Ann="move_e3")
    seen = zone.observe("Ann")
    assert (zone.where("Ann"), seen["enemies.0.present"], seen["enemies.0.dx"], seen["enemies.0.in_my_sight"]) == (
        (4, 0),
        1,
        -2,
        0,
    )
    assert "fire_1_enemy_0" not in zone.acts("Ann")


@covers("RND-3")
def test_an_unnoticed_enemy_stops_nobody():
    zone = blind(LONG_WAY.replace("| 2 |", "|*2 |"), ann(iq=9), bob()).move(then=1, Ann="move_e2")
    assert zone.where("Ann") == (3, 0)


@covers("RND-3")
def test_movers_advance_together():
    zone = Zone(CORNER.replace("| 1         |", "|     1     |"), ann(), bob()).move(Ann="move_s1_e1", Bob="move_n2")
    assert (zone.where("Ann"), zone.where("Bob")) == ((2, 0), (2, 1))


@covers("ACT-10")
def test_attacks_name_the_six_nearest_enemies():
    zone = Zone("12222222", ann("m-1", str=10), [who(f"E{n}") for n in range(7)])
    assert {name for name in zone.acts("Ann") if name.startswith("aim_")} == {f"aim_enemy_{slot}" for slot in range(6)}
    assert zone.act(then=3, Ann="aim_enemy_5").last("fired", "target") == zone.seat("E5")
