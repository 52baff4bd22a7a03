"""Programs that follow a release's manual still run. Its code blocks and its example ruleset are kept unchanged."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from kq_cli.main import app
from support.command import kq
from support.pages import blocks, run, with_python

HERE = Path(__file__).parent
PAGES = sorted(HERE.glob("*/manual/*.md"))


def named(path):
    return path.relative_to(HERE).as_posix()


def commands(page):
    """The arguments of each `kq` line."""
    lines = [line for block in blocks(page) if block.info == "sh" for line in block.content.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("kq ")]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", with_python(PAGES), ids=named)
def test_the_python_on_a_page_runs(page):
    run(page)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=named)
def test_the_commands_on_a_page_are_understood(page):
    """Only parsed: most of them run for minutes, or name a file or an address that the reader supplies."""
    known = typer.main.get_command(app).commands
    for name, *arguments in commands(page):
        known[name].make_context(name, arguments)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name == "replays.md"], ids=named)
def test_the_commands_that_save_and_watch_a_game_run(page, capsys):
    for arguments in commands(page):
        ran = kq(capsys, *arguments)
        assert ran.code == 0, ran.err
    assert {file.name for file in Path().iterdir()} == {"game.json", "game.html", "game.gif"}


@pytest.mark.parametrize("example", sorted(HERE.glob("*/examples/snowballs.py")), ids=named)
def test_a_ruleset_written_for_a_release_plays(example):
    """In a process of its own, because today's example takes the same name."""
    said = subprocess.check_output([sys.executable, example], text=True)
    assert int(re.search(r"hunter won (\d+) of 200", said)[1]) > 100
