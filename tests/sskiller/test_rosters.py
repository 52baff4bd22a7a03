"""Attributes, XP and gold."""

import random

import pytest

from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import load_roster, scenario_from
from support.dice import loaded
from support.sskiller import DEADLY, GRAZE, HIT, MISS, NATURAL_18, duel, dungeon, hero

RULES = get_ruleset("sskiller")


def roster(**keys):
    return RULES.roster_file.model_validate({"fighters": [hero("Ann", **keys)]})


def row(**keys):
    return RULES.sheet(roster(**keys))[0]


@pytest.mark.covers("SSK-8", "SSK-17", "SSK-H2")
def test_skills_start_at_their_attributes():
    sheet = row(str=4, dex=6, pow=5)
    assert [sheet[key] for key in ("swords", "bow", "lockpick", "magic", "xp_saved")] == [4, 6, 6, 5, 60]


@pytest.mark.covers("SSK-8")
@pytest.mark.parametrize(("skills", "xp"), [({"magic": 5}, 4), ({"bow": 6}, 5), ({"swords": 12}, 51)])  # checks 7, 8
def test_a_level_costs_the_one_before(skills, xp):
    assert row(**skills)["xp_saved"] == 60 - xp


@pytest.mark.covers("SSK-6", "SSK-11", "SSK-H2")
def test_gold_buys_charges_and_armour_at_fixed_prices():
    assert (row()["lives"], row()["gold_spent"]) == (7, 0)
    assert (row(extra_charges=3)["lives"], row(extra_charges=3)["gold_spent"]) == (10, 3000)  # check 9
    assert row(armour=2)["gold_spent"] == 2000
    assert RULES.faults(roster(armour=2, extra_charges=1, swords=12, bow=6, magic=5), None) == []


@pytest.mark.covers("SSK-16", "SSK-H2")
def test_every_fault_is_listed_at_once():
    assert RULES.faults(roster(dex=6, swords=13, magic=3, armour=4, extra_charges=4), None) == [
        "Ann: attributes: str, dex and pow must be 6, 5 and 4 in some order",
        "Ann: skills.magic: 3 is below its base, pow 4",
        "Ann: skills: these cost 63 XP, but a hero has 60",
        "Ann: armour: 4, but the limit is 3",
        "Ann: extra_charges: that makes 10, but a ring holds 9",
        "Ann: armour and charges cost 8,000 gold, but a hero has 3,000",
    ]


@pytest.mark.covers("SSK-13", "SSK-H11")
def test_a_scenario_may_call_for_the_short_game():
    assert duel("12", short=True)["Ann"].charges == 1
    assert load_roster("wonderland").name == "Wonderland"
    with pytest.raises(KillQuestError, match="Alice: armour and charges cost 3,000 gold, but the short game gives"):
        scenario_from({"ruleset": "sskiller", "short": True, "teams": [{"roster": "wonderland"}, {}]})


@pytest.mark.parametrize("short", [False, True])
def test_random_teams_are_legal_and_varied(short):
    scenario = RULES.scenario_file(short=short)
    teams = [RULES.random_roster(random.Random(seed), scenario, 4) for seed in range(100)]
    assert not any(RULES.faults(team, scenario) for team in teams)
    assert len({each.skills for team in teams for each in team.fighters}) > 50


@pytest.mark.covers("SSK-8", "SSK-9")
def test_training_comes_before_the_roll_and_needs_the_xp():
    position = duel("12", {"swords": 11})  # 20 XP are left
    with loaded(4, 4, 4, *GRAZE):
        position.play(Ann="train_sword_enemy_0")
    assert (position["Ann"].skills[0], position["Ann"].xp, position["Bob"].wounds) == (12, 9, 1)
    assert "train_sword_enemy_0" not in position.legal("Ann")
    assert {"sword_enemy_0", "train_bow_enemy_0"} <= position.legal("Ann")


@pytest.mark.covers("SSK-9", "SSK-H1")
def test_a_lost_target_wastes_the_turn_but_not_the_xp():
    position = duel(".12")
    with loaded():
        position.play(Ann="move_w1", Bob="train_sword_enemy_0")
    assert position.story()[-1] == "Bob has lost the target, and the turn"
    assert (position["Bob"].skills[0], position["Bob"].xp) == (6, 60)


@pytest.mark.covers("SSK-10", "SSK-H10")
def test_a_kill_earns_four_xp_and_the_first_fumble_one():
    position, earned = dungeon(["12"], [hero("Ann")], [hero("Bob")]), []
    for faces in (MISS, NATURAL_18 + GRAZE, NATURAL_18 + DEADLY, HIT + GRAZE, HIT + DEADLY):
        with loaded(*faces):
            position.play(Ann="sword_enemy_0")
        earned.append(position["Ann"].xp - 60)
    assert earned == [0, 1, 1, 1, 5]


@pytest.mark.covers("SSK-H13")
def test_an_enemy_learns_skills_and_charges_but_not_xp_or_castings():
    position = duel("12", {}, {"swords": 9, "extra_charges": 2})
    known = position.view("Ann").fighters[position.seat("Bob")]
    assert (known.skills[0], known.charges, known.xp, known.castings) == (9, 8, 0, 0)
