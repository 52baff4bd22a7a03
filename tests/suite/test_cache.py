"""The disk cache of kernels and rosters."""

import logging
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from filelock import FileLock

import kq_env
from kq_env.native import Kernel, Record, cache, cached, digest, linker, span
from kq_env.scenarios import pools
from support.suite import scenario

# A ruleset with a subfolder, and a bot whose kernel calls another package's rule and reads a third's constant.
PROJECT = {
    "game/__init__.py": """
from kq_env.native import Record, span
from game.gear.guns import damage
class Game(Record):
    value: int = span(0, 9)
def engine(out):
    out[0] = damage()
""",
    "game/gear/__init__.py": "",
    "game/gear/guns.py": "from kq_env.native import rule\n@rule\ndef damage() -> int:\n    return 1\n",
    "general/__init__.py": "",
    "general/aim.py": "from kq_env.native import rule\n@rule\ndef aim() -> int:\n    return 20\n",
    "settings.py": "BONUS = 300\n",
    "bot/__init__.py": """
from general import aim
from settings import BONUS
def decide(out):
    out[0] = aim.aim() + BONUS
""",
    "main.py": """
import pathlib, sys, time, types
import numpy as np
from kq_env.native.kernels import Kernel, home, source_key
import bot, game
program = types.SimpleNamespace(name="tiny", game=game.Game, answers={}, sources=[home(game.Game)])
if "edit" in sys.argv:  # after the import, as a `git pull` during a long session is
    time.sleep(0.05)
    file = home(game.Game) / "gear" / "guns.py"
    file.write_text(file.read_text().replace("return 1", "return 2"))
for kernel in game.engine, bot.decide:
    out = np.zeros(1, int)
    if "keys" not in sys.argv:
        Kernel(kernel, program, True).run(out)
    print(source_key(kernel, program) if "keys" in sys.argv else out[0])
""",
}
BOTH = ["engine", "decide"]

HOLD_THE_LOCK = """
import time
from kq_env.native import cached
cached("entry", lambda: print(flush=True) or time.sleep(60), bytes, bytes)
"""

