import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from kq_agents.trained import CHAMPIONS, Trained
from kq_env.errors import KillQuestError
from kq_train.export import DensePolicy
from kq_train.network import tensors
from kq_train.recipes import load_plan
from kq_train.trainer import Trainer, new_network
from kq_train.training import train
from support.command import kq
from support.policies import HOMES, mid_game, rows
from support.training import write_recipe

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"


def assert_plays_as(network, file, scenario):
    """Each action that the file knows has the file's logit, on positions where new fields are not zero."""
    group, policy = mid_game(scenario), Trained(file)
    observations, columns = rows(group), policy.stamp.columns(group.ruleset)
    assert observations["observation"][:, group.ruleset.fields.index("paths.unexplored.steps")].any()
    theirs = policy.logits(columns.inputs(observations))
    ours = DensePolicy(network)(**tensors(observations))[0].detach().numpy()
    known = np.isfinite(theirs) & (theirs > -1e8)
    np.testing.assert_allclose(ours[:, columns.actions][known], theirs[known], atol=2e-3)
    assert (ours.argmax(axis=1) == columns.actions[theirs.argmax(axis=1)]).mean() > 0.95


@pytest.mark.parametrize("ruleset", HOMES)
def test_starting_from_the_champion_copies_it(ruleset):
    plan = load_plan(scenarios=[HOMES[ruleset]], init="champion")
    assert plan.recipe.imitation == 0
    assert_plays_as(new_network(plan, 0), CHAMPIONS / f"{ruleset}.onnx", HOMES[ruleset])


@pytest.mark.parametrize("source", ["finished", "finished/policy.onnx"])
def test_a_released_run_or_policy_is_fitted_to_todays_rules_and_brings_its_width(source):
    plan = load_plan(init=RELEASED / "runs" / source)
    assert plan.recipe.width == 16
    assert_plays_as(new_network(plan, 0), RELEASED / "runs/finished/policy.onnx", "skirmish")


def test_a_released_checkpoint_resumes_with_its_optimiser_and_past_versions_and_a_notice(tmp_path, caplog):
    folder = shutil.copytree(RELEASED / "runs/interrupted", tmp_path / "run")
    learner = Trainer(load_plan(RELEASED / "recipe.toml"), 0, folder, torch.device("cpu"), print)
    assert "earlier version of the rules" in caplog.text
    assert len(learner.past) == 1
    with np.load(folder / "checkpoint.npz") as stored:
        moments, weights = stored["adam0/exp_avg"], stored["network/encode.weight"]
    hp, new = (learner.network.labels["inputs"].index(name) for name in ("me.hp", "paths.trail.dx"))
    old_hp = 9  # after four general fields and five of the arena's
    for today, then in ((learner._optimiser_state[0]["exp_avg"], moments), (learner.network.encode.weight, weights)):
        assert today[:, hp].tolist() == then[:, old_hp].tolist()
        assert then[:, old_hp].any() and not today[:, new].any()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    recipe = write_recipe(folder, "imitation = 0.8")
    return recipe, folder / "run", train(load_plan(recipe, opponents=["hunter"], samples=30_000), folder / "run")


@pytest.mark.parametrize("file", ["", "policy.onnx"])
def test_a_run_starts_where_another_ended(first, tmp_path, capsys, file):
    recipe, folder, result = first
    options = ["--init", folder / file, "--opponent", "hunter", "--samples", 500, "--out", tmp_path, "--json"]
    start, end = kq(capsys, "train", recipe, *options).json["evaluations"][0], result["evaluations"][-1]
    assert start["scores"] == end["scores"] and end["scores"]["hunter"]["wins"] > 5


def test_a_policy_of_another_width_is_distilled(first, tmp_path):
    (recipe := write_recipe(tmp_path)).write_text(recipe.read_text().replace("width = 32", "width = 48"))
    plan = load_plan(recipe, init=first[1], samples=60_000)
    assert (plan.recipe.width, plan.weights, plan.recipe.imitation) == (48, None, 0.2)
    # The first quarter is nearly all imitation, and the opponent, `random`, would have taught it nothing.
    assert train(plan, tmp_path / "run")["evaluations"][1]["scores"]["random"]["rate"] > 0.7


def test_what_cannot_be_started_from_is_refused_with_the_cause(first, tmp_path):
    for source, cause in ((first[1], "trained on the snowballs rules"), (tmp_path, "neither a run's folder nor a bot")):
        with pytest.raises(KillQuestError, match=cause):
            load_plan(init=source)
