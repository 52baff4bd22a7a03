from fractions import Fraction

import pytest

from kq_env.rulesets.quest.feats import wall_jump, wrestle
from kq_env.rulesets.quest.tables import ABSORB
from support.dice import loaded
from support.quest import chances, duel

HALL = """
+---+---+---+---+
|               |
+   +   +   +   +
|     1   2     |
+   +   +   +   +
|               |
+---+---+---+---+
"""


@pytest.mark.covers("QST-1", "QST-3", "QST-5", "QST-H8")
def test_check_6_wall_jump_at_agility_three():
    position = duel()
    position["Bob"].defence = ABSORB  # so that the blow adds no dice
    results = chances(position, lambda: wall_jump(position.game, 0, 1), lambda: position["Bob"].health < 10)
    assert results == {True: Fraction(3, 5), False: Fraction(2, 5)}


@pytest.mark.covers("QST-5")
def test_a_wall_jump_needs_a_wall():
    assert "wall_jump_enemy_0" in duel().legal("Ann")
    assert "wall_jump_enemy_0" not in duel(squares=HALL).legal("Ann")


@pytest.mark.covers("QST-5", "QST-H8")
def test_a_wall_jump_adds_damage_and_rerolls_initiative():
    position = duel()
    with loaded(9, 17, 13):
        position.play(Ann="wall_jump_enemy_0")
    assert (position["Ann"].initiative, position["Bob"].health) == (20, 5)


@pytest.mark.covers("QST-5", "QST-H8")
def test_a_failed_wall_jump_forfeits_the_attack_and_the_next_round():
    position = duel()
    with loaded(8):
        position.play(Ann="wall_jump_enemy_0")
    assert (position["Bob"].health, position.legal("Ann")) == (10, {"wait", "absorb"})


@pytest.mark.covers("QST-15", "QST-H8")
def test_a_learned_wall_jump_that_fails_leaves_a_plain_attack():
    position = duel(learned=["wall jump"])
    with loaded(7, 13):
        position.play(Ann="wall_jump_enemy_0")
    assert (position["Bob"].health, position["Ann"].stunned) == (7, 0)


@pytest.mark.covers("QST-3", "QST-4", "QST-H9")
def test_check_8_wrestling_an_ogre():
    position = duel("knight", "ogre")
    results = chances(
        position, lambda: wrestle(position.game, 0, 1), lambda: (position["Ann"].prone > 0, position["Bob"].prone > 0)
    )
    ties = Fraction(18, 400)
    assert results == {(False, True): Fraction(153, 400), (False, False): ties, (True, False): Fraction(229, 400)}


@pytest.mark.covers("QST-15", "QST-H9")
@pytest.mark.parametrize(("learned", "prone"), [([], 1), (["wrestle"], 0)])
def test_a_learned_wrestler_keeps_its_feet(learned, prone):
    position = duel(learned=learned)
    with loaded(1, 20):
        position.play(Ann="wrestle_enemy_0")
    assert position["Ann"].prone == prone


@pytest.mark.covers("QST-15", "QST-H9")
@pytest.mark.parametrize(("learned", "away", "prone"), [([], 14, 1), (["dive"], 15, 0)])
def test_getting_away_takes_a_dive(learned, away, prone):
    position = duel(learned=learned)
    results = chances(
        position, lambda: position.play(Ann="move_w1"), lambda: (position.where("Ann")[0], position["Ann"].prone)
    )
    assert results == {(0, 0): Fraction(away, 20), (1, prone): Fraction(20 - away, 20)}


@pytest.mark.covers("QST-H9")
def test_one_may_walk_away_from_an_enemy_who_is_down():
    position = duel()
    with loaded(20):
        position.play(Ann="elbow_enemy_0").play(Ann="move_w1")
    assert position.where("Ann") == (0, 0)


@pytest.mark.covers("QST-H9")
def test_a_move_is_halted_by_an_enemy_who_arrives_first():
    position = duel(squares="1..2")
    with loaded():
        position.play(Ann="move_e3", Bob="move_w3")
    assert position.where("Ann") == position.where("Bob") == (3, 0)
