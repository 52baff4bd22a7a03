"""What PettingZoo's users rely on, beyond what its checkers try."""

import copy
import itertools
import pickle

import numpy as np
import pettingzoo
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.state import UNDECIDED
from support.suite import assert_same, by_agent, scenario, snowballs

SNOWBALLS = scenario("snowballs")


def started(**options):
    env = kq_env.parallel_env(SNOWBALLS, **options)
    env.reset(seed=1)
    return env


def play_out(env):
    steps = []
    while env.agents:
        steps.append((list(env.agents), env.step(by_agent(env))))
    return steps


def with_a_fallen_agent(**options):
    env = started(**options)
    while True:
        infos = env.step(by_agent(env))[4]
        if fallen := [agent for agent, info in infos.items() if not info["alive"]]:
            assert env.agents
            return env, fallen[0]


def test_the_default_is_a_skirmish_and_both_forms_are_registered():
    agents = [f"{team}_{seat}" for team in ("red", "blue") for seat in range(4)]
    assert kq_env.parallel_env().possible_agents == agents
    assert isinstance(pettingzoo.make("parallel", "kq_env/killquest-v0"), pettingzoo.ParallelEnv)
    assert pettingzoo.make("aec", "kq_env/killquest-v0", max_cycles=7).max_cycles == 7


def test_spaces_are_equal_but_each_agent_samples_its_own_actions():
    env = started()
    assert env.observation_space("red_0") == env.observation_space("blue_3")
    assert env.action_space("red_0") == env.action_space("blue_3")
    assert env.action_space("red_0") is not env.action_space("blue_3")


def test_the_fallen_stay_listed_and_share_the_reward():
    env = started()
    *earlier, (_, (_, rewards, terminations, truncations, infos)) = play_out(env)
    winner = env.scenario.teams[env.outcome]
    assert rewards == {agent: 1.0 if agent.startswith(winner) else -1.0 for agent in env.possible_agents}
    assert not all(infos[agent]["alive"] for agent in rewards if agent.startswith(winner))
    assert all(flag is True for flag in terminations.values())
    assert all(flag is False for flag in truncations.values())
    assert not any(any(part.values()) for _, step in earlier for part in step[1:4])
    assert env.step({}) == ({}, {}, {}, {}, {})
    assert env.state() in env.state_space


def test_the_fallen_can_be_removed_after_one_last_transition():
    steps = play_out(started(remove_fallen=True))
    for listed, step in steps:
        assert [list(part) for part in step] == [listed] * 5
    for (listed, step), (listed_next, _) in itertools.pairwise(steps):
        assert listed_next == [agent for agent in listed if step[4][agent]["alive"]]
        assert step[2] == {agent: agent not in listed_next for agent in listed}
    assert len(steps[-1][0]) < 8


def test_max_cycles_can_be_assigned_and_truncates_everyone_alike():
    env, _ = with_a_fallen_agent(remove_fallen=True)
    env.max_cycles = 1
    _, rewards, terminations, truncations, _ = env.step(by_agent(env))
    assert (set(rewards.values()), set(terminations.values()), set(truncations.values())) == ({0}, {False}, {True})
    assert (env.agents, env.outcome) == ([], UNDECIDED)


def test_the_last_round_truncates():
    env = kq_env.parallel_env(snowballs(rounds=3))
    env.reset(seed=0)
    assert [env.step(dict.fromkeys(env.agents, 0))[3]["red_0"] for _ in range(3)] == [False, False, True]


def test_a_masked_action_counts_as_waiting_and_is_reported():
    env, twin = started(), started()
    waiting = dict.fromkeys(env.agents, 0)
    observations, *_, infos = env.step(waiting | {"blue_1": env.names.action("throw_enemy_5")})
    assert [agent for agent, info in infos.items() if info["masked"]] == ["blue_1"]
    assert_same(observations, twin.step(waiting)[0])


@pytest.mark.parametrize("kind", [np.int8, np.uint64, np.array])
def test_numpy_integers_are_actions(kind):
    env, twin = started(), started()
    actions = by_agent(env)
    assert_same(env.step({agent: kind(action) for agent, action in actions.items()}), twin.step(actions))


