import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecMonitor

from kq_env.errors import KillQuestError
from kq_train import TeamVecEnv
from support.suite import assert_same, snowballs

GAMES, SIZE = 3, 4


def started(seed=0, **keys):
    env = TeamVecEnv(snowballs(**keys), games=GAMES, opponent="hunter")
    env.seed(seed)
    return env, env.reset()


def waits(env):
    return np.zeros(env.num_envs, np.int64)


def until_an_ending(env):
    for _ in range(200):
        observations, rewards, dones, infos = env.step(waits(env))
        if dones.any():
            return observations, rewards, dones, infos
    pytest.fail("no game ended")


def test_each_fighter_is_a_slot_with_an_observation_and_a_mask():
    env, observations = started()
    assert env.num_envs == GAMES * SIZE
    assert all(
        env.observation_space.contains({key: each[slot] for key, each in observations.items()}) for slot in range(12)
    )
    assert is_masking_supported(env)
    assert_same(get_action_masks(env), observations["action_mask"] == 1)
    assert_same(env.env_method("action_masks", indices=[5]), [observations["action_mask"][5] == 1])
    assert not env.has_attr("no_such_thing")


def test_a_lost_game_ends_all_its_slots_together_and_restarts_in_the_same_step():
    env, _ = started()
    observations, rewards, dones, infos = until_an_ending(env)
    assert_same(dones.reshape(GAMES, SIZE).all(axis=1), dones.reshape(GAMES, SIZE).any(axis=1))
    assert_same(rewards, -dones.astype(float))
    alive, clock = (env.ruleset.fields.index(name) for name in ("me.alive", "round"))
    for slot, info in enumerate(infos):
        assert ("terminal_observation" in info) == dones[slot]
        if dones[slot]:
            assert (info["TimeLimit.truncated"], info["is_success"]) == (False, False)
            assert info["terminal_observation"]["observation"][alive] == 0
            assert observations["observation"][slot, [alive, clock]].tolist() == [1, 1]


def test_the_round_cap_is_a_truncation():
    env, _ = started(rounds=1)
    _, rewards, dones, infos = env.step(waits(env))
    assert dones.all() and not rewards.any()
    assert all(info["TimeLimit.truncated"] for info in infos)


def test_shaping_cancels_when_time_runs_out():
    env = TeamVecEnv(snowballs(rounds=4, map={"width": 6, "height": 6}), games=GAMES, shaping=4)
    env.seed(0)
    env.reset()
    rewards = np.array([env.step(waits(env))[1] for _ in range(4)])
    assert rewards.min() < 0
    assert not rewards.sum(axis=0).any()


def test_a_masked_action_is_reported_and_returned_arrays_are_never_reused():
    env, first = started()
    kept = {key: each.copy() for key, each in first.items()}
    actions = waits(env)
    actions[5] = np.flatnonzero(first["action_mask"][5] == 0)[0]
    infos = env.step(actions)[3]
    assert [slot for slot, info in enumerate(infos) if info["masked"]] == [5]
    assert_same(first, kept)


def test_a_seed_is_used_once_and_neighbouring_seeds_share_no_game():
    (env, first), (_, again), (_, draw_seed) = started(7), started(7), started(8)
    assert_same(first, again)
    maps = [each["grid"][slot].tobytes() for each in (first, draw_seed, env.reset()) for slot in range(0, 12, SIZE)]
    assert len(set(maps)) == len(maps)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [([0] * 11, "shape"), ([0.0] * 12, "whole numbers"), ([-1] * 12, "not from 0"), ([999] * 12, "not from 0")],
)
def test_bad_actions_are_refused(actions, cause):
    with pytest.raises(KillQuestError, match=cause):
        started()[0].step(np.array(actions))


def test_episode_statistics_are_where_sb3_looks_and_the_last_observation_is_in_the_chosen_form():
    env = TeamVecEnv(snowballs(), games=GAMES, form="compact", reward={"damage_taken": -1}, max_cycles=12)
    env.seed(0)
    env.reset()
    returns, steps, dones = 0, 0, np.zeros(1)
    while not dones.any():
        _, rewards, dones, infos = env.step(waits(env))
        returns, steps = returns + rewards, steps + 1
    assert returns[dones].min() < 0
    for slot in np.flatnonzero(dones):
        assert infos[slot]["episode"] == {"r": returns[slot], "l": steps}
        assert infos[slot]["outcome"] == env.outcome[slot // SIZE]
        assert env.observation_space.contains(infos[slot]["terminal_observation"])
    assert [image.shape[2] for image in env.get_images()] == [3] * GAMES


def test_stock_maskable_ppo_trains_and_evaluates_on_it():
    env = VecMonitor(started()[0])
    model = MaskablePPO("MultiInputPolicy", env, n_steps=40, batch_size=240, n_epochs=1, seed=0).learn(960)
    assert len(model.ep_success_buffer) > 0
    assert evaluate_policy(model, env, n_eval_episodes=12)[0] < 0  # it is no match for hunter yet
