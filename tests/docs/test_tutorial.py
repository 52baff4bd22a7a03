"""The tutorial's files, commands and Python, run in order as a reader would, with only their sizes made tiny."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from support.pages import blocks

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
KQ = Path(sys.executable).with_name("kq")
TINY = {"minutes = 5": "minutes = 0.02", "= 1024": "= 16", "= 2000": "= 4", "--games 200": "--games 2"}


def test_the_tutorial_ends_with_a_policy_a_rating_and_a_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = PAGE.read_text(encoding="utf-8")
    for full, tiny in TINY.items():
        assert full in page
        page = page.replace(full, tiny)
    Path("tutorial.md").write_text(page, encoding="utf-8")

    namespace = {}
    for block in blocks(Path("tutorial.md")):
        language, _, title = block.info.partition(" title=")
        if title:
            Path(title.strip('"')).write_text(block.content, encoding="utf-8")
        elif language == "python":
            exec(block.content, namespace)
        else:
            for arguments in re.findall(r"^kq (.+)", block.content, re.MULTILINE):
                subprocess.run([KQ, *shlex.split(arguments)], check=True)

    promised = re.findall(r"`([\w/-]+\.(?:png|onnx|html))`", page)
    assert len(promised) == 4 and all(Path(name).stat().st_size for name in promised)
    rated = json.loads(Path("runs/first-league/results.json").read_bytes())["bots"]
    assert any("policy.onnx" in bot["name"] for bot in rated)
