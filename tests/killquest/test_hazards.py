"""Whirlpools, traps, dust, fire walls, illusions, slime and tacks."""

import pytest

from kq_env.arena.state import ALIVE, DEAD
from kq_env.rulesets.killquest import state
from support.killquest import Zone, ann, blind, bob, gear, row, who

covers = pytest.mark.covers
PISTOL = ".22 pistol"


def pool(*lines, drawing="1w.2", **keys):
    """Ann has noticed every pool."""
    return Zone(drawing, ann(*lines, **{"con": 30} | keys), bob(iq=1))


@covers("MAP-7")
@pytest.mark.parametrize(("faces", "x"), [((1, 2), 2), ((1, 1, 4), 1)])
def test_a_known_pool_is_skirted_on_dex_against_ten(faces, x):
    assert pool(dex=8).move(*faces, Ann="move_e2").where("Ann") == (x, 0)


@covers("MAP-7")
def test_a_pool_is_entered_with_no_test_by_choice_or_unawares():
    assert pool().move(4, Ann="move_e1").happened("whirled")
    assert blind("1w.2", ann(iq=1), bob(iq=1)).move(4, Ann="move_e2").where("Ann") == (1, 0)


@covers("MAP-7")
@pytest.mark.parametrize(
    ("drawing", "faces", "x"), [("1w.2", (), 1), ("1w.w.w2", (1, 1), 3), ("1w.w.w2", (1, 2), 5), ("1w.w.w2", (2, 2), 3)]
)
def test_a_one_sweeps_to_another_pool_and_nothing_more(drawing, faces, x):
    zone = pool(drawing=drawing).move(1, *faces, Ann="move_e1")
    assert (zone.where("Ann"), len(zone.happened("whirled"))) == ((x, 0), 1)


@covers("MAP-7")
def test_a_two_stuns():
    zone = pool().move(2, 3, 5, Ann="move_e1")
    assert (zone.acts("Ann"), zone.moves("Ann"), zone.lost("Ann")) == ({"wait"}, {"wait"}, 0)


