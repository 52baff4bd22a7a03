"""Skills, other than those for getting about on walls."""

import pytest

from support.killquest import SPOTTED, TWO_BENDS, Zone, ann, bob, faults, gear, row, sheet, who

covers = pytest.mark.covers


@covers("SKILL-1")
def test_a_new_fighter_has_a_skill_level_for_every_four_iq():
    assert not faults(iq=12, dodge=2, acrobat=1)
    assert "4 levels, where IQ 15 allows 3" in faults(iq=15, dodge=3, acrobat=1)
    assert not faults(dodge=9, veteran=True)


@covers("SKILL-2")
def test_a_level_costs_a_point_of_its_stat():
    by_strength = ("martial arts", "climbing", "knife", "taser", "nightstick", "brass knuckles")
    others = (
        "lock picking",
        "dodge",
        "two weapons",
        "trick shooting",
        "acrobat",
        "uzi",
        "hand grenades",
        "first aid",
        "attentiveness",
        "gadgeteer",
    )
    assert {sheet(skills={name: 2})["price"] for name in by_strength} == {60}
    assert {sheet(skills={name: 2})["price"] for name in others} == {80}


@covers("SKILL-3")
def test_lock_picking_adds_to_the_picks_and_is_no_use_without_them():
    door = row("| 1 D 2 |")
    assert "unlock_east" not in Zone(door, ann(lock_picking=3), bob()).acts("Ann")
    assert Zone(door, ann("lockpicks", lock_picking=3), bob()).act(2, 2, Ann="unlock_east").sees("Ann", "Bob")


@covers("SKILL-4")
def test_martial_arts_adds_to_attack_and_defence_but_to_damage_only_bare_handed():
    zone = Zone(["12"], ann("knife", martial_arts=2), bob(martial_arts=1))
    assert zone.act(6, 6, 1, Ann="punch_enemy_0").last("rolled", "attack", "defence", "damage") == (11, 10, 3)
    assert zone.act(6, 6, 1, 2, 2, Ann="strike_enemy_0").last("rolled", "attack", "damage") == (11, 5)


@covers("SKILL-5")
def test_the_dodge_skill_is_always_on_and_adds_to_the_move():
    zone = Zone(["12"], ann(".22 pistol"), bob(dodge=2))
    assert [zone.defence(), zone.defence(Bob="dodge"), zone.defence("strike_enemy_0")] == [10, 16, 11]


@covers("SKILL-6")
def test_a_weapon_skill_serves_one_model():
    skills = {".22 pistol": 2, "knife": 3, "hand grenades": 4}
    zone = Zone(["12"], ann(".22 pistol", ".38 revolver", skills=skills | {"two weapons": 1}), bob(dodge=20))
    assert zone.act(then=1, Ann="fire_1_enemy_0").all("rolled", "attack") == [11, 9]
    thrower = Zone("12", ann("flare", skills=skills), bob())
    assert thrower.act(then=1, Ann="throw_flare_here").last("threw", "attack") == 13
    assert (
        Zone(["12"], ann("knife", skills=skills), bob()).act(then=1, Ann="strike_enemy_0").last("rolled", "attack")
        == 12
    )


@covers("SKILL-7", "ACT-10")
@pytest.mark.parametrize(("levels", "spent"), [(0, [3, 6]), (1, [3, 3])])
def test_a_pair_needs_the_skill_and_only_one_guns_shots_add_to_the_defence(levels, spent):
    zone = Zone("12", ann(gear(".22 pistol", count=2), dex=1, two_weapons=levels), bob()).act(
        then=1, Ann="fire_3_enemy_0"
    )
    assert (zone.amounts("Ann", ".22 pistol"), set(zone.all("rolled", "defence"))) == (spent, {10 + 4})


@covers("SKILL-7", "ACT-10")
def test_the_fuller_gun_of_a_pair_sets_the_penalty_for_both():
    zone = Zone("12", ann(gear(".22 pistol", rounds=1), ".38 revolver", dex=1, two_weapons=1), bob())
    zone.act(then=1, Ann="fire_4_enemy_0")
    assert (zone.all("fired", "shots"), zone.all("rolled", "defence")) == ([4, 1], [16] * 5)


@covers("SKILL-7", "ACT-1")
@pytest.mark.parametrize(("levels", "blows"), [(0, ["knife"]), (1, ["knife", "nightstick"])])
def test_each_melee_weapon_in_hand_strikes_once(levels, blows):
    zone = Zone(["12"], ann("knife", "nightstick", two_weapons=levels), bob())
    assert zone.act(then=1, Ann="strike_enemy_0").all("struck", "weapon") == blows


def trickster(drawing=SPOTTED, gun=".22 pistol", cat=9, luck=13, **keys):
    return Zone(drawing, [ann(gun, trick_shooting=1, luck=luck), who("Cat", luck=cat)], bob(**keys))


