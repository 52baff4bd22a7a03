"""SMAC's interface, called as PyMARL's and EPyMARL's runners call it."""

import functools
import multiprocessing
from pathlib import Path

import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.interchange.scene import outcome_of
from kq_env.replay import check_replay, load_replay
from kq_env.smac import EpymarlEnv, SmacEnv
from support.pages import blocks
from support.suite import assert_same, every_ruleset, scenario, snowballs

SNOWBALLS = scenario("snowballs")
STANDOFF = snowballs(rounds=2, fire=False, map={"width": 20, "height": 20})  # too short for anyone to win
REWARD = {"win": 1, "damage_dealt": 0.1}


def hunt(env):
    return kq_env.load_bot("hunter").act(env.engine.team(env.core.team))[0]


def episode(env, act=hunt):
    """The last three results of each step: of PyMARL's, that is all."""
    env.reset()
    steps = []
    while env.outcome == -3:
        steps.append(env.step(act(env))[-3:])
    return steps


@every_ruleset
def test_an_episode_fits_the_buffers_that_env_info_sizes(name):
    env, rng = SmacEnv(map_name=scenario(name), seed=0), np.random.default_rng(0)
    info = env.get_env_info()
    assert_same(env.reset(), (env.get_obs(), env.get_state()))
    over, steps = False, 0
    while True:  # the runners read the last state too
        masks = np.array(env.get_avail_actions())
        assert np.shape(env.get_obs()) == (info["n_agents"], info["obs_shape"])
        assert env.get_state().shape == (info["state_shape"],)
        assert masks.shape == (info["n_agents"], info["n_actions"])
        assert masks.any(axis=1).all()
        if over:
            break
        reward, over, last = env.step((rng.uniform(0.1, 1, masks.shape) * masks).argmax(axis=1))
        assert (type(reward), type(over)) == (float, bool)
        steps += 1
    assert last["episode_length"] == steps <= info["episode_limit"]
    assert all(isinstance(value, int | float) for value in last.values())  # the runners add them up


@pytest.mark.parametrize("options", [{}, {"team": "blue", "vision": "own"}])
def test_it_plays_the_game_that_pettingzoo_does(options):
    env = SmacEnv(SNOWBALLS, 3, reward=REWARD, **options)
    other = kq_env.parallel_env(SNOWBALLS, "hunter", reward=REWARD, form="compact", **options)
    env.reset()
    observations, over = other.reset(seed=3)[0], False
    while not over:
        for seat, agent in enumerate(other.agents):
            assert_same(env.get_obs_agent(seat), observations[agent]["observation"])
            assert env.get_avail_agent_actions(seat) == observations[agent]["action_mask"].tolist()
        actions = hunt(env)
        reward, over, _ = env.step(actions)
        observations, rewards, *_ = other.step(dict(zip(other.agents, actions, strict=True)))
        assert reward == pytest.approx(rewards[other.possible_agents[0]])
        assert_same(env.get_state(), other.state())
    assert not other.agents


@pytest.mark.parametrize("team", ["red", "blue"])
def test_battle_won_and_the_stats_count_our_wins(team):
    env = SmacEnv(SNOWBALLS, 0, team=team)
    last = [episode(env)[-1] for _ in range(12)]
    wins = sum(reward == 1 for reward, _, _ in last)
    assert 0 < wins < 12
    assert all(info["battle_won"] == (reward == 1) for reward, _, info in last)
    stats = env.get_stats()
    assert (stats["battles_won"], stats["battles_game"], stats["win_rate"]) == (wins, 12, wins / 12)


@pytest.mark.parametrize("max_cycles", [None, 1, 1000])
@pytest.mark.parametrize("continuing", [False, True])
def test_a_time_out_comes_at_the_episode_limit(max_cycles, continuing):
    env = SmacEnv(STANDOFF, 0, max_cycles=max_cycles, continuing_episode=continuing)
    steps = episode(env, lambda env: [0] * env.n_agents)
    assert len(steps) == env.episode_limit
    assert [info.get("episode_limit", False) for *_, info in steps] == [False] * (len(steps) - 1) + [continuing]
    assert env.get_stats()["timeouts"] == 1


