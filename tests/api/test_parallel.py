"""What PettingZoo's users rely on, beyond what its checkers try."""

import copy
import itertools
import pickle

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, parallel_api_test
from pettingzoo.utils import parallel_to_aec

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
        ({"max_cycles": 10**5000}, "max_cycles must be from 1 .* not a huge number"),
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


@pytest.mark.parametrize("form", ["bytes", "floats", "compact", "rllib"])
def test_the_mask_can_be_moved_to_the_info(form):
    env, twin = started(form=form, mask_in_info=True), started(form=form)
    (observations, *_, infos), (usual, *_, usual_infos) = env.step(by_agent(env)), twin.step(by_agent(twin))
    assert_same(infos["red_2"]["action_mask"], usual["red_2"].pop("action_mask"))
    assert_same(observations["red_2"], usual["red_2"])
    assert observations["red_2"] in env.observation_space("red_2")
    assert set(usual_infos["red_0"]) == {"alive", "masked"}


@pytest.mark.parametrize("form", ["floats", "compact", "flat", "rllib"])
def test_a_held_float_observation_or_mask_never_changes(form):
    env = started(form=form, mask_in_info=True)
    observations, *_, infos = env.step(by_agent(env))
    vector = observations["red_1"] if form == "flat" else [*observations["red_1"].values()][-1]
    held = [vector[3:], env.step(by_agent(env))[4]["red_0"]["action_mask"][1:]]
    saved = copy.deepcopy(held)
    del observations, infos, vector
    for seed in range(12):
        env.reset(seed=seed)
        assert_same(held, saved)


@pytest.mark.parametrize("options", [{}, {"remove_fallen": True, "shaping": 1}, {"opponent": "hunter", "team": "blue"}])
def test_the_aec_form_gives_what_pettingzoos_own_conversion_does(options):
    ours, theirs = kq_env.env(SNOWBALLS, **options), parallel_to_aec(kq_env.parallel_env(SNOWBALLS, **options))
    for env in (ours, theirs):
        env.reset(seed=1)
    for agent in ours.agent_iter():
        assert (agent, ours.agents, ours.rewards) == (theirs.agent_selection, theirs.agents, theirs.rewards)
        assert_same(ours.last(), theirs.last())
        action = None if any(ours.last()[2:4]) else np.flatnonzero(ours.last()[0]["action_mask"])[-1]
        for env in (ours, theirs):
            env.step(action)
    assert not theirs.agents


def test_a_reset_has_every_info_key_and_an_unseeded_one_repeats_the_last_totals():
    env = started()
    last = play_out(env)[-1][1][4]["red_0"]
    repeated, fresh = env.reset()[1]["red_0"], env.reset(seed=1)[1]["red_0"]
    assert last.keys() == repeated.keys() == fresh.keys()
    assert repeated["episode_length"] == last["episode_length"] > fresh["episode_length"] == 0


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on Dict observations
@pytest.mark.parametrize("opponent", ["hunter", {"hunter": 1, "random": 1}])
def test_one_team_passes_pettingzoos_checks(opponent):
    options = {"opponent": opponent, "team": "blue", "form": "compact", "vision": "own"}
    parallel_api_test(kq_env.parallel_env(SNOWBALLS, **options))
    api_test(kq_env.env(SNOWBALLS, **options), num_cycles=200)


def test_a_team_of_one_can_be_the_only_agent():
    env = kq_env.parallel_env(snowballs(teams=[{"size": 1}, {"size": 2}]), opponent="hunter")
    env.reset(seed=0)
    assert list(play_out(env)[-1][1][1]) == ["red_0"]