@covers("SKILL-8")
@pytest.mark.parametrize(("drawing", "need", "squares"), [(SPOTTED, 14, 4), (TWO_BENDS, 16, 3)])
def test_a_trick_shot_pays_for_each_bend_and_is_then_an_ordinary_shot(drawing, need, squares):
    zone = trickster(drawing).act(6, 6, 1, 1, Ann="trick_shot_enemy_0")
    assert zone.last("tested", "score", "need") == (10, need)
    assert (zone.all("rolled", "defence"), zone.lost("Bob"), zone.amounts("Ann", ".22 pistol")) == (
        [8 + 2 * squares],
        0,
        [5],
    )


@covers("SKILL-8")
def test_a_trick_shot_needs_the_skill_a_spotter_and_the_range():
    assert "trick_shot_enemy_0" in trickster().acts("Ann")
    assert "trick_shot_enemy_0" not in trickster().slay("Cat").acts("Ann")
    assert "trick_shot_enemy_0" not in Zone(SPOTTED, [ann(".22 pistol"), who("Cat")], bob()).acts("Ann")
    assert "trick_shot_enemy_0" not in Zone(
        SPOTTED, [ann("pump shotgun", str=13, trick_shooting=1), who("Cat")], bob()
    ).acts("Ann")


@covers("SKILL-9")
@pytest.mark.parametrize(
    ("saves", "victims"), [((1, 1, 1), []), ((6, 1, 1), ["Ann"]), ((6, 1, 6), ["Bob"]), ((6, 6, 6), ["Cat"])]
)
def test_a_failed_trick_hits_the_least_lucky_of_those_who_fail_to_save(saves, victims):
    faces = [face for face in saves for _ in range(3)]
    zone = trickster(cat=8).act(1, 1, *faces, *[2, 3] * len(victims), Ann="trick_shot_enemy_0")
    assert {name: zone.lost(name) for name in zone.names if zone.lost(name)} == dict.fromkeys(victims, 6)
    assert zone.amounts("Ann", ".22 pistol") == [5]


@covers("SKILL-9")
@pytest.mark.parametrize(("face", "victim"), [(1, "Bob"), (2, "Cat")])
def test_a_die_settles_a_tie_in_luck(face, victim):
    assert trickster().act(1, 1, *[6] * 9, face, 1, 1, Ann="trick_shot_enemy_0").actors("hurt") == [victim]


@covers("SKILL-10")
def test_first_aid_heals_one_point_for_each_wound_whatever_the_level():
    zone = Zone("12", ann(first_aid=3), bob()).wound("Ann", 4, 4)
    assert zone.act(Ann="treat_self").act(Ann="treat_self").lost("Ann") == 6
    assert "treat_self" not in zone.acts("Ann")


@covers("SKILL-10")
def test_with_a_kit_the_skill_adds_two_that_cost_no_uses_once_a_wound():
    zone = Zone(["1", "2"], [ann("first aid kit", first_aid=1), who("Cat")], bob()).wound("Cat", 10)
    zone.act(3, Ann="treat_ally_0").act(3, Ann="treat_ally_0")
    assert (zone.all("healed", "hp"), zone.lost("Cat"), zone.amounts("Ann", "first aid kit")) == ([5, 3], 2, [4])


@covers("SKILL-10", "MOVE-5")
def test_first_aid_needs_the_same_square_and_the_whole_round():
    zone = Zone("112", [ann(first_aid=1), who("Cat")], bob()).wound("Cat", 1)
    assert "treat_ally_0" not in zone.acts("Ann") | zone.move(Ann="move_e1").acts("Ann")
    assert "treat_ally_0" in zone.move().acts("Ann")


def tinker(*lines, drawing="1.2", **keys):
    return Zone(drawing, ann(*lines, **{"gadgeteer": 1, "iq": 12} | keys), bob(iq=1))


@covers("SKILL-16", "GEAR-12", "GEAR-13")
def test_building_a_trap_needs_the_skill_tape_and_ten_feet_of_string():
    assert "build_trap" in tinker("tape", "string").acts("Ann")
    for zone in (tinker("string"), tinker("tape", gear("string", feet=9)), tinker("tape", "string", gadgeteer=0)):
        assert "build_trap" not in zone.acts("Ann")


@covers("SKILL-16", "GEAR-10", "GEAR-13")
def test_a_build_spends_string_win_or_lose_and_makes_a_trap_that_only_the_team_knows():
    zone = tinker("tape", gear("string", feet=25), gear("tool kit", bonus=3))
    assert not zone.act(2, 2, Ann="build_trap").square(0, 0).floor
    zone.act(2, 3, Ann="build_trap")
    assert (zone.last("tested", "score", "need"), zone.amounts("Ann", "string"), zone.amounts("Ann", "tape")) == (
        (16, 20),
        [5],
        [0],
    )
    assert zone.known("Ann", 0, 0).floor and not zone.known("Bob", 0, 0).floor
    assert zone.move(2, 5, Bob="move_w2").lost("Bob") == 10


@covers("SKILL-16")
@pytest.mark.parametrize(("faces", "damage"), [((4, 4), 0), ((4, 3, 2, 3), 6)])
def test_a_failed_disarming_sets_the_trap_off(faces, damage):
    zone = tinker(drawing="1x2").move(then=6).move(Ann="move_e1").move().act(*faces, Ann="disarm_trap")
    assert (zone.lost("Ann"), zone.square(1, 0).floor) == (damage, 0)
