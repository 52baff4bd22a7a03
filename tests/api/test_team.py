"""A bot cannot change the game that it is shown."""

import copy
import pickle

import numpy as np
import pytest

import kq_env
from kq_env.api.team import TeamView
from kq_env.native import linker
from support.suite import assert_same, scenario

SNOWBALLS = scenario("snowballs")


def started(**options):
    batch = kq_env.Batch(SNOWBALLS, 3, **options)
    batch.reset()
    return batch


@pytest.mark.parametrize(
    "slip",
    [
        lambda team: team.records["round"].__iadd__(1),
        lambda team: team.records["choices"]["legal"].fill(0),
        lambda team: team.records["fighters"]["warmth"].sort(),
        lambda team: team.records[0].__setitem__("round", 7),
        lambda team: team.records[0]["fighters"][1].__setitem__("warmth", 1),
        lambda team: np.random.default_rng(0).shuffle(team.records["luck"]),
        lambda team: setattr(team.ruleset.world.at(team.records, 0), "round", 7),
    ],
)
def test_writing_to_the_records_fails_and_changes_nothing(slip):
    batch = started()
    before = batch.engine.games.tobytes()
    with pytest.raises((ValueError, TypeError, RuntimeError), match=r"read-only|read-write"):
        slip(batch.team("red"))
    assert batch.engine.games.tobytes() == before


def test_one_compiled_kernel_serves_a_view_however_it_was_made():
    team, hunter = started().team("blue"), kq_env.load_bot("hunter")
    own = team.records.copy()
    others = team._replace(records=own), TeamView(team.ruleset, own, team.size), copy.deepcopy(team)
    for other in (*others, pickle.loads(pickle.dumps(team))):
        assert not other.records.flags.writeable
        assert_same((hunter.act(other), other.observe()), (hunter.act(team), team.observe()))
    assert own.flags.writeable
    assert {len(kernel.signatures) for kernel in linker._kernels.values()} == {1}
