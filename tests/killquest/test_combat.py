"""The round, and the combat moves."""

import pytest

from support.killquest import Zone, ann, bob, gear, row, who

covers = pytest.mark.covers
PISTOL = ".22 pistol"
LOADERS = gear("speed loader", count=2)
AMBUSH = """
+---+---+---+---+---+
| 1                 |
+---+---+---+---+   +
| #   #   #   # | 2 |
+---+---+---+---+---+
"""


def indy_and_lara(*loaders, **indy):
    guns = gear(".45 auto", count=2, rounds=24)
    lara = who("Lara", guns, *loaders, dex=20, iq=19, skills={".45 auto": 2, "two weapons": 1})
    zone = Zone(AMBUSH, lara, who("Indy", ".45 revolver", str=10, iq=17, **indy))
    assert not zone.sees("Lara", "Indy")
    return zone.move(Indy="move_n1").act(then=6, Lara="fire_6_enemy_0", Indy="go_flat")


@covers("EX-1", "RND-2", "RND-4")
def test_lara_cannot_hit_indy_but_must_empty_both_guns():
    zone = indy_and_lara()
    assert [(each["attack"] + each["roll"], each["defence"]) for each in zone.happened("rolled")] == [(34, 38)] * 12
    assert (zone.lost("Indy"), zone.amounts("Lara", ".45 auto")) == (0, [0, 0])
    assert zone.acts("Indy") == {"wait"}
    assert "reload" in zone.acts("Lara") and "fire_1_enemy_0" not in zone.acts("Lara")


@covers("EX-1", "ACT-8")
def test_an_acrobat_indy_fires_first_even_if_lara_has_speed_loaders():
    zone = indy_and_lara(LOADERS, acrobat=1).act(1, 1, then=1, Lara="fire_6_enemy_0", Indy="fire_1_enemy_0")
    assert (zone["Lara"].initiative, zone.actors("fired")[2:]) == (14, ["Indy", "Lara", "Lara"])


@covers("RND-1")
def test_a_round_is_everyones_move_and_then_everyones_combat_move():
    zone = Zone("1.2", ann(PISTOL), bob())
    assert not zone.moves("Ann") & zone.acts("Ann") - {"wait"}
    assert zone.world.round == 1
    assert (zone.act().world.round, zone.world.step) == (2, 0)


@covers("RND-2", "ACT-4", "ACT-5", "ACT-6", "STAT-8")
@pytest.mark.parametrize(("move", "bonus"), [("wait", 4), ("dodge", 4 + 6), ("go_flat", 12), ("dive_east", 10)])
def test_a_defence_counts_from_the_reveal_and_only_a_dodge_adds_to_movement(move, bonus):
    assert Zone("1...2", ann(PISTOL), bob()).move(Bob="move_w2").defence(Bob=move) == 8 + 4 + bonus


@covers("RND-4")
def test_shots_at_the_dead_are_still_fired():
    zone = Zone("112", [ann(PISTOL, iq=10), who("Cat", PISTOL, iq=20)], who("Bob"))
    zone.act(then=6, Cat="fire_2_enemy_0", Ann="fire_3_enemy_0")
    assert (zone.amounts("Cat", PISTOL), zone.amounts("Ann", PISTOL), len(zone.happened("wasted"))) == ([4], [3], 4)


@covers("RND-4", "ACT-6")
@pytest.mark.parametrize(
    ("drawing", "dive"),
    [
        ("1...2.", "east"),
        ("1.2b", "east"),
        (AMBUSH.replace("| 2 |", "|   |").replace("1                 |", "1               2 |"), "south"),
    ],
    ids=["range", "a base", "sight"],
)
def test_a_quicker_diver_gets_out_of(drawing, dive):
    zone = Zone(drawing, ann(".38 revolver", iq=6), bob()).act(then=6, Ann="fire_2_enemy_0", Bob=f"dive_{dive}")
    assert (zone.amounts("Ann", ".38 revolver"), zone.lost("Bob")) == ([4], 0)


