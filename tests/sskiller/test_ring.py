"""The ring of nine lives."""

import pytest

from kq_env.arena.state import ALIVE, DEAD, ONGOING
from kq_env.interchange.narration import events_of
from support.dice import loaded
from support.sskiller import DEADLY, HIT, duel, dungeon, hero

NOOKS = """
+---+---+---+---+---+---+---+
| 1               2         |
+---+---+   +---+---+   +---+
| #   # |   | #   # |   | # |
+---+---+---+---+---+---+---+
"""
FORK = """
+---+---+---+
| #   # |   |
+---+---+   +
| 1       2 |
+---+---+   +
| #   # |   |
+---+---+---+
"""
LONG_WAY = """
+---+---+---+---+---+---+---+---+
| 1   2                         |
+---+---+---+---+---+---+---+   +
| #   #   #   #   #   #   # |   |
+---+---+---+---+---+---+---+---+
"""


def kill(position, action="bow_enemy_0"):
    with loaded(*HIT, *DEADLY):
        return position.play(Ann=action)


@pytest.mark.covers("SSK-7", "SSK-H8", "SSK-H9")
def test_the_ring_remakes_its_wearer_whole_in_the_nearest_cover():
    position = duel(NOOKS, {}, {"armour": 1, "swords": 9})
    bob = position["Bob"]
    bob.stunned, bob.castings = 2, 0
    kill(position)
    assert position.where("Bob") == (5, 1)
    assert (bob.status, bob.charges, bob.wounds, bob.stunned, bob.castings) == (ALIVE, 5, 0, 0, 4)
    assert (bob.armour, bob.skills[0], bob.xp) == (1, 9, 39)
    assert position.story()[-1] == "Whiing! Bob is remade at (5, 1)"


@pytest.mark.covers("SSK-H9")
def test_cover_may_be_far_and_without_any_the_farthest_square_serves():
    assert kill(duel(LONG_WAY, {"bow": 12})).where("Bob") == (7, 1)
    assert kill(duel("..1.2....")).where("Bob") == (8, 0)


@pytest.mark.covers("SSK-H9")
def test_dice_choose_between_equal_squares():
    assert {kill(duel(FORK, seed=seed)).where("Bob") for seed in range(8)} == {(2, 0), (2, 2)}


@pytest.mark.covers("SSK-H9")
def test_the_ring_waits_for_the_end_of_the_round():
    position = duel(NOOKS)
    with loaded(*HIT, *DEADLY):
        position.play(Ann="bow_enemy_0", Bob="bow_enemy_0")
    assert len(position.happened("rolled")) == 1


@pytest.mark.covers("SSK-7", "SSK-H13")
def test_the_killer_sees_the_ring_leap_but_not_where_it_lands():
    position = duel(NOOKS)
    fell = position["Bob"].square
    known = kill(position).view("Ann").fighters[position.seat("Bob")]
    assert (known.status, known.square, known.charges) == (ALIVE, fell, 5)
    seen = [event["kind"] for event in events_of(position.ruleset, position.game, 0)]
    assert seen == ["rolled", "wounded", "died", "ring_left"]


@pytest.mark.covers("SSK-6", "SSK-16", "SSK-H11")
def test_the_seventh_death_is_final():
    position = duel("1.2")
    for _ in range(6):
        assert kill(position).game.outcome == ONGOING
    assert (position["Bob"].status, position["Bob"].charges) == (ALIVE, 0)
    assert kill(position).game.outcome == 0  # check 9


@pytest.mark.covers("SSK-H11")
def test_the_fire_wounds_once_a_round_and_stops_the_ring():
    position = duel("1.2", {}, {"armour": 3}, fire=True, fire_round=1)
    position["Bob"].wounds = 1
    assert position.play()["Bob"].wounds == 2
    assert (position.play()["Bob"].status, position["Bob"].charges, position.game.outcome) == (DEAD, 6, 0)


@pytest.mark.covers("SSK-7", "SSK-H9")
def test_the_ring_shuns_squares_about_to_burn():
    rail, row = "+---" * 5 + "+", "|" + " " * 19 + "|"
    gap = "+   " * 5 + "+"
    drawing = "\n".join([rail, row, gap, "|     1   2         |", gap, row, gap, row, gap, row, rail])
    position = dungeon(drawing, [hero("Ann", bow=12)], [hero("Bob")], fire=True, fire_round=2)
    assert kill(position).where("Bob") == (3, 3)
