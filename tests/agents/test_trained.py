import json
import os
import pickle
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from kq_agents.match import Match, score
from kq_agents.trained import CHAMPIONS, INPUTS, Stamp, Trained, idle_observations
from kq_env import load_bot
from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from support.policies import HOMES, SAMPLES, mid_game
from support.suite import scenario

GARDEN = scenario("snowballs")
RULESET = GARDEN.ruleset
STAMP = Stamp.of(RULESET).model_dump()


def policy(folder, stamp=STAMP, logits=None):
    """A policy that gives every fighter the same logits: by default, each action's number."""
    logits = np.arange(len(RULESET.actions)) if logits is None else logits
    inputs = [
        helper.make_tensor_value_info(key, helper.np_dtype_to_tensor_dtype(each.dtype), ["n", *each.shape[1:]])
        for key, each in idle_observations(RULESET, 1).items()
    ]
    nodes = [
        helper.make_node("Cast", ["action_mask"], ["legal"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["legal", "fixed"], ["logits"]),
    ]
    output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "fixed", inputs, [output], [numpy_helper.from_array(np.float32(logits), "fixed")])
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])
    if stamp is not None:
        model.metadata_props.add(key="killquest", value=json.dumps(stamp))
    (folder / "policy.onnx").write_bytes(model.SerializeToString())
    return str(folder / "policy.onnx")


def test_by_default_it_takes_the_legal_action_of_highest_logit(tmp_path):
    team = mid_game(GARDEN).engine.team(0)
    bot, mask = load_bot(policy(tmp_path), RULESET), team.observe()["action_mask"]
    assert not bot.sampled
    assert (bot.act(team) == (mask * np.arange(mask.shape[-1])).max(axis=-1)).all()


def test_sampling_follows_the_softmax_over_legal_actions(tmp_path):
    team = mid_game(GARDEN, games=1000, steps=0).engine.team(0)
    logits, mask = 3.0 * (np.arange(len(RULESET.actions)) == 0), team.observe()["action_mask"]
    actions = load_bot(f"{policy(tmp_path, logits=logits)}#sampled").act(team)
    weight = np.exp(3)
    assert np.take_along_axis(mask, actions[..., None], -1).all()
    assert (actions == 0).mean() == pytest.approx((weight / (weight + mask.sum(axis=-1) - 1)).mean(), abs=0.025)


def test_sampled_games_replay_alone_in_a_batch_and_across_a_pickle(tmp_path):
    bot = Trained(policy(tmp_path), sampled=True)
    together = sorted(Match(bot, "random", GARDEN).play(range(8)))
    assert together == sorted(Match(pickle.loads(pickle.dumps(bot)), "random", GARDEN).play(range(8), width=1))


@pytest.mark.parametrize(
    ("stamp", "reason"),
    [
        (None, "has no layout"),
        ([], "stamp"),
        (STAMP | {"fields": 3}, "stamp fields"),
        (STAMP | {"format": 2}, "reads stamp format 1, not 2"),
        (STAMP | {"ruleset": "vgq"}, "made for the vgq rules, not snowballs"),
        (STAMP | {"version": 7}, "made for version 7 of the snowballs rules, not version 1"),
        (STAMP | {"actions": ["wait", "sulk"]}, "another layout: action 1 is sulk, and there is none here"),
        (STAMP | {"actions": ["move_n1", "wait"]}, "another layout: action 0 must be wait"),
        (STAMP | {"fields": ["round", "mood"]}, "another layout: field 1 is mood"),
    ],
)
def test_a_policy_for_another_game_is_refused_with_the_reason(tmp_path, stamp, reason):
    with pytest.raises(KillQuestError, match=f"policy.onnx: .*{reason}"):
        load_bot(policy(tmp_path, stamp), RULESET)


