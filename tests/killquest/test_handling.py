"""Choosing a weapon to draw, and handing things over."""

import pytest

from kq_env.rulesets.killquest import actions, tables
from kq_env.rulesets.killquest.gear import items
from support.killquest import RULES, Zone, ann, bob, gear, who

covers = pytest.mark.covers
NAMES = RULES.actions.names
ARMS = (".22 pistol", ".38 revolver", "knife")


def named(legal, verb):
    return {name.removeprefix(f"{verb}_") for name in legal if name.startswith(f"{verb}_")}


@covers("ACT-11", "ACT-7")
@pytest.mark.parametrize(("name", "weapon"), [("38_revolver", ".38 revolver"), ("knife", "knife")])
def test_any_stowed_weapon_is_drawn_in_a_still_round_with_no_roll(name, weapon):
    zone = Zone("1..2", ann(*ARMS), bob())
    assert named(zone.acts("Ann"), "draw") == {"38_revolver", "knife"}
    assert zone.act(Ann=f"draw_{name}").at("Ann", "hand") == [weapon]
    assert ".22 pistol" in zone.at("Ann", "holster")


@covers("ACT-11", "ACT-7", "CORE-11")
@pytest.mark.parametrize(("dice", "held", "lying"), [((4, 4, 4), "knife", []), ((4, 4, 5), ".22 pistol", ["knife"])])
def test_drawing_after_a_move_needs_three_dice_under_luck(dice, held, lying):
    zone = Zone("1..2", ann(*ARMS), bob()).move(Ann="move_e1").act(*dice, Ann="draw_knife")
    assert (zone.at("Ann", "hand"), zone.lying(1, 0)) == ([held], lying)


@covers("ACT-11")
def test_the_fullest_of_a_model_is_drawn_and_nothing_from_the_pack():
    zone = Zone("1..2", ann(".22 pistol", gear(".38 revolver", count=2), ".45 auto"), bob())
    zone.kit("Ann")[1].amount = 2
    assert (zone.at("Ann", "pack"), named(zone.acts("Ann"), "draw")) == ([".45 auto"], {"38_revolver"})
    zone.act(Ann="draw_38_revolver")
    assert zone.kit("Ann")[zone["Ann"].main].amount == 6


@covers("CARRY-9")
@pytest.mark.parametrize(
    "kind", [kind for kind in range(1, items.KEY) if kind != items.ROUNDS], ids=tables.NAMES.__getitem__
)
def test_whatever_is_dropped_a_teammate_takes_in_the_same_round(kind):
    item, drop, take = tables.NAMES[kind], NAMES[actions.DROP_ITEM + kind - 1], NAMES[actions.TAKE + kind - 1]
    zone = Zone("11..2", [ann(item, str=15), who("Cat", str=15)], bob())
    amounts = zone.amounts("Ann", item)
    assert drop in zone.moves("Ann")
    assert not named(zone.moves("Cat"), "drop")
    zone.move(Ann=drop, Cat="move_w1").act(Cat=take)
    assert (zone.amounts("Ann", item), zone.amounts("Cat", item), zone.lying(0, 0)) == ([], amounts, [])


@covers("CARRY-9")
def test_rounds_handed_over_load_a_teammates_gun():
    team = [ann(gear(".22 pistol", rounds=16)), who("Cat", gear(".22 pistol", rounds=0))]
    zone = Zone("11..2", team, bob()).move(Ann="drop_rounds", Cat="move_w1").act(Cat="take_rounds").act(Cat="reload")
    assert (zone.amounts("Cat", ".22 pistol"), zone.amounts("Cat", "rounds")) == ([6], [4])
    assert (zone.amounts("Ann", ".22 pistol"), zone.amounts("Ann", "rounds")) == ([6], [])


@covers("CARRY-9", "MAP-13")
@pytest.mark.parametrize(("letter", "item"), [("k", "master key"), ("$", "treasure")])
def test_what_is_found_can_be_handed_over_too(letter, item):
    name = item.replace(" ", "_")
    zone = Zone([f"1{letter}", *"1..2"], [ann(str=10), who("Cat", str=10)], bob()).act(Ann=f"take_{name}")
    zone.move(Ann=f"drop_{name}", Cat="move_w1").act(Cat=f"take_{name}")
    assert (zone.amounts("Ann", item), zone.amounts("Cat", item)) == ([], [0])


@covers("CARRY-9")
def test_the_spare_is_dropped_before_the_gun_in_hand_and_the_combat_move_remains():
    zone = Zone("1..2", ann(gear(".22 pistol", count=2)), bob()).move(Ann="drop_22_pistol")
    assert (zone.at("Ann", "hand"), zone.at("Ann", "holster")) == ([".22 pistol"], [])
    assert "fire_1_enemy_0" in zone.acts("Ann")


@covers("CARRY-9", "GEAR-6")
def test_dropping_a_light_in_the_dark_hides_its_bearer():
    zone = Zone(["1*", *"....2"], ann("flashlight"), bob())
    assert zone.sees("Bob", "Ann")
    assert not zone.move(then=1, Ann="drop_flashlight").sees("Bob", "Ann")
