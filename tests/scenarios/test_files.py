"""Scenario, roster and map files, as people save and mistype them."""

import re

import pytest

import kq_env
from kq_env import KillQuestError, load_scenario
from kq_env.scenarios import load_roster, shipped
from support.suite import assert_same, declarations

FILES = {
    "fight.toml": """ruleset = "snowballs"
rounds = 30
fire_round = 4

[map]
file = "maps/yard.txt"

[[teams]]
roster = "gang.toml"

[[teams]]
size = 1
""",
    "gang.toml": """name = "The gang"

[[fighters]]
name = "Zoë"
arm = 4

[[fighters]]
name = "Max"
""",
    "maps/yard.txt": "+---+---+---+\n| 1     D 2 |\n+   +---+   +\n|           |\n+---+---+---+\n",
}


def saved(folder, change=lambda text: text, encoding="utf-8"):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(change(text).encode(encoding))
    return folder / "fight.toml"


def game_of(path):
    batch = kq_env.Batch(path, 2)
    batch.reset()
    return [(batch.step(declarations(batch)), batch.render(mode="ansi")) for _ in range(6)]


def test_files_are_found_beside_the_scenario_and_say_who_fights(tmp_path):
    batch = kq_env.Batch(str(saved(tmp_path)), 1)
    batch.reset()
    game = batch.engine.game()
    assert batch.agents == ["red_0", "red_1", "blue_0"]
    assert batch.scenario.names(game) == ["Zoë", "Max", "Child 3"]
    assert [game.world.fighters[seat].arm for seat in (0, 1)] == [4, 2]
    assert (game.world.width, game.world.last_round, game.world.fire_round) == (3, 30, 4)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("maps/", "maps\\\\"),
        lambda text: re.sub(r"(?m)^[\[\w]+", lambda key: key[0].upper(), text).replace("snowballs", "SnowBalls"),
        lambda text: (
            "\n\n" + text.replace("\n", " \t\n\n  ").replace('= "', '=  " ').replace("fire_round", "fire-round")
        ),
        lambda text: re.sub(r"= (\d+)", r'= "\1"', text).rstrip(),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
    ids=["windows", "letter case", "spacing", "quoted numbers", "no-break spaces"],
)
def test_files_saved_otherwise_give_the_same_game(tmp_path, change):
    assert_same(game_of(saved(tmp_path / "changed", change)), game_of(saved(tmp_path / "clean")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rounds =", "ronds =", r"fight\.toml: unknown key 'ronds'; did you mean 'rounds'"),
        ("rounds = 30", "rounds = 30\nRounds = 3", "given twice"),
        (FILES["fight.toml"], "\n", r"fight\.toml: the file is empty"),
        ('"Max"', '"Max\\u202e"', "must not hold"),
        ("30", "0", r"fight\.toml: rounds: .*greater than or equal to 1"),
        ("30", "true", "rounds: must be a number, not true"),
        ("30", "", r"fight\.toml: not valid TOML: .*line 2"),
        ("rounds = 30", "version = 2", "reads format 1, not 2"),
        ("snowballs", "snowbals", "ruleset: unknown ruleset 'snowbals'; did you mean 'snowballs'"),
        ("arm = 4", "arm = 5", r"teams\[1\]\.roster: .*gang\.toml: fighters\[1\]\.arm: .*less than or equal to 4"),
        ('"Max"', '"Max\\u001b[2J"', r"fighters\[2\]\.name: must not hold"),
        ('name = "The gang"', 'ruleset = "vgq"', "this team is for vgq, not snowballs"),
        ('"gang.toml"', '"gang.toml"\nsize = 3', r"teams\[1\]\.size: 3, but its roster has 2"),
        ("size = 1", "size = 23", "25 fighters in all; the limit is 24"),
        ("size = 1", "[[teams]]\n" * 3, "teams: .*at most 4"),
        ('"gang.toml"', '"gong.toml"', r"gong\.toml: No such file"),
        ("[map]", "[map]\nwidth = 9", "a drawn map takes one key"),
        ("D 2", "X 2", r"map maps/yard\.txt: line 2: 'x' means nothing"),
        ("rounds = 30", "#" + "x" * 1_000_000, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_file_and_field(tmp_path, old, new, message):
    with pytest.raises(KillQuestError, match=message):
        load_scenario(saved(tmp_path, lambda text: text.replace(old, new)))


def test_every_fault_in_a_file_is_told_at_once(tmp_path):
    with pytest.raises(KillQuestError) as raised:
        load_scenario(saved(tmp_path, lambda text: text.replace("30", "-1").replace("size = 1", "size = 0")))
    assert [line.split(": ")[1] for line in str(raised.value).splitlines()] == ["rounds", "teams[2].size"]


def test_a_name_may_hold_any_script_or_emoji(tmp_path):
    name = "李 \N{WOMAN}\N{ZERO WIDTH JOINER}\N{ROCKET}"
    path = saved(tmp_path, lambda text: text.replace("Max", name))
    assert load_scenario(path).rosters[0][0].fighters[1].name == name


def test_another_encoding_is_refused_not_misread(tmp_path):
    for encoding in ("utf-16", "cp1252"):
        with pytest.raises(KillQuestError, match="save it as UTF-8"):
            load_scenario(saved(tmp_path, encoding=encoding))


def test_shipped_names_match_in_any_case_and_a_slip_gets_a_suggestion():
    assert load_scenario(" Free-For-All ") is load_scenario("free_for_all")
    with pytest.raises(KillQuestError, match="did you mean 'skirmish'"):
        load_scenario("skirmsh")
    with pytest.raises(KillQuestError, match="a scenario is a name or a path"):
        load_scenario(3)


@pytest.mark.parametrize("name", shipped("roster"))
def test_every_shipped_roster_is_legal(name):
    assert load_roster(name).fighters
