"""A short play, train and serve at the lowest versions that pyproject.toml allows. `make test-floors` runs these."""

import json
import re
import subprocess
import sys
import tomllib
import urllib.request
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

pytestmark = pytest.mark.floors

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
KQ = Path(sys.executable).with_name("kq")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def kq(command):
    return subprocess.check_output([KQ, *command.split()], text=True)


@pytest.mark.parametrize("line", [*PROJECT["dependencies"], *EXTRAS["train"], *EXTRAS["serve"]])
def test_the_declared_floor_is_what_is_installed(line):
    """The resolver silently takes a later version where the floor has no wheel, or conflicts with another."""
    requirement = Requirement(line)
    (floor,) = (each.version for each in requirement.specifier if each.operator == ">=")
    assert Version(Version(version(requirement.name)).base_version) == Version(floor)


def test_the_champion_beats_random_and_the_game_can_be_watched():
    assert json.loads(kq("play champion random --games 20 --replay game.json --json"))["wins"] >= 15
    kq("view game.json --check --out game.gif")
    assert Path("game.gif").read_bytes().startswith(b"GIF8")


def test_a_run_of_every_kind_of_stage_leaves_a_policy_that_plays():
    stage = "minutes = 0.02\ngames = 32\nsteps = 8\n"
    Path("quick.toml").write_text(
        f"width = 16\nevaluation_games = 10\nimitation = 0.5\n{stage}[[then]]\nself_play = 0.5\n{stage}"
    )
    kq("train quick.toml --out run")
    assert Path("run/curve.png").read_bytes().startswith(b"\x89PNG")
    score = json.loads(kq("play run/policy.onnx hunter --games 10 --json"))
    assert (score["games"], score["forfeits"]) == (10, 0)


def test_the_server_shows_its_pages_and_hosts_a_match():
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [KQ, "serve", "--port", "0", "--allow-origin", "http://localhost:5173"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]

            def ask(path, body=None):
                with direct.open(url + path, body and json.dumps(body).encode(), timeout=600) as reply:
                    return reply.read()

            assert b"<title>" in ask("/") and b"swagger" in ask("/docs")
            assert "/v1/matches" in json.loads(ask("/openapi.json"))["paths"]
            before = json.loads(ask("/v1/matches", {"scenario": "duel", "team": "red", "bot": "champion"}))
            orders = {"turn": before["turn"], "declarations": before["options"][:1]}
            assert json.loads(ask(f"/v1/matches/{before['match']}", orders))["turn"] > before["turn"]
        finally:
            server.terminate()
