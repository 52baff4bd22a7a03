"""A short, seeded soak, and proof that each kind of fault would be noticed."""

import subprocess
import sys

import numpy as np
import pytest

from kq_env import KillQuestError
from kq_env.arena.grid import EAST, HAZARD, INSIDE, NOWHERE, WALL, square_at
from kq_env.arena.state import ONGOING, UNDECIDED
from kq_env.rulesets.invariants import NeverGrows
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.ruleset import KillQuest
from kq_env.rulesets.killquest.state import HAND
from kq_env.testing import BrokenInvariantError, InvariantChecker, check_invariants
from support.suite import every_scenario, scenario, snowballs

SHORE = "+---+---+---+---+\n| 1   .   .   2 |\n+   +   +   +   +\n| .   ~   .   . |\n+---+---+---+---+"


@every_scenario
def test_play_breaks_no_invariant(name):
    bots = ["hunter"] + ["tactician"] * (scenario(name).ruleset.name == "killquest")
    played = check_invariants(scenario(name), 20_000, bots=bots)
    assert played.agent_steps > played.steps >= 20_000 and played.games >= 2


def test_it_runs_uncompiled_and_refuses_bad_options():
    small = snowballs(team_size=1, rounds=5, map={"width": 6, "height": 6})
    assert check_invariants(small, 4, games=2, compiled=False) == check_invariants(small, 4, games=2)
    with pytest.raises(KillQuestError, match="games must be from 1"):
        check_invariants(small, games=0)


def world(checker):
    return checker.games["world"]


def views(checker):
    return checker.games["views"]


@pytest.mark.parametrize(
    ("target", "value", "invariant"),
    [
        (lambda c: c.frame.observations["observation"][1, 0, :1], 9, "observation is within its space"),
        (lambda c: c.frame.observations["observation"][1, 0, :1], -9, "observation is within its space"),
        (lambda c: c.frame.observations["grid"][1, 0, 0, 0, 1:2], 16, "grid is within its space"),
        (lambda c: c.frame.observations["action_mask"][1, 0], 0, "waiting is always legal"),
        (lambda c: c.frame.flags[0, 1, :1], False, "the fallen may only wait"),
        (lambda c: world(c)["fighters"]["square"][1, :1], NOWHERE, "nobody is inside a wall"),
        (lambda c: world(c)["squares"]["marks"][1], HAZARD, "nobody is in water"),
        (lambda c: world(c)["fighters"]["warmth"][1, :1], 4, "warmth is within its bounds"),
        (lambda c: world(c)["luck"][1:], -1, "luck is within its bounds"),
        (lambda c: world(c)["squares"]["floor"][1, :1], 16, "squares.0.floor is within its bounds"),
        (lambda c: views(c)["fighters"]["arm"][1, 0, 5:], 1, "private fields"),
        (lambda c: views(c)["fighters"]["arm"][1, 0, :1], 0, "knows its own fighters"),
        (lambda c: views(c)["fighters"]["warmth"][1, 0, 5:], 1, "changes only when it is perceived"),
        (lambda c: views(c)["visible"][1, :1], 1 << 5, "sees what its fighters see"),
        (lambda c: world(c)["squares"]["edges"][1, square_at(0, 0) :][:1], 0, "neighbours agree"),
        (lambda c: world(c)["squares"]["marks"][1, square_at(30, 0) :][:1], INSIDE, "within its game's width"),
        (lambda c: world(c)["passages"]["east"]["rows"][1], 0, "true map, passages.east agrees"),
        (lambda c: views(c)["passages"]["north_by_door"]["rows"][1], 0, "red's map, passages.north_by_door"),
    ],
)
def test_each_fault_would_be_noticed(target, value, invariant):
    checker = InvariantChecker(scenario("snowballs"), 2)
    checker.fresh[:] = False
    views(checker)["last_seen"] = 0
    target(checker)[:] = value
    with pytest.raises(BrokenInvariantError, match=invariant):
        checker.check()


def test_an_open_shore_would_be_noticed():
    checker = InvariantChecker(snowballs(map={"drawing": SHORE}, team_size=1), 1)
    world(checker)["squares"]["edges"][0, square_at(0, 1)] ^= WALL << EAST
    with pytest.raises(BrokenInvariantError, match="no edge leads into water"):
        checker.check()


def test_a_defender_denied_its_win_would_be_noticed():
    checker = InvariantChecker(snowballs(rounds=1, objective={"defender": "blue"}), 1)
    while checker.frame.outcomes[0] == ONGOING:
        checker.step(np.zeros((1, len(checker.scenario.agents)), int))
    assert checker.frame.outcomes[0] == 1
    checker.frame.outcomes[:], checker.frame.rewards[:], checker.frame.flags[2:, 0] = UNDECIDED, 0, [[False], [True]]
    with pytest.raises(BrokenInvariantError, match="a defender wins when time runs out"):
        checker.check()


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
    checker = InvariantChecker(scenario("skirmish"), 16)
    [audit] = checker.ruleset.invariants()
    audit(checker)
    checker.fresh[:] = False
    kits = world(checker)["fighters"]["kit"]["items"]
    kits[field][np.vectorize(items.is_gun)(kits["kind"]) & (kits["place"] == HAND)] = value
    with pytest.raises(BrokenInvariantError, match=invariant):
        audit(checker)


def test_a_ruleset_in_one_file_gives_its_own(monkeypatch):
    ruleset = scenario("snowballs").ruleset
    assert ruleset.invariants() == []
    monkeypatch.setattr(ruleset, "invariants", lambda: [NeverGrows("squares", lambda each: each["square"])])
    with pytest.raises(BrokenInvariantError, match=r"squares never grow; at \[\d\] in the game of seed \d+, round"):
        check_invariants(scenario("snowballs"))


def test_a_variant_keeps_the_invariants_of_the_ruleset_that_it_extends():
    class Variant(KillQuest):
        pass

    assert [type(each).__name__ for each in Variant().invariants()] == ["Audit"]


def test_ordinary_play_imports_none_of_it():
    code = (
        "import sys, kq_env; batch = kq_env.Batch('duel', 1); batch.reset(); batch.step(batch.sample_actions())\n"
        "print([name for name in sys.modules if name.startswith('kq_') and name.endswith(('invariants', 'testing'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
