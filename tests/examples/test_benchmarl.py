"""`BatchEnv` and the BenchMARL task. The libraries are imported late, as the main environment lacks them."""

from pathlib import Path

import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.dice import HELD_OUT_SEEDS
from support.pages import blocks

pytestmark = pytest.mark.ecosystem
TASK = "pistols_2v2"


@pytest.fixture
def BatchEnv():
    from kq_train.torchrl_env import BatchEnv

    return BatchEnv


def any_legal(group):
    import torch

    def policy(data):
        masks = data[group, "action_mask"]
        return data.set((group, "action"), ((torch.rand(masks.shape) + 0.1) * masks).argmax(-1))

    torch.manual_seed(0)
    return policy


def experiment(folder, algorithm="mappo", model="mlp", task=TASK, **config):
    from benchmarl.algorithms import algorithm_config_registry
    from benchmarl.experiment import Experiment, ExperimentConfig
    from benchmarl.models import model_config_registry

    from kq_train.benchmarl_task import KillQuestTask

    settings = ExperimentConfig.get_from_yaml()
    settings.loggers, settings.render, settings.save_folder, settings.checkpoint_at_end = ["csv"], False, folder, True
    settings.max_n_frames = settings.evaluation_interval = 200
    settings.on_policy_collected_frames_per_batch = settings.off_policy_collected_frames_per_batch = 200
    settings.on_policy_n_minibatch_iters = settings.off_policy_n_optimizer_steps = 1
    settings.off_policy_memory_size = 200
    configs = algorithm_config_registry[algorithm].get_from_yaml(), model_config_registry[model].get_from_yaml()
    return Experiment(KillQuestTask(task, **config), *configs, 0, settings)


@pytest.mark.parametrize("options", [{}, {"form": "floats", "team": "blue"}])
def test_torchrl_accepts_the_specs(BatchEnv, options):
    from torchrl.envs import check_env_specs

    check_env_specs(BatchEnv("skirmish", 3, **options))


@pytest.mark.parametrize("team", ["red", "blue"])
def test_each_episode_is_the_one_that_pettingzoo_plays(BatchEnv, team):
    env = BatchEnv(TASK, 3, 0, team=team)
    other, policy = kq_env.parallel_env(TASK, form="compact", team=team), any_legal(team)
    data, results = env.reset(), []
    for _ in range(150):  # the other games are reset at other times
        if not other.agents:
            observations, _ = other.reset(seed=int(env.batch.seeds[1]))
        np.testing.assert_equal(data["state"][1].numpy(), other.state())
        np.testing.assert_equal(data[team, "action_mask"][1, 0].numpy(), observations[f"{team}_0"]["action_mask"] == 1)
        stepped, data = env.step_and_maybe_reset(policy(data))
        actions, after = stepped[team, "action"][1].tolist(), stepped["next"][1]
        observations, rewards, *_ = other.step(dict(zip(other.agents, actions, strict=True)))
        np.testing.assert_equal(after["state"].numpy(), other.state())  # the last of an episode too
        np.testing.assert_equal(after[team, "observation"][1].numpy(), observations[f"{team}_1"]["observation"])
        assert after[team, "reward"][:, 0].tolist() == list(rewards.values())
        assert after["done"].item() == after["terminated"].item() == (not other.agents)
        assert after["info", "battle_won"].item() == (other.outcome == other.scenario.teams.index(team))
        if not other.agents:
            results.append(other.outcome)
    assert len(set(results)) > 1


def test_only_max_cycles_truncates(BatchEnv):
    after = BatchEnv("skirmish", 2, 0, max_cycles=2).rollout(5)["next"]
    assert after["truncated"][..., 0].tolist() == after["done"][..., 0].tolist() == [[False, True]] * 2
    assert not after["terminated"].any()


def test_a_seed_repeats_a_rollout(BatchEnv):
    import torch

    def states(seed):
        torch.manual_seed(0)  # for the random actions
        return BatchEnv(TASK, 2, seed).rollout(40, break_when_any_done=False)["state"]

    assert states(1).equal(states(1))
    assert not states(1).equal(states(2))


def test_bad_options_are_named(BatchEnv):
    with pytest.raises(KillQuestError, match="form"):
        BatchEnv(TASK, form="bytes")
    with pytest.raises(KillQuestError, match="opponent"):
        BatchEnv(TASK, oponent="hunter")


def test_evaluation_is_held_out_and_the_win_rates_are_logged(tmp_path):
    from kq_train.benchmarl_task import WinRate

    class Counting(WinRate):
        def on_batch_collected(self, batch):
            self.trained = (batch["next", "info", "battle_won"].sum() / batch["next", "done"].sum()).item()
            assert (self.experiment.collector.env.batch.seeds < HELD_OUT_SEEDS).all()

        def on_evaluation_end(self, rollouts):
            super().on_evaluation_end(rollouts)
            self.returns = [rollout["next", "red", "reward"][:, 0].sum().item() for rollout in rollouts]
            assert (self.experiment.test_env.batch.seeds >= HELD_OUT_SEEDS).all()

    run, seen = experiment(tmp_path, reward={"win": 1, "loss": 0}), Counting()
    run.callbacks, seen.experiment = [seen], run  # only now, as BenchMARL cannot pickle a local class
    run.run()

    def logged(name):
        (path,) = tmp_path.rglob(f"{name}_info_win_rate.csv")
        return float(path.read_text().split(",")[1])

    assert 0 < seen.trained == pytest.approx(logged("collection"))
    assert 0 < np.mean(seen.returns) == logged("eval") == seen.history[200] < 1
    assert run.logger.json_writer.run_data["step_1"]["win_rate"] == [seen.history[200]]


@pytest.mark.parametrize(("algorithm", "model"), [("mappo", "gru"), ("ippo", "mlp"), ("vdn", "mlp"), ("iql", "mlp")])
def test_other_algorithms_train_and_reload_on_a_plain_scenario(tmp_path, algorithm, model):
    run = experiment(tmp_path, algorithm, model, "skirmish", max_cycles=10, vision="own")
    run.run()
    reloaded = run.reload_from_file(str(next(tmp_path.rglob("checkpoint_200.pt"))))
    assert reloaded.total_frames == 200
    assert all(new.equal(old) for new, old in zip(reloaded.policy.parameters(), run.policy.parameters(), strict=True))
    assert run.task.render_callback(run, run.test_env, None).shape[-1] == 3


def test_the_manuals_experiment_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = blocks(Path(__file__).parents[2] / "docs" / "libraries.md")
    (lines,) = [block.content for block in page if "KillQuestTask(" in block.content]
    exec(lines, {})
    assert list(tmp_path.rglob("eval_info_win_rate.csv"))
