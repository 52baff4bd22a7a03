"""A run that is counted in samples writes the same policy.onnx for a seed, whatever befalls it."""

import json
import os
import subprocess
import sys
import time

import pytest
import torch

from kq_train import shards, trainer
from kq_train.checkpoints import load_checkpoint
from kq_train.recipes import load_plan
from kq_train.training import train
from support.command import kq
from support.training import write_recipe

# Imitation, PPO, a change of stage, a mix of opponents, and more past versions than are kept.
STAGES = """
samples = 4000
imitation = 0.3
patience = 1
[[then]]
samples = 12000
scenarios = ["garden.toml"]
opponents = ["hunter", "random"]
self_play = 0.6
games = 64
steps = 4
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The recipe, and the folder of a run that nothing disturbed."""
    folder = tmp_path_factory.mktemp("whole")
    recipe = write_recipe(folder, STAGES)
    train(load_plan(recipe), folder / "run")
    return recipe, folder / "run"


def learnt(folder):
    result = json.loads((folder / "result.json").read_text())
    return (folder / "policy.onnx").read_bytes(), result["samples"], result["evaluations"], result["scores"]


@pytest.mark.parametrize("cores", [1, 2])
def test_stopping_again_and_again_changes_nothing_on_one_core_or_two(whole, tmp_path, monkeypatch, cores):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(torch, "get_num_threads", lambda: cores)
    plan, stops = load_plan(whole[0]), []

    def interrupt(history):
        if len(history) % 4 == 0 and len(history) not in stops:
            stops.append(len(history))
            raise KeyboardInterrupt

    while not (tmp_path / "result.json").exists():
        try:
            train(plan, tmp_path, watch=interrupt)
        except KeyboardInterrupt:
            assert load_checkpoint(tmp_path).history[-1].samples > 0
    assert len(stops) > 6
    assert learnt(tmp_path) == learnt(whole[1])


def test_a_run_of_several_shards_is_the_same_on_any_number_of_cores(whole, tmp_path, monkeypatch):
    plan, results = load_plan(whole[0]), []
    monkeypatch.setattr(shards, "SHARD_GAMES", -(-min(stage.games for stage in plan.recipe.stages) // 3))
    for cores in (1, 5):
        monkeypatch.setattr(torch, "get_num_threads", lambda cores=cores: cores)
        train(plan, tmp_path / str(cores))
        results.append(learnt(tmp_path / str(cores)))
    assert results[0] == results[1] != learnt(whole[1])


def test_a_killed_process_resumes_to_the_same_bytes(whole, tmp_path, capsys):
    options = ["train", str(whole[0]), "--out", str(tmp_path), "--json"]
    code = (
        f"import sys; sys.path[:0] = {sys.path}; import support.suite, kq_train.trainer, kq_cli.main\n"
        f"kq_train.trainer.CHECKPOINT_SECONDS = 0; kq_cli.main.main({options})"
    )
    threads = os.environ | {"OMP_NUM_THREADS": "2"}
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL, env=threads) as process:
        while not (tmp_path / "checkpoint.npz").exists() or load_checkpoint(tmp_path).history[-1].samples < 7000:
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "result.json").exists()
    assert kq(capsys, *options).json["policy"] == str(tmp_path / "policy.onnx")
    assert learnt(tmp_path) == learnt(whole[1])


def test_evaluation_leaves_learning_alone_but_the_seed_does_not(whole, tmp_path):
    plan = load_plan(whole[0])
    plan = plan._replace(recipe=plan.recipe.model_copy(update={"evaluations": 0}))
    for seed in (0, 1):
        assert train(plan, tmp_path / str(seed), seed)["evaluations"] == []
    assert learnt(tmp_path / "0")[0] == learnt(whole[1])[0] != learnt(tmp_path / "1")[0]


def test_the_curve_is_of_held_out_games_at_fixed_counts_and_play_stops_within_a_step_of_the_budget(whole):
    _, samples, evaluations, _ = learnt(whole[1])
    assert 16_000 <= samples < 16_000 + 64 * 2
    (task,) = json.loads((whole[1] / "marl-eval.json").read_text())["killquest"].values()
    *steps, _ = task["maskable_ppo_quick"]["seed_0"].values()
    assert [step["step_count"] for step in steps] == [0, 4000, 8000, 12_000, 16_000]
    scores = [point["scores"]["hunter"] for point in evaluations]
    assert [step["win_rate"] for step in steps] == [[score["wins"] / 40] for score in scores]
    assert scores[0]["wins"] == 0 < scores[-1]["wins"]  # a new network only waits