DAMAGE = {
    "emptied": lambda data: b"",
    "cut in half": lambda data: data[: len(data) // 2],
    "a byte short": lambda data: data[:-1],
    "lengthened": lambda data: data + b"\0",
    "zeroed": lambda data: bytes(len(data)),
    "a bit flipped": lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KQ_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def project(tmp_path):
    for name, text in PROJECT.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text)
    return tmp_path / "project"


def run(project, *arguments, **environment):
    """What the two kernels answer, and which of them were compiled."""
    command = [sys.executable, "-B", project / "main.py", *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split(), [line.split()[1] for line in done.stderr.splitlines() if line.startswith("Compiling")]


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def entries(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file() and file.suffix != ".lock")


def fetch(name, data):
    return cached(name, lambda: data, bytes, bytes)


def test_a_kernel_is_compiled_again_only_after_an_edit_to_what_it_reaches(project):
    assert run(project) == (["1", "320"], BOTH)
    edit(project / "general/aim.py", "20", "40")
    assert run(project) == (["1", "340"], ["decide"])
    edit(project / "settings.py", "300", "500")
    assert run(project) == (["1", "540"], ["decide"])
    edit(project / "game/gear/guns.py", "return 1", "return 2")
    assert run(project) == (["2", "540"], BOTH)


def test_an_edit_to_a_bot_leaves_the_engine_s_key_alone(project):
    (engine, bot), _ = run(project, "keys")
    edit(project / "bot/__init__.py", "+", "-")
    after, _ = run(project, "keys")
    assert after[0] == engine and after[1] != bot


def test_code_that_was_edited_after_its_import_is_not_stored_as_the_new_code(project):
    assert [run(project, "edit")[0][0], run(project)[0][0]] == ["1", "2"]


def test_a_copy_of_the_code_elsewhere_shares_the_cache_but_another_processor_does_not(project, tmp_path, folder):
    assert run(project, PYTHONHASHSEED="1") == (["1", "320"], BOTH)
    copy = shutil.copytree(project, tmp_path / "copy", copy_function=shutil.copy)  # with new modification times
    shutil.copytree(Path(kq_env.__file__).parent, copy / "kq_env", copy_function=shutil.copy)
    shutil.rmtree(project)
    moved = str(shutil.move(folder, tmp_path / "moved"))
    assert run(copy, KQ_CACHE_DIR=moved, PYTHONHASHSEED="2") == (["1", "320"], [])
    assert run(copy, KQ_CACHE_DIR=moved, NUMBA_CPU_NAME="generic") == (["1", "320"], BOTH)
    assert len(entries(Path(moved))) == 4


def test_workers_that_start_together_compile_once_and_mend_damaged_kernels(project, folder):
    with ThreadPoolExecutor() as workers:
        results = list(workers.map(run, [project] * 3))
    assert [answers for answers, _ in results] == [["1", "320"]] * 3
    assert sorted(name for _, compiled in results for name in compiled) == sorted(BOTH)
    for file, damage in zip(entries(folder), ["cut in half", "a bit flipped"], strict=True):
        file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run(project), run(project)] == [(["1", "320"], BOTH), (["1", "320"], [])]


def test_kernels_run_with_nowhere_to_write(project):
    assert run(project, KQ_CACHE_DIR=str(project / "main.py" / "cache")) == (["1", "320"], BOTH)


def snowballs_pool():
    garden = scenario("snowballs")
    return pools.RandomTeams(garden.ruleset, garden.spec, 0).pool().tobytes()


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_rosters_are_made_again(folder, damage):
    whole = snowballs_pool()
    [file] = entries(folder)
    stored = file.read_bytes()
    file.write_bytes(DAMAGE[damage](stored))
    assert snowballs_pool() == whole
    assert file.read_bytes() == stored
    with mock.patch.object(pools, "pool_of", side_effect=AssertionError("made a third time")):
        assert snowballs_pool() == whole


def test_an_entry_under_another_s_name_is_not_trusted(folder):
    fetch("first", b"1")
    shutil.copy(folder / "first", folder / "second")
    assert fetch("second", b"2") == b"2"


def test_a_warm_cache_is_only_read(folder):
    fetch("entry", b"stored")
    (folder / "entry.lock").unlink(missing_ok=True)
    os.utime(folder, (0, 0))
    folder.chmod(0o555)
    try:
        assert fetch("entry", b"built again") == b"stored"
        assert folder.stat().st_mtime == 0  # root could have written there in spite of the mode
    finally:
        folder.chmod(0o755)


def test_with_nowhere_to_write_the_user_is_told_how_to_keep_the_work(folder, caplog):
    folder.touch()
    with caplog.at_level(logging.WARNING, "killquest"):
        assert fetch("entry", b"built") == b"built"
    assert "KQ_CACHE_DIR" in caplog.text


def test_a_user_with_no_home_folder_can_still_play(monkeypatch):
    monkeypatch.delenv("KQ_CACHE_DIR")
    with mock.patch("platformdirs.user_cache_dir", side_effect=RuntimeError("no home")):
        assert fetch("entry", b"built") == b"built"


def test_a_killed_builder_leaves_no_lock_behind():
    with subprocess.Popen([sys.executable, "-c", HOLD_THE_LOCK], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with ThreadPoolExecutor() as threads:
            waiter = threads.submit(fetch, "entry", b"built")
            time.sleep(0.2)
            waited = not waiter.done()
            holder.kill()
            assert waited and waiter.result(30) == b"built"


def test_a_suspended_builder_is_not_waited_for_for_ever(folder, monkeypatch):
    monkeypatch.setattr(cache, "PATIENCE", 0.1)
    folder.mkdir()
    with FileLock(folder / "entry.lock"):
        assert fetch("entry", b"built") == b"built"


class Empty(Record):
    value: int = span(0, 9)


def seven(out):
    out[0] = 7


def answer(ruleset):
    out = np.zeros(1, int)
    Kernel(seven, SimpleNamespace(name=ruleset, game=Empty, answers={}, sources=[]), True).run(out)
    return out[0]


@pytest.mark.parametrize(("step", "other"), [((cache, "_read"), "new"), ((linker.Whole, "finalize"), "loaded")])
def test_a_thread_that_waits_for_one_ruleset_holds_up_no_other(step, other):
    """While it waits for the disk, others may even compile. While it compiles, loaded kernels still run."""
    stalled, resume, real = threading.Event(), threading.Event(), getattr(*step)

    def stall_once(*args):
        if not stalled.is_set():
            stalled.set()
            resume.wait(120)
        return real(*args)

    assert answer("loaded") == 7
    with mock.patch.object(*step, stall_once), ThreadPoolExecutor() as threads:
        slow = threads.submit(answer, f"slower than {other}")
        try:
            assert stalled.wait(60)
            assert threads.submit(answer, other).result(60) == 7
        finally:
            resume.set()
        assert slow.result(60) == 7


def test_a_key_covers_subfolders_and_nothing_that_is_not_source(project):
    before = digest([project / "game"])
    (project / "game/.venv").mkdir()
    (project / "game/.venv/library.py").write_text("x = 1")
    (project / "game/.#guns.py").symlink_to("nowhere")
    (project / "game/notes.txt").write_text("x = 1")
    assert digest([project / "game"]) == before
    (project / "game/gear/ammunition").mkdir()
    (project / "game/gear/ammunition/prices.py").write_text("x = 1")
    assert digest([project / "game"]) != before
