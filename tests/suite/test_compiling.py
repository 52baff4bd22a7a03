"""What is compiled, and when."""

import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import kq_env
from kq_env.native import kernels, linker
from support.suite import ONE_PER_RULESET, declarations, every_ruleset, scenario

ONE_GAME = """
import json, sys, kq_env
batch = kq_env.Batch(sys.argv[1], 1)
batch.reset()
batch.step(batch.sample_actions())
kq_env.load_bot("hunter").act(batch.team(0))
from kq_env.native import linker
imported = {name.split(".")[2] for name in sys.modules if name.startswith("kq_env.rulesets.")} - {"base", "schema"}
print(json.dumps([sorted(imported), sorted({ruleset for _, ruleset in linker._kernels}), "torch" in sys.modules]))
"""

TINY_PROGRAM = """
import pathlib, sys, time, types
import numpy as np
from kq_env.native import Kernel, Record, span
from tiny import answer

class Game(Record):
    value: int = span(0, 9)

def kernel(out):
    out[0] = answer()

sources = [pathlib.Path(__file__).parent / "tiny"]
if sys.argv[1:]:  # an edit after the import, as a `git pull` during a long session is
    time.sleep(0.05)
    file = sources[0] / "__init__.py"
    file.write_text(file.read_text().replace("return 2", "return 3"))
program, out = types.SimpleNamespace(name="tiny", game=Game, answers={}, sources=sources), np.zeros(1, int)
Kernel(kernel, program, True).run(out)
print(out[0])
"""


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("name", ONE_PER_RULESET[:-1])
def test_using_one_ruleset_imports_and_compiles_no_other(name):
    own = [scenario(name).ruleset.name]
    assert json.loads(python("-c", ONE_GAME, name).stdout) == [own, own, False]


def test_importing_the_package_loads_no_engine():
    loaded = python("-c", "import sys, kq_env; print(*sys.modules)").stdout.split()
    assert not {"numba", "pydantic", "kq_env.arena", "kq_agents"} & set(loaded)


@every_ruleset
def test_stepping_never_recompiles(name):
    def play(games, threads, recast):
        batch = kq_env.Batch(scenario(name), games, threads=threads, shaping=games - 1, keep_final=games > 1)
        batch.reset()
        for _ in range(20):
            batch.step(recast(batch.sample_actions()))
            batch.step(recast(declarations(batch)))

    play(1, 1, np.asarray)
    with mock.patch.object(linker, "build", side_effect=AssertionError("recompiled")):
        play(5, 2, np.asfortranarray)
        play(3, 1, lambda actions: actions.astype(np.uint16))
        play(2, 3, lambda actions: np.broadcast_to(actions[0], actions.shape))
        kq_env.parallel_env(scenario(name)).reset()
    assert {len(kernel.signatures) for kernel in linker._kernels.values()} == {1}


def test_an_edit_to_a_rule_in_another_file_is_not_served_from_the_cache(tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "main.py").write_text(TINY_PROGRAM)

    def run(answer, *arguments):
        rule = f"from kq_env.native import rule\n@rule\ndef answer() -> int:\n    return {answer}\n"
        (tmp_path / "tiny" / "__init__.py").write_text(rule)
        done = python("-B", tmp_path / "main.py", *arguments, KQ_CACHE_DIR=str(tmp_path / "cache"))
        return int(done.stdout), "Compiling" in done.stderr

    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]
    assert [run(2, "then edit")[0], run(3)[0]] == [2, 3]


@every_ruleset
def test_the_cache_key_covers_every_rule_of_a_ruleset(name):
    ruleset = scenario(name).ruleset
    folder = Path(inspect.getfile(type(ruleset))).parent
    files = {Path(inspect.getfile(inspect.unwrap(rule))) for rule in kernels.RULES}
    own = {file for file in files if file.is_relative_to(folder)}
    assert own
    assert all(file in ruleset.sources or file.parent in ruleset.sources for file in own)
