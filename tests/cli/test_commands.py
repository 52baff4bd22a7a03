import subprocess
import sys

import pytest

from kq_agents.match import score
from kq_cli.terminal import say_table
from kq_env.replay import check_replay, load_replay
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import shipped
from support.command import kq

WATSON = 'name = "[bold]Baker Street"\n[[fighters]]\nname = "Dr [red]Watson[/]"\nstats = { dex = 20, iq = 14 }\n'


def test_help_imports_nothing_heavy():
    program = "import sys; from kq_cli.main import main\ntry: main(['--help'])\nfinally: print(*sys.modules)"
    words = set(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split())
    assert {"play", "sheet", "list", "league"} <= words
    assert not words & {"kq_env", "numpy", "numba", "pydantic", "torch", "rich"}


def test_one_game_is_narrated_and_its_replay_checks(capsys, tmp_path):
    file = tmp_path / "game.json"
    ran = kq(capsys, "play", "hunter", "random", "--replay", file)
    replay = load_replay(file)
    check_replay(replay)
    assert replay["players"] == {"red": "hunter", "blue": "random"}
    assert "\nRound 1\n" in ran.out and " dies" in ran.out
    assert f"Red (hunter) wins in round {len(replay['frames']) // 2}." in ran.out
    assert all(sheet["name"] in ran.out for sheet in replay["sheets"])
    kept = file.read_bytes()
    again = kq(capsys, "play", "random", "hunter", "--replay", file)
    assert again.code == 2 and "already exists" in again.err and file.read_bytes() == kept


def test_many_games_are_scored(capsys):
    arguments = "play", "hunter", "ambusher", "--games", 51, "--seed", 4
    expected, told = score("hunter", "ambusher", "skirmish", 51, 4), kq(capsys, *arguments, "--json").json
    assert (told["wins"], told["losses"], told["draws"]) == expected
    assert told["interval"] == list(expected.interval)
    text = kq(capsys, *arguments).out
    assert f"{expected.wins} won, {expected.losses} lost" in text and "95% interval" in text and "odd" in text


def test_a_python_bot_plays_from_its_file(capsys, tmp_path):
    (tmp_path / "mine.py").write_text("def idle(observation):\n    print(1)\n    return 0\n")
    assert kq(capsys, "play", f"{tmp_path}/mine.py:idle", "hunter", "--games", 2, "--json").json["losses"] == 2


def test_a_sheet_is_priced_and_names_stay_text(capsys, tmp_path):
    (tmp_path / "team.toml").write_text(WATSON)
    (fighter,) = kq(capsys, "sheet", tmp_path / "team.toml", "--json").json["fighters"]
    assert {"name", "price", "hp", "walk", "run", "initiative"} <= set(fighter)
    text = kq(capsys, "sheet", tmp_path / "team.toml").out
    assert "[bold]Baker Street" in text and "Dr [red]Watson[/]" in text and f"${fighter['price']:,}" in text


def test_every_shipped_roster_has_a_sheet(capsys):
    for roster in kq(capsys, "list", "rosters", "--json").json["rosters"]:
        text = kq(capsys, "sheet", roster["name"]).out
        assert all(name in text for name in roster["fighters"])


def test_list_shows_what_is_installed(capsys):
    names = {kind: [row["name"] for row in rows] for kind, rows in kq(capsys, "list", "--json").json.items()}
    assert [names[f"{kind}s"] for kind in ("scenario", "roster", "map")] == [
        *map(shipped, ("scenario", "roster", "map"))
    ]
    assert "planner" in names["bots"] and "vgq" in names["rulesets"] and "skirmish" in names["recipes"]
    assert [row["name"] for row in kq(capsys, "list", "fields", "vgq", "--json").json["fields"]] == get_ruleset(
        "vgq"
    ).fields
    assert kq(capsys, "list", "actions").out.split()[:4] == ["INDEX", "ACTIONS", "0", "wait"]


def test_a_league_prints_its_table_and_finds_its_folder_again(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = "league", "random", "--anchor", "hunter", "--games", 10, "--limit", "random=4"
    assert "4/0/0" in kq(capsys, *arguments).out
    assert kq(capsys, *arguments, "--json").json["pairings"][0]["wins"] == 4
    assert (tmp_path / "runs/league-skirmish-0/report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("play huntr random", "unknown bot 'huntr'; did you mean 'hunter'?"),
        ("play hunter random --scenario skirmsh", "did you mean 'skirmish'?"),
        ("play hunter random --games 0", "--games must be from 1"),
        ("play bot.py random", "as in bot.py:MyBot"),
        ("play bot.py:Mine random", "bot.py: no such file"),
        ("play no_such_module:Mine random", "ModuleNotFoundError"),
        ("sheet \x1b[2J.toml", r"\x1b[2J.toml: No such file"),
        ("list bot", "did you mean 'bots'?"),
        ("list bots vgq", "only actions and fields take a ruleset"),
        ("league --limit planner", "BOT=GAMES"),
    ],
)
def test_bad_input_gets_a_plain_message(capsys, arguments, words):
    ran = kq(capsys, *arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err and "Traceback" not in ran.err and "\x1b" not in ran.err


def test_tables_line_up_and_spell_out_control_characters(capsys):
    say_table(["name", "hp"], [["孫悟空", 100], ["\x07", 5]])
    assert capsys.readouterr().out == "name     hp\n孫悟空  100\n\\x07      5\n"
