import random
from collections import Counter

import pytest

from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from kq_env.rulesets.killsplosion.packages import ATTRIBUTE_NAMES
from kq_env.rulesets.killsplosion.wounds import roll_extra_hp
from kq_env.scenarios.files import checked
from kq_env.scenarios.rosters import load_roster
from support.dice import loaded, mean, odds
from support.killsplosion import duel, killer
from support.position import Position, hallway

GAME = get_ruleset("killsplosion")


def crew(*entries):
    return checked(GAME.roster_file, {"fighters": entries}, "crew.toml")


def row(**keys):
    return GAME.sheet(crew({"name": "Ann", **keys}))[0]


def faults(**keys):
    return [fault.removeprefix("Ann: ") for fault in GAME.faults(crew({"name": "Ann", **keys}), None)]


def scores(*numbers):
    return dict(zip(ATTRIBUTE_NAMES, numbers, strict=True))


def pools(**keys):
    return [row(**keys)[name] for name in ("cool", "cunning", "common_sense")]


@pytest.fixture(scope="module")
def random_crews():
    return [GAME.random_roster(random.Random(seed), GAME.scenario_file(), 4) for seed in range(100)]


@pytest.mark.covers("KS-1")
@pytest.mark.parametrize("score", [0, 6, True])
def test_attributes_run_from_one_to_five(score):
    with pytest.raises(KillQuestError, match=r"crew.toml: fighters\[1\].attributes.senses"):
        row(attributes={"senses": score})


@pytest.mark.covers("KS-2", "KS-4", "KS-13")
@pytest.mark.parametrize(
    ("key", "faces"),
    [
        ("attribute_package", {"balanced": 4, "specialist": 4, "brawn": 5, "brain": 4, "average joe": 3}),
        ("pool_package", {"balanced": 4, "specialist": 3, "blue collar badass": 5, "mastermind": 4, "suave killer": 4}),
        ("skill_package", {"balanced": 5, "versatile": 5, "specialist": 5, "raw talent": 5}),
    ],
)
def test_check_5_each_face_of_the_d20_picks_a_package(key, faces):
    picked = [getattr(crew({"name": "Ann", key: face}).fighters[0], key) for face in range(1, 21)]
    assert picked == list(Counter(faces).elements())
    with pytest.raises(KillQuestError, match="a d20 cannot roll 21"):
        row(**{key: 21})


@pytest.mark.covers("KS-2")
def test_check_4_a_spent_package_has_its_total(random_crews):
    totals = {(entry.attribute_package, sum(entry.bought())) for each in random_crews for entry in each.fighters}
    assert totals == {("balanced", 15), ("specialist", 14), ("brawn", 15), ("brain", 15), ("average joe", 13)}


@pytest.mark.covers("KS-2")
@pytest.mark.parametrize(
    ("package", "numbers", "fault"),
    [
        ("balanced", (4, 4, 3, 2, 2), None),
        ("balanced", (4, 4, 4, 2, 2), "attributes: 6 points spent, and the balanced package has 5"),
        ("balanced", (5, 2, 2, 2, 2), "attributes.strength: 5, but the balanced package allows 2 to 4"),
        ("specialist", (1, 5, 4, 3, 1), None),
        ("specialist", (1, 4, 3, 1, 1), "attributes: the specialist package sets one attribute to 5"),
        ("specialist", (1, 5, 5, 1, 1), "attributes.toughness: 5, but the specialist package allows 1 to 4"),
        ("brawn", (5, 3, 5, 1, 1), None),
        ("brawn", (4, 4, 4, 1, 1), "attributes.reflexes: 4, but the brawn package allows 1 to 3"),
        ("brain", (1, 1, 1, 3, 5), "attributes.intelligence: 3, but the brain package allows 4 to 5"),
        ("average joe", (2, 2, 2, 2, 4), "attributes.senses: 4, but the average joe package allows 2 to 3"),
    ],
)
def test_attribute_packages_have_budgets_and_caps(package, numbers, fault):
    assert faults(attribute_package=package, attributes=scores(*numbers)) == ([fault] if fault else [])


@pytest.mark.covers("KS-4", "KS-5")
def test_checks_3_and_6_only_owned_pools_add_their_attribute():
    assert pools(pool_package="mastermind", attributes={"toughness": 5}) == [0, 7, 7]
    assert pools(pool_package="suave killer", attributes={"toughness": 3, "intelligence": 4}) == [8, 9, 0]
    assert pools(pool_package="blue collar badass", attributes={"senses": 4}) == [7, 0, 9]
    assert pools(pool_package="balanced", pool_points={"cool": 1, "Common Sense": 2}) == [5, 4, 6]
    assert pools(pool_package="specialist", pool_points={"cunning": 10}) == [0, 12, 0]


