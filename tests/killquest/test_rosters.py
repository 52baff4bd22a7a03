"""Roster and scenario files, the teams and maps that ship, and random teams."""

import random

import pytest

from kq_env import KillQuestError, load_scenario, scenario_from
from kq_env.rulesets.killquest import random_teams
from kq_env.rulesets.killquest.zone.furnishing import FEATURE_ROWS
from kq_env.scenarios import load_roster, shipped
from kq_env.scenarios.files import locate, read_text
from support import reference
from support.killquest import RULES, Zone, faults, gear, row

TEAMS = ["baker_street", "nautilus", "musketeers", "dracula_hunters"]
WATSON = """
[[fighters]]
name = "Watson"
stats = { dex = 20, iq = 14 }
skills = { "first aid" = 1, "m-1" = 1 }
gear = [{ item = ".38 revolver", rounds = 18, ammo = "dum-dum" }, "miner's helmet"]
"""


def complaints(tmp_path, text):
    (tmp_path / "team.toml").write_text(text, encoding="utf-8")
    with pytest.raises(KillQuestError) as raised:
        load_roster(tmp_path / "team.toml")
    return [line.removeprefix(f"{tmp_path / 'team.toml'}: ") for line in str(raised.value).splitlines()]


def test_an_illegal_team_is_told_each_fault_at_once(tmp_path):
    team = """
    funds = 1000
    fighters = [
        { name = "Ann", stats = { dex = 21 }, skills = { dodge = 3 } },
        { name = "Cat", stats = { siz = 5 }, gear = [{ item = "m-1", count = 4 }] },
    ]
    """
    assert complaints(tmp_path, team) == [
        "fighters[1] (Ann): DEX 21 is above a new fighter's limit of 20",
        "fighters[1] (Ann): too many skills: 3 levels, where IQ 9 allows 2",
        "fighters[2] (Cat): SIZ 5 is below 6",
        "fighters[2] (Cat): the m-1 is too heavy: it needs STR 10, not 9",
        "fighters[2] (Cat): too much to carry: no room for the m-1",
        "over budget: the team costs $1900, and the funds are $1000",
    ]


def test_every_misspelling_is_told_at_once_with_a_suggestion(tmp_path):
    text = WATSON
    for right, wrong in {"dex": "dexx", "first aid": "frist aid", "dum-dum": "dumdun", "helmet": "helmut"}.items():
        text = text.replace(right, wrong)
    hints = [line.partition("; ")[2] for line in complaints(tmp_path, text)]
    assert hints == [f"did you mean {name!r}?" for name in ("dex", "first aid", "dum-dum", "miner's helmet")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rounds = 18", "feet = 18", "gear[1]: feet does not apply to .38 revolver"),
        ("rounds = 18", "rounds = -1", "gear[1].rounds: must be greater than or equal to 0, not -1"),
        ('".38 revolver"', '"rounds"', "loose rounds need `gun` and `rounds`"),
        ('"miner\'s helmet"', '{ item = "first aid kit", left = 11 }', "a new first aid kit has only 10"),
        ("iq = 14", "DEX = 14", "stats: a key is given twice"),
        ("iq = 14", "iq = true", "stats.iq: must be a number"),
    ],
)
def test_a_fault_names_its_field(tmp_path, old, new, message):
    assert message in "\n".join(complaints(tmp_path, WATSON.replace(old, new)))


def test_names_match_in_any_case_or_punctuation(tmp_path):
    sloppy = (
        WATSON.replace("dex", "DEX")
        .replace('"first aid"', "First_Aid")
        .replace('"m-1"', "M1")
        .replace("dum-dum", " DumDum ")
    )
    for name, text in (("clean.toml", WATSON), ("sloppy.toml", "\ufeff" + sloppy.replace("\n", "\r\n"))):
        (tmp_path / name).write_bytes(text.encode())
    assert load_roster(tmp_path / "sloppy.toml") == load_roster(tmp_path / "clean.toml")


def test_an_absurd_price_is_a_fault_and_not_a_crash():
    assert "too much to carry" in faults(*[gear("tape", count=24, rig=10_000)] * 100)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"features": {"pitts": 1}}, "did you mean 'pits'"),
        ({"features": {"pits": 73}}, "has room for 72"),
        ({"map": {"drawing": row("| 1  px   2 |")}}, "row 1, column 2 has room for only one of: pit, booby trap"),
        ({"map": {"drawing": row("D1v   2 |")}}, "row 1, column 1 has room for only one of: safe, exit"),
    ],
)
def test_a_zone_that_cannot_be_furnished_is_refused(keys, message):
    with pytest.raises(KillQuestError, match=message):
        scenario_from(keys)


@pytest.mark.covers("WIN-12")
@pytest.mark.parametrize("name", TEAMS)
def test_each_themed_team_is_four_named_characters_who_spend_most_of_a_skirmishs_funds(name):
    sheets = RULES.sheet(load_roster(name, load_scenario("skirmish").spec))
    assert len({line["name"] for line in sheets}) == 4
    assert 4200 < sum(line["price"] for line in sheets) <= 4400


@pytest.mark.parametrize("name", shipped("map"))
def test_on_each_shipped_map_the_teams_start_out_of_sight(name):
    teams = [load_roster(team).model_dump()["fighters"] for team in TEAMS[:2]]
    zone = Zone(read_text(locate("map", name)), *map(list, teams))
    assert not any(zone[fighter].sees for fighter in zone.names)


def test_the_vault_has_every_feature():
    drawing = read_text(locate("map", "vault"))
    assert [
        feature.key for feature in FEATURE_ROWS if (chr(feature.letter) if feature.letter else "\nD") not in drawing
    ] == []


@pytest.mark.parametrize("funds", [0, 500, 4400, 6000, 30_000])
def test_random_teams_are_legal(funds):
    scenario = load_scenario("killzone").spec.model_copy(update={"funds": funds})
    assert [
        fault
        for seed in range(40)
        for fault in RULES.faults(RULES.random_roster(random.Random(seed), scenario, 4), scenario)
    ] == []


def test_a_random_brawler_buys_only_one_shield(monkeypatch):
    monkeypatch.setattr(random_teams, "BRAWLERS", 1)
    monkeypatch.setattr(random_teams, "EXTRAS", [(1, "", ({"item": "riot shield"},), ())])
    fighter = random_teams.random_fighter(random.Random(0), RULES.scenario_file(), "Ann", 200_000)
    assert [line.item for line in fighter.gear].count("riot shield") == 1


def test_the_tables_in_the_docs_are_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run python tests/support/reference.py"
