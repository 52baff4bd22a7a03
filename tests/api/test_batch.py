import copy
import multiprocessing

import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.state import ONGOING
from support.suite import assert_same, declarations, scenario

SNOWBALLS = scenario("snowballs")


def started(games=4, **options):
    batch = kq_env.Batch(SNOWBALLS, games, **options)
    batch.reset()
    return batch


def test_arrays_are_games_by_fighters_and_are_never_overwritten():
    batch = started()
    observations, *results = step = batch.step(batch.sample_actions())
    assert {key: array.shape[2:] for key, array in observations.items()} == {
        key: space.shape for key, space in batch.observation_space.items()
    }
    assert {each.shape[:2] for each in (*observations.values(), *results, batch.alive, batch.masked)} == {(4, 8)}
    saved = copy.deepcopy(step)
    for _ in range(30):
        batch.step(declarations(batch))
    assert_same(step, saved)


def test_the_first_game_has_the_seed_itself_and_neighbouring_seeds_share_no_game():
    five, six = started(64, seed=5).seeds, started(64, seed=6).seeds
    assert (five[0], six[0]) == (5, 6)
    assert len({*five, *six}) == 128
    assert max(*five, *six) < HELD_OUT_SEEDS
    assert started(3, seed=[9, 2, 9]).seeds.tolist() == [9, 2, 9]
    assert started(1, seed=None).seeds != started(1, seed=None).seeds


def test_a_second_reset_brings_new_games_unless_it_is_seeded():
    batch = started(seed=1)
    first, actions = batch.seeds, batch.sample_actions()
    batch.reset()
    assert not set(batch.seeds) & set(first)
    batch.reset(seed=1)
    assert_same((batch.seeds, batch.sample_actions()), (first, actions))


@pytest.mark.parametrize("threads", [1, 2])
def test_final_observations_are_those_of_the_game_that_ended(threads):
    keeping, usual, env = started(keep_final=True, threads=threads), started(), kq_env.parallel_env(SNOWBALLS)
    env.reset(seed=int(usual.seeds[2]))
    while env.agents:
        actions = declarations(usual)
        assert_same((keeping.step(actions), keeping.alive), (usual.step(actions), usual.alive))
        last = env.step(dict(zip(env.agents, actions[2], strict=True)))[0]
    row = np.flatnonzero(keeping.outcomes != ONGOING).tolist().index(2)
    for key, array in keeping.final_observations.items():
        assert_same(array[row], [last[agent][key] for agent in keeping.agents])
    assert keeping.alive[2].all()


def test_sampled_actions_are_legal_and_even():
    batch = started(2000, seed=[1] * 2000)
    legal = np.flatnonzero(batch.reset(seed=[1] * 2000)["action_mask"][0, 0])
    actions, counts = np.unique(batch.sample_actions()[:, 0], return_counts=True)
    assert_same(actions, legal)
    assert np.abs(counts - 2000 / len(legal)).max() < 4 * (2000 / len(legal)) ** 0.5


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (np.zeros((4, 7), int), r"shape \(4, 8\), not \(4, 7\)"),
        ([[0] * 8] * 3 + [[0]], "rows differ"),
        (np.zeros((4, 8)), "whole numbers, not float64"),
        (np.eye(4, 8, 5, int) * -1, r"action -1 \(game 0, fighter 5\)"),
        (np.full((4, 8), 91), "not from 0 to 90"),
    ],
)
def test_bad_actions_are_named(actions, message):
    with pytest.raises(KillQuestError, match=message):
        started().step(actions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"threads": 0}, "threads must be from 1"),
        ({"seed": -1}, "seed must be from 0"),
        ({"seed": "7"}, "seed must be a whole number"),
        ({"games": 3, "seed": [1, 2]}, "2 seeds for 3 games"),
        ({"thread": 2}, "did you mean 'threads'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(KillQuestError, match=message):
        kq_env.Batch(SNOWBALLS, **options)


def test_nothing_is_played_before_a_reset():
    batch = kq_env.Batch(SNOWBALLS, 1)
    for call in (batch.sample_actions, batch.state, batch.render, lambda: batch.step([[0] * 8])):
        with pytest.raises(KillQuestError, match=r"call reset\(\)"):
            call()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_threads_work_in_a_forked_child():
    batch = started(threads=2)
    child = multiprocessing.get_context("fork").Process(target=batch.step, args=[batch.sample_actions()], daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.mark.parametrize("opponent", ["champion", {"hunter": 1, "random": 1}], ids=str)
def test_threads_share_an_opponents_games_and_change_no_result(opponent):
    one, three = (kq_env.Batch("skirmish", 101, threads=threads, opponent=opponent) for threads in (1, 3))
    one.reset(), three.reset()
    for _ in range(12):
        actions = one.sample_actions()
        assert_same(one.step(actions), three.step(actions))


@pytest.mark.parametrize(("says_so", "asked"), [(True, [33, 33, 34]), (False, [100])])
def test_only_an_opponent_that_says_it_is_stateless_is_asked_in_parts(says_so, asked):
    sizes = []

    class Counting(type(kq_env.load_bot("hunter"))):
        if says_so:
            stateless = True

        def act(self, team):
            sizes.append(len(team.records))
            return super().act(team)

    batch = started(100, threads=3, opponent=Counting())
    batch.step(batch.sample_actions())
    assert sorted(sizes) == asked
