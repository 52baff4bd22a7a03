"""`kq compile` leaves nothing to be built later."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kq_agents
import kq_env
from kq_env.native import cache_folder
from support.command import kq

# The suite's cache is warm, so what `kq compile` would put in an empty one is what it opens in this.
COMPILE = """
import json, sys
from kq_cli.main import main

opened = set()
sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)
try:
    main(["compile", *sys.argv[1:], "--cores", "1"])
except SystemExit as stop:
    print(json.dumps([stop.code, sorted(opened)]))
"""
USE = """
import sys, gymnasium, kq_env
from kq_agents.match import score
from kq_agents.protocol.service import Service
from kq_agents.protocol.views import view_of
from kq_env.api.bots import bot_names
from kq_env.api.forms import FORMS
from kq_env.scenarios import shipped
from kq_env.scenarios.suite import task_names

own = kq_env.load_scenario(sys.argv[1])
for name in [*shipped("scenario"), *task_names()]:
    if kq_env.load_scenario(name).ruleset is own.ruleset:
        kq_env.parallel_env(name).reset()
for form in FORMS:
    env = gymnasium.make_vec("kq_env:KillQuest-v0", 3, scenario=own, form=form, vision="own", render_mode="rgb_array",
                             render_team="red", threads=2, shaping=1)
    env.reset(seed=1)
    env.step(env.action_space.sample())
    env.state(), env.render(), env.restore(env.snapshot(0), 2, redraw="blue")
batch, service, memory = kq_env.Batch(own, 2), Service(), {}
batch.reset(), batch.sample_actions()
for _ in range(4):  # a team that stays idle is sent to search
    view = view_of(batch.team(1)) | {"fire_round": 0, "patience": 1, "round": batch.engine.game().world.round + _}
    memory = {"memory": service.decide("hunter", {"view": view} | memory)["memory"]}
for bot in bot_names():
    if bot != "tactician" or own.ruleset.name == "killquest":
        score(bot, "random#easy", own, 1)
"""


def python(*arguments, **environment):
    ran = subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran


@pytest.mark.parametrize("ruleset", ["killquest", "quest"])
def test_nothing_is_built_afterwards(ruleset, tmp_path):
    own, cache = tmp_path / "own.toml", tmp_path / "cache"
    own.write_text(f'ruleset = "{ruleset}"\nteam_size = 1\nrounds = 6\n')
    code, opened = json.loads(python("-c", COMPILE, ruleset, "--scenario", own).stdout.splitlines()[-1])
    entries = {file for file in map(Path, opened) if file.parent.parent == cache_folder() and file.is_file()}
    entries -= {file for file in entries if file.suffix == ".lock"}
    assert code == 0 and {file.parent.name for file in entries} == {ruleset}
    (cache / ruleset).mkdir(parents=True)
    for file in entries:
        shutil.copy(file, cache / ruleset)
    assert python("-c", USE, own, KQ_CACHE_DIR=cache).stderr == ""
    assert {file.name for file in cache.rglob("*")} == {ruleset, *(file.name for file in entries)}
    if ruleset == "killquest":  # it has every kernel, so one that is added cannot be forgotten
        sources = [file for package in (kq_env, kq_agents) for file in Path(package.__file__).parent.rglob("*.py")]
        kernels = set(re.findall(r"\.kernel\((?:\w+\.)?(\w+)[,)]", "".join(file.read_text() for file in sources)))
        assert kernels - {file.name.rpartition("_")[0] for file in entries} == {"kernel"}  # which is a parameter


def test_a_cache_that_cannot_be_written_is_refused_before_any_work(capsys, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KQ_CACHE_DIR", str(tmp_path / "file" / "cache"))
    ran = kq(capsys, "compile")
    assert ran.code == 2 and "set KQ_CACHE_DIR" in ran.err and "Compiling" not in ran.err


def test_an_unknown_ruleset_is_named(capsys):
    assert "did you mean 'quest'" in kq(capsys, "compile", "qest").err
