from fractions import Fraction

import pytest

from support.dice import loaded
from support.quest import chances, duel, fighter, melee


def hit_chance(position, action):
    health = position["Bob"].health
    return chances(position, lambda: position.play(Ann=action), lambda: position["Bob"].health < health)[True]


def floored(position):
    with loaded(20):
        position.play(Ann="kneecap_enemy_0")
    return position


@pytest.mark.covers("QST-1", "QST-2", "QST-6", "QST-17", "QST-H2")
@pytest.mark.parametrize(("aim", "twentieths"), [("attack", 8), ("elbow", 7), ("kneecap", 6), ("head", 5), ("eye", 4)])
def test_check_9_each_aim_costs_a_knight_its_penalty(aim, twentieths):
    assert hit_chance(duel(), f"{aim}_enemy_0") == Fraction(twentieths, 20)


@pytest.mark.covers("QST-2")
def test_a_roll_that_would_hit_plainly_misses_outright_with_a_penalty():
    position = duel()
    with loaded(13):
        position.play(Ann="elbow_enemy_0")
    assert (position["Bob"].health, position["Bob"].stunned) == (10, 0)
    assert position.story() == ["Ann swings longsword at Bob's elbow: 13+2, against ARMOR 16: a miss"]


@pytest.mark.covers("QST-17")
@pytest.mark.parametrize(
    ("aim", "health", "effects"),
    [
        ("attack", 7, set()),
        ("elbow", 7, {"stunned"}),
        ("kneecap", 7, {"prone"}),
        ("head", 4, {"stunned"}),
        ("eye", 4, {"stunned", "blind"}),
    ],
)
def test_what_each_aim_does(aim, health, effects):
    position = duel()
    with loaded(20):
        position.play(Ann=f"{aim}_enemy_0")
    assert position["Bob"].health == health
    assert {each for each in ("stunned", "prone", "blind") if getattr(position["Bob"], each)} == effects


@pytest.mark.covers("QST-17", "QST-H3")
def test_a_potion_is_shattered_at_minus_three_and_its_owner_unhurt():
    position = duel()
    results = chances(
        position, lambda: position.play(Ann="potion_enemy_0"), lambda: (position["Bob"].potion, position["Bob"].health)
    )
    assert results == {(False, 10): Fraction(1, 4), (True, 10): Fraction(3, 4)}
    assert "potion_enemy_0" not in position.legal("Ann")


@pytest.mark.covers("QST-16", "QST-H3")
def test_a_stun_costs_the_next_round_and_not_this_one():
    position = duel()
    with loaded(20, 20):
        position.play(Ann="elbow_enemy_0", Bob="attack_enemy_0")
    assert position["Ann"].health == 7
    assert position.legal("Bob") == {"wait", "absorb"}
    assert "attack_enemy_0" in position.play().legal("Bob")


@pytest.mark.covers("QST-H3")
def test_two_stuns_in_a_round_cost_one_round():
    position = melee("121", [fighter("Ann"), fighter("Amy")], [fighter("Bob")])
    with loaded(20, 20):
        position.play(Ann="elbow_enemy_0", Amy="elbow_enemy_0")
    assert "attack_enemy_0" not in position.legal("Bob")
    assert "attack_enemy_0" in position.play().legal("Bob")


@pytest.mark.covers("QST-16")
def test_prone_lowers_armor_for_its_round_only():
    position = floored(duel())
    assert position.legal("Bob") == {"wait", "absorb"}
    assert hit_chance(position, "attack_enemy_0") == Fraction(13, 20)
    assert hit_chance(floored(duel()).play(), "attack_enemy_0") == Fraction(8, 20)


@pytest.mark.covers("QST-16", "QST-H3")
def test_blindness_lasts_and_does_not_stack():
    position = duel("monk")
    with loaded(20, 20):
        position.play(Ann="eye_enemy_0").play(Ann="eye_enemy_0")
    assert position.play().play().observe("Bob")["me.armor"] == 11


@pytest.mark.covers("QST-17", "QST-H4")
def test_check_10_a_prone_knight_is_decapitated_two_times_in_five():
    position = duel()
    assert "decapitate_enemy_0" not in position.legal("Ann")
    floored(position)
    results = chances(position, lambda: position.play(Ann="decapitate_enemy_0"), lambda: position["Bob"].health)
    assert results == {0: Fraction(2, 5), 7: Fraction(3, 5)}


@pytest.mark.covers("QST-H4")
def test_a_scenario_may_allow_decapitating_anyone():
    assert hit_chance(duel(decapitate_anyone=True), "decapitate_enemy_0") == Fraction(3, 20)


@pytest.mark.covers("QST-H2")
@pytest.mark.parametrize(
    ("ann", "bob", "twentieths"),
    [("monk", "knight", 11), ("duellist", "monk", 8), ("knight", "ogre", 11), ("ogre", "giant", 16)],
)
def test_fists_use_agility_and_armor_is_the_better_of_two(ann, bob, twentieths):
    assert hit_chance(duel(ann, bob), "attack_enemy_0") == Fraction(twentieths, 20)


@pytest.mark.covers("QST-12", "QST-H2")
@pytest.mark.parametrize(("bob", "twentieths"), [("duellist", 19), ("knight", 16)])
def test_check_11_only_body_armour_counts_against_bash(bob, twentieths):
    assert hit_chance(duel("giant", bob), "attack_enemy_0") == Fraction(twentieths, 20)