@pytest.mark.parametrize("given", [None, float("nan"), 10**6, "nothing at all"])
def test_actions_for_the_fallen_are_ignored(given):
    env, fallen = with_a_fallen_agent()
    twin, actions = copy.deepcopy(env), by_agent(env)
    others = {agent: action for agent, action in actions.items() if agent != fallen}
    assert_same(env.step(others if given == "nothing at all" else others | {fallen: given}), twin.step(actions))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda actions: actions | {"red_1": 91}, "red_1 must be from 0 to 90, not 91"),
        (lambda actions: actions | {"red_1": -1}, "red_1 must be from 0 to 90, not -1"),
        (lambda actions: actions | {"red_1": 2**70}, "red_1 must be from 0 to 90"),
        (lambda actions: actions | {"red_1": 1.0}, "red_1 must be a whole number, not 1.0"),
        (lambda actions: actions | {"red_1": np.array([1, 2])}, "red_1 must be a whole number"),
        (lambda actions: actions | {"bleu_2": 0}, "did you mean 'blue_2'"),
        (lambda actions: {"red_0": 0}, "no action for red_1"),
        (lambda actions: list(actions.values()), "must be a dict"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(spoil, message):
    env, twin = started(), started()
    with pytest.raises(KillQuestError, match=message):
        env.step(spoil(by_agent(env)))
    assert_same(env.step(by_agent(env)), twin.step(by_agent(twin)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_cycle": 3}, "did you mean 'max_cycles'"),
        ({"max_cycles": 0}, "max_cycles must be from 1"),
        ({"render_mode": "rgb"}, "unknown render_mode 'rgb'"),
        ({"render_team": "green"}, "unknown team 'green'"),
        ({"form": "flatt"}, "did you mean 'flat'"),
        ({"shaping": float("nan")}, "shaping must be a finite number"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(KillQuestError, match=message):
        kq_env.parallel_env(SNOWBALLS, **options)


def test_stepping_before_a_reset_says_so():
    for step in (lambda: kq_env.parallel_env(SNOWBALLS).step({}), lambda: kq_env.env(SNOWBALLS).step(0)):
        with pytest.raises(KillQuestError, match=r"reset\(\)"):
            step()


def test_an_aec_agent_can_try_again_after_a_bad_action():
    env = kq_env.env(SNOWBALLS)
    env.reset(seed=1)
    with pytest.raises(KillQuestError, match="red_0 must be from"):
        env.step(1000)
    env.step(0)
    assert env.agent_selection == "red_1"


@pytest.mark.parametrize(
    "hold",
    [
        lambda observations: observations,
        lambda observations: observations["blue_3"]["action_mask"],
        lambda observations: observations["red_0"]["grid"][2:9, :, 0],
        lambda observations: np.frombuffer(memoryview(observations["red_1"]["observation"]), np.int8),
    ],
    ids=["all", "an array", "a slice", "a buffer"],
)
def test_whatever_is_held_of_an_observation_never_changes(hold):
    env = started()
    held = hold(env.step(by_agent(env))[0])
    saved = copy.deepcopy(held)
    for seed in range(12):
        env.reset(seed=seed)
        assert_same(held, saved)


def test_spoiling_what_a_step_returned_does_not_reach_later_steps():
    env, twin = started(), started()
    while env.agents:
        step = env.step(by_agent(env))
        assert_same(step, twin.step(by_agent(twin)))
        step[0]["red_0"]["grid"][:] = 7
        step[0]["red_1"].clear()
        step[4]["red_0"].clear()
        for part in step:
            part["__all__"] = True


def test_unseeded_resets_follow_from_the_seed_but_clones_made_before_it_differ():
    env, twin = started(), started()
    first = env.state()
    assert_same(env.reset(), twin.reset())
    assert (env.state() != first).any()
    clones = [pickle.loads(each) for each in [pickle.dumps(kq_env.parallel_env(SNOWBALLS))] * 2]
    for clone in clones:
        clone.reset()
    assert (clones[0].state() != clones[1].state()).any()


def test_the_mask_can_be_had_in_the_info():
    observations, infos = kq_env.parallel_env(SNOWBALLS, mask_in_info=True).reset(seed=1)
    assert_same(infos["red_2"]["action_mask"], observations["red_2"]["action_mask"])
    assert set(started().step(by_agent(started()))[4]["red_0"]) == {"alive", "masked"}
