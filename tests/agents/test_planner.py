import numpy as np
import pytest

from kq_agents.match import score
from kq_agents.planner import Planner
from kq_agents.planner.copying import runs_in_use
from kq_agents.planner.rollouts import Rollouts
from kq_env import Batch, load_bot
from kq_env.errors import KillQuestError
from support.suite import declarations, every_ruleset, scenario, snowballs


def in_contact(setting, games=6, compiled=True):
    """Red's views of some games in which it sees an enemy, cut loose from those games."""
    batch = Batch(setting, games=64, seed=3)
    batch.reset()
    while np.count_nonzero(batch.team(0).records["visible"]) < games:
        batch.step(declarations(batch))
    team = batch.team(0)
    return team._replace(records=team.records[np.flatnonzero(team.records["visible"])[:games]], compiled=compiled)


@every_ruleset
def test_it_decides_legally_from_each_view_alone(name):
    team = in_contact(scenario(name))
    before, actions = team.records.tobytes(), Planner(128).act(team)
    assert team.records.tobytes() == before
    assert np.take_along_axis(team.observe()["action_mask"], actions[..., None], axis=2).all()
    assert (actions != load_bot("hunter").act(team)).any()
    alone = [Planner(128).act(team._replace(records=team.records[row : row + 1])) for row in reversed(range(6))]
    np.testing.assert_equal(np.concatenate(alone[::-1]), actions)


def test_it_decides_alike_uncompiled():
    compiled, plain = (Planner(64).act(in_contact(snowballs(), 1, compiled)) for compiled in (True, False))
    np.testing.assert_equal(compiled, plain)


@every_ruleset
def test_copying_only_what_is_in_use_changes_no_rollout(name, monkeypatch):
    team = in_contact(scenario(name), 1)
    plans = np.broadcast_to(load_bot("hunter").act(team), (64, 2, team.size))
    game = scenario(name).game
    size = game.dtype.itemsize
    assert runs_in_use(game, team.ruleset.world.at(team.records, 0))[:, 1].sum() < size * 0.7
    partial = Rollouts(team, None).play(plans)
    monkeypatch.setattr("kq_agents.planner.rollouts.runs_in_use", lambda *_: np.array([[0, size]]))
    np.testing.assert_equal(Rollouts(team, None).play(plans), partial)
    np.testing.assert_equal(partial[:, 0], partial[:, 1])  # copies of one game roll the same dice
    assert len(set(partial[:, 0])) > 5  # and each game is imagined afresh


@pytest.mark.parametrize("budget", [64, 500, 1024])
def test_the_budget_counts_rollouts(budget, monkeypatch):
    played, play = [], Rollouts.play
    monkeypatch.setattr(Rollouts, "play", lambda self, plans: played.append(plans[..., 0].size) or play(self, plans))
    Planner(budget).act(in_contact(snowballs(), 1))
    assert 0.9 * budget <= sum(played) <= budget


def test_out_of_contact_it_spends_nothing(monkeypatch):
    batch = Batch(snowballs(), games=16, seed=0)
    batch.reset()
    monkeypatch.delattr(Rollouts, "play")
    np.testing.assert_equal(Planner().act(batch.team(0)), load_bot("hunter").act(batch.team(0)))


def test_even_a_small_budget_beats_hunter():
    assert score(Planner(384), "hunter", "vgq", games=40).interval[0] > 0.5


def test_it_plays_three_teams_and_draws_on_a_given_scenario():
    setting = snowballs(teams=[{"size": 3}, {"size": 1}, {"size": 2}])
    assert score(Planner(64, setting), "random", setting, games=12).wins >= 8


def test_bad_options_are_refused():
    with pytest.raises(KillQuestError, match="rollouts must be from 64"):
        Planner(3)
    with pytest.raises(KillQuestError, match="rosters for vgq, not snowballs"):
        score(Planner(scenario="vgq"), "hunter", snowballs(), 2)
