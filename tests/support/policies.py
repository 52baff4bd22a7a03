"""Observations and networks for tests of training. Run it to rewrite the fixed samples in docs/samples/."""

import json
from pathlib import Path

import numpy as np
import onnxruntime

from kq_agents.trained import CHAMPIONS, Trained
from kq_env import load_bot
from kq_env.api.one_team import OneTeam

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


def write_samples():
    """For each champion, a fighter who knows of no enemy and one who can act against one."""
    SAMPLES.mkdir(exist_ok=True)
    for name, scenario in HOMES.items():
        file, one_team = CHAMPIONS / f"{name}.onnx", mid_game(scenario)
        observed, slots = rows(one_team), np.array(one_team.ruleset.actions.slots)
        alive, knows = (
            observed["observation"][:, one_team.ruleset.fields.index(each)]
            for each in ("me.alive", "enemies.0.present")
        )
        chosen = [np.argmax(alive > knows), np.argmax(observed["action_mask"][:, slots == 0].sum(axis=1))]
        inputs = {key: each[chosen] for key, each in observed.items()}
        logits, value = onnxruntime.InferenceSession(file).run(["logits", "value"], inputs)
        sample = {
            "format": 1,
            "policy": file.name,
            "version": Trained(file).version,
            **{key: each.tolist() for key, each in inputs.items()},
            "logits": logits.astype(float).round(4).tolist(),
            "value": value.astype(float).round(4).tolist(),
            "best": [one_team.ruleset.actions.names[action] for action in logits.argmax(axis=1)],
        }
        lines = [f" {json.dumps(key)}: {json.dumps(each, separators=(',', ':'))}" for key, each in sample.items()]
        (SAMPLES / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write_samples()
