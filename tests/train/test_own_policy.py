"""A user's own model: exported in one call, or trained by our trainer."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from kq_agents.trained import Trained
from kq_env.api.forms import FORMS, Form
from kq_env.errors import KillQuestError
from kq_train import TeamVecEnv, export_policy
from kq_train.custom import TorchForm
from kq_train.network import tensors
from kq_train.recipes import load_plan
from kq_train.training import train
from support.command import kq
from support.policies import mid_game, rows
from support.suite import scenario
from support.training import write_recipe


class Tiny(nn.Module):
    def __init__(self, observation_space, action_space):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_space["observation"].shape[0], 32), nn.ReLU(), nn.Dropout())
        self.actor, self.critic = nn.Linear(32, action_space.n), nn.Linear(32, 1)

    def forward(self, observations):
        hidden = self.body(observations["observation"])
        return self.actor(hidden), self.critic(hidden)


@pytest.fixture(scope="module")
def group():
    return mid_game(scenario("snowballs"))


@pytest.mark.parametrize("form", FORMS)
def test_a_graph_converts_observations_as_the_environments_do(form):
    group = mid_game("killzone", steps=20)
    wanted, found = Form(group.ruleset, form)(rows(group)), TorchForm(group.ruleset, form)(tensors(rows(group)))
    wanted = tensors(wanted) if isinstance(wanted, dict) else torch.from_numpy(wanted)
    torch.testing.assert_close(found, wanted)


def test_a_stock_maskable_ppo_plays_as_it_predicts(group, tmp_path, capsys):
    env = TeamVecEnv(scenario("snowballs"), games=2, form="compact", vision="own")
    model = MaskablePPO("MultiInputPolicy", env, n_steps=8, n_epochs=1, seed=0).learn(64)
    file, observations = export_policy(model, tmp_path / "mine.onnx"), rows(group)
    wanted = model.predict(env.core.form(observations), action_masks=observations["action_mask"], deterministic=True)[0]
    assert (Trained(file).logits(observations).argmax(axis=1) == wanted).all() and len(set(wanted)) > 3
    assert b'"vision": "own"' in file.read_bytes()
    write_recipe(tmp_path)
    assert kq(capsys, "play", file, "random", "--scenario", tmp_path / "garden.toml", "--games", 4).code == 0
    model.learn(64)


def test_a_q_network_is_exported_with_its_normalisation(group, tmp_path):
    env = VecNormalize(TeamVecEnv(scenario("snowballs"), games=2), norm_obs_keys=["observation"])
    model = DQN("MultiInputPolicy", env, buffer_size=200, seed=0).learn(200)
    observations = rows(group)
    wanted = model.q_net(tensors(env.normalize_obs(observations))).detach().numpy()
    found, legal = Trained(export_policy(model, tmp_path / "q.onnx")).logits(observations), observations["action_mask"]
    np.testing.assert_allclose(found[legal == 1], wanted[legal == 1], atol=1e-3)


def test_a_module_is_exported_with_its_form_and_left_as_it_was(group, tmp_path):
    form, observations = Form(group.ruleset, "flat"), rows(group)
    module = nn.Sequential(nn.Dropout(), nn.Linear(form.space.shape[0], len(group.ruleset.actions)))
    file = export_policy(module, tmp_path / "flat.onnx", scenario=group.scenario, form="flat")
    assert module.training
    wanted, legal = module.eval()(torch.from_numpy(form(observations))).detach(), observations["action_mask"] == 1
    np.testing.assert_allclose(Trained(file).logits(observations)[legal], wanted[legal], atol=1e-4)


def test_what_cannot_be_a_policy_is_refused_and_nothing_is_written(tmp_path):
    whole_team = gymnasium.make("kq_env:KillQuest-v0", scenario=scenario("snowballs"), form="flat")
    for model, name, cause in (
        (PPO("MlpPolicy", whole_team), "a.onnx", "one fighter at a time"),
        (PPO("MlpPolicy", "CartPole-v1"), "a.onnx", "not those of any ruleset"),
        (nn.Linear(3, 3), "a.onnx", "Linear failed on killquest observations in form 'bytes'"),
        (nn.Linear(3, 3), "a.pt", "must end in .onnx"),
        ("model.zip", "a.onnx", "not str"),
    ):
        with pytest.raises(KillQuestError, match=cause):
            export_policy(model, tmp_path / name)
    with pytest.raises(KillQuestError, match="must give two fighters logits"):
        export_policy(nn.Identity(), tmp_path / "a.onnx", form="flat")
    assert not list(tmp_path.iterdir())


def test_the_trainer_teaches_a_users_own_network(tmp_path):
    plan = load_plan(
        write_recipe(tmp_path, "imitation = 0.5"), opponents=["hunter"], samples=60_000, network=Tiny, form="floats"
    )
    result = train(plan, tmp_path / "run")
    before, after = result["evaluations"][0]["scores"]["hunter"], result["scores"]["hunter"]
    assert before["rate"] < after["interval"][0]
    assert b"formed.module.actor" in (tmp_path / "run" / "policy.onnx").read_bytes()
