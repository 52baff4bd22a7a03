"""The skill roll, what hinders it, and wounds."""

import functools
from fractions import Fraction

import pytest

from kq_env.rulesets.sskiller.attacks import attack
from kq_env.rulesets.sskiller.skills import EXCEPTIONAL, FUMBLE, SUCCESS, adjusted, skill_roll
from kq_env.rulesets.sskiller.tables import SWORD
from support.dice import loaded, odds
from support.sskiller import GRAZE, HIT, MISS, NATURAL_3, NATURAL_18, duel, dungeon, hero

MASTER = {"swords": 12, "bow": 12, "magic": 5}


def needed(position, action, **others):
    """The number that the engine has Ann roll against."""
    with loaded(*MISS, then=1):
        position.play(Ann=action, **others)
    return position.happened("rolled")[-1]["needed"]


@functools.cache
def grades(skill):
    game = duel("12").game
    return odds(lambda: skill_roll(game, 0, SWORD, skill))


def success(skill):
    return grades(skill)[SUCCESS] + grades(skill)[EXCEPTIONAL]


@functools.cache
def wounds_in_216(armour, roll=HIT):
    position, counts = duel("12", MASTER, {"armour": armour}), [0] * 4
    restore = position.save()
    for faces in ((a, b, c) for a in range(1, 7) for b in range(1, 7) for c in range(1, 7)):
        restore()
        with loaded(*roll, *faces):
            attack(position.game, 0, SWORD, 1)
        counts[position["Bob"].wounds] += 1
    return counts


@pytest.mark.covers("SSK-1", "SSK-3", "SSK-4")
@pytest.mark.parametrize(("skill", "chance"), [(6, "5/54"), (10, "1/2"), (12, "20/27"), (24, "215/216")])  # checks 2, 3
def test_a_sword_hits_on_its_skill_or_less(skill, chance):
    assert success(needed(duel("12", {"swords": skill}), "sword_enemy_0")) == Fraction(chance)
    assert grades(skill)[EXCEPTIONAL] == grades(skill)[FUMBLE] == Fraction(1, 216)  # check 1


@pytest.mark.covers("SSK-2", "SSK-3")
def test_the_books_examples_of_fractions():
    position = duel("1.2")
    with loaded(2, 3, 3):
        position.play(Ann="charge_enemy_0")
    assert position.story()[-1] == "Ann charges Bob: 3D = 8 against 3, a failure"  # check 4
    assert success(adjusted(5, 0, 3)) == Fraction(1, 216)  # check 5


@pytest.mark.covers("SSK-18")
def test_stun_bolt_rolls_against_double_magic():
    assert success(needed(duel("1.2", MASTER), "stun_enemy_0")) == Fraction(1, 2)  # check 12


@pytest.mark.covers("SSK-2", "SSK-H1", "SSK-H5", "SSK-H6")
@pytest.mark.parametrize(
    ("squares", "deed", "bob", "skill"),
    [
        ("12", "sword", "dodge", 6),
        ("1..2", "charge", "wait", 6),
        ("1..2", "charge", "dodge", 3),
        ("1...2", "bow", "wait", 12),
        ("1....2", "bow", "wait", 6),
        ("12", "bow", "wait", 6),
        ("1.2", "stun", "dodge", 5),
    ],
)
def test_each_hindrance_halves(squares, deed, bob, skill):
    assert needed(duel(squares, MASTER), f"{deed}_enemy_0", Bob=bob) == skill


@pytest.mark.covers("SSK-2", "SSK-H1", "SSK-H5")
def test_three_hindrances_leave_an_eighth_rounded_down():
    position = dungeon("21.....2", [hero("Ann", **MASTER)], [hero("Cal"), hero("Bob")])
    assert needed(position, "bow_enemy_1", Bob="dodge") == 1


