"""What is compiled, and when."""

import json
import os
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

import kq_env
from kq_env.arena import hooks
from kq_env.arena.kernels import advance
from kq_env.arena.rounds import play_step
from kq_env.native import linker
from kq_env.native.dependencies import Dependencies
from support.suite import ONE_PER_RULESET, declarations, every_ruleset, scenario

ONE_GAME = """
import json, sys, kq_env
batch = kq_env.Batch(sys.argv[1], 1)
batch.reset()
batch.step(batch.sample_actions())
kq_env.load_bot("hunter").act(batch.team(0))
from kq_env.native import linker
from kq_env.rulesets import ruleset_names
imported = {name for name in ruleset_names() if f"kq_env.rulesets.{name}" in sys.modules}
print(json.dumps([sorted(imported), sorted({name.split("/")[0] for name in linker._kernels}), "torch" in sys.modules]))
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


@every_ruleset
def test_the_engine_s_key_covers_its_ruleset_and_no_bot(name):
    ruleset = scenario(name).ruleset
    reached = Dependencies(advance, ruleset).functions
    assert {ruleset.answers[hooks.resolve], ruleset.answers[hooks.offer], play_step} <= set(reached)
    assert not [each for each in reached if each.__module__.startswith("kq_agents")]


def test_a_bot_s_key_covers_the_ruleset_s_heuristics():
    ruleset = scenario("snowballs").ruleset
    assert ruleset.answers[hooks.worth] in Dependencies(type(kq_env.load_bot("hunter")).decide, ruleset).functions
