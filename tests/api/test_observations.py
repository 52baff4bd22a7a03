"""Names, forms and pictures, in a position small enough to work out by hand."""

import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.api.names import GRID_BITS, unpack_grid
from support.suite import every_ruleset, lively, scenario, snowballs

YARD = """
+---+---+---+---+
| 1       2 | 2 |
+   +---+   +   +
| 1 D           |
+---+---+---+---+
"""


def yard(**options):
    env = kq_env.parallel_env(snowballs(team_size=2, map={"drawing": YARD}), **options)
    return env, env.reset(seed=0)[0]


def test_fields_actions_and_planes_have_names():
    env, observations = yard()
    red = observations["red_0"]
    fields = env.names.read(red)
    assert [fields[f"enemies.0.{name}"] for name in ("present", "dx", "dy", "in_my_sight")] == [1, 2, 0, 1]
    assert (fields["enemies.1.present"], fields["enemies_left"], fields["allies.0.dy"]) == (0, 2, 1)
    assert red["observation"][env.names.field("me.warmth")] == 3
    assert set(env.names.legal(red)) == {"wait", "move_e1", "move_e2", "move_s1", "throw_enemy_0"}
    assert np.argwhere(env.names.plane(red, "enemy")).tolist() == [[6, 8]]
    assert np.argwhere(env.names.plane(red, "special_east")).tolist() == [[7, 6]]
    assert env.names.plane(red, "inside").sum() == 8
    with pytest.raises(KillQuestError, match="did you mean 'throw_enemy_0'"):
        env.names.action("trow_enemy_0")


def test_every_form_holds_the_same_information():
    (env, observations), (_, floats), (_, flat), (_, rllib) = (
        yard(form=form) for form in ("bytes", "floats", "flat", "rllib")
    )
    red, count = observations["red_0"], len(env.names.fields)
    assert floats["red_0"]["observation"][env.names.field("enemies.0.dx")] == 2 / 32
    assert (floats["red_0"]["grid"] == unpack_grid(red["grid"])).all()
    assert (flat["red_0"][:count] == floats["red_0"]["observation"]).all()
    assert (flat["red_0"][count:].reshape(13, 13, len(GRID_BITS)) == floats["red_0"]["grid"]).all()
    assert (rllib["red_0"]["observations"] == flat["red_0"]).all()
    assert (rllib["red_0"]["action_mask"] == red["action_mask"]).all()


@every_ruleset
def test_unpacking_the_grid_loses_no_bit(name):
    batch = kq_env.Batch(scenario(name), 16)
    batch.reset()
    for _ in range(10):
        grid = batch.step(lively(batch))[0]["grid"]
        assert unpack_grid(grid).sum() == np.bitwise_count(grid).sum()


def test_text_shows_the_truth_or_one_teams_knowledge():
    assert yard(render_mode="ansi")[0].render().splitlines()[:6] == [
        "Round 1: action",
        "+---+---+---+---+",
        "|r0      b0 |b1 |",
        "+   +---+   +   +",
        "|r1 D           |",
        "+---+---+---+---+",
    ]
    fogged = yard(render_mode="ansi", render_team="red")[0].render().splitlines()
    assert (fogged[2], fogged[4]) == ("|r0      b0 | . |", "|r1 D .   .   . |")
    assert fogged[-1] == "b1 ?: unseen"


def test_pictures_keep_their_size_and_hide_the_unseen():
    (truth, _), (fogged, _) = yard(render_mode="rgb_array"), yard(render_mode="rgb_array", render_team="red")

    def blue_in_the_last_column(env):
        red, _, blue = np.moveaxis(env.render()[44:92, 160:208].astype(int), -1, 0)
        return np.count_nonzero(blue - red > 100)

    assert blue_in_the_last_column(truth) > 300
    assert blue_in_the_last_column(fogged) == 0
    shape = truth.render().shape
    while truth.agents:
        truth.step(dict.fromkeys(truth.agents, truth.names.action("throw_enemy_0")))
    assert truth.render().shape == shape


def test_human_mode_prints_every_step(capsys):
    env, _ = yard(render_mode="human")
    env.step(dict.fromkeys(env.agents, 0))
    assert [line for line in capsys.readouterr().out.splitlines() if "Round" in line] == [
        "Round 1: action",
        "Round 2: action",
    ]
