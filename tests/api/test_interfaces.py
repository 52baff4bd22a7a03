"""Every interface takes the same options, shows the same attributes, and plays the same game."""

import pickle

import gymnasium
import numpy as np
import pytest

import kq_env
import kq_train
from kq_env import KillQuestError
from kq_env.api.forms import FORMS
from kq_env.api.options import Options
from kq_env.api.tasks import Task
from support.suite import assert_same, scenario

SNOWBALLS = scenario("snowballs")


def stacked(rows):
    return (
        {key: np.stack([row[key] for row in rows]) for key in rows[0]} if isinstance(rows[0], dict) else np.stack(rows)
    )


def first(arrays):
    return {key: array[0] for key, array in arrays.items()} if isinstance(arrays, dict) else arrays[0]


class Parallel:
    """Each driver plays one game. `step` gives the team's observations, its first fighter's reward and `done`."""

    def __init__(self, source, **options):
        self.env = kq_env.parallel_env(source, **options)

    def observed(self, result):
        return stacked(list(result[0].values()))

    def reset(self, seed):
        return self.observed(self.env.reset(seed=seed))

    def restore(self, *args, **options):
        return self.observed(self.env.restore(*args, **options))

    def step(self, actions):
        leader = self.env.agents[0]
        result = self.env.step(dict(zip(self.env.agents, actions, strict=True)))
        self.info = result[4][leader]
        return self.observed(result), result[1][leader], not self.env.agents

    def picture(self):
        return self.env.render()


class AEC(Parallel):
    def __init__(self, source, **options):
        self.env = kq_env.env(source, **options)

    def observed(self, result):
        return stacked([self.env.observe(agent) for agent in self.env.possible_agents])

    def step(self, actions):
        for action in actions:
            self.env.step(action)
        _, reward, terminated, truncated, self.info = self.env.last()
        return self.observed(None), reward, terminated or truncated


class Gymnasium(Parallel):
    def __init__(self, source, **options):
        self.env = gymnasium.make("kq_env:KillQuest-v0", scenario=source, **options).unwrapped

    def observed(self, result):
        return result[0]

    def step(self, actions):
        observations, reward, terminated, truncated, self.info = self.env.step(actions)
        return observations, reward, terminated or truncated


class Vector(Parallel):
    def __init__(self, source, **options):
        self.env = gymnasium.make_vec("kq_env:KillQuest-v0", 1, scenario=source, **options)

    def observed(self, result):
        return first(result[0])

    def step(self, actions):
        observations, rewards, terminated, truncated, info = self.env.step([actions])
        self.info = first(info)
        return first(observations), rewards[0], terminated[0] or truncated[0]

    def picture(self):
        return self.env.render()[0]


class Batch(Parallel):
    def __init__(self, source, **options):
        self.env = kq_env.Batch(source, 1, keep_final=True, **options)

    def observed(self, result):
        return first(result)

    def step(self, actions):
        observations, rewards, terminated, truncated = self.env.step([actions])
        done = terminated[0, 0] or truncated[0, 0]
        self.info = {f"episode_{name}": array[0, 0] for name, array in self.env.totals.items()}
        return first(self.env.final_observations if done else observations), rewards[0, 0], done


class StableBaselines(Parallel):
    def __init__(self, source, **options):
        self.env = kq_train.TeamVecEnv(source, 1, **options)

    def reset(self, seed):
        self.env.seed(seed)
        return self.env.reset()

    def observed(self, result):
        return result

    def step(self, actions):
        observations, rewards, dones, infos = self.env.step(actions)
        self.info = infos[0]
        last = stacked([info["terminal_observation"] for info in infos]) if dones[0] else observations
        return last, rewards[0], dones[0]


INTERFACES = [Parallel, AEC, Gymnasium, Vector, Batch, StableBaselines]
every_interface = pytest.mark.parametrize("interface", INTERFACES)
ALL_OPTIONS = {
    "team": "blue",
    "max_cycles": 9,
    "reward": {"win": 2, "damage_dealt": 0.25, "death": -0.5},
    "reward_sharing": 1,
    "shaping": 0.5,
    "form": "compact",
    "vision": "own",
    "render_mode": "ansi",
    "render_team": "blue",
    "compiled": True,
}


def play(driver, team, steps=1000):
    """All that an interface shows, step by step, until the episode ends."""
    env, story = driver.env, []
    for _ in range(steps):
        shown = [env.state().ravel(), driver.picture()]
        result = driver.step(kq_env.load_bot("hunter").act(env.engine.team(team))[0])
        named = {name: array.ravel() for name, array in [*env.tallies.items(), ("return", env.totals["return"])]}
        story.append([*shown, *result, named, np.ravel(env.outcome)])
        if result[2]:
            break
    return story


def test_the_table_tries_every_option():
    assert ALL_OPTIONS.keys() == Options.__annotations__.keys()


