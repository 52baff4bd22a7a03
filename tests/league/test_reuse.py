"""Saved games, and the folder that holds them."""

import json
import shutil
from pathlib import Path

import pytest

from kq_agents.league import run_league, season
from kq_agents.match import Match
from kq_env.errors import KillQuestError
from support.command import kq
from support.suite import snowballs

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
BOT = """
from pathlib import Path
from kq_env import load_bot

class Mine:
    version = 1

    def act(self, team):
        name, *faults = Path(__file__).with_name("weights.txt").read_text().split()
        assert str(team.records["luck"][0]) not in faults
        return load_bot(name).act(team)
"""


def run(out, *bots, games=8):
    """The standings, and how many games were reused."""
    amounts = []
    table = run_league(
        bots, out, snowballs(), games, anchors=["hunter"], progress=lambda games, _: amounts.append(games)
    )
    return table, amounts[0]


def files(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    return f"{tmp_path / 'bot.py'}:Mine", tmp_path / "weights.txt"


def test_new_weights_in_another_file_get_new_games_and_the_old_are_kept(tmp_path, mine, caplog):
    (bot, weights), out = mine, tmp_path / "out"
    weights.write_text("random")
    before, _ = run(out, bot, "ambusher")
    weights.write_text("hunter")
    after, reused = run(out, bot, "ambusher")
    assert reused == 8 and after == run(tmp_path / "fresh", bot, "ambusher")[0] != before
    assert "Reusing 8 of the league's 24 games" in caplog.text and "ambusher v hunter: 8 of 8" in caplog.text
    assert json.loads((out / "earlier/1/results.json").read_text()) == before
    weights.write_text("random")
    assert run(out, bot, "ambusher") == (before, 24)


def test_a_forfeit_beyond_the_trial_stands_only_while_it_recurs(tmp_path, mine, monkeypatch):
    monkeypatch.setattr(season, "BLOCK", 4)
    (bot, weights), out, lucks = mine, tmp_path / "out", []
    match = Match("hunter", "hunter", snowballs())
    list(match.play(range(6, 7), watch=lambda engine, _: lucks.append(engine.team(0).records["luck"][0])))
    weights.write_text(f"hunter {lucks[0]}")
    faulty, _ = run(out, bot)
    assert faulty["forfeits"] and run(out, bot) == (faulty, 8)
    weights.write_text("hunter")
    mended, reused = run(out, bot)
    assert (mended["forfeits"], reused) == ([], 4)


def test_adding_bots_and_games_shelves_no_report(tmp_path):
    run(tmp_path, "random")
    run(tmp_path, "random", "ambusher", games=12)
    assert not (tmp_path / "earlier").exists()


def test_a_released_league_opens_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(RELEASED)
    out = Path(shutil.copytree("league", tmp_path / "out"))
    old = files(out)
    assert "games.csv" in old and any(name.startswith("games/") for name in old)
    run_league(["random"], out, "scenarios/yard.toml", 4, anchors=["hunter"])
    new = files(out)
    assert all(data in (new[name], new.get(f"earlier/1/{name}")) for name, data in old.items())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b" " * 2_000_000, "larger than"),
        (b'{"format": "killq', "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"seed": ' + b"9" * 5000 + b"}", "damaged"),
        (b"\xff\x00\xfe", "UTF-8"),
    ],
    ids=["huge", "cut", "deep", "digits", "binary"],
)
def test_a_damaged_marker_is_named_and_a_damaged_block_is_played_again(tmp_path, data, words):
    table, _ = run(tmp_path, "random")
    next((tmp_path / "games").iterdir()).write_bytes(data)
    assert run(tmp_path, "random") == (table, 0)
    (tmp_path / "league.json").write_bytes(data)
    with pytest.raises(KillQuestError, match=rf"league\.json: .*{words}"):
        run(tmp_path, "random")


def test_a_block_with_an_impossible_winner_is_played_again(tmp_path):
    table, _ = run(tmp_path, "random")
    block = next((tmp_path / "games").iterdir())
    played = json.loads(block.read_text())
    played["results"][0][2] = 7
    block.write_text(json.dumps(played))
    assert run(tmp_path, "random") == (table, 0)


def test_a_marker_saved_by_an_editor_still_marks_the_league(tmp_path):
    table, _ = run(tmp_path, "random")
    marker = tmp_path / "league.json"
    marker.write_text(json.dumps(json.loads(marker.read_text()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert run(tmp_path, "random") == (table, 8)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--limit", "hunter=" + "9" * 5000], "BOT=GAMES"),
        (["--out", "a\0b"], "NUL"),
        (["a\0b.py:Bot"], "NUL"),
        (["a\0b.onnx"], "NUL"),
        (["http://127.0.0.1/#deadline=" + "9" * 5000], "deadline must"),
    ],
    ids=["limit", "out", "code", "policy", "deadline"],
)
def test_outlandish_arguments_get_a_short_error(capsys, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    ran = kq(capsys, "league", *arguments)
    assert ran.code != 0 and words in ran.err and len(ran.err) < 200
    assert not any(tmp_path.iterdir())
