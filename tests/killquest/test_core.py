"""Dice, distance, sight, death and lost turns."""

import pytest

from kq_env.arena.state import DEAD
from support.killquest import CORNER, WALLED, Zone, ann, bob, gear, row, sheet, who

covers = pytest.mark.covers
ROOM = """
+---+---+---+
| 1         |
+   +   +   +
|           |
+   +   +   +
|         2 |
+---+---+---+
"""


@covers("CORE-1")
@pytest.mark.parametrize(
    ("dex", "faces", "hit"), [(9, (3, 4), False), (9, (4, 4), True), (4, (6, 6), False), (15, (1, 1), True)]
)
def test_an_attack_must_exceed_the_defence_and_no_roll_is_automatic(dex, faces, hit):
    zone = Zone("1...2", ann(".22 pistol", dex=dex), bob()).act(*faces, then=1, Ann="fire_1_enemy_0")
    assert (zone.last("rolled", "defence"), zone.lost("Bob")) == (16, hit)


@covers("CORE-2", "GEAR-5")
def test_a_test_must_exceed_its_number():
    zone = Zone(row("| 1 D 2 |"), ann("lockpicks"), bob())
    assert not zone.act(3, 3, Ann="unlock_east").sees("Ann", "Bob")
    assert zone.act(3, 4, Ann="unlock_east").sees("Ann", "Bob")


@covers("CORE-3", "CORE-11")
@pytest.mark.parametrize(("faces", "lands"), [((4, 4), [2, 0]), ((4, 5), [0, 0])])
def test_a_save_must_be_under_luck_and_a_fumbled_grenade_drops_live(faces, lands):
    zone = Zone("1.2", ann("explosive grenade", luck=9), bob()).act(*faces, then=6, Ann="throw_explosive_enemy_0")
    assert zone.last("landed", "square") == lands
    assert zone.rounds(1).last("exploded", "square") == lands


@covers("CORE-4")
def test_fractions_round_down_but_money_is_exact():
    assert sheet(siz=11)["hp"] == 11
    assert sheet(gear("rounds", gun=".22 pistol", rounds=1, ammo="dum-dum"))["price"] == 0.11


@covers("CORE-5")
def test_distance_has_no_diagonals():
    assert Zone(ROOM, ann(".22 pistol"), bob()).defence() == 8 + 2 * 4
    assert Zone(["12"], ann(".22 pistol"), bob()).defence() == 8
    assert Zone(ROOM).move(Ann="move_s1_e1")["Ann"].moved == 2


@covers("CORE-5")
def test_round_a_corner_distance_is_by_open_path():
    assert "move_s1" not in Zone(WALLED).moves("Ann")
    zone = (
        Zone(WALLED, ann("explosive grenade", con=40), bob()).act(then=1, Ann="throw_explosive_here").rounds(1, then=2)
    )
    assert (zone.lost("Ann"), zone.lost("Bob")) == (8, 0)


@covers("CORE-6")
@pytest.mark.parametrize(
    ("drawing", "seen"),
    [
        (ROOM, True),
        (CORNER, False),
        (row("| 1 D 2 |"), False),
        (ROOM.replace("| 1         |", "| 1     |   |"), True),
        (ROOM.replace("| 1         |", "| 1 |       |"), False),
    ],
    ids=["open", "corner", "door", "wall clear of the line", "wall at a corner on the line"],
)
def test_sight_is_mutual_and_stopped_by_walls_and_doors(drawing, seen):
    zone = Zone(drawing)
    assert (zone.sees("Ann", "Bob"), zone.sees("Bob", "Ann")) == (seen, seen)


@covers("CORE-6", "STAT-6")
def test_fighters_block_no_line_and_misses_hit_nobody():
    zone = Zone("1122", [ann(".22 pistol", dex=1), who("Cat")], [who("Dan"), bob()]).act(then=1, Ann="fire_1_enemy_1")
    assert zone.last("rolled", "target") == zone.seat("Bob")
    assert not any(map(zone.lost, zone.names))


@covers("CORE-7")
def test_each_factor_keeps_its_own_plus():
    zone = Zone("12", ann(".44 magnum", str=13), bob()).act(6, 6, 2, 4, Ann="fire_1_enemy_0")
    assert zone.lost("Bob") == 3 * 5


@covers("CORE-8")
def test_the_dead_do_not_act_and_leave_their_gear():
    zone = Zone("12", ann(".22 pistol"), who("Bob", ".38 revolver", "rope")).wound("Bob", 1)
    zone.act(6, 6, 5, 2, Ann="fire_1_enemy_0", Bob="fire_1_enemy_0")
    assert (zone["Bob"].status, zone.actors("fired"), zone.lying(1, 0)) == (DEAD, ["Ann"], [".38 revolver", "rope"])


@covers("CORE-8")
def test_wounds_cost_nothing_and_healing_stops_at_the_maximum():
    zone = Zone("12", ann(".22 pistol", "first aid kit"), bob()).wound("Ann", 10)
    assert zone.act(then=1, Ann="fire_1_enemy_0").last("rolled", "attack") == 9
    assert zone.wound("Ann", -9).act(4, Ann="treat_self").lost("Ann") == 0


@covers("CORE-9", "CORE-4")
@pytest.mark.parametrize(("con", "faces", "reels"), [(9, (2, 2), False), (9, (5, 1), True), (12, (2, 3), True)])
def test_stun_tells_at_half_con_and_is_never_summed(con, faces, reels):
    zone = Zone(["12"], ann("taser"), bob(con=con))
    for _ in range(2):
        zone.act(6, 6, *faces, Ann="strike_enemy_0")
        assert (zone.lost("Bob"), zone["Bob"].lost_move) == (0, reels)


@covers("CORE-10")
def test_stunned_before_acting_it_loses_this_combat_move_its_defence_and_the_next_move():
    zone = Zone(["1", "1", "2"], [who("Cat", "taser", iq=30), ann(".22 pistol")], bob(".22 pistol", con=9, siz=11))
    zone.move(Bob="move_w2").act(
        6, 6, 6, 6, 1, 1, 1, 1, Cat="strike_enemy_0", Ann="fire_1_enemy_0", Bob="fire_1_enemy_0"
    )
    assert (zone.actors("fired"), zone.last("rolled", "defence")) == (["Ann"], 8 + 2)
    assert zone.moves("Bob") == {"wait"}
    assert "dodge" in zone.acts("Bob")


@covers("CORE-10")
def test_stunned_after_acting_it_loses_the_whole_next_round_but_only_one():
    zone = Zone(["12", "."], ann("taser"), bob(con=9)).act(6, 6, 6, 6, Ann="strike_enemy_0", Bob="go_flat")
    assert zone.moves("Bob") == zone.acts("Bob") == {"wait"}
    assert "move_e1" in zone.moves("Bob")
    assert "dodge" in zone.acts("Bob")
