"""Opposed pools: who rolls what, and the book's check values."""

import functools
from fractions import Fraction

import pytest

from kq_env.arena.state import NOBODY
from kq_env.rulesets.vgq.tables import WEAPON_NAMES
from kq_env.rulesets.vgq.wounds import wound
from support.dice import loaded, mean, odds
from support.vgq import armed, contest, duel, exchange, level

PISTOL = {"primary": "pistol"}
SOLDIER = {"atk": 5, "str": 1, "agi": 8, "abilities": ["accurate aim"], "primary": "SMG", "armour": "tactical vest"}
KNIGHT = {"atk": 5, "dfn": 6, "rfx": 1, "str": 12, "agi": 1, "primary": "chainsaw", "armour": "full plate"}
NINJA = {"atk": 5, "dfn": 2, "str": 10, "abilities": ["ninja"], "primary": "falchion"}


def hit_chance(ann, bob):
    return contest(*exchange(duel("12", ann, bob)))[0]


@functools.cache
def damage(weapon):
    position = duel("12", {}, {})

    def hit():
        position["Bob"].hp, position.game.event_count = 100, 0
        wound(position.game, position.seat("Bob"), WEAPON_NAMES.index(weapon), 0, NOBODY)
        return 100 - position["Bob"].hp

    return odds(hit)


def attacks_to_kill(ann, bob):
    hits = [0.0]
    for hp in range(1, 101):
        hits.append(1 + sum(chance * hits[max(0, hp - each)] for each, chance in damage(ann["primary"]).items()))
    return hits[100] / hit_chance(ann, bob)


@pytest.mark.covers("VGQ-11")
def test_guns_add_agility_and_blades_strength():
    position = duel("12", {"atk": 6, "str": 9, "agi": 3, "primary": "SMG", "secondary": "katana"}, {"dfn": 5})
    assert exchange(position) == ((6, 2 + 3), (5, 0))
    assert exchange(position, "secondary_enemy_0")[0] == (6, 3 + 9)


@pytest.mark.covers("VGQ-12", "VGQ-H2")
def test_higher_hurts_lower_surprises_and_a_tie_does_neither():
    position = duel("12", {"atk": 1, "str": 1}, {"dfn": 1, "rfx": 1, "agi": 9})
    restore = position.save()

    def stab():
        restore()
        position.play(Ann="tertiary_enemy_0")
        return position["Bob"].hp, position["Ann"].surprised

    # 1d6+1 against 1d6
    assert odds(stab) == {(97, False): Fraction(21, 36), (100, False): Fraction(5, 36), (100, True): Fraction(10, 36)}


@pytest.mark.covers("VGQ-11", "VGQ-12")
def test_a_default_pistol_shot():
    attack, defence = exchange(duel("1.2", PISTOL, {}))
    assert (attack, defence) == ((4, 6), (4, 0))
    assert contest(attack, defence) == (Fraction(81197, 93312), Fraction(457, 11664), Fraction(8459, 93312))  # 2, 3
    assert attacks_to_kill(PISTOL, {}) == pytest.approx(11.5103, abs=5e-5)  # check 8


@pytest.mark.covers("VGQ-3", "VGQ-4", "VGQ-7")
def test_hard_targets():
    assert hit_chance(PISTOL, {"armour": "full plate"}) == Fraction(8459, 93312)  # check 4
    assert hit_chance(PISTOL, {"abilities": ["ninja"]}) == Fraction(1, 1679616)  # check 5
    assert hit_chance({"creature": "modbot"}, {"creature": "hakdroid"}) == pytest.approx(0.7896, abs=5e-5)  # check 10


@pytest.mark.covers("VGQ-13", "VGQ-H5")
def test_doubling_looks_at_the_damage_dice():
    assert mean(damage("falchion")) == Fraction(106, 9)  # check 6
    assert mean(damage("chainsaw")) == Fraction(2108, 81)  # check 7


@pytest.mark.parametrize(
    ("ann", "bob", "attacks"),
    [(SOLDIER, SOLDIER, 7.7), (KNIGHT, SOLDIER, 4.4), (KNIGHT, KNIGHT, 14.6), (SOLDIER, KNIGHT, 25.4)],
)
def test_how_long_the_sample_builds_take(ann, bob, attacks):
    assert attacks_to_kill(ann, bob) == pytest.approx(attacks, abs=0.05)


