"""Walls, doors, locks, bases and the safe."""

import pytest

from kq_env import Batch
from kq_env.arena.board import blocked, edge
from kq_env.arena.grid import DOOR, PRIZE, SOUTH, square_at
from kq_env.rulesets.killquest import state
from support.killquest import WALLED, Zone, ann, blind, bob, gear, row

covers = pytest.mark.covers
DOORWAY = row("| 1 D     2 |")


def blows(zone, action, *damages):
    """Ann has STR 9, so each blow is one die."""
    for damage in damages:
        zone.act(damage, Ann=action)
    return zone


@covers("MAP-1", "MAP-3")
def test_a_hundred_damage_in_all_destroys_one_side_of_one_square():
    zone = blows(Zone(WALLED), "attack_wall_south", *[6] * 16, 3)
    assert not zone.sees("Ann", "Bob")
    assert zone.act(1, Bob="attack_wall_north").sees("Ann", "Bob")
    assert "move_s1" in zone.moves("Ann") and blocked(zone.world, square_at(1, 0), SOUTH)


@covers("MAP-3")
def test_outer_walls_cannot_be_breached():
    assert {name for name in Zone(WALLED).acts("Ann") if name.startswith("attack")} == {"attack_wall_south"}


@covers("MAP-3", "MAP-5")
def test_a_door_takes_forty_five_and_its_lock_ten_counted_apart():
    zone = blows(blows(Zone(DOORWAY), "attack_wall_east", *[6] * 7, 2), "attack_lock_east", 6, 3)
    assert "move_e1" not in zone.moves("Ann")
    restore = zone.save()
    assert "move_e1" in blows(zone, "attack_wall_east", 1).moves("Ann") and not zone.square(0, 0).floor
    restore()
    assert "move_e1" in blows(zone, "attack_lock_east", 1).rounds(3).moves("Ann")
    assert zone.known("Bob", 0, 0).floor == state.BROKEN_LOCK


@covers("CORE-5", "MAP-5")
def test_a_door_counts_as_last_seen():
    zone = blows(Zone(row("| 1 D   D 2 |")), "attack_lock_east", 6, 6)
    assert [edge(zone.view(name), square_at(0, 0), 1) == DOOR for name in ("Ann", "Bob")] == [False, True]


@covers("MAP-4")
def test_shots_at_an_object_roll_against_its_square_and_the_extra_shots():
    zone = Zone("1v2", ann(".22 pistol", dex=1), bob()).act(3, 4, 4, 4, 1, 1, 1, 1, 1, 1, Ann="attack_floor_east")
    assert (zone.all("rolled", "defence"), zone.all("rolled", "damage")) == ([2 + 6] * 4, [-1, 1, -1, -1])
    zone = Zone(DOORWAY, ann(".45 auto"), bob()).act(1, 1, Ann="attack_lock_east")
    assert (zone.amounts("Ann", ".45 auto"), zone.sees("Ann", "Bob")) == ([5], False)


@covers("MAP-4")
@pytest.mark.parametrize(("faces", "opened"), [((3, 3, 3), False), ((2, 3, 4), True)])
def test_a_blast_harms_an_object_by_the_damage_in_its_square(faces, opened):
    zone = (
        Zone(row("| 1     D 2 |"), ann("explosive grenade", con=40), bob())
        .act(then=1, Ann="throw_explosive_here")
        .act(*faces)
    )
    assert (zone.sees("Ann", "Bob"), zone.lost("Bob")) == (opened, 0)


@covers("MAP-6")
def test_no_shot_or_throw_enters_leaves_or_happens_in_a_base():
    for drawing in (["1b", "2"], ["1", "2b"], ["12b"]):
        acts = Zone(drawing, ann(".22 pistol", "flare"), bob()).acts("Ann")
        assert not {"fire_1_enemy_0", "throw_flare_enemy_0"} & acts
    assert "strike_enemy_0" in acts