@pytest.mark.covers("SSK-H1", "SSK-H5", "SSK-H6")
def test_a_stun_doubles_attacks_and_costs_the_next_round():
    position = duel("1..2.", {"swords": 11})
    with loaded(*HIT):
        position.play(Ann="stun_enemy_0", Bob="move_e1")
    assert position.where("Bob") == (4, 0)
    assert position.legal("Bob") == {"wait"}
    assert needed(position, "charge_enemy_0") == 11  # not 10: rounding comes last
    assert "dodge" in position.legal("Bob")
    assert needed(position, "sword_enemy_0") == 11


@pytest.mark.covers("SSK-H6")
def test_a_dodge_lasts_one_round():
    position = duel("12", MASTER)
    assert [needed(position, "sword_enemy_0", Bob=action) for action in ("dodge", "wait")] == [6, 12]


@pytest.mark.covers("SSK-15", "SSK-H4")
def test_the_wounds_of_a_sword_hit():
    assert wounds_in_216(0) == [4, 31, 73, 108]  # check 10
    assert wounds_in_216(3) == [35, 73, 73, 35]  # check 11


@pytest.mark.covers("SSK-3")
def test_a_natural_3_ignores_armour():
    assert wounds_in_216(3, NATURAL_3) == [4, 31, 73, 108]


@pytest.mark.parametrize(("armour", "attacks"), [(0, 2.08), (1, 2.34), (2, 2.69), (3, 3.16)])
def test_the_attacks_that_a_life_takes(armour, attacks):
    plain, piercing = grades(12)[SUCCESS] / 216, grades(12)[EXCEPTIONAL] / 216
    chances = [plain * a + piercing * b for a, b in zip(wounds_in_216(armour), wounds_in_216(0), strict=True)]
    left = [0, 0, 0]
    for _ in range(3):
        left.append((1 + sum(chances[wounds] * left[-wounds] for wounds in (1, 2, 3))) / sum(chances[1:]))
    assert left[-1] == pytest.approx(attacks, abs=0.005)


@pytest.mark.covers("SSK-15", "SSK-H3")
def test_a_bow_is_on_row_10():
    position = duel("1.2", MASTER, {"armour": 1})
    with loaded(*HIT, 4, 4, 2):
        position.play(Ann="bow_enemy_0")
    assert position.story()[-1] == "Bob takes 1 wound: 3D = 10 on row 10, armour 1"


@pytest.mark.covers("SSK-4", "SSK-H7")
def test_a_natural_18_turns_on_the_attacker():
    position = duel("12", {"swords": 24})
    with loaded(*NATURAL_18, *GRAZE, *NATURAL_18):
        position.play(Ann="sword_enemy_0").play(Ann="stun_enemy_0")
    assert (position["Ann"].wounds, position["Bob"].wounds) == (1, 0)
    assert position.legal("Ann") == {"wait"} != position.legal("Bob")


@pytest.mark.covers("SSK-H4")
def test_three_wounds_in_all_kill():
    position = duel("1.2", MASTER)
    for deaths in (0, 0, 1):
        with loaded(*HIT, *GRAZE):
            position.play(Ann="bow_enemy_0")
        assert len(position.happened("died")) == deaths


@pytest.mark.parametrize(("squares", "deed"), [("12", "sword"), ("1..2", "charge"), ("1....2", "bow"), ("12", "stun")])
def test_observed_chances_are_the_true_ones(squares, deed):
    position = duel(squares, MASTER)
    action = f"{deed}_enemy_0"
    seen = position.observe("Ann")[f"enemies.0.{deed}_hit"]
    told = position.ruleset.chance(position.view("Ann"), 0, position.ruleset.actions.names.index(action))
    chance = success(needed(position, action))
    assert (seen, told) == (round(100 * chance), pytest.approx(chance))


def test_the_threat_observed_is_the_enemys_best_attack():
    seen = duel("12", {}, MASTER).observe("Ann")
    harm = (31 + 2 * 73 + 3 * 108) / 216 / 3
    assert (seen["enemies.0.threat_hit"], seen["enemies.0.threat"]) == (74, pytest.approx(74 * harm, abs=1.5))
