"""The Gymnasium environments, and the opponents that they take."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import kq_env
from kq_env import KillQuestError
from kq_env.api.gymnasium_env import GymnasiumVectorEnv
from support.suite import assert_same, by_agent, scenario, snowballs

SNOWBALLS = scenario("snowballs")
WAITING = np.zeros(4, int)


def make(**options):
    return gymnasium.make("kq_env:KillQuest-v0", **{"scenario": SNOWBALLS, **options})


def make_vec(count, **options):
    return gymnasium.make_vec("kq_env:KillQuest-v0", count, scenario=SNOWBALLS, **options)


@pytest.mark.parametrize("team", ["red", "blue"])
def test_a_handler_plays_the_same_game_as_its_fighters_would(team):
    handler, env = make(team=team), kq_env.parallel_env(SNOWBALLS)
    (rows, _), (observations, _) = handler.reset(seed=3), env.reset(seed=3)
    own = [f"{team}_{seat}" for seat in range(4)]
    while env.agents:
        assert_same(rows, {key: np.stack([observations[agent][key] for agent in own]) for key in rows})
        assert_same(handler.unwrapped.action_masks(), rows["action_mask"].ravel() == 1)
        actions = by_agent(env)
        rows, reward, terminated, _, info = handler.step([actions[agent] for agent in own])
        observations, rewards, terminations, *_ = env.step(actions)
        assert (reward, terminated) == (rewards[own[0]], terminations[own[0]])
    assert info["outcome"] == env.outcome
    with pytest.raises(KillQuestError, match="the game is over"):
        handler.step(WAITING)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("form", ["bytes", "flat"])
def test_the_native_vector_form_matches_gymnasiums_own(mode, form):
    native = make_vec(3, autoreset_mode=mode, form=form)
    usual = make_vec(3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, form=form)
    assert isinstance(native, GymnasiumVectorEnv)
    assert (native.observation_space, native.action_space) == (usual.observation_space, usual.action_space)
    assert native.metadata["autoreset_mode"] is mode
    assert_same(native.reset(seed=[5, 6, 7]), usual.reset(seed=5))
    native.action_space.seed(0)
    endings = 0
    while endings < 5:
        actions = native.action_space.sample()
        (*ours, info), (*theirs, expected) = native.step(actions), usual.step(actions)
        assert_same(ours, theirs)
        assert ours[0] in native.observation_space
        ended = ours[2] | ours[3]
        assert_same(only_finals_of(info, ended), only_finals_of(expected, ended))
        endings += ended.sum()


def only_finals_of(info, ended):
    if "final_obs" not in info:
        return info
    final_info = {key: array[ended] for key, array in info["final_info"].items()}
    return info | {"final_obs": list(info["final_obs"]), "final_info": final_info}


@pytest.mark.parametrize("limits", [{"max_episode_steps": 9}, {"max_episode_steps": 20, "max_cycles": 9}])
def test_gymnasiums_step_limit_truncates_a_native_batch_and_cancels_its_shaping(limits):
    envs = make_vec(16, shaping=1, **limits)
    envs.reset(seed=0)
    _, rewards, terminated, truncated, _ = zip(*(envs.step(np.zeros((16, 4), int)) for _ in range(9)), strict=True)
    cut = ~np.any(terminated, axis=0)
    assert np.array(truncated)[:, cut].all(axis=1).tolist() == [False] * 8 + [True]
    assert np.any(np.array(rewards)[:, cut])
    assert not np.sum(rewards, axis=0)[cut].any()


def test_vector_wrappers_work():
    envs = RecordEpisodeStatistics(make_vec(4))
    envs.reset(seed=0)
    while not envs.return_queue:
        envs.step(np.zeros((4, 4), int))
    assert envs.return_queue[0] == -1


def test_what_the_vector_form_cannot_do_is_refused():
    with pytest.raises(KillQuestError, match="unknown autoreset_mode 'Disabled'"):
        make_vec(2, autoreset_mode=AutoresetMode.DISABLED)
    with pytest.raises(KillQuestError, match="reset_mask"):
        make_vec(2).reset(options={"reset_mask": np.array([True, False])})


def test_a_function_of_one_observation_is_an_opponent():
    seen = []

    def last_legal(observation):
        seen.append(observation)
        return np.flatnonzero(observation["action_mask"])[-1]

    handler, env = make(opponent=last_legal), kq_env.parallel_env(SNOWBALLS)
    handler.reset(seed=2)
    observations, _ = env.reset(seed=2)
    handler.step(WAITING)
    assert_same(seen, [observations[f"blue_{seat}"] for seat in range(4)])
    env.step({agent: last_legal(each) if "blue" in agent else 0 for agent, each in observations.items()})
    assert handler.unwrapped.one_team.engine.games["world"].tobytes() == env.engine.games["world"].tobytes()


class Answering:
    def __init__(self, answer):
        self.answer, self.teams = answer, []

    def act(self, team):
        self.teams.append(int(team.records["team"][0]))
        return self.answer


def test_each_other_team_can_have_its_own_bot():
    bots = [Answering([WAITING]), Answering([WAITING])]
    env = make(scenario=snowballs(teams=[{}] * 3), team="blue", opponent=bots)
    env.reset(seed=0)
    env.step(WAITING)
    assert [bot.teams for bot in bots] == [[0], [2]]


@pytest.mark.parametrize(
    ("opponent", "message"),
    [
        (Answering(WAITING), r"bot Answering: actions must have shape \(1, 4\)"),
        (Answering([[0, 0, 0, 999]]), "bot Answering: action 999"),
        (Answering([[0.0] * 4]), "whole numbers"),
        (lambda observation: None, "a bot's action must be a whole number, not None"),
    ],
)
def test_a_bots_bad_answer_is_named(opponent, message):
    env = make(opponent=opponent)
    env.reset(seed=0)
    with pytest.raises(KillQuestError, match=message):
        env.step(WAITING)


class Choosy(Answering):
    def check(self, ruleset):
        raise KillQuestError(f"not for {ruleset.name}")


@pytest.mark.parametrize(
    ("opponent", "message"),
    [
        ("huntr", "did you mean 'hunter'"),
        ("model.zip", "must be .onnx"),
        (Answering, r"pass Answering\(\)"),
        (7, "a bot is a name"),
        (["hunter", "hunter"], "2 bots for 1 other teams"),
        (Choosy(None), "not for snowballs"),
    ],
)
def test_a_bad_opponent_is_refused_at_once(opponent, message):
    with pytest.raises(KillQuestError, match=message):
        make(opponent=opponent)


@pytest.mark.parametrize("options", [{}, {"form": "flat"}, {"form": "rllib", "mask_in_info": True}], ids=str)
def test_what_a_step_returned_never_changes_and_spoiling_it_changes_nothing(options):
    env, twin = make(**options).unwrapped, make(**options).unwrapped
    env.reset(seed=1), twin.reset(seed=1)
    observation, *_, info = env.step(WAITING)
    held = [info, (observation if options.get("form") == "flat" else next(iter(observation.values())))[1:]]
    saved = copy.deepcopy(held)
    del observation
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        assert_same((observation, info), twin.reset(seed=seed))
        for part in (info, observation if isinstance(observation, dict) else {"": observation}):
            for array in filter(np.ndim, part.values()):
                array[:] = 1
            part.clear()
        assert_same(env.action_masks(), twin.action_masks())
    assert_same(held, saved)
