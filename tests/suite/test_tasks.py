import dataclasses
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import kq_env
from kq_agents.handicaps import MOVING, Without
from kq_agents.league import run_league
from kq_agents.match import Match, score
from kq_agents.protocol import Service
from kq_agents.scripted.hunter import Hunter
from kq_env import KillQuestError, scenario_from
from kq_env.api.tasks import find_task
from kq_env.errors import plain
from kq_env.rulesets import ruleset_names
from kq_env.scenarios import shipped
from kq_env.scenarios.suite import TIERS, scenario_keys, scored_split, suite, task_names
from support.frozen_tasks import check_frozen

EASIEST = "pistols_2v2"


@pytest.mark.parametrize("name", task_names())
def test_a_task_is_frozen_with_its_version(name):
    check_frozen(find_task(name))


@pytest.mark.parametrize("change", ["scenario", "reward", "seat", "opponent", "opponent's version", "rules", "version"])
def test_a_change_to_a_task_is_noticed(change, monkeypatch):
    task = find_task(EASIEST)
    fields = {
        "scenario": {"scenario": scenario_from(scenario_keys(EASIEST) | {"rounds": 5}, EASIEST)},
        "reward": {"options": task.options | {"reward": {"win": 1}}},
        "seat": {"options": task.options | {"team": "blue"}},
        "opponent": {"opponent": "ambusher"},
        "version": {"version": 1000},
    }
    if change == "opponent's version":
        monkeypatch.setattr(Hunter, "version", 1000)
    if change == "rules":
        monkeypatch.setattr(type(task.scenario.ruleset), "version", 1000)
    with pytest.raises(AssertionError, match="version"):
        check_frozen(dataclasses.replace(task, **fields.get(change, {})))


def test_the_suite_covers_every_tier_kind_and_ruleset():
    assert len(suite()) >= 15
    assert {file.tier for file in suite().values()} == set(TIERS)
    assert {file.kind for file in suite().values()} == {"battle", "uneven", "mission", "ruleset", "generalisation"}
    rulesets = {find_task(name).scenario.ruleset.name for name in suite()}
    assert rulesets == set(ruleset_names()) & {"killquest", "killsplosion", "vgq", "sskiller", "quest"}
    assert all((file.kind == "generalisation") == (file.test is not None) for file in suite().values())


def test_no_two_names_can_be_confused():
    names = [*task_names(), *shipped("scenario"), *TIERS]
    assert len(set(map(plain, names))) == len(names)
    assert not any(name.endswith("_test") for name in suite())


def test_a_test_split_holds_only_what_training_never_meets():
    def splits(name):
        return find_task(name), find_task(scored_split(name))

    train, test = splits("new_opponent")
    assert test.opponent not in train.opponent
    train, test = ({each.name for team in task.scenario.rosters for each in team} for task in splits("new_rosters"))
    assert train and test and not train & test
    train, test = (kq_env.Batch(task, 50, seed=0) for task in splits("new_sizes"))
    assert train.scenario.sizes == [4, 4] and test.scenario.sizes == [7, 7]
    train.reset(), test.reset()
    assert train.engine.games["world"]["width"].max() < test.engine.games["world"]["width"].min()


def test_a_task_brings_its_opponent_seat_and_reward():
    def rewards(*arguments, **options):
        env, paid = kq_env.parallel_env(*arguments, **options), []
        for seed in range(5):
            observations, _ = env.reset(seed=seed)
            while env.agents:
                actions = {agent: np.flatnonzero(observations[agent]["action_mask"])[-1] for agent in env.agents}
                observations, reward, *_ = env.step(actions)
                paid.append(reward)
        return paid

    reward = {"win": 1, "loss": 0, "damage_dealt": 0.02, "kills": 0.25}
    bare = find_task(EASIEST).scenario
    assert rewards("Pistols 2v2") == rewards(bare, "hunter", team="red", reward=reward)
    assert rewards(EASIEST) != rewards(EASIEST, reward={"win": 1}) == rewards(bare, "hunter")
    env = gymnasium.make("kq_env:KillQuest-v0", scenario="mission_triage")
    assert len(env.action_space.nvec) == 3


def test_changing_what_a_task_brought_leaves_the_task_alone():
    task = find_task("new_opponent")
    task.options["reward"]["win"] = task.opponent["hunter"] = 9
    check_frozen(find_task("new_opponent"))


def test_a_match_takes_the_tasks_opponent_and_seat_unless_given_others():
    bare = find_task(EASIEST).scenario
    assert score("random", scenario=EASIEST, games=60) == score("random", "hunter", bare, 60, team="red")
    assert score("hunter", "random", EASIEST, 60, team="blue") == score("hunter", "random", bare, 60, team="blue")
    with pytest.raises(KillQuestError, match="name a second bot"):
        Match("hunter", scenario="skirmish")


def test_a_league_enters_the_tasks_opponent(tmp_path):
    table = run_league([], tmp_path, EASIEST, games=4, anchors=["random"])
    assert {bot["name"] for bot in table["bots"]} == {"random", "hunter"}
    assert (table["scenario"], table["anchors"]) == (EASIEST, ["random"])


def test_a_tasks_name_loads_as_its_scenario():
    assert kq_env.load_scenario("New Sizes test") is find_task("new_sizes_test").scenario


def test_the_server_hosts_a_task_against_its_opponent():
    service = Service(scenarios={"mine": "mission_breach", "mixed": "new_opponent"}, seed=0)
    assert service.start({"scenario": "mine"})["bot"] == "tactician"
    assert service.start({"scenario": "mine", "bot": "random"})["bot"] == "random"
    assert {service.start({"scenario": "mixed"})["bot"] for _ in range(12)} == {"hunter", "ambusher"}


def test_a_misspelt_task_gets_a_suggestion():
    with pytest.raises(KillQuestError, match="did you mean 'mission_heist'"):
        kq_env.parallel_env("mision_heist")


@pytest.mark.parametrize("name", [name for name, file in suite().items() if file.tier != "easy"])
def test_standing_still_does_not_solve_a_task_beyond_the_easy_tier(name):
    assert score(Without("hunter", MOVING), scenario=scored_split(name), games=200).rate < 0.2


def test_the_manual_describes_every_task_at_its_version():
    page = (Path(__file__).parents[2] / "docs" / "suite.md").read_text()
    for name, file in suite().items():
        assert f"| `{name}` | {file.version} | {file.tier} |" in page