@covers("ACT-1", "ACT-6")
def test_a_blow_at_one_who_has_dived_away_finds_nobody():
    zone = Zone(["12", "."], ann(iq=6), bob()).act(Ann="strike_enemy_0", Bob="dive_east")
    assert (len(zone.happened("struck")), len(zone.happened("wasted"))) == (1, 1)


@covers("ACT-2")
def test_aiming_adds_two_dice_to_the_defence_and_doubles_after_armour():
    zone = Zone("12", ann(gear(".38 revolver", count=2), dex=20, two_weapons=1), bob("body armour"))
    zone.act(2, 3, 1, 2, 5, 4, 1, Ann="aim_enemy_0")
    assert zone.last("rolled", "defence", "damage") == (10 + 5, 5 * (4 - 1) * 2)
    assert zone.amounts("Ann", ".38 revolver") == [5, 6]


@covers("ACT-2")
def test_an_aimed_blow_is_doubled_but_stun_and_bursts_are_not():
    assert Zone(["12"], ann(), bob()).act(1, 2, 6, 6, 4, Ann="aimed_strike_enemy_0").last(
        "rolled", "defence", "damage"
    ) == (12, 8)
    assert (
        Zone(["12"], ann("taser"), bob()).act(1, 2, 6, 6, 2, 3, Ann="aimed_strike_enemy_0").last("stunned", "stun") == 6
    )
    assert "aim_enemy_0" not in Zone("12", ann("uzi"), bob()).acts("Ann")


@covers("ACT-3")
@pytest.mark.parametrize("shots", range(1, 7))
def test_each_extra_shot_adds_two_to_the_defence_against_all_of_them(shots):
    zone = Zone("12", ann(".45 auto", dex=1), bob()).act(then=3, Ann=f"fire_{shots}_enemy_0")
    assert zone.all("rolled", "defence") == [10 + 2 * (shots - 1)] * shots


@covers("ACT-4")
def test_a_dodge_works_against_everyone_for_one_round_and_costs_no_turn():
    zone = Zone("121", [ann(PISTOL, dex=1), who("Cat", PISTOL, dex=1)], bob())
    zone.act(then=1, Ann="fire_1_enemy_0", Cat="fire_1_enemy_0", Bob="dodge")
    assert zone.all("rolled", "defence") == [16, 16]
    assert "move_e1" in zone.moves("Bob")
    assert zone.defence() == 10


@covers("ACT-5", "ACT-6", "SKILL-14")
@pytest.mark.parametrize(("move", "x"), [("go_flat", 1), ("dive_east", 2)])
@pytest.mark.parametrize(("acrobat", "faces", "recovers"), [(0, (), False), (3, (1, 2), False), (1, (2, 2), True)])
def test_getting_up_costs_a_turn_unless_an_acrobat_beats_twelve(move, x, acrobat, faces, recovers):
    zone = Zone("12.", ann(PISTOL), bob(acrobat=acrobat)).act(*faces, Bob=move)
    assert zone.where("Bob") == (x, 0)
    assert ("move_w1" in zone.moves("Bob"), "dodge" in zone.acts("Bob")) == (recovers, recovers)
    assert zone.defence() == 8 + 2 * x


@covers("ACT-6", "MAP-11")
def test_a_dive_meets_whatever_is_in_the_way():
    zone = Zone(row("| 1 f 2 |")).act(6, 6, 6, Ann="dive_east")
    assert zone.actors("died") == ["Ann"]


@covers("ACT-7")
@pytest.mark.parametrize(("weapon", "deed"), [(".38 revolver", "fired"), ("uzi", "fired"), ("knife", "struck")])
def test_a_switch_in_haste_is_a_check_on_three_dice_and_ten_initiative(weapon, deed):
    zone = Zone(["12"], ann(PISTOL, weapon), bob()).act(4, 4, 4, then=2, Ann="switch_and_attack_enemy_0")
    assert (zone.at("Ann", "hand"), zone.at("Ann", "holster"), zone.actors(deed)) == ([weapon], [PISTOL], ["Ann"])
    assert zone["Ann"].initiative == 10 - 3 * (weapon == "uzi")


