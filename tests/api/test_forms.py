"""The float forms, against the plain NumPy that describes them."""

import numpy as np
import pytest

import kq_env
from kq_env.api.forms import FORMS, Form
from kq_env.api.names import GRID_BITS, unpack_grid
from support.suite import assert_same, every_ruleset, lively, scenario


def mid_game(name, games=8, **options):
    batch = kq_env.Batch(scenario(name), games, **options)
    batch.reset()
    for _ in range(8):
        observations = batch.step(lively(batch))[0]
    return batch, observations


@pytest.mark.parametrize("name", ["skirmish", "snowballs"])
def test_floats_are_the_scaled_fields_and_the_unpacked_grid(name):
    batch, raw = mid_game(name)
    box, ruleset = batch.observation_space["observation"], batch.scenario.ruleset
    fields = raw["observation"] / np.maximum(1, np.maximum(-box.low, box.high)).astype(np.float32)
    bits = unpack_grid(raw["grid"])
    vector = np.concatenate([fields, bits.reshape(8, 8, -1)], axis=-1)
    assert_same(Form(ruleset, "floats")(raw), {**raw, "grid": bits, "observation": fields})
    assert_same(Form(ruleset, "flat", threads=2)(raw), vector)
    assert_same(Form(ruleset, "rllib")(raw), {"action_mask": raw["action_mask"], "observations": vector})
    for compiled in (True, False):  # of an array that is not laid out as the engine's are
        assert_same(Form(ruleset, "flat", compiled=compiled)({key: raw[key][::4, 1] for key in raw}), vector[::4, 1])


@every_ruleset
def test_compact_is_small_and_shows_the_nearby_map(name):
    ruleset = scenario(name).ruleset
    form = Form(ruleset, "compact")
    assert list(form.space) == ["action_mask", "observation"]
    assert len(ruleset.fields) + 4 * (2 * form.radius + 1) ** 2 == form.space["observation"].shape[0] <= 600
    assert form.radius >= 4


def test_compacts_planes_say_what_the_grid_does():
    batch, raw = mid_game("skirmish", 32)
    form = Form(batch.scenario.ruleset, "compact")
    side, near = 2 * form.radius + 1, slice(6 - form.radius, 7 + form.radius)
    planes = form(raw)["observation"][..., len(form.scale) :].reshape(32, 8, side, side, 4)
    east, south, feature, occupant = np.moveaxis(planes, -1, 0)
    bit = dict(zip(GRID_BITS, np.moveaxis(unpack_grid(raw["grid"])[:, :, near, near] == 1, -1, 0), strict=True))
    assert_same(east == 1, bit["blocked_east"] & ~bit["special_east"])
    assert_same(south == 0.5, bit["blocked_south"] & bit["special_south"])
    assert_same(feature == -1, bit["danger"] | bit["burning"] | bit["hazard"] | bit["noxious"])
    assert_same((occupant == -1, occupant == 1), (bit["enemy"], bit["ally"] & ~bit["enemy"]))
    assert bit["enemy"].any()


@pytest.mark.parametrize("form", FORMS)
def test_a_bot_can_observe_in_any_form_and_each_is_within_its_space(form):
    batch, observations = mid_game("snowballs", form=form)
    ours = batch.team("blue").observe(form=form)
    if form == "flat":
        assert_same(ours, observations[:, 4:])
        assert ours[0, 0] in batch.observation_space
    else:
        assert_same(ours, {key: array[:, 4:] for key, array in observations.items()})
        assert {key: array[0, 0] for key, array in ours.items()} in batch.observation_space


@pytest.mark.parametrize("compiled", [True, False])
def test_a_grid_is_blank_only_if_all_of_it_is(compiled):
    batch, raw = mid_game("skirmish", 1)
    raw["grid"][:] = 0
    raw["grid"][0, 1, 0, 0, 0] = raw["grid"][0, 2, -1, -1, -1] = 1
    flat = Form(batch.scenario.ruleset, "flat", compiled=compiled)(raw)
    assert_same(flat[..., len(batch.names.fields) :], unpack_grid(raw["grid"]).reshape(1, 8, -1))
