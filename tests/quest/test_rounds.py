from fractions import Fraction

import pytest

from kq_env.arena.dice import Dice
from kq_env.arena.hooks import guess, worth
from kq_env.rulesets.quest.state import Fighter
from support.dice import loaded
from support.position import Position, hallway
from support.quest import chances, duel, fighter, melee

WALLED = """
+---+---+
| 1 | 2 |
+   +   +
|       |
+---+---+
"""


@pytest.mark.covers("QST-H1")
def test_initiative_is_rolled_once_with_agility():
    with loaded(then=2):
        position = Position(hallway("12"), [fighter("Ann", "ogre")], [fighter("Bob", "monk")], ruleset="quest")
    with loaded(1, 1):
        position.play(Ann="attack_enemy_0", Bob="attack_enemy_0")
    assert (position["Ann"].initiative, position["Bob"].initiative) == (2, 8)
    assert [event["actor"] for event in position.happened("attacked")] == [1, 0]


@pytest.mark.covers("QST-H1")
def test_a_fighter_moves_three_squares_and_reaches_one():
    assert duel(squares="1.2..").legal("Ann") == {"wait", "move_e1", "move_e2", "move_e3"}
    assert "attack_enemy_0" not in duel(squares=WALLED).legal("Ann")


@pytest.mark.covers("QST-H1")
def test_a_target_who_has_gone_wastes_the_turn():
    position = duel()
    with loaded(20):
        position.play(Ann="move_w1", Bob="attack_enemy_0")
    assert position.story()[-1] == "Bob's chance has passed"


@pytest.mark.covers("QST-H1")
def test_the_dead_do_not_act_and_the_last_team_wins():
    position = duel()
    position["Bob"].health = 3
    with loaded(20):
        position.play(Ann="attack_enemy_0", Bob="attack_enemy_0")
    assert position.game.outcome == 0


@pytest.mark.covers("QST-H1")
def test_the_fire_does_a_d4():
    position = duel(fire=True, fire_round=1)
    results = chances(position, position.play, lambda: position["Ann"].health)
    assert results == dict.fromkeys((6, 7, 8, 9), Fraction(1, 4))


@pytest.mark.covers("QST-H10")
@pytest.mark.parametrize(("health", "healed"), [(3, 7), (8, 10)])
def test_a_hero_has_one_potion(health, healed):
    position = duel("knight", "ogre")
    assert "drink" not in position.legal("Ann")
    position["Ann"].health = position["Bob"].health = health
    position.refresh()
    assert "drink" not in position.legal("Bob")
    assert position.play(Ann="parry_and_drink")["Ann"].health == healed
    assert "drink" not in position.legal("Ann")


def test_the_observation_has_the_odds_both_ways():
    seen = duel("duellist", "giant").observe("Ann")
    assert (seen["enemies.0.my_hit"], seen["enemies.0.its_hit"], seen["enemies.0.damage"]) == (70, 95, 6)
    assert (seen["me.harm_evading"], seen["me.harm_rolling"]) == (57, 34)  # 6 x 19/20, and 6 x 229/400


def test_bots_take_the_defence_that_saves_most():
    position = duel("duellist", "giant")
    names = position.ruleset.actions.names
    best = max(position.legal("Ann"), key=lambda name: worth(position.view("Ann"), 0, names.index(name)))
    assert best.startswith("roll_and_")


@pytest.mark.covers("QST-H12")
def test_what_a_hero_has_learned_is_hidden_but_can_be_guessed():
    position = melee("12", [fighter("Ann")], [fighter("Bob", "hammerer", "wrestle")])
    known = position.view("Ann").fighters[1]
    assert known.learned == 0
    guess(position.game, known, Fighter(), Dice())
    assert known.learned == position["Bob"].learned


@pytest.mark.covers("QST-H11")
def test_a_door_takes_a_turn_to_open():
    position = duel(squares="+---+---+\n| 1 D 2 |\n+---+---+")
    assert position.legal("Ann") == {"wait", "open_east"}
    position.play(Ann="open_east", Bob="open_west")
    assert (position.story(), "attack_enemy_0" in position.legal("Ann")) == (["Ann opens a door"], True)
