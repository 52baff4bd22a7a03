"""Programs that follow a release's manual still run. Its code blocks and its example ruleset are kept unchanged."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support.command import kq
from support.pages import blocks, run, with_python

HERE = Path(__file__).parent
PAGES = sorted(HERE.glob("*/manual/*.md"))


def named(path):
    return path.relative_to(HERE).as_posix()


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", with_python(PAGES), ids=named)
def test_the_python_on_a_page_runs(page):
    run(page)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name.startswith("rules-")], ids=named)
def test_the_roster_on_a_rules_page_is_legal(page, capsys):
    (block,) = blocks(page)
    Path("team.toml").write_text(block.content)
    assert tomllib.loads(block.content)["fighters"][0]["name"] in kq(capsys, "sheet", "team.toml").out


@pytest.mark.parametrize("example", sorted(HERE.glob("*/examples/snowballs.py")), ids=named)
def test_a_ruleset_written_for_a_release_plays(example):
    """In a process of its own, because today's example takes the same name."""
    said = subprocess.check_output([sys.executable, example], text=True)
    assert int(re.search(r"hunter won (\d+) of 200", said)[1]) > 100