@covers("MAP-7", "MAP-8")
@pytest.mark.parametrize(("faces", "damage"), [((1, 2), 0), ((1, 1, *[3, 1] * 7), 21 // 2)])
def test_a_three_melts_all_metal_and_may_set_off_every_round(faces, damage):
    metal = ("flare", "knife", "brass knuckles", "taser", "lockpicks", "flashlight", "miner's helmet", "tool kit")
    rest = ["nightstick", "body armour", "rope", "gas mask"]
    zone = pool(gear(PISTOL, rounds=7, self_destruct=True), *metal, *rest, str=20).move(3, *faces, Ann="move_e1")
    assert sorted(zone.at("Ann", "worn") + zone.at("Ann", "pack")) == sorted(rest)
    assert (len(zone.kit("Ann")), zone.lost("Ann"), zone.lying(1, 0)) == (4, damage, [])


@covers("MAP-7")
def test_a_four_heals_everything():
    assert pool().wound("Ann", 20, 5).move(4, Ann="move_e1").lost("Ann") == 0


@covers("MAP-7")
def test_a_five_restores_what_was_spent_once_a_battle():
    zone = pool(gear(PISTOL, rounds=8), "flare", dex=1).act(then=1, Ann="fire_4_enemy_0").act(Ann="reload")
    zone.act(then=1, Ann="throw_flare_here").move(5, Ann="move_e1")
    assert [zone.amounts("Ann", item) for item in (PISTOL, "rounds", "flare")] == [[6], [2], [0]]
    zone.act(then=1, Ann="fire_4_enemy_0").move(Ann="move_w1").move(5, Ann="move_e1")
    assert zone.amounts("Ann", PISTOL) == [2]


@covers("MAP-7")
def test_a_five_copies_nothing_that_still_exists():
    zone = pool("knife").move(Ann="drop")
    restore = zone.save()
    assert not zone.move(5, Ann="move_e1").kit("Ann")
    restore()
    zone.move(then=1, Bob="move_w3").move(Bob="wait")
    assert not zone.move(5, then=1, Ann="move_e1").kit("Ann")


@covers("MAP-7", "GEAR-3")
def test_a_five_gives_no_second_shield():
    team = [bob(PISTOL, iq=1), who("Dan", "riot shield")]
    zone = (
        Zone(["12", "w", "2"], ann(gear("riot shield", left=1)), team[::-1])
        .slay("Dan")
        .act(then=3, Bob="fire_1_enemy_0")
    )
    zone.act(Ann="take_riot_shield").move(5, Ann="move_e1")
    assert zone.amounts("Ann", "riot shield") == [30]


@covers("MAP-7")
def test_a_six_lets_the_next_move_go_six_squares_through_walls():
    zone = pool(drawing=row("| 1   w D                 t   2 |")).move(6, Ann="move_e1")
    assert {"move_e6", "move_w1"} <= zone.moves("Ann")
    assert (zone.move(3, Ann="move_e5").where("Ann"), zone.lost("Ann")) == ((6, 0), 3)
    assert "move_w5" not in zone.moves("Ann")


@covers("MAP-9")
def test_a_trap_fires_once_on_the_unaware_and_a_known_one_is_stepped_over():
    zone = blind("1x.2", ann(iq=1), bob(iq=1)).move(2, 4, Ann="move_e2").move(Ann="move_w2")
    assert (zone.lost("Ann"), zone.where("Ann")) == (8, (0, 0))
    assert Zone("1x.2", ann(), bob(iq=1)).move(Ann="move_e3").square(1, 0).floor == state.TRAP


@covers("MAP-10")
def test_dust_blocks_sight_for_good_even_after_smoke_has_cleared_from_it():
    zone = (
        Zone("1c2", ann("smoke grenade"), bob())
        .move(Ann="move_e1")
        .act(then=1, Ann="throw_smoke_here")
        .move(Ann="move_w1")
    )
    assert not zone.rounds(8).sees("Ann", "Bob")


@covers("MAP-11")
def test_a_fire_wall_burns_at_each_crossing_and_lets_sight_and_shots_by():
    zone = Zone(row("| 1 f     2 |"), ann(PISTOL), bob())
    assert zone.defence() == 12
    assert zone.move(1, 2, 3, Ann="move_e2").move(1, 1, 2, Ann="move_w2").all("hurt", "damage") == [6, 4]


ILLUSION = row("|     1 i 2     |")


@covers("MAP-12")
def test_each_fighter_has_one_even_chance_against_an_illusion():
    drawing = row("| 1   c     i   D 2 |")
    fooled, sharp = (blind(drawing).move(face, Ann="move_e2") for face in (1, 2))
    assert "move_e1" not in fooled.move().moves("Ann")
    assert "move_e1" in sharp.moves("Ann") and not sharp.told("Bob")


@covers("MAP-12")
def test_sight_through_an_illusion_is_one_way_until_a_shot_comes_through():
    zone = blind(ILLUSION, ann(PISTOL), bob()).act(then=3, Ann="attack_wall_east")
    assert (zone.sees("Ann", "Bob"), zone.sees("Bob", "Ann")) == (True, False)
    assert zone.act(then=1, Ann="fire_1_enemy_0").sees("Bob", "Ann")


@covers("MAP-12")
def test_whoever_sees_someone_come_through_an_illusion_is_free_of_it():
    zone = blind(row("| 1     i     2 |")).move(Ann="run_east")
    assert (zone.where("Ann"), zone.lost("Ann")) == ((3, 0), 0)
    assert "move_w2" in zone.moves("Bob")


def mired(drawing="1s.2"):
    return Zone(drawing, ann(PISTOL), bob(iq=1)).move(Ann="move_e2")


@covers("MAP-16")
def test_slime_ends_the_move_and_allows_no_combat_move_but_hides_nothing():
    zone = mired()
    assert (zone.where("Ann"), zone.acts("Ann"), zone.sees("Bob", "Ann")) == ((1, 0), {"wait"}, True)
    assert zone.moves("Ann") == {"wait", "move_e1", "move_w1"}


@covers("MAP-16")
@pytest.mark.parametrize(("faces", "move", "x"), [((4, 5), "move_e1", 1), ((5, 5), "move_e1", 2), ((5, 5), "wait", 0)])
def test_str_against_eighteen_gets_out_onward_or_else_back(faces, move, x):
    zone = mired().move(*faces, Ann=move)
    assert (zone.where("Ann"), "dodge" in zone.acts("Ann")) == ((x, 0), x != 1)


@covers("MAP-16")
@pytest.mark.parametrize(("tenth", "status"), [(6, ALIVE), (1, DEAD)])
def test_ten_rounds_in_slime_kill(tenth, status):
    zone = mired()
    for _ in range(9):
        zone.move(1, 1)
    assert zone.move(tenth, tenth)["Ann"].status == status


def slime(zone):
    return [x for x in range(zone.world.width) if zone.square(x, 0).floor == state.SLIME]


@covers("MAP-17")
def test_each_attack_spreads_the_whole_mass_once_and_catches_whoever_is_there():
    zone = Zone(row("|     1   s   s     D 2 |"), ann(PISTOL), bob()).act(then=6, Ann="attack_floor_east")
    assert (slime(zone), zone.actors("mired")) == ([1, 2, 3, 4], ["Ann"])


@covers("MAP-17", "MAP-4")
def test_a_blast_spreads_slime_once():
    zone = (
        Zone("1...ss...2", ann("explosive grenade"), bob(iq=1))
        .act(then=6, Ann="throw_explosive_east")
        .rounds(1, then=6)
    )
    assert slime(zone) == [3, 4, 5, 6]


@covers("MAP-18")
@pytest.mark.parametrize(("iq", "move", "damage"), [(1, "move_e2", 4), (20, "move_e2", 0), (20, "move_e3", 4)])
def test_tacks_hurt_unless_known_and_walked_through(iq, move, damage):
    assert blind("1t..2", ann(iq=iq), bob(iq=1)).move(then=4, Ann=move).lost("Ann") == damage


@covers("MAP-18")
def test_tacks_take_one_square_off_both_rates_until_as_much_is_healed():
    zone = blind("1tt....2", ann("first aid kit", iq=1, str=20), bob(iq=1)).wound("Ann", 3).move(3, 2, Ann="move_e2")
    assert (zone["Ann"].walk, zone["Ann"].run) == (2, 3)
    assert zone.move().act(2, Ann="treat_self")["Ann"].walk == 2
    assert (zone.act(1, Ann="treat_self")["Ann"].walk, zone["Ann"].run) == (3, 4)


@covers("MAP-18", "HOUSE-2")
def test_tacks_freeze_nobody():
    zone = blind("1t.2", ann(iq=1, str=6, siz=6), bob(iq=1)).move(1, Ann="move_e1")
    assert (zone["Ann"].walk, zone["Ann"].run) == (1, 2)
