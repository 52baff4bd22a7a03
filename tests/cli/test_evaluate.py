import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor

from kq_agents.evaluation.picture import COLOURS, LEFT, RIGHT
from kq_agents.match import score
from kq_env.replay import check_replay, load_replay
from kq_env.scenarios.suite import suite
from support.command import kq


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_table_picture_and_json_tell_of_the_same_games(capsys, tmp_path):
    arguments = "evaluate", "tactician", "pistols_2v2", "quest_4v4", "--games", 100, "--cores", 1
    text, told = kq(capsys, *arguments).out, kq(capsys, *arguments, "--json").json
    rate = told["tasks"][0]["rate"]
    assert rate == score("tactician", scenario="pistols_2v2", games=100).rate
    assert f"{rate:.1%}" in text and "1 of 4" in text and "quest_4v4: tactician plays only KILLQUEST" in text
    for folder in "evaluation-1", "evaluation-2":
        assert json.loads((tmp_path / "runs" / folder / "evaluation.json").read_text()) == told
    pixels = np.asarray(Image.open(tmp_path / "runs/evaluation-1/evaluation.png"))
    bar = (pixels == ImageColor.getrgb(COLOURS["easy"])).all(axis=-1).sum(axis=1).max()
    assert bar / (RIGHT - LEFT) == pytest.approx(rate, abs=0.01)


def test_earlier_results_are_never_overwritten(capsys, tmp_path):
    (tmp_path / "evaluation.png").write_text("mine")
    ran = kq(capsys, "evaluate", "hunter", "--out", tmp_path)
    assert ran.code == 2 and "already exists" in ran.err and (tmp_path / "evaluation.png").read_text() == "mine"


def test_it_needs_no_torch_and_a_bots_prints_stay_out_of_the_json(tmp_path):
    (tmp_path / "mine.py").write_text("print('loaded')\n\ndef idle(observation):\n    print(1)\n    return 0\n")
    barred = "import sys; sys.modules.update(torch=None, matplotlib=None); from kq_cli.main import main; main()"
    words = ["evaluate", "mine.py:idle", "pistols_2v2", "--games", "130", "--cores", "2", "--json"]
    ran = subprocess.run([sys.executable, "-c", barred, *words], capture_output=True, text=True)
    assert json.loads(ran.stdout)["tasks"][0]["wins"] == 0 and "loaded" in ran.stderr


def test_a_bot_that_kills_its_process_gets_a_plain_message(capsys, tmp_path):
    (tmp_path / "mine.py").write_text("import os\n\ndef fatal(observation):\n    os._exit(1)\n")
    ran = kq(capsys, "evaluate", "mine.py:fatal", "pistols_2v2", "--cores", 2)
    assert ran.code == 2 and "a process died" in ran.err


def test_tasks_are_listed(capsys):
    rows = {row["name"]: row for row in kq(capsys, "list", "tasks", "--json").json["tasks"]}
    assert list(rows) == list(suite())
    assert (rows["new_opponent"]["opponent"], rows["new_opponent"]["test"]) == (
        "hunter or ambusher",
        "new_opponent_test",
    )


def test_play_takes_a_tasks_opponent_and_seat(capsys):
    told = kq(capsys, "play", "random", "--scenario", "pistols_2v2", "--games", 51, "--json").json
    assert (told["b"], told["team"], told["task_version"]) == ("hunter", "red", suite()["pistols_2v2"].version)
    assert told["wins"] == score("random", scenario="pistols_2v2", games=51).wins
    assert (
        "Blue (hunter or ambusher)" in kq(capsys, "play", "random", "--scenario", "new_opponent", "--replay", "a").out
    )
    check_replay(load_replay("a"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("evaluate huntr", "did you mean 'hunter'?"),
        ("evaluate missing.onnx", "No such file"),
        ("evaluate hunter standrd", "did you mean 'standard'?"),
        ("evaluate hunter skirmish", "unknown task or tier 'skirmish'"),
        ("evaluate hunter --games 0", "games must be from 1"),
        ("evaluate hunter --cores 0", "cores must be from 1"),
        ("evaluate hunter --seed -1", "seed must be from 0"),
        ("evaluate tactician vgq_4v4", "plays only KILLQUEST"),
        ("play hunter", "name a second bot"),
    ],
)
def test_bad_input_gets_a_plain_message_and_leaves_nothing(capsys, tmp_path, arguments, words):
    ran = kq(capsys, *arguments.split())
    assert (ran.code, ran.out) == (2, "") and words in ran.err
    assert not list(tmp_path.iterdir())
