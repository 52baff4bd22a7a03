"""A seed and the actions give one game, however it is played."""

import copy
import pickle

import gymnasium
import numpy as np

import kq_env
from kq_env.arena.state import ONGOING
from support.suite import assert_same, by_agent, declarations, every_ruleset, every_scenario, lively, scenario


@every_scenario
def test_compiled_and_uncompiled_play_the_same_whole_game(name):
    fast, slow = (kq_env.Batch(scenario(name), 1, seed=11, shaping=0.5, compiled=each) for each in (True, False))
    assert_same(fast.reset(), slow.reset())
    while fast.outcomes[0] == ONGOING:
        assert_same(declarations(fast), declarations(slow))
        actions = lively(fast)
        assert_same(fast.step(actions), slow.step(actions))
        assert_same(fast.state(), slow.state())
    assert slow.outcomes[0] == fast.outcomes[0]


@every_scenario
def test_a_game_is_the_same_alone_or_in_a_batch(name):
    """The game is the third on its record, so anything left over from earlier ones would show."""
    batch, env = kq_env.Batch(scenario(name), 5, seed=2), kq_env.parallel_env(scenario(name))
    observations, endings = batch.reset(), 0
    while endings < 2:
        observations = batch.step(lively(batch))[0]
        endings += batch.outcomes[3] != ONGOING
    alone, _ = env.reset(seed=int(batch.seeds[3]))
    while env.agents:
        for seat, agent in enumerate(env.agents):
            assert_same(alone[agent], {key: array[3, seat] for key, array in observations.items()})
        assert_same(env.state(), batch.state()[3])
        actions = lively(batch)
        observations, *results = batch.step(actions)
        alone, *reports, _ = env.step(dict(zip(env.agents, actions[3], strict=True)))
        assert [list(report.values()) for report in reports] == [result[3].tolist() for result in results]
    assert env.outcome == batch.outcomes[3] != ONGOING


@every_scenario
def test_threads_change_nothing(name):
    one, two, three = (kq_env.Batch(scenario(name), 67, seed=3, threads=threads) for threads in (1, 2, 3))
    assert_same([two.reset(), three.reset()], [one.reset()] * 2)
    for _ in range(40):
        results = [(batch.step(lively(batch)), batch.alive, batch.outcomes) for batch in (one, two, three)]
        assert_same(results[1:], results[:1] * 2)
    assert one.engine.games.tobytes() == two.engine.games.tobytes()


@every_scenario
def test_a_batch_survives_a_pickle_in_mid_game(name):
    batch = kq_env.Batch(scenario(name), 3, seed=4)
    batch.reset()
    for _ in range(5):
        batch.step(lively(batch))
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(40):
        assert_same(twin.step(lively(twin)), batch.step(lively(batch)))


@every_ruleset
def test_a_parallel_game_survives_pickle_and_deepcopy(name):
    env = kq_env.parallel_env(scenario(name), remove_fallen=True)
    env.reset(seed=5)
    for _ in range(3):
        env.step(by_agent(env))
    twins = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
    while env.agents:
        assert_same([twin.step(by_agent(twin)) for twin in twins], [env.step(by_agent(env))] * 2)
    assert_same([twin.reset() for twin in twins], [env.reset()] * 2)


@every_ruleset
def test_a_handler_survives_a_pickle_with_its_opponent(name):
    env = gymnasium.make("KillQuest-v0", scenario=scenario(name)).unwrapped
    env.reset(seed=6)
    waiting = np.zeros(env.action_space.shape, int)
    env.step(waiting)
    twin, over = pickle.loads(pickle.dumps(env)), False
    while not over:
        result = env.step(waiting)
        assert_same(twin.step(waiting), result)
        over = result[2] or result[3]


@every_ruleset
def test_other_seeds_give_other_games(name):
    batch = kq_env.Batch(scenario(name), 16, seed=7)
    batch.reset()
    assert len(np.unique(batch.state(), axis=0)) == 16