@pytest.mark.covers("VGQ-4", "VGQ-H4")
@pytest.mark.parametrize(("hp", "bonus", "chance"), [(100, 25, 0.039), (50, 15, 0.576), (54, 15, 0.576)])
def test_a_ninja_slows_as_it_bleeds(hp, bonus, chance):
    position = duel("12", SOLDIER, NINJA)
    position["Bob"].hp = hp
    attack, defence = exchange(position)
    assert defence == (4, bonus)
    assert contest(attack, defence)[0] == pytest.approx(chance, abs=5e-4)


@pytest.mark.covers("VGQ-3")
def test_accurate_aim_helps_only_at_range():
    position = duel("12", {"abilities": ["accurate aim"], "primary": "pistol", "secondary": "broadsword"}, {})
    assert exchange(position)[0] == (4, 9)
    assert exchange(position, "secondary_enemy_0")[0] == (4, 6)


@pytest.mark.covers("VGQ-3", "VGQ-H4")
def test_the_best_adjacent_aid_adds_to_melee_only():
    helpers = [armed(name, atk=atk, abilities=["aid"]) for name, atk in (("Far", 8), ("Cal", 6))]
    ann = armed("Ann", primary="broadsword", secondary="pistol", abilities=["aid"], atk=7)
    position = level(["1", "1", "11", "2"], [*helpers, ann, armed("Dee", atk=3, abilities=["aid"])], [armed("Bob")])
    assert exchange(position)[0] == (7, 1 + 5 + 6)
    assert exchange(position, "secondary_enemy_0")[0] == (7, 1 + 5)


@pytest.mark.covers("VGQ-7", "VGQ-H4")
@pytest.mark.parametrize(
    ("bob", "defence"),
    [
        ({"armour": "undercover vest"}, (4, 2)),
        ({"armour": "tactical vest"}, (4, 4)),
        ({"armour": "tactical vest", "rfx": 6}, (6, 0)),
        ({"armour": "chainmail"}, (4, 8)),
        ({"armour": "half plate"}, (4, 10)),
        ({"armour": "half plate", "dfn": 1, "rfx": 8}, (8, -3)),
        ({"armour": "full plate", "dfn": 1, "rfx": 8}, (1, 12)),
        ({"abilities": ["block"], "atk": 5, "str": 7, "primary": "pistol", "secondary": "katana"}, (5, 10)),
        ({"abilities": ["block"], "atk": 1}, (4, 0)),
    ],
)
def test_a_defender_uses_the_best_mean(bob, defence):
    assert exchange(duel("1.2", PISTOL, bob))[1] == defence


@pytest.mark.covers("VGQ-3", "VGQ-4", "VGQ-10", "VGQ-H4")
@pytest.mark.parametrize(
    ("ability", "defence"), [("ninja", (1, 0)), ("uncanny dodge", (6, 0)), ("block", (4, 5)), ("aid", (1, 0))]
)
def test_what_works_while_surprised(ability, defence):
    position = duel("1.2", {**PISTOL, "agi": 12}, {"dfn": 1, "rfx": 6, "abilities": [ability]}, ready=False)
    assert exchange(position)[1] == defence


def test_the_dice_are_narrated():
    position = duel("1.2", PISTOL, {})
    with loaded(*[4] * 4, *[2] * 4, 1, 2, 3):
        position.play(Ann="primary_enemy_0")
    assert position.story()[-3:] == [
        "Ann attacks Bob with the pistol: 4d6+6 = 22",
        "Bob defends with DFN: 4d6+0 = 8",
        "Bob takes 3d6 = 6 damage and has 94 HP",
    ]


@pytest.mark.parametrize("bob", [{}, KNIGHT, NINJA, {"creature": "hakdroid"}])
def test_observed_chances_are_the_true_ones(bob):
    position = duel("12", {**SOLDIER, "tertiary": "none"}, bob)
    chance = hit_chance(SOLDIER, bob)
    seen = position.observe("Ann")
    assert seen["enemies.0.hit"] == position.observe("Bob")["enemies.0.threat_hit"] == round(100 * chance)
    assert seen["enemies.0.primary"] == pytest.approx(2 * 14 * chance, abs=0.7)
    action = position.ruleset.actions.names.index("primary_enemy_0")
    assert position.ruleset.chance(position.view("Ann"), 0, action) == pytest.approx(chance, abs=1e-4)
