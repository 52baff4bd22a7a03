"""Observations and networks for tests of training. Run it to rewrite the fixed samples in docs/samples/."""

import json
from pathlib import Path

import numpy as np
import onnxruntime

from kq_agents.protocol import Service, view_of
from kq_agents.trained import CHAMPIONS, Trained, idle_observations
from kq_env import load_bot
from kq_env.api.one_team import OneTeam
from kq_env.rulesets import get_ruleset

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"
HOMES = {"killquest": "skirmish"} | {name: name for name in ("killsplosion", "vgq", "sskiller", "quest")}


def mid_game(scenario, games=16, steps=9):
    """A squad, once hunters have played both sides for a while."""
    one_team, hunter = OneTeam(scenario, games), load_bot("hunter")
    one_team.reset(0)
    for _ in range(steps):
        one_team.step(hunter.act(one_team.engine.team(0)))
    return one_team


def rows(one_team):
    """The team's observations, one row for each fighter."""
    return {key: each.reshape(-1, *each.shape[2:]) for key, each in one_team.engine.team(0).observe().items()}


def sampled_views(scenario):
    """Views, each with a seat: of a fighter who knows of no enemy, and of one who can act against one."""
    one_team = mid_game(scenario)
    team, observed, slots = one_team.engine.team(0), rows(one_team), np.array(one_team.ruleset.actions.slots)
    alive, knows = (
        observed["observation"][:, one_team.ruleset.fields.index(each)] for each in ("me.alive", "enemies.0.present")
    )
    chosen = [np.argmax(alive > knows), np.argmax(observed["action_mask"][:, slots == 0].sum(axis=1))]
    return [view_of(team, int(row) // team.size) for row in chosen], [int(row) % team.size for row in chosen]


def inputs_for(views, seats):
    """One row for each view and seat, from the protocol's `observe`."""
    replies = [Service().observe({"view": view}) for view in views]
    types = idle_observations(get_ruleset(views[0]["ruleset"]), 1)
    return {
        key: np.array(
            [each[key][each["seats"].index(seat)] for each, seat in zip(replies, seats, strict=True)], blank.dtype
        )
        for key, blank in types.items()
    }


def write_samples():
    """For each champion: two views, the inputs that they give, and its outputs."""
    SAMPLES.mkdir(exist_ok=True)
    for name, scenario in HOMES.items():
        file, (views, seats) = CHAMPIONS / f"{name}.onnx", sampled_views(scenario)
        inputs = inputs_for(views, seats)
        logits, value = onnxruntime.InferenceSession(file).run(["logits", "value"], inputs)
        sample = {
            "format": 1,
            "policy": file.name,
            "version": Trained(file).version,
            "views": views,
            "seats": seats,
            **{key: each.tolist() for key, each in inputs.items()},
            "logits": logits.astype(float).round(4).tolist(),
            "value": value.astype(float).round(4).tolist(),
            "best": [get_ruleset(name).actions.names[action] for action in logits.argmax(axis=1)],
        }
        lines = [f" {json.dumps(key)}: {json.dumps(each, separators=(',', ':'))}" for key, each in sample.items()]
        (SAMPLES / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write_samples()
