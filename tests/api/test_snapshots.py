"""Forking, fresh dice, and redrawing what a team has not perceived."""

import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from support.suite import assert_same, by_agent, declarations, lively, scenario, snowballs

SNOWBALLS = scenario("snowballs")


def mid_game(source, games, steps=4, **options):
    batch = kq_env.Batch(source, games, **options)
    batch.reset()
    for _ in range(steps):
        batch.step(lively(batch))
    return batch


def futures(batch):
    for _ in range(8):
        batch.step(declarations(batch))
    return len(np.unique(batch.state(), axis=0))


def test_one_game_forks_into_many_which_differ_only_given_a_seed():
    batch = mid_game(SNOWBALLS, 16)
    snapshot, state = batch.snapshot(5), batch.state()[5]
    batch.restore(snapshot)
    assert (batch.state() == state).all()
    assert futures(batch) == 1
    batch.restore(snapshot, seed=0)
    assert (batch.state() == state).all()
    assert futures(batch) > 12


def test_several_games_fill_equal_runs():
    few, many = mid_game(SNOWBALLS, 2), kq_env.Batch(SNOWBALLS, 6)
    many.restore(few.snapshot())
    assert_same(many.state(), few.state().repeat(3, axis=0))


@pytest.mark.parametrize("name", ["skirmish", "snowballs"])
def test_a_redraw_keeps_all_that_the_team_knows_and_changes_the_rest(name):
    batch = mid_game(scenario(name), 16, steps=3)
    known, state, seeds = batch.team("blue").observe(), batch.state(), batch.seeds
    observations = batch.restore(batch.snapshot(), seed=0, redraw="blue")
    assert_same({key: array[:, 4:] for key, array in observations.items()}, known)
    assert_same(batch.seeds, seeds)
    assert (batch.state() != state).any(axis=1).sum() > 8
    for _ in range(40):
        batch.step(lively(batch))
        assert not batch.masked.any()


def test_a_redraw_does_not_depend_on_what_the_team_has_not_perceived():
    batch = mid_game(SNOWBALLS, 8, steps=2)
    real = batch.snapshot()
    batch.restore(real, seed=1, redraw="red")
    another, state = batch.snapshot(), batch.state()
    batch.restore(another, seed=2, redraw="red")
    expected = batch.state()
    batch.restore(real, seed=2, redraw="red")
    assert_same(batch.state(), expected)
    assert (expected != state).any()


def test_a_restore_brings_back_fallen_agents_and_a_finished_game_stays_finished():
    env = kq_env.parallel_env(SNOWBALLS, remove_fallen=True)
    env.reset(seed=1)
    story = []
    while env.agents:
        env.step(by_agent(env))
        story.append((env.snapshot(), env.agents, env.outcome))
    for snapshot, agents, outcome in story:
        env.restore(snapshot)
        assert (env.agents, env.outcome) == (agents, outcome)


@pytest.mark.parametrize(
    ("restore", "message"),
    [
        (lambda batch: batch.restore(b"game"), "not a bytes"),
        (lambda batch: batch.restore(mid_game(snowballs(rounds=7), 4).snapshot()), "another scenario"),
        (lambda batch: batch.restore(mid_game(SNOWBALLS, 3).snapshot()), "3 games does not divide among 4"),
        (lambda batch: batch.restore(mid_game(SNOWBALLS, 4, vision="own").snapshot()), "vision='own'"),
        (lambda batch: batch.restore(batch.snapshot(0), seed=-1), "seed must be from 0"),
        (lambda batch: batch.restore(batch.snapshot(0), redraw="gold"), "unknown team 'gold'"),
        (lambda batch: batch.snapshot(4), "game must be from 0 to 3"),
    ],
)
def test_a_bad_restore_is_named_and_changes_nothing(restore, message):
    batch = mid_game(SNOWBALLS, 4)
    before = batch.snapshot().games
    with pytest.raises(KillQuestError, match=message):
        restore(batch)
    assert_same(batch.snapshot().games, before)
