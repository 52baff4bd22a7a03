"""The shell lines of a release's manual, run in order as a reader would.

Only two things are changed: a long run's budget is cut, and an address becomes that of a server which the test starts.
"""

import contextlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import httpx
import pytest

from support.cluster import private_ray
from support.command import kq
from support.pages import blocks, save_files

ROOT = Path(__file__).parents[2]
RELEASE = Path(__file__).parent / "0.1.0"
MANUAL = RELEASE / "manual"
KQ = Path(sys.executable).with_name("kq")
BUDGETS = {  # added to each line that has such words. Of two values for one option, the later counts
    "kq play .* --games [0-9]{4}": "--games 10",
    "kq league": "--games 2",
    "kq draft": "--budget 300 --games 20",
    "kq campaign .* --shopping search": "--budget 300",
    "kq train": "--minutes 0.005",
}


class Reader:
    """Has the files that the manual leaves to the reader, in the current folder."""

    def __init__(self, capsys, stack):
        self.capsys, self.stack, self.addresses, self.said = capsys, stack, {}, []
        sentries = next(block.content for block in blocks(MANUAL / "bots.md") if "class Sentries" in block.content)
        for name in ("sentries.py", "my_bots.py"):
            Path(name).write_text(sentries.partition("print(")[0])
        for name in ("my_team.toml", "mine.toml"):
            shutil.copy(RELEASE / "rosters" / "killquest.toml", name)
        shutil.copy(RELEASE / "recipe.toml", "my-recipe.toml")

    def has_trained(self):
        Path("runs/mine").mkdir(parents=True)
        shutil.copy(RELEASE / "runs" / "finished" / "policy.onnx", "runs/mine")

    def follow(self, name, wanted=lambda line: True):
        save_files(MANUAL / name)
        lines = [line for block in blocks(MANUAL / name) if block.info == "sh" for line in block.content.splitlines()]
        for line in filter(wanted, lines):
            self.type(line)

    def type(self, line):
        for printed, real in self.addresses.items():
            line = line.replace(printed, real)
        cuts = " ".join(options for words, options in BUDGETS.items() if re.match(words, line))
        match [*shlex.split(line, comments=True), *cuts.split()]:
            case ["kq", "serve", *options]:
                self._start("127.0.0.1:8000", KQ, "serve", *options, "--port", "0")
            case ["node", script, port]:
                self._start(f"127.0.0.1:{port}", "node", ROOT / script, "0")
            case ["kq", *arguments]:
                ran = kq(self.capsys, *arguments)
                assert ran.code == 0, (line, ran.err)
                self.said.append(ran.out)
            case ["curl", *arguments]:
                self.said.append(subprocess.check_output(["curl", "--noproxy", "*", "--silent", *arguments], text=True))
            case ["pip", "install", package]:  # a test installs nothing
                assert re.search(r"\[(.+)]", package)[1] in metadata("killquest").get_all("Provides-Extra")
            case ["tensorboard", *options]:
                self._start("localhost:6006", sys.executable, "-m", "tensorboard.main", *options, "--port", "0")
            case _:
                pytest.fail(f"no way to run {line}")

    def _start(self, printed, *command):
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.stack.enter_context(server)
        self.stack.callback(server.terminate)
        found = (re.search(r"(127\.0\.0\.1|localhost):\d+", line) for line in server.stdout)
        self.addresses[printed] = next(filter(None, found))[0]

    def fetch(self, printed):
        return httpx.get(f"http://{self.addresses[printed]}/", trust_env=False).text


@pytest.fixture
def reader(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with contextlib.ExitStack() as stack:
        yield Reader(capsys, stack)


@pytest.mark.parametrize(
    ("page", "written"),
    [
        ("bots.md", []),
        ("campaign.md", ["war.json", "test.json", "red.toml"]),
        ("commands.md", ["game.json"]),
        ("drafting.md", ["draft-4400.toml", "duellist.toml", "answer.toml"]),
        ("replays.md", ["game.json", "game.html", "game.gif"]),
    ],
)
def test_the_commands_run_and_write_their_files(reader, page, written):
    reader.has_trained()
    reader.follow(page)
    assert reader.said and all(Path(name).stat().st_size for name in written)


@pytest.mark.parametrize("page", ["README.md", "server.md"])
def test_the_server_has_its_page(reader, page):
    reader.follow(page)
    assert "<script" in reader.fetch("127.0.0.1:8000")


def test_a_bot_is_borrowed_and_one_in_node_is_entered(reader):
    reader.follow("protocol.md")
    borrowed, match, league = reader.said
    assert json.loads(borrowed)["declarations"][0]["target"] == 0
    assert "forfeit" not in match and reader.addresses["127.0.0.1:8001"] in league


def test_the_leagues(reader):
    reader.has_trained()
    reader.type("node examples/node/bot.mjs 8001")
    reader.follow("league.md", lambda line: "--ray" not in line)
    assert "my_bots.py:Sentries" in reader.said[0] and "planner" in reader.said[1]


@pytest.mark.ray
def test_the_league_on_a_cluster(reader, tmp_path, monkeypatch):
    with private_ray(tmp_path, monkeypatch) as reader.addresses["HOST:6379"]:
        reader.follow("league.md", lambda line: "--ray" in line)
    assert "planner" in reader.said[0]


def test_training(reader):
    shutil.copytree(RELEASE / "scenarios", "scenarios")  # which its recipe names
    shutil.copytree(RELEASE / "maps", "maps")
    shutil.copytree(RELEASE / "rosters", "rosters")
    reader.follow("training.md")
    assert len(list(Path("runs").rglob("policy.onnx"))) == 5
    assert "TensorBoard" in reader.fetch("localhost:6006")


def test_a_champion_matches_its_sample_in_a_checkout():
    (block,) = [block for block in blocks(MANUAL / "policies.md") if block.info == "sh"]
    env = os.environ | {"PATH": f"{KQ.parent}{os.pathsep}{os.environ['PATH']}", "ORT_DISABLE_TELEMETRY": "1"}
    assert float(subprocess.check_output(["sh", "-c", block.content], cwd=ROOT, env=env)) < 0.001