@covers("MAP-6")
def test_a_grenade_falls_outside_a_base_but_its_blast_gets_in():
    zone = (
        Zone(["1", ".", ".", ".", "2b"], ann("explosive grenade"), bob())
        .act(then=6, Ann="throw_explosive_east")
        .act(5, 5, 2)
    )
    assert (zone.last("exploded", "square"), zone.lost("Bob")) == ([3, 0], 10)


@covers("MAP-6", "HOUSE-1")
def test_the_closing_fire_ends_a_bases_protection():
    zone = Zone(["1", "2b"], ann(".22 pistol"), bob(), fire=True, fire_round=2)
    assert ["fire_1_enemy_0" in zone.rounds(passed).acts("Ann") for passed in (0, 1)] == [False, True]


@covers("MAP-13")
def test_the_key_must_be_noticed_and_then_opens_every_lock_with_no_roll():
    zone = blind(row("|1k   v D   D 2 |"), ann(iq=9), bob())
    assert "take_master_key" not in zone.acts("Ann")
    zone.move(6, 6).act(Ann="take_master_key").move(Ann="move_e1").act(Ann="unlock_safe").act(Ann="unlock_east")
    zone.move(Ann="move_e1").act(Ann="unlock_east")
    assert (zone.lying(1, 0), zone.sees("Ann", "Bob"), zone.square(0, 0).floor) == (["treasure"], True, 0)


@covers("MAP-15", "WIN-7")
def test_the_safe_is_iq_against_twenty_and_its_trap_fires_once():
    zone = Zone(["1v", "2"], ann(iq=14), bob())
    zone.act(3, 3, 2, 4, Ann="crack_safe").act(3, 3, Ann="crack_safe")
    assert (zone.lost("Ann"), zone.lying(0, 0)) == (8, [])
    assert zone.act(3, 4, Ann="crack_safe").lying(0, 0) == ["treasure"]
    assert "crack_safe" not in zone.acts("Ann")


@covers("MAP-15")
def test_a_failed_pick_springs_the_trap_too():
    assert Zone(["1v", "2"], ann("lockpicks"), bob()).act(1, 1, 2, 3, Ann="unlock_safe").lost("Ann") == 6


@covers("MAP-15")
@pytest.mark.parametrize(
    ("last", "floor", "lying"),
    [
        ((1, 5), state.SAFE, []),
        ((1, 6), state.OPEN_SAFE, ["treasure"]),
        ((4, 5), state.OPEN_SAFE, ["treasure"]),
        ((4, 6), state.SAFE, []),  # restocked, by WIN-14
    ],
)
def test_sixty_damage_opens_the_safe_and_seventy_five_ruins_the_treasure(last, floor, lying):
    zone = Zone(["1v", "2"], ann(".45 revolver", str=10), bob())
    for damage in ((6, 6), (6, 3), last):
        zone.act(3, 3, *damage, Ann="shoot_safe_once")
    assert (zone.square(0, 0).floor, zone.lying(0, 0)) == (floor, lying)
    assert ("treasure" in zone.all("broke", "thing")) == (last == (4, 6))


@covers("MAP-15")
def test_the_whole_volley_counts_against_the_safe():
    zone = Zone(["1v", "2"], ann(gear(".45 revolver", rounds=3), str=10), bob()).act(then=6, Ann="attack_floor_here")
    assert (zone.last("broke", "thing"), zone.lying(0, 0)) == ("treasure", [])


@covers("MAP-19", "WIN-7")
@pytest.mark.parametrize("name", ["killzone", "by_the_book"])
def test_the_full_game_has_two_exits_a_safe_and_a_treasure(name):
    batch = Batch(name, games=3, compiled=False)
    batch.reset()
    squares = batch.engine.games["world"]["squares"]
    counts = [(squares["floor"] == floor).sum(1) for floor in (state.LOCKED_EXIT, state.SAFE)]
    assert [set(each) for each in (*counts, (squares["contents"] & PRIZE > 0).sum(1))] == [{2}, {1}, {1}]
