"""A short, seeded version of benchmarks/soak.py."""

import numpy as np
import pytest

from invariants import BrokenInvariantError, Patrol
from kq_env.arena.grid import NOWHERE, square_at
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import HAND
from laws import laws_of
from support.suite import every_scenario, scenario


@every_scenario
@pytest.mark.parametrize("masked", [True, False], ids=["masked", "unmasked"])
def test_random_play_breaks_no_invariant(name, masked):
    patrol = Patrol(scenario(name), 48, 0, masked, laws_of(scenario(name).ruleset.name))
    while patrol.steps < 10_000 or not patrol.endings:
        patrol.step()
    assert patrol.agent_steps > patrol.steps


@pytest.mark.parametrize(
    ("target", "value", "invariant"),
    [
        (lambda p: p.frame.observations["observation"][1, 0, :1], 9, "observation is within its space"),
        (lambda p: p.frame.observations["action_mask"][1, 0], 0, "waiting is always legal"),
        (lambda p: p.world["fighters"]["square"][1, :1], NOWHERE, "nobody is inside a wall"),
        (lambda p: p.world["fighters"]["warmth"][1, :1], 4, "warmth is within its bounds"),
        (lambda p: p.engine.games["views"]["fighters"]["arm"][1, 0, 5:], 1, "private fields"),
        (lambda p: p.engine.games["views"]["fighters"]["warmth"][1, 0, 5:], 1, "changes only when it is perceived"),
        (lambda p: p.engine.games["views"]["visible"][1, :1], 1 << 5, "sees what its fighters see"),
        (lambda p: p.world["squares"]["edges"][1, square_at(0, 0) :][:1], 0, "neighbours agree"),
    ],
)
def test_each_fault_would_be_noticed(target, value, invariant):
    patrol = Patrol(scenario("snowballs"), 2, 0, masked=True)
    patrol.fresh[:] = False
    patrol.engine.games["views"]["last_seen"] = 0
    target(patrol)[:] = value
    with pytest.raises(BrokenInvariantError, match=invariant):
        patrol.check()


@pytest.mark.parametrize(
    ("field", "value", "invariant"),
    [
        ("amount", 1, "are conserved"),
        ("amount", 99, "no gun is overloaded"),
        ("kind", items.TAPE, "are conserved"),
        ("kind", items.ARMOUR, "a place made for it"),
        ("kind", items.M203, "two hands"),
    ],
)
def test_a_fault_in_a_killquest_kit_would_be_noticed(field, value, invariant):
    patrol = Patrol(scenario("skirmish"), 16, 0, True, laws_of("killquest"))
    patrol.fresh[:] = False
    kits = patrol.fighters["kit"]["items"]
    kits[field][np.vectorize(items.is_gun)(kits["kind"]) & (kits["place"] == HAND)] = value
    with pytest.raises(BrokenInvariantError, match=invariant):
        for law in patrol.laws:
            law(patrol)