@pytest.mark.covers("KS-4")
def test_pool_points_keep_to_the_package():
    assert faults(pool_points={"cool": 4}) == ["pool_points: 4 placed, and the balanced package has 3 to place"]
    assert faults(pool_package="specialist", pool_points={"cool": 5, "cunning": 5}) == [
        "pool_points: the specialist package puts all 10 in one pool"
    ]


@pytest.mark.covers("KS-2", "KS-H9")
def test_average_joe_always_has_common_sense():
    assert pools(attribute_package="average joe", pool_package="suave killer") == [7, 7, 7]


@pytest.mark.covers("KS-9", "KS-13")
@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"elite": ["wary"], "signature": "headshot"}, None),
        ({"elite": ["wary", "wary"]}, "elite: 2 picked, and the balanced package has 1"),
        ({"skill_package": "versatile", "elite": ["wary"] * 3}, None),
        (
            {"skill_package": "versatile", "signature": "headshot"},
            "signature: the versatile package has no Signature Move",
        ),
        ({"skill_package": "specialist", "elite": ["wary"]}, "elite: 1 picked, and the specialist package has 0"),
        ({"skill_package": "raw talent", "elite": ["wary", "stunt"], "talent": "senses"}, None),
        ({"talent": "senses"}, "talent: the balanced package raises no attribute"),
        (
            {
                "skill_package": "raw talent",
                "talent": "senses",
                "attribute_package": "brain",
                "attributes": {"senses": 5},
            },
            "talent: senses is already 5",
        ),
        ({"pool_package": "mastermind", "elite": ["stunt"]}, "elite: stunt needs the cool pool"),
        ({"pool_package": "mastermind", "signature": "guns blazing"}, "signature: guns blazing needs the cool pool"),
    ],
)
def test_skill_packages_have_their_picks(keys, fault):
    assert faults(**keys) == ([fault] if fault else [])


@pytest.mark.covers("KS-13")
def test_raw_talent_may_pass_a_packages_cap():
    keys = {"skill_package": "raw talent", "talent": "senses", "attributes": {"senses": 4}}
    assert (faults(**keys), row(**keys)["senses"]) == ([], 5)


@pytest.mark.covers("KS-14", "KS-15", "KS-H5")
def test_check_1_a_game_rolls_extra_points_onto_a_base_of_100():
    ann, bob = killer("Ann", toughness=3), killer("Bob", extra_hp={"left leg": 2, "groin": 1})
    with loaded(then=2):
        position = Position(hallway("12"), [ann], [bob], ruleset="killsplosion", guns=[])
    assert list(position["Ann"].hp) == [10 + 7, 40 + 8, 10, 10, 10, 10, 10]
    assert list(position["Bob"].hp) == [10, 40 + 1, 10 + 3, 10, 10, 10 + 6, 10]


@pytest.mark.covers("KS-15")
def test_check_2_toughness_four():
    position = duel(ann_has={"toughness": 4})

    def extra():
        roll_extra_hp(position["Ann"], position.game.dice)
        return sum(position["Ann"].hp) - 100

    chances = odds(extra)
    assert (min(chances), max(chances), mean(chances)) == (16, 36, 26)
    assert (row(attributes={"toughness": 4})["extra_hp"], row(attributes={"toughness": 4})["hp"]) == ("4d6+12", 126)


@pytest.mark.covers("KS-17", "KS-18")
def test_three_common_items_and_a_free_club():
    assert faults(gear=["club", "knife", "big club", "sledgehammer"]) == []
    assert faults(gear=["revolver", "shotgun", "phone", "kevlar"]) == ["gear: 4 items, and a character starts with 3"]


@pytest.mark.covers("KS-22")
@pytest.mark.parametrize("item", ["minigun", "C4", "sports car", "helicopter"])
def test_nobody_starts_with_a_rare_item(item):
    assert faults(gear=[item]) == [f"gear: {item} is rare, and a character starts with common items"]


@pytest.mark.covers("KS-10")
def test_every_fault_is_listed_at_once():
    ann = killer("Ann", "truck", "sedan", signature="headshot", extra_hp={})
    assert GAME.faults(crew(ann, killer("Amy", "phone", "phone", signature="Headshot")), None) == [
        "Ann: gear: only one vehicle can be driven",
        "Ann: extra_hp: give some location a share",
        "Amy: gear: a second phone would do nothing",
        "Amy: signature: Ann has already claimed headshot",
    ]


def test_the_shipped_roster_and_random_crews_are_legal_and_varied(random_crews):
    assert [GAME.faults(each, None) for each in [load_roster("rogues_gallery"), *random_crews]] == [[]] * 101
    entries = [entry for each in random_crews for entry in each.fighters]
    assert len({item for entry in entries for item in entry.gear}) == 13  # all but the free club
    assert len({(entry.pool_package, entry.skill_package) for entry in entries}) == 20
