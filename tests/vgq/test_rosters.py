"""Point-buy builds, the bestiary and random teams."""

import random

import pytest

from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import load_roster, load_scenario
from support.vgq import armed, build, duel, exchange, level

RULES = get_ruleset("vgq")


def roster(*builds):
    return RULES.roster_file.model_validate({"fighters": builds})


def row(**keys):
    return RULES.sheet(roster(build("Ann", **keys)))[0]


def faults(**keys):
    return RULES.faults(roster(build("Ann", **keys), armed("Bob")), None)


@pytest.mark.covers("VGQ-1")
@pytest.mark.parametrize(
    ("stats", "price"),
    [({}, 0), ({"atk": 5}, 5), ({"dfn": 6}, 10), ({"rfx": 3}, -5), ({"str": 8}, 3), ({"agi": 1}, -4), ({"hp": 93}, -7)],
)
def test_stats_cost_and_refund_alike(stats, price):
    assert row(**stats)["up"] == price


@pytest.mark.covers("VGQ-1")
def test_the_budget_is_25():
    assert faults(atk=8, agi=10) == []
    assert faults(atk=8, agi=11) == ["Ann: costs 26 UP, but the budget is 25"]


@pytest.mark.covers("VGQ-2")
def test_equipment_takes_a_whole_up_for_each_five_coins():
    kit = row(primary="chainsaw", armour="full plate")
    assert (kit["coins"], kit["up"]) == (85, 17)  # check 11
    assert row(armour="half plate")["up"] == 5
    assert row(armour="half plate", ropes=1)["up"] == 5


@pytest.mark.covers("VGQ-3", "VGQ-4", "VGQ-5")
def test_ability_prices():
    prices = {"Accurate Aim": 2, "Aid": 4, "Block": 6, "Uncanny Dodge": 6, "Ninja": 10, "Animal Empathy": 2}
    assert {name: row(abilities=[name])["up"] for name in prices} == prices
    assert row(familiar="cat")["up"] == 10


@pytest.mark.covers("VGQ-6")
def test_items_have_prices_and_take_slots():
    assert row(medkits=2, ropes=3)["coins"] == 16
    assert faults(medkits=2, ropes=14) == []
    assert faults(medkits=3, ropes=14) == ["Ann: medkits and ropes fill 31 item slots, but there are 30"]


@pytest.mark.covers("VGQ-7")
def test_armour_prices():
    prices = {"undercover vest": 15, "tactical vest": 20, "chainmail": 20, "half plate": 23, "full plate": 25}
    assert {name: row(armour=name)["coins"] for name in prices} == prices


@pytest.mark.covers("VGQ-6", "VGQ-13")
@pytest.mark.parametrize(
    ("slot", "weapon", "belongs"),
    [
        ("secondary", "chainsaw", "primary"),
        ("secondary", "coil gun", "primary"),
        ("secondary", "flamethrower", "primary"),
        ("primary", "kunai", "tertiary"),
        ("tertiary", "pistol", "primary or secondary"),
    ],
)
def test_a_weapon_must_fit_its_slot(slot, weapon, belongs):
    assert faults(**{slot: weapon}) == [f"Ann: {slot}: the {weapon} goes in the {belongs} slot"]


@pytest.mark.covers("VGQ-H7", "VGQ-H8")
def test_every_fault_is_listed_at_once():
    assert faults(atk=9, dfn=0, str=13, agi=0, hp=49, medkits=4, abilities=["ninja", "uncanny dodge", "ninja"]) == [
        "Ann: stats.atk: 9 is not from 1 to 8",
        "Ann: stats.dfn: 0 is not from 1 to 8",
        "Ann: stats.str: 13 is not from 1 to 12",
        "Ann: stats.agi: 0 is not from 1 to 12",
        "Ann: stats.hp: 49 is not from 50 to 110",
        "Ann: abilities: ninja is listed more than once",
        "Ann: medkits: 4, but the limit is 3",
    ]