@covers("ACT-7", "CORE-11")
def test_a_fumbled_switch_drops_the_new_weapon_and_loses_the_attack():
    zone = Zone("12", ann(PISTOL, ".38 revolver"), bob()).act(4, 4, 5, Ann="switch_and_attack_enemy_0")
    assert (zone.at("Ann", "hand"), zone.lying(0, 0), zone.happened("fired")) == ([PISTOL], [".38 revolver"], [])


@covers("ACT-7", "ACT-10")
def test_a_whole_round_switches_with_no_check_and_goes_round_the_kit():
    zone = Zone("12", ann(PISTOL, ".38 revolver", "knife"), bob())
    assert [zone.act(Ann="switch_weapons").at("Ann", "hand")[0] for _ in range(3)] == [".38 revolver", "knife", PISTOL]


@covers("ACT-7")
def test_the_old_weapon_is_dropped_if_there_is_no_room_for_it():
    zone = Zone("12", ann("m-1", gear(PISTOL, count=3), str=10), bob()).act(Ann="switch_weapons")
    assert zone.lying(0, 0) == ["m-1"]


def emptied(*lines, count=1):
    zone = Zone("1....2", ann(gear(PISTOL, count=count, rounds=30), *lines, dex=1, two_weapons=1), bob())
    return zone.act(then=1, Ann="fire_4_enemy_0").act(then=1, Ann="fire_2_enemy_0")


@covers("ACT-8")
def test_a_reload_takes_a_still_round_and_fills_both_guns():
    zone = emptied(count=2)
    assert "reload" not in zone.move(Ann="move_e1").acts("Ann")
    assert not {"reload_and_dodge", "fire_1_enemy_0"} & zone.move().acts("Ann")
    assert (zone.act(Ann="reload").amounts("Ann", PISTOL), zone.amounts("Ann", "rounds")) == ([6, 6], [6])


@covers("ACT-8")
@pytest.mark.parametrize(("move", "allowed"), [("move_e1", True), ("move_e2", False), ("move_e3", False)])
def test_a_speed_loader_allows_one_square_less_than_a_walk(move, allowed):
    assert ("reload" in emptied(LOADERS).move(Ann=move).acts("Ann")) == allowed


@covers("ACT-8", "ACT-10", "AMMO-5")
@pytest.mark.parametrize(
    ("action", "left"), [("reload_and_dodge", 6), ("reload_and_go_flat", 6), ("fire_4_enemy_0", 2)]
)
def test_a_speed_loader_for_each_gun_joins_another_move_for_five_initiative(action, left):
    zone = emptied(LOADERS, count=2).act(then=1, Ann=action)
    assert (zone["Ann"].initiative, zone.amounts("Ann", PISTOL), zone.amounts("Ann", "speed loader")) == (
        15,
        [left] * 2,
        [],
    )


@covers("ACT-8", "AMMO-5")
def test_one_loader_fills_one_gun_and_a_still_reload_spends_none():
    assert sorted(emptied("speed loader", count=2).act(Ann="reload_and_dodge").amounts("Ann", PISTOL)) == [0, 6]
    assert emptied(LOADERS).act(Ann="reload").amounts("Ann", "speed loader") == [2]


def unready(weapon=PISTOL):
    return Zone(["12"], ann(weapon, first_aid=1, luck=9, str=10), bob()).wound("Ann", 2).act(Ann="treat_self")


@covers("ACT-9")
def test_a_whole_round_readies_a_weapon_with_no_check():
    assert unready().act(Ann="ready_weapons").act(6, 6, 1, 1, Ann="fire_1_enemy_0")["Ann"].initiative == 20


@covers("ACT-9", "ACT-10", "CORE-11")
@pytest.mark.parametrize(
    ("weapon", "action", "deed"),
    [(PISTOL, "fire_1", "fired"), ("knife", "strike", "struck"), ("law", "launch", "threw")],
)
def test_readying_in_haste_is_a_check_on_two_dice_and_ten_initiative(weapon, action, deed):
    passed, fumbled = (unready(weapon).act(4, face, then=1, Ann=f"{action}_enemy_0") for face in (4, 5))
    assert (passed.actors(deed), passed["Ann"].initiative) == (["Ann"], 10 - 3 * (weapon == "law"))
    assert (fumbled.actors(deed), fumbled.lying(0, 0)) == ([], [weapon])
