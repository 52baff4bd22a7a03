"""A stored policy is given the fields and actions that it names, wherever today's layout has them."""

from unittest import mock

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import kq_env
from kq_agents.trained import STAMP_KEY, Stamp
from kq_env.api.team import TeamView
from support.suite import snowballs

ACTIONS = ["wait", "move_s1", "move_e1", "move_w1", "move_n1"]
FIELDS = ["me.fire_in", "me.centre_dy", "me.centre_dx", "me.alive", "me.seat"]


def stored(folder, version, **more):
    """Its logits are its five fields: it waits while the fire is far, and otherwise heads south or east."""
    inputs = [
        helper.make_tensor_value_info("action_mask", TensorProto.INT8, [None, 5]),
        helper.make_tensor_value_info("grid", TensorProto.UINT8, [None, 13, 13, 4]),
        helper.make_tensor_value_info("observation", TensorProto.INT8, [None, 5]),
    ]
    cast = helper.make_node("Cast", ["observation"], ["logits"], to=TensorProto.FLOAT)
    graph = helper.make_graph(
        [cast], "policy", inputs, [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    stamp = Stamp(format=1, ruleset="snowballs", version=version, actions=ACTIONS, fields=FIELDS, **more)
    helper.set_model_props(model, {STAMP_KEY: stamp.model_dump_json()})
    onnx.save(model, folder / "stored.onnx")
    return kq_env.load_bot(folder / "stored.onnx")


@pytest.mark.parametrize(("version", "changed"), [(1, ()), (0, ()), (0, ("move_s1",))])
def test_it_chooses_among_the_actions_that_it_names_and_that_mean_the_same(tmp_path, monkeypatch, version, changed):
    batch = kq_env.Batch(snowballs(fire_round=1), 64)
    monkeypatch.setitem(batch.scenario.ruleset.actions.changed_since, 0, changed)
    seen = {key: array[:, batch.seats("red")] for key, array in batch.reset().items()}
    logits = np.stack([batch.names.read(seen)[name] for name in FIELDS], axis=-1)
    offered = np.stack(
        [seen["action_mask"][..., batch.names.action(name)] * (name not in changed) for name in ACTIONS], -1
    )
    expected = np.array(ACTIONS)[np.where(offered, logits, -np.inf).argmax(axis=-1)]
    assert set(expected.flat) >= {"wait", "move_s1", "move_e1"} - set(changed)
    assert (np.array(batch.names.actions)[stored(tmp_path, version).act(batch.team("red"))] == expected).all()


def test_an_earlier_version_is_refused_unless_the_ruleset_vouches_for_it(tmp_path):
    with pytest.raises(kq_env.KillQuestError, match="made for version 0 of the snowballs rules"):
        stored(tmp_path, 0).check(snowballs().ruleset)


def test_a_policy_is_shown_the_vision_that_it_was_trained_on(tmp_path):
    batch = kq_env.Batch(snowballs(), 4)
    batch.reset()
    bot = stored(tmp_path, 1, vision="own")
    with mock.patch.object(TeamView, "observe", autospec=True, side_effect=TeamView.observe) as observe:
        bot.act(batch.team("red"))
    assert observe.call_args.kwargs == {"vision": "own"}
