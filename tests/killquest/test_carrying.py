"""Hands, holsters, slings, belt and pack."""

import pytest

from support.killquest import Zone, ann, bob, faults, gear, who

covers = pytest.mark.covers
PISTOL = ".22 pistol"


def rounds(count):
    return gear("rounds", gun=PISTOL, rounds=count)


def kit(*lines, **keys):
    zone = Zone("12", ann(*lines, **keys), bob())
    return {
        place: len(found)
        for place in ("hand", "holster", "sling", "belt", "pack", "worn")
        if (found := zone.at("Ann", place))
    }


def over_a_body(*loot, lines=(), **keys):
    """Ann stands where Dan has just died."""
    return Zone(["12", "2"], ann(*lines, **keys), [who("Dan", *loot, str=20), bob()]).slay("Dan")


@covers("CARRY-1")
def test_hands_hold_a_rifle_or_with_the_skill_two_pistols_and_holsters_two_more():
    assert kit(gear(PISTOL, count=3)) == {"hand": 1, "holster": 2}
    assert kit(gear(PISTOL, count=4), two_weapons=1) == {"hand": 2, "holster": 2}
    assert kit("m-1", PISTOL, two_weapons=1) == {"hand": 1, "holster": 1}


@covers("CARRY-1")
@pytest.mark.parametrize("item", ["riot shield", "flashlight"])
def test_a_shield_or_flashlight_takes_a_hand(item):
    assert kit(PISTOL, item) == kit("knife", item) == {"hand": 2}
    assert kit("m-1", item) == {"hand": 1, "belt": 1}


@covers("CARRY-2")
def test_two_long_guns_can_be_slung_but_not_with_a_pack():
    assert kit("m-1", "law", "uzi") == {"hand": 1, "sling": 2}
    assert "no room for the m-1" in faults(gear("m-1", count=4), str=10)
    assert "no room for the flare" in faults("m-1", "m-1", gear("flare", count=3), str=10)


@covers("CARRY-3")
def test_the_belt_takes_three_spare_rounds_a_point_of_str_and_clips_take_no_room():
    no_pack = ("m-1", "m-1", "flare", "flare", gear("speed loader", count=5))
    assert not faults(*no_pack, rounds(30), str=10)
    assert "no room for 1 of the .22 pistol rounds" in faults(*no_pack, rounds(31), str=10)


@covers("CARRY-4")
@pytest.mark.parametrize(("pistols", "spare"), [(5, 0), (0, 100), (2, 60)])
def test_the_pack_takes_half_str_in_items_or_twenty_rounds_for_each(pistols, spare):
    assert not faults(gear(PISTOL, count=3 + pistols), rounds(30 + spare), str=10)
    assert "too much to carry" in faults(gear(PISTOL, count=3 + pistols), rounds(31 + spare), str=10)
    assert "too much to carry" in faults(gear(PISTOL, count=4 + pistols), rounds(30 + spare), str=10)


@covers("CARRY-5")
def test_two_items_fit_the_belt_but_no_pistol_does():
    assert kit("flare", gear("rope", feet=100), "string") == {"belt": 2, "pack": 1}
    assert kit(gear(PISTOL, count=4)) == {"hand": 1, "holster": 2, "pack": 1}


@covers("CARRY-6")
def test_what_is_worn_or_attached_takes_no_room():
    scoped = gear(PISTOL, scope=5, self_destruct=True)
    assert kit(scoped, "body armour", "miner's helmet", "gas mask") == {"hand": 1, "worn": 3}


@covers("CARRY-7")
@pytest.mark.parametrize(("strength", "held"), [(10, {"treasure"}), (19, {"treasure"}), (20, {"treasure", PISTOL})])
def test_treasure_takes_both_hands_or_one_at_str_twenty_and_does_not_slow(strength, held):
    zone = Zone(["1$", *"....2"], ann(PISTOL, str=strength), bob())
    moves = zone.moves("Ann")
    assert set(zone.act(Ann="take_treasure").at("Ann", "hand")) == held
    assert zone.moves("Ann") == moves | {"drop_treasure"}


@covers("CARRY-7")
def test_below_str_ten_treasure_cannot_be_moved():
    assert "take_treasure" not in Zone(["1$", "2"]).acts("Ann")


@covers("CARRY-7", "ACT-9")
def test_drawing_a_weapon_drops_treasure_held_in_both_hands():
    zone = Zone(["1$", "2"], ann(PISTOL, str=10), bob()).act(Ann="take_treasure")
    zone.act(6, 6, 1, 1, then=1, Ann="switch_and_attack_enemy_0")
    assert (zone.lying(0, 0), zone.actors("fired")) == (["treasure"], ["Ann"])


@covers("CARRY-8")
def test_taking_one_item_is_a_combat_move_after_any_move():
    zone = Zone("122", ann(), [who("Dan", PISTOL, "flare"), bob()]).slay("Dan")
    assert "take_flare" not in zone.acts("Ann")
    zone.move(Ann="move_e1").act(Ann="take_22_pistol")
    assert (zone.at("Ann", "hand"), zone.lying(1, 0)) == ([PISTOL], ["flare"])


@covers("CARRY-8")
def test_dropping_takes_the_move_and_leaves_the_combat_move():
    zone = Zone("12", ann(PISTOL), bob()).move(Ann="drop")
    assert zone.lying(0, 0) == [PISTOL]
    assert {"dodge", "take_22_pistol"} <= zone.acts("Ann")


@covers("CARRY-8", "CARRY-4")
def test_what_is_in_the_pack_must_be_taken_out_first():
    zone = Zone("1.2", ann("tape", "rope", "flare"), bob())
    assert "throw_flare_east" not in zone.acts("Ann")
    assert "throw_flare_east" in zone.act(Ann="take_flare").acts("Ann")
    assert zone.at("Ann", "pack") == ["rope"]


@covers("ACT-10")
def test_taking_an_item_drops_what_it_must():
    zone = over_a_body("m-16", "flare", lines=("m-1", "m-1", "m-1", "tape", "rope"), str=10)
    assert zone.act(Ann="take_m16").at("Ann", "hand") == ["m-16"]
    assert zone.act(Ann="take_flare").lying(0, 0) == ["m-1", "rope"]


@covers("CARRY-3")
def test_rounds_are_taken_only_as_far_as_there_is_room():
    zone = over_a_body(rounds(50), lines=("m-1", "m-1", rounds(20)), str=10).act(Ann="take_rounds")
    assert (zone.amounts("Ann", "rounds"), zone.game.loot[0].item.amount) == ([30], 40)
    assert "take_rounds" not in zone.acts("Ann")


@covers("GEAR-3")
def test_nobody_picks_up_a_second_shield():
    assert over_a_body("riot shield").act(Ann="take_riot_shield")["Ann"].shielded
    assert "take_riot_shield" not in over_a_body("riot shield", lines=["riot shield"]).acts("Ann")


@covers("GEAR-3")
def test_unpacking_a_shield_does_not_take_one_that_has_just_fallen():
    packer, victim = ann("m-1", "tape", "rope", "riot shield", iq=9), who("Dan", "riot shield")
    zone = Zone(["12", "1", "2"], [packer, who("Cat", PISTOL, iq=20)], [victim, bob()])
    zone.act(then=6, Cat="fire_1_enemy_0", Ann="take_riot_shield")
    assert (zone.amounts("Ann", "riot shield"), zone.lying(0, 0)) == ([30], ["riot shield"])