@pytest.mark.covers("VGQ-4", "VGQ-H8")
def test_a_ninja_may_have_uncanny_dodge():
    assert faults(abilities=["ninja", "uncanny dodge"], hp=109) == []  # 10 + 6 + 9 UP
    assert faults(abilities=["ninja", "uncanny dodge"], hp=110) != []


@pytest.mark.covers("VGQ-H9")
def test_a_creature_keeps_the_books_figures_and_a_team_needs_a_weapon():
    assert faults(creature="wildcat") == []
    assert faults(creature="wolf", hp=110) == ["Ann: stats: a wolf keeps the bestiary's figures; leave this out"]
    [fault] = RULES.faults(roster(build("Ann", creature="drone"), build("Bob")), None)
    assert "nobody has a weapon" in fault


def test_a_misspelt_weapon_gets_a_suggestion(tmp_path):
    path = tmp_path / "team.toml"
    path.write_text('ruleset = "vgq"\n[[fighters]]\nname = "Ann"\nprimary = "chainsore"\n')
    with pytest.raises(KillQuestError, match=r"fighters\[1\].primary.*did you mean 'chainsaw'"):
        load_roster(path)


def test_the_shipped_roster_is_the_four_sample_builds():
    assert [(each["up"], each["hp"]) for each in RULES.sheet(load_roster("argonauts"))] == [(25, 100)] * 4


@pytest.mark.covers("VGQ-15")
@pytest.mark.parametrize(
    ("creature", "figures", "action", "attack", "defence"),
    [
        ("civilian", (70, 3, 3, 1, 1, 1), None, None, (1, 0)),
        ("modbot", (110, 6, 9, 6, 2, 8), "primary", (6, 18), (8, 0)),
        ("drone", (20, 1, 12, 0, 2, 12), None, None, (12, 0)),
        ("hakdroid", (100, 9, 6, 7, 2, 7), "primary", (7, 7), (7, 9)),
        ("cat", (50, 2, 9, 3, 1, 6), "tertiary", (3, 2), (6, 19)),  # check 9
        ("dog", (70, 7, 3, 5, 4, 3), "tertiary", (5, 7), (5, 7)),
        ("wildcat", (80, 7, 8, 8, 5, 5), "primary", (8, 8), (5, 24)),
        ("wolf", (80, 9, 7, 8, 7, 3), "primary", (8, 10), (8, 10)),
    ],
)
def test_the_bestiary(creature, figures, action, attack, defence):
    position = level("121", [armed("Ann"), armed("Cal")], [build("Bob", creature=creature), armed("Dee")]).play()
    beast = position["Bob"]
    assert (beast.hp, beast.strength, beast.agility, beast.atk, beast.dfn, beast.rfx) == figures
    assert exchange(position, "tertiary_enemy_0")[1] == defence
    attacks = {name.split("_")[0] for name in position.legal("Bob") if "enemy" in name}
    assert attacks == ({action} if action else set())
    if action:
        assert exchange(duel("12", {"creature": creature}, {}), f"{action}_enemy_0")[0] == attack


@pytest.mark.covers("VGQ-H9")
def test_random_teams_are_legal_and_varied_and_have_no_wildcat():
    scenario = load_scenario("vgq").spec
    teams = [RULES.random_roster(random.Random(seed), scenario, 4) for seed in range(100)]
    assert not any(RULES.faults(team, scenario) for team in teams)
    assert {len(RULES.muster(team)) for team in teams} == {4, RULES.seats(4)}
    builds = [each for team in teams for each in team.fighters]
    assert len({weapon for each in builds for weapon in each.weapons} - {"none"}) == 15
    creatures = {each.creature for each in builds}
    assert {"modbot", "hakdroid", "wolf"} <= creatures
    assert "wildcat" not in creatures


@pytest.mark.parametrize("size", [1, 2, 5, 6, 12])
def test_a_random_team_of_any_size_fits_its_seats(size):
    for seed in range(10):
        team = RULES.random_roster(random.Random(seed), load_scenario("vgq").spec, size)
        assert not RULES.faults(team, None)
        assert size <= len(RULES.muster(team)) <= RULES.seats(size)
