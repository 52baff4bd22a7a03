import pytest

from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import load_scenario
from kq_env.scenarios.rosters import load_roster, random_roster
from support.quest import fighter

QUEST = get_ruleset("quest")


def party(*entries):
    return QUEST.roster_file.model_validate({"fighters": entries})


def row(kind, *learned):
    return QUEST.sheet(party(fighter("Ann", kind, *learned)))[0]


@pytest.mark.covers("QST-4", "QST-H2")
@pytest.mark.parametrize(
    ("kind", "numbers"),
    [
        ("knight", [10, 3, 3, 3, 16]),
        ("hammerer", [10, 4, 1, 4, 14]),
        ("duellist", [8, 3, 6, 3, 16]),
        ("monk", [10, 2, 6, 2, 16]),
        ("ogre", [10, 5, 0, 4, 13]),
        ("giant", [16, 8, 0, 6, 10]),
    ],
)
def test_check_1_the_roster(kind, numbers):
    assert [row(kind)[key] for key in ("hp", "strength", "agility", "damage", "armor")] == numbers


@pytest.mark.covers("QST-15")
@pytest.mark.parametrize(
    ("feat", "numbers"), [("Wall-Jump", [120, 3, 4]), ("wrestle", [100, 4, 3]), ("dive", [100, 3, 4])]
)
def test_check_2_learning_costs_xp_and_raises_an_attribute(feat, numbers):
    assert [row("knight", feat)[key] for key in ("xp", "strength", "agility")] == numbers


@pytest.mark.covers("QST-H10")
def test_every_fault_is_listed_at_once():
    roster = party(
        fighter("Ann", "monk", "dive", "wrestle"),
        fighter("Amy", "monk", "dive", "dive"),
        fighter("Og", "giant", "dive"),
    )
    assert QUEST.faults(roster, QUEST.scenario_file(team_size=3)) == [
        "Ann: learned: costs 200 XP, and a hero has 120",
        "Amy: learned: an action is listed twice",
        "Og: learned: only heroes have XP, and the giant is a monster",
        "fighters: they take 4 slots (a giant takes two), and the scenario's team_size is 3",
    ]


def test_a_misspelt_kind_gets_a_suggestion(tmp_path):
    path = tmp_path / "team.toml"
    path.write_text('ruleset = "quest"\n[[fighters]]\nname = "Ann"\nkind = "duelist"\n')
    with pytest.raises(KillQuestError, match=r"fighters\[1\].kind: .*did you mean 'duellist'"):
        load_roster(path)


def test_the_shipped_roster_and_random_parties_are_legal_and_fill_their_slots():
    spec = load_scenario("quest").spec
    parties = [load_roster("round_table", spec), *(random_roster(QUEST, spec, 4, index) for index in range(60))]
    for roster in parties:
        assert QUEST.faults(roster, spec) == []
        assert sum(each["slots"] for each in QUEST.sheet(roster)) == 4
    assert len({entry.kind for roster in parties for entry in roster.fighters}) == 6
