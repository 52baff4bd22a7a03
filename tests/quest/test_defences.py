from fractions import Fraction

import pytest

from kq_env.rulesets.quest.attacks import attack
from kq_env.rulesets.quest.tables import DAGGER, FISTS, HAMMER, LONGSWORD, PARRY, PLAIN, ROLL, TRAINED_FISTS
from support.dice import loaded
from support.quest import chances, duel, fighter, melee


def against(position, defence, result):
    """The odds of `result()` after Ann's plain attack, without the cost of a whole step for each of 400 rolls."""
    position["Bob"].defence, position["Bob"].parries = defence, 1
    return chances(position, lambda: attack(position.game, 0, 1, PLAIN, 0), result)


def mobbed(kind):
    return melee("1121", [fighter(name) for name in ("Amy", "Ann", "Ada")], [fighter("Bob", kind)])


@pytest.mark.covers("QST-7")
@pytest.mark.parametrize(("bob", "chance"), [("knight", Fraction(19, 40)), ("duellist", Fraction(17, 50))])
def test_check_7_an_attack_must_exceed_the_parry(bob, chance):
    position = duel("knight", bob)
    assert against(position, PARRY, lambda: position["Bob"].health < 8)[True] == chance


@pytest.mark.covers("QST-7", "QST-H5")
def test_a_parry_is_up_before_its_owners_turn_and_an_aim_is_penalised_against_it():
    position = duel()
    with loaded(10, 7, 1):
        position.play(Ann="head_enemy_0", Bob="parry_and_attack_enemy_0")
    assert position.story()[0] == "Ann swings longsword at Bob's head: 10+0, against a parry of 7+3: parried"


@pytest.mark.covers("QST-8", "QST-H6")
@pytest.mark.parametrize(
    ("ann", "bob", "can"),
    [("ogre", "knight", True), ("giant", "knight", False), ("knight", "monk", False), ("monk", "monk", True)],
)
def test_a_parry_needs_a_weapon_as_large(ann, bob, can):
    assert ("parry" in duel(ann, bob).legal("Bob")) == can


@pytest.mark.covers("QST-9")
@pytest.mark.parametrize(("agility", "parries"), [(2, 0), (3, 1), (6, 2)])
def test_check_5_one_parry_for_every_three_agility(agility, parries):
    position = mobbed("duellist")
    position["Amy"].square, position["Bob"].agility = position["Ann"].square, agility
    position.refresh()
    assert ("parry" in position.legal("Bob")) == (parries > 0)
    with loaded(then=1):
        position.play(**dict.fromkeys(("Amy", "Ann", "Ada"), "attack_enemy_0"), Bob="parry" if parries else "wait")
    assert (len(position.happened("parried")), len(position.happened("evaded"))) == (parries, 3 - parries)


@pytest.mark.covers("QST-9", "QST-H5")
def test_a_failed_parry_ends_the_parrying_for_one_round():
    position = mobbed("duellist")
    with loaded(20, 1, 1):
        position.play(Ann="attack_enemy_0", Ada="attack_enemy_0", Bob="parry")
    assert (len(position.happened("parried")), len(position.happened("evaded"))) == (1, 1)
    with loaded(1, 1):
        position.play(Ann="attack_enemy_0", Bob="parry")
    assert len(position.happened("parried")) == 2


@pytest.mark.covers("QST-10")
@pytest.mark.parametrize(("health", "left", "severed"), [(10, 8, 0), (2, 0, 1)])
def test_a_fist_parried_by_a_blade_takes_its_own_damage(health, left, severed):
    position = duel("monk")
    position["Ann"].health = health
    with loaded(1, 20):
        position.play(Ann="attack_enemy_0", Bob="parry")
    assert (position["Ann"].health, len(position.happened("severed"))) == (left, severed)


@pytest.mark.covers("QST-10", "QST-H6")
@pytest.mark.parametrize("weapon", [TRAINED_FISTS, HAMMER])
def test_only_a_blade_cuts_and_fists_take_no_part_in_breaking(weapon):
    position = duel("monk", "monk")
    position["Bob"].weapon = weapon
    with loaded(20, 20):
        position.play(Ann="attack_enemy_0", Bob="parry")
    assert (position["Ann"].health, position["Ann"].weapon, position["Bob"].weapon) == (10, TRAINED_FISTS, weapon)


@pytest.mark.covers("QST-11", "QST-H6")
def test_check_12_a_parried_twenty_breaks_the_weaker_weapon():
    position = duel("knight", "duellist")
    position["Ann"].weapon = HAMMER
    results = against(position, PARRY, lambda: (position["Ann"].weapon, position["Bob"].weapon))
    assert results == {(HAMMER, DAGGER): Fraction(11, 200), (HAMMER, LONGSWORD): Fraction(189, 200)}


@pytest.mark.covers("QST-11", "QST-H6")
@pytest.mark.parametrize(("before", "after"), [(LONGSWORD, LONGSWORD), (DAGGER, FISTS)])
def test_equal_weapons_survive_and_a_broken_dagger_leaves_fists(before, after):
    position = duel("knight", "duellist")
    position["Ann"].weapon = before
    with loaded(17, 20):
        position.play(Ann="attack_enemy_0", Bob="parry")
    assert (position["Ann"].weapon, position["Bob"].weapon) == (after, LONGSWORD)


@pytest.mark.covers("QST-12")
def test_check_11_rolling_under_a_giants_club():
    position = duel("giant", "duellist")
    assert against(position, ROLL, lambda: position["Bob"].health)[2] == Fraction(229, 400)


@pytest.mark.covers("QST-H5")
def test_a_defence_that_cannot_apply_gives_way_to_evading():
    assert "roll" not in duel("ogre").legal("Bob")
    position = melee("121", [fighter("Ann", "giant"), fighter("Amy")], [fighter("Bob")])
    with loaded(then=1):
        position.play(Ann="attack_enemy_0", Amy="attack_enemy_0", Bob="roll")
    assert [event["actor"] for kind in ("rolled", "evaded") for event in position.happened(kind)] == [0, 1]


def absorbing(position, blows, action="attack_enemy_0"):
    """Bob's Health and cuirass after each blow. No die may be rolled."""
    with loaded():
        return [(position.play(Ann=action, Bob="absorb")["Bob"].health, position["Bob"].cuirass) for _ in range(blows)]


@pytest.mark.covers("QST-13", "QST-14", "QST-H7")
def test_check_3_a_cuirass_absorbs_a_hammer_until_it_falls_apart():
    position = duel("hammerer")
    assert absorbing(position, 3) == [(9, 2), (7, 1), (4, 0)]
    assert "absorb" not in position.legal("Bob")
    assert position.observe("Bob")["me.armor"] == 13


@pytest.mark.covers("QST-14", "QST-H7")
def test_check_4_three_dagger_blows_are_harmless():
    position = duel()
    position["Ann"].weapon = DAGGER
    assert absorbing(position, 8) == [(10, 3)] * 3 + [(10, 2)] * 4 + [(10, 1)]


@pytest.mark.covers("QST-13", "QST-H7")
def test_absorbing_needs_a_cuirass_and_stops_aimed_effects():
    assert "absorb" not in duel("knight", "duellist").legal("Bob")
    position = duel("hammerer")
    assert absorbing(position, 1, "eye_enemy_0") == [(9, 2)]
    assert (position["Bob"].stunned, position["Bob"].blind) == (0, False)