def test_a_broken_file_is_refused(tmp_path):
    (tmp_path / "pickled.onnx").write_bytes(pickle.dumps({}))
    for spec, reason in (
        (tmp_path / "absent.onnx", "No such file"),
        (tmp_path / "pickled.onnx", "not an ONNX model"),
        (policy(tmp_path, logits=[np.nan]), "must hold a finite number"),
        (f"{tmp_path}/policy.onnx#esay", "did you mean 'easy'"),
    ):
        with pytest.raises(KillQuestError, match=reason):
            load_bot(spec, RULESET)
    with pytest.raises(KillQuestError, match="no champion for the snowballs rules"):
        load_bot("champion", RULESET)


@pytest.mark.parametrize("holder", ["initializer", "constant", "branch"])
@pytest.mark.parametrize("location", ["weights.bin", "../{folder.name}/weights.bin", "{folder}/weights.bin"])
def test_a_file_that_takes_weights_from_another_is_refused(tmp_path, monkeypatch, holder, location):
    monkeypatch.chdir(tmp_path)
    model = onnx.load(policy(tmp_path))
    graph, weights = model.graph, model.graph.initializer.pop()
    (tmp_path / "weights.bin").write_bytes(weights.raw_data)
    onnx.external_data_helper.set_external_data(weights, location.format(folder=tmp_path))
    weights.ClearField("raw_data")
    if holder == "initializer":
        graph.initializer.append(weights)
    elif holder == "constant":
        graph.node.insert(0, helper.make_node("Constant", [], ["fixed"], value=weights))
    else:
        weights.name, out = "inner", helper.make_tensor_value_info("out", TensorProto.FLOAT, None)
        branch = helper.make_graph([helper.make_node("Neg", ["inner"], ["out"])], "branch", [], [out], [weights])
        graph.initializer.append(numpy_helper.from_array(np.array(True), "always"))
        graph.node.insert(0, helper.make_node("If", ["always"], ["fixed"], then_branch=branch, else_branch=branch))
    (tmp_path / "policy.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(KillQuestError, match=r"policy\.onnx: takes weights from another file"):
        load_bot("policy.onnx", RULESET)


@pytest.mark.parametrize(("setting", "seen"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_telemetry_is_off_before_onnxruntime_starts_unless_the_user_chose(setting, seen):
    """The program stops at the import, so onnxruntime never runs with it on."""
    code = (
        "import os, sys\n"
        "class Spy:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'onnxruntime':\n"
        "            print(os.environ.get('ORT_DISABLE_TELEMETRY'), end='', flush=True), os._exit(0)\n"
        "sys.meta_path.insert(0, Spy)\n"
        "from kq_env import load_bot; load_bot(sys.argv[1])"
    )
    env = {key: value for key, value in os.environ.items() if key != "ORT_DISABLE_TELEMETRY"} | setting
    assert subprocess.check_output([sys.executable, "-c", code, CHAMPIONS / "vgq.onnx"], env=env, text=True) == seen


@pytest.mark.parametrize("ruleset", HOMES)
def test_each_champion_is_small_matches_its_fixed_sample_and_beats_hunter(ruleset):
    import onnxruntime  # not before `kq_agents.trained` has turned its telemetry off

    file, sample = CHAMPIONS / f"{ruleset}.onnx", json.loads((SAMPLES / f"{ruleset}.json").read_text())
    assert file.stat().st_size <= 2_000_000
    types = idle_observations(get_ruleset(ruleset), 1)
    inputs = {key: np.array(sample[key], types[key].dtype) for key in INPUTS}
    logits, value = onnxruntime.InferenceSession(file).run(["logits", "value"], inputs)
    np.testing.assert_allclose(logits, sample["logits"], atol=1e-3)
    np.testing.assert_allclose(value, sample["value"], atol=1e-3)
    assert score("champion", "hunter", HOMES[ruleset], 200).interval[0] > 0.5


def test_a_champion_plays_without_torch():
    code = (
        "import sys; sys.modules.update(torch=None, onnx=None)\n"
        "from kq_agents.match import score; assert score('champion', 'hunter', games=2).games == 2"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