@pytest.mark.parametrize("interface", INTERFACES[1:])
@pytest.mark.parametrize("options", [ALL_OPTIONS, *({"form": form, "team": "blue"} for form in FORMS)], ids=str)
def test_the_same_options_give_the_same_game(interface, options):
    options = {"opponent": {"hunter": 2, "random": 1}, "render_mode": "ansi", **options}
    ours, usual = interface(SNOWBALLS, **options), Parallel(SNOWBALLS, **options)
    assert_same(ours.reset(4), usual.reset(4))
    story = play(ours, 1)
    assert_same(story, play(usual, 1))
    assert ours.info["episode_length"] == len(story) <= options.get("max_cycles", 1000)
    assert ours.info["episode_return"] == pytest.approx(sum(step[3] for step in story)) != 0


@every_interface
def test_the_same_attributes_are_there_before_a_reset(interface):
    env = interface(SNOWBALLS, opponent="hunter", max_cycles=5, render_mode="ansi").env
    assert (env.scenario, env.max_cycles, env.render_mode, np.ravel(env.outcome)) == (SNOWBALLS, 5, "ansi", [-3])
    assert env.names.action("wait") == 0
    assert env.state_space.shape == (len(env.state_fields),)
    for use in (env.state, env.snapshot, lambda: env.tallies, lambda: env.totals):
        with pytest.raises(KillQuestError, match=r"reset\(\)"):
            use()


@every_interface
def test_a_snapshot_from_any_interface_replays_and_a_seed_changes_the_future(interface):
    options = {"opponent": {"hunter": 1, "ambusher": 1}, "shaping": 1, "render_mode": "ansi"}
    source, driver = Parallel(SNOWBALLS, **options), interface(SNOWBALLS, **options)
    source.reset(2)
    observations = play(source, 0, 3)[-1][2]
    snapshot = pickle.loads(pickle.dumps(source.env.snapshot()))
    future = play(source, 0)
    for _ in range(2):
        assert_same(driver.restore(snapshot), observations)
        assert_same(play(driver, 0), future)
    assert_same(driver.restore(snapshot, seed=1), observations)
    other = play(driver, 0)
    assert [step[1] for step in other] != [step[1] for step in future]
    driver.restore(snapshot, seed=1)
    assert_same(play(pickle.loads(pickle.dumps(driver)), 0), other)


@every_interface
def test_a_task_brings_defaults_that_the_caller_can_override(interface):
    task = Task(SNOWBALLS, "random", {"team": "blue", "reward": {"damage_dealt": 1}, "max_cycles": 3})
    ours = interface(task, max_cycles=12, render_mode="ansi")
    usual = Parallel(SNOWBALLS, opponent="random", render_mode="ansi", **task.options | {"max_cycles": 12})
    assert_same(ours.reset(1), usual.reset(1))
    assert_same(play(ours, 1), play(usual, 1))


@every_interface
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rewards": {}}, "did you mean 'reward'"),
        ({"reward": {"kill": 1}}, "unknown reward 'kill'; did you mean 'kills'"),
        ({"reward": {"kills": "1"}}, "reward: kills must be a finite number"),
        ({"reward": {"kills": float("nan")}}, "reward: kills must be a finite number"),
        ({"reward": 1}, "reward must be a dict"),
        ({"reward_sharing": 1.5}, "reward_sharing must be a number from 0 to 1"),
        ({"vision": "mine"}, "unknown vision 'mine'"),
        ({"form": "compat"}, "did you mean 'compact'"),
        ({"max_cycles": 0}, "max_cycles must be from 1"),
        ({"team": "gold"}, "unknown team 'gold'"),
        ({"opponent": {}}, "a mix needs a bot with a weight above 0"),
        ({"opponent": {"hunter": -1}}, "the weight of 'hunter' must be 0 or more"),
        ({"opponent": {"hunter": 1, "huntr": 0}}, "did you mean 'hunter'"),
    ],
    ids=str,
)
def test_the_same_mistakes_get_the_same_errors(interface, options, message):
    with pytest.raises(KillQuestError, match=message):
        interface(SNOWBALLS, **{"opponent": "hunter", **options})


@pytest.mark.parametrize("interface", [Parallel, AEC, Batch])
def test_a_team_without_an_opponent_is_a_mistake(interface):
    with pytest.raises(KillQuestError, match="team: without an opponent"):
        interface(SNOWBALLS, team="blue")


class Noting:
    def __init__(self):
        self.lucks = []

    def act(self, team):
        self.lucks.append(set(team.records["luck"].tolist()))
        return np.zeros((len(team.records), team.size), int)


def test_a_mix_draws_by_weight_and_keeps_to_its_draw_for_the_episode():
    often, seldom, never = Noting(), Noting(), Noting()
    batch = kq_env.Batch(SNOWBALLS, 400, opponent={often: 3, never: 0, seldom: 1}, max_cycles=2)
    batch.reset()
    for _ in range(3):
        batch.step(np.zeros((400, 4), int))
    assert often.lucks[0] == often.lucks[1] != often.lucks[2]
    assert not never.lucks
    assert len(often.lucks[0]) + len(seldom.lucks[0]) == 400
    assert 70 < len(seldom.lucks[0]) < 130  # 100, give or take 3.5 standard deviations