def test_epymarl_gets_gymnasiums_flags_and_rewards_of_either_kind():
    env = EpymarlEnv(map_name=STANDOFF, seed=0, common_reward=True, reward_scalarisation="sum")
    assert episode(env)[-1][:2] == (False, True)
    arguments = {"map_name": SNOWBALLS, "reward": REWARD, "reward_sharing": 0}
    common, own = EpymarlEnv(**arguments), EpymarlEnv(**arguments, common_reward=False)
    assert_same(common.reset(seed=4), own.reset(seed=4))
    differed = terminated = False
    while not terminated:
        actions = hunt(own)
        _, rewards, terminated, truncated, _ = own.step(actions)
        assert not truncated
        assert common.step(actions)[1] == pytest.approx(np.mean(rewards))
        differed |= len(set(rewards)) > 1
    assert differed


def report_first_state(connection):
    connection.send(SmacEnv(SNOWBALLS, seed=7).reset()[1].tobytes())


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_workers_given_one_seed_play_different_games_repeatably():
    def first_state(name):
        ours, theirs = multiprocessing.Pipe()
        worker = multiprocessing.get_context("fork").Process(target=report_first_state, args=[theirs], name=name)
        worker.start()
        assert ours.poll(300)
        state = ours.recv()
        worker.join()
        return state

    SmacEnv(SNOWBALLS).reset()  # compile once
    first, second, again = map(first_state, ["Process-1", "Process-2", "Process-1"])
    assert second != first == again


def test_a_saved_replay_is_of_the_latest_episode(tmp_path):
    env = SmacEnv(SNOWBALLS, 0, team="blue", replay_dir=tmp_path / "new")
    episode(env)
    steps = episode(env)
    replay = load_replay(env.save_replay())
    check_replay(replay)
    assert len(replay["frames"]) == len(steps) + 1
    assert replay["outcome"] == outcome_of(env.engine.game())
    alone = SmacEnv(SNOWBALLS, vision="own", replay_dir=tmp_path)
    alone.reset()
    with pytest.raises(KillQuestError, match="vision='own'"):
        alone.save_replay()


def test_misuse_is_named():
    env = SmacEnv(STANDOFF)
    for call in (env.get_obs, env.get_state, env.get_avail_actions, functools.partial(env.step, [0] * env.n_agents)):
        with pytest.raises(KillQuestError, match=r"call reset\(\)"):
            call()
    env.reset()
    with pytest.raises(KillQuestError, match="whole number"):
        env.step([0.5] * env.n_agents)
    with pytest.raises(KillQuestError, match="shape"):
        env.step([0] * (env.n_agents + 1))
    episode(env)
    with pytest.raises(KillQuestError, match="episode is over"):
        env.step([0] * env.n_agents)
    with pytest.raises(KillQuestError, match="form"):
        SmacEnv(SNOWBALLS, form="bytes")
    with pytest.raises(KillQuestError, match="opponent"):
        EpymarlEnv(map_name=SNOWBALLS, oponent="hunter")


def test_the_manuals_lines_register_it_in_both(capsys):
    yaml = pytest.importorskip("yaml")
    page = blocks(Path(__file__).parents[2] / "docs" / "libraries.md")
    (config,) = [yaml.safe_load(block.content) for block in page if block.info == "yaml"]
    pymarl, epymarl = [block.content for block in page if "REGISTRY[" in block.content]
    for lines, added, results in [
        (pymarl, {}, 3),
        (epymarl, {"common_reward": True, "reward_scalarisation": "sum"}, 5),
    ]:
        exec(lines, {"REGISTRY": (registry := {})})
        env = registry[config["env"]](**config["env_args"], seed=1, **added)
        env.reset()
        assert len(env.step([0] * env.n_agents)) == results
        env.render()
        assert "round" in capsys.readouterr().out.lower()
        env.close()
