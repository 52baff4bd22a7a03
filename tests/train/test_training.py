import itertools
import json

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from kq_env.api import capacity
from kq_env.errors import KillQuestError
from kq_train import trainer
from kq_train.checkpoints import load_checkpoint
from kq_train.recipes import load_plan
from kq_train.rollouts import UNGUIDED, decide
from kq_train.runs import claimed, default_folder, settings
from kq_train.self_play import PAST, SelfPlayVecEnv
from kq_train.trainer import Trainer, new_network
from kq_train.training import train
from support.cluster import private_ray
from support.command import kq
from support.training import write_recipe


@pytest.fixture
def recipe(tmp_path):
    return write_recipe(tmp_path)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".lock"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A run of PPO alone."""
    folder = tmp_path_factory.mktemp("finished")
    plan = load_plan(write_recipe(folder), samples=96_000)
    return plan, folder / "run", train(plan, folder / "run")


def test_a_little_training_beats_random_and_leaves_a_full_record(finished):
    _, folder, result = finished
    score = result["scores"]["random"]
    assert score["wins"] + score["losses"] + score["draws"] == 200
    assert 0.65 < score["interval"][0] < score["rate"]
    assert json.loads((folder / "result.json").read_text()) == result
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert {"win_rate/random", "train/value_loss"} <= set(EventAccumulator(str(folder)).Reload().Tags()["scalars"])


@pytest.mark.parametrize("overlap", [False, True])
def test_imitation_alone_learns_hunters_game_and_either_kind_of_update_follows(tmp_path, monkeypatch, overlap):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1 + overlap)
    plan = load_plan(write_recipe(tmp_path, "imitation = 0.8"), opponents=["hunter"], samples=48_000)
    learner = Trainer(plan, 0, tmp_path, torch.device("cpu"), lambda _: None)
    learner.run()
    half, last = learner.history[len(learner.history) // 2], learner.history[-1]
    assert (last.wins["hunter"] - half.wins["hunter"]) / (last.games["hunter"] - half.games["hunter"]) > 0.25
    assert learner.model.policy.cores == 1 + overlap
    assert learner.network.critic.weight.grad.any()


def test_the_teacher_guides_a_team_only_once_it_has_long_harmed_nobody(tmp_path):
    plan = load_plan(write_recipe(tmp_path, "patience = 2"), opponents=["random"], scenarios=["skirmish"])
    env = SelfPlayVecEnv(plan, plan.recipe, [], np.random.default_rng(0))
    env.reset()
    for _ in range(4):  # two rounds
        assert (env.guidance(torch.device("cpu")) == UNGUIDED).all()
        env.step(np.zeros(env.num_envs, int))
    guidance = env.guidance(torch.device("cpu"))
    decisions = decide(new_network(plan, 0), *env.deciders(0, torch.device("cpu")), 0, guidance)
    shown = guidance[decisions.slots]
    assert 0.2 < decisions.guided.float().mean() < 0.8
    assert torch.equal(decisions.guided, shown != UNGUIDED)
    assert torch.equal(decisions.actions[decisions.guided], shown[decisions.guided])


def test_a_network_that_would_never_do_what_the_teacher_does_can_still_learn_from_it(tmp_path):
    plan = load_plan(write_recipe(tmp_path, "patience = 1"), opponents=["hunter"], samples=20_000)
    learner = Trainer(plan, 0, tmp_path, torch.device("cpu"), lambda _: None)
    with torch.no_grad():
        learner.network.scorer.bias[0] = 1e5  # it only waits
    learner.run()
    assert all(each.isfinite().all() for each in learner.network.parameters())
    assert learner.network.scorer.by_column[0].any()


def test_a_games_discounted_shaping_is_nothing_so_a_lead_earns_no_interest(tmp_path):
    plan = load_plan(write_recipe(tmp_path, "gamma = 0.9"), opponents=["hunter"])
    env = SelfPlayVecEnv(plan, plan.recipe.stages[0], [], np.random.default_rng(0))
    env.seed(0)
    env.reset()
    rewards, dones = np.array([env.step(np.zeros(env.num_envs, int))[1:3] for _ in range(30)]).transpose(1, 2, 0)
    last = dones.argmax(axis=1)
    returns = (rewards * 0.9 ** np.arange(30) * (np.arange(30) <= last[:, None])).sum(axis=1)
    over = dones.any(axis=1)
    assert over.sum() > 50 and np.count_nonzero(rewards[dones == 0]) > 50
    assert set((returns / 0.9**last)[over].round(4)) - {0} == {-1}  # those who only wait lose, or draw in the fire


def test_more_games_than_memory_holds_are_refused(recipe, monkeypatch):
    monkeypatch.setattr(capacity, "free_memory", lambda: 10**8)
    plan = load_plan(recipe)
    with pytest.raises(KillQuestError, match="games: 16,384 need"):
        SelfPlayVecEnv(plan, plan.recipe.stages[0].model_copy(update={"games": 16_384}), [], np.random.default_rng(0))


@pytest.mark.parametrize("room", [0, 10_000], ids=["for nothing", "for the log but no checkpoint"])
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_full_disk_is_a_plain_error_and_the_last_checkpoint_resumes(recipe, tmp_path, monkeypatch, room):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    plan, folder, usual, kept = load_plan(recipe), tmp_path / "run", resource.getrlimit(resource.RLIMIT_FSIZE), []

    def fill_the_disk(history):
        if (folder / "checkpoint.npz").exists():
            kept.append((folder / "checkpoint.npz").read_bytes())
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))

    try:
        with pytest.raises(KillQuestError, match="File too large"):
            train(plan, folder, watch=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (folder / "checkpoint.npz").read_bytes() == kept[0]
    assert not list(folder.glob(".partial-*"))
    assert Trainer(plan, 0, folder, torch.device("cpu"), print).history[-1].samples > 0


def test_a_finished_run_and_other_peoples_files_are_never_overwritten(finished, tmp_path):
    plan, folder, _ = finished
    (tmp_path / "policy.onnx").write_text("mine")
    for place, cause in ((folder, "holds a finished run"), (tmp_path, "holds other files")):
        before = contents(place)
        with pytest.raises(KillQuestError, match=cause):
            train(plan, place)
        assert contents(place) == before
    with pytest.raises(KillQuestError, match="is not a folder"):
        train(plan, tmp_path / "policy.onnx")


def test_only_the_same_settings_resume_a_run_and_only_one_process_at_a_time(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = load_plan(recipe)
    folder = default_folder(plan, range(1))
    with claimed(folder, settings(plan, range(1))), pytest.raises(KillQuestError, match="in use by another"):
        train(plan, folder)
    with pytest.raises(KillQuestError, match=r"other settings \(minutes 5.0, not 1.0\)"):
        train(load_plan(recipe, minutes=1), folder)
    assert [default_folder(plan, range(seed, seed + 1)).name for seed in (0, 1)] == ["quick", "quick-2"]
    (tmp_path / "garden.toml").write_text('ruleset = "snowballs"')
    with pytest.raises(KillQuestError, match="scenario_contents"):
        train(load_plan(recipe), folder)


def test_ctrl_c_in_a_run_by_the_clock_loses_nothing_that_was_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    ticks = itertools.count()
    monkeypatch.setattr(trainer, "monotonic", lambda: next(ticks) / 100)
    more = (
        'minutes = 0.002\n[[then]]\nminutes = 0.04\nscenarios = ["garden.toml"]\ngames = 32\nsteps = 8\nself_play = 1.0'
    )
    plan, folder = load_plan(write_recipe(tmp_path, more)), tmp_path / "run"

    def interrupt(history):
        if PAST in history[-2].games:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(plan, folder, watch=interrupt)
    saved, history, _ = load_checkpoint(folder)
    resumed = Trainer(plan, 0, folder, torch.device("cpu"), interrupt)
    states = {
        "network": resumed.network.state_dict(),
        "past0": resumed.past[0].network.state_dict(),
        "adam0": resumed._optimiser_state[0],
    }
    for name, state in states.items():
        np.testing.assert_equal({key: each.numpy() for key, each in state.items()}, saved[name])
    result = train(plan, folder)
    assert result["history"][: len(history)] == [list(point) for point in history]
    assert result["seconds"] >= plan.recipe.seconds > history[-1].seconds


def test_the_reward_and_vision_reach_the_games_the_evaluation_and_the_stamp(recipe, tmp_path, capsys):
    options = ["--reward", "win=0, damage_dealt=1", "--reward-sharing", 0, "--vision", "Own", "--samples", 60_000]
    result = kq(capsys, "train", recipe, *options, "--out", tmp_path / "run", "--json").json
    assert result["scores"]["random"]["rate"] > 0.6
    assert b'"vision": "own"' in (tmp_path / "run" / "policy.onnx").read_bytes()
    recipe.write_text(recipe.read_text() + "shaping = 0.0\nreward = { death = -3.0 }\nreward_sharing = 0.0")
    plan = load_plan(recipe, opponents=["hunter"], vision="own")
    env = SelfPlayVecEnv(plan, plan.recipe, [], np.random.default_rng(0))
    env.reset()
    assert {*np.ravel([env.step(np.zeros(env.num_envs, int))[1] for _ in range(20)])} == {0, -3}
    assert [group.engine.own_vision for group in env.groups] == [(0,), (1,)]


def test_one_team_is_trained_and_evaluated_alone(recipe, tmp_path, capsys):
    (tmp_path / "garden.toml").write_text('ruleset = "snowballs"\n[[teams]]\nsize = 1\n[[teams]]\nsize = 5')
    plan = load_plan(recipe, team="Blue")
    env = SelfPlayVecEnv(plan, plan.recipe, [], np.random.default_rng(0))
    assert env.team_sizes.tolist() == [5] * 64
    options = ["--team", "blue", "--opponent", "hunter", "--samples", 20_000, "--out", tmp_path / "run", "--json"]
    recipe.write_text(recipe.read_text() + "imitation = 0.8")
    result = kq(capsys, "train", recipe, *options).json
    # With seats swapped, half of the games would be one against five.
    assert result["team"] == "blue" and result["scores"]["hunter"]["rate"] > 0.8
    assert result["evaluations"][-1]["scores"]["hunter"]["rate"] > 0.8


@pytest.mark.parametrize("damage", ["cut short", "pickled"])
def test_a_damaged_checkpoint_is_refused_and_kept(finished, tmp_path, damage):
    plan, source, _ = finished
    (tmp_path / "run.json").write_bytes((source / "run.json").read_bytes())
    if damage == "pickled":
        np.savez(tmp_path / "checkpoint.npz", history=np.array([{}]))
    else:
        (tmp_path / "checkpoint.npz").write_bytes((source / "checkpoint.npz").read_bytes()[:9000])
    before = contents(tmp_path)
    with pytest.raises(KillQuestError, match="cannot be resumed"):
        train(plan, tmp_path)
    assert contents(tmp_path) == before


def assert_marl_eval_layout(folder, seeds):
    (task,) = json.loads((folder / "marl-eval.json").read_text())["killquest"].values()
    runs = task["maskable_ppo_quick"]
    assert list(runs) == [f"seed_{seed}" for seed in seeds]
    steps = [[step.get("step_count") for step in run.values()] for run in runs.values()]
    assert all(each == steps[0] for each in steps)
    for run in runs.values():
        assert list(run) == [*(f"step_{number}" for number in range(1, 6)), "absolute_metrics"]
        assert all(0 <= rate <= 1 for (rate,) in (step["win_rate"] for step in run.values()))


def test_several_seeds_share_one_report(recipe, tmp_path, capsys):
    ran = kq(capsys, "train", recipe, "--samples", 4000, "--seed", 4, "--seeds", 2, "--out", tmp_path / "runs")
    assert ran.code == 0, ran.err
    assert ran.out.count("of 200 unseen") == ran.out.count("95% interval") == 2
    assert_marl_eval_layout(tmp_path / "runs", (4, 5))
    weights = [
        load_checkpoint(tmp_path / "runs" / f"seed-{seed}").groups["network"]["encode.weight"] for seed in (4, 5)
    ]
    assert not np.allclose(*weights, atol=0.05)


@pytest.mark.ray
def test_seeds_train_on_a_ray_cluster(recipe, tmp_path, capsys, monkeypatch):
    with private_ray(tmp_path, monkeypatch) as address:
        options = ["--samples", 4000, "--seeds", 2, "--ray", address, "--out", tmp_path / "runs"]
        ran = kq(capsys, "train", recipe, *options)
    assert ran.code == 0, ran.err
    assert_marl_eval_layout(tmp_path / "runs", (0, 1))
    assert (tmp_path / "runs" / "seed-1" / "policy.onnx").exists()
