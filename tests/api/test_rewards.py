"""Tallies, killers, and rewards made from them."""

import numpy as np
import pytest

import kq_env
from kq_env.arena.state import ALIVE, TALLIES
from kq_env.interchange.narration import events_of
from support.suite import ONE_PER_RULESET, assert_same, by_agent, declarations, lively, scenario, snowballs

WEIGHTS = {"win": 2, "damage_dealt": 0.25, "damage_taken": -0.125, "kills": 1, "death": -0.5}


@pytest.mark.parametrize("sharing", [0, 0.25, 1])
def test_a_reward_blends_a_fighters_tallies_with_its_teams_and_totals_add_up(sharing):
    batch = kq_env.Batch(scenario("snowballs"), 16, reward=WEIGHTS, reward_sharing=sharing)
    batch.reset()
    sums, endings = {name: np.zeros((16, 8)) for name in [*TALLIES, "return", "length"]}, 0
    while endings < 20:
        rewards, tallies = batch.step(lively(batch))[1], batch.tallies
        own = sum(weight * tallies[name] for name, weight in WEIGHTS.items() if name != "win")
        teams = own.reshape(16, 2, 4).sum(axis=2).repeat(4, axis=1)
        assert_same(rewards, 2 * (tallies["win"] - tallies["loss"]) + (1 - sharing) * own + sharing * teams)
        ended = batch.outcomes != -3
        endings += ended.sum()
        for name, amount in (tallies | {"return": rewards, "length": 1}).items():
            sums[name] += amount
            assert_same(batch.totals[name], sums[name] * ended[:, None])
            sums[name][ended] = 0


@pytest.mark.parametrize("name", ONE_PER_RULESET)
def test_every_ruleset_credits_what_one_side_loses_to_the_other(name):
    """Before the closing fire, hunters die almost only by each other's hands."""
    batch = kq_env.Batch(scenario(name), 32, max_cycles=24)
    batch.reset()
    sums = dict.fromkeys(TALLIES, 0)
    for _ in range(23):
        batch.step(declarations(batch))
        step = {name: array.reshape(32, 2, -1).sum(axis=2) for name, array in batch.tallies.items()}
        assert (step["damage_dealt"][:, ::-1] + step["friendly_damage"] <= step["damage_taken"]).all()
        assert (step["kills"][:, ::-1] + step["friendly_kills"] <= step["death"]).all()
        sums = {name: sums[name] + step[name].sum() for name in TALLIES}
    assert sums["kills"] > 0.7 * sums["death"] > 0
    assert sums["damage_dealt"] > 0.7 * sums["damage_taken"]


def test_damage_is_the_hit_points_lost_and_a_killer_is_named_only_to_those_who_perceive_it():
    batch = kq_env.Batch("skirmish", 32)
    batch.reset()
    fighters, named, withheld = batch.engine.games["world"]["fighters"][:, :8], 0, 0
    for _ in range(60):
        before = fighters["hp"].astype(int)
        batch.step(lively(batch))
        tallies, playing = batch.tallies, batch.outcomes == -3
        lost = before - fighters["hp"]
        assert (tallies["damage_taken"] >= lost)[playing].all()  # first aid may give some back
        assert (tallies["damage_taken"] <= before + 20)[playing].all()
        assert_same(tallies["death"][playing] == 1, ((before > 0) & (fighters["hp"] == 0))[playing])
        for index in np.flatnonzero(tallies["death"].any(axis=1) & playing):
            game, ruleset = batch.engine.game(index), batch.scenario.ruleset
            killers = {each["actor"]: each["target"] for each in events_of(ruleset, game) if each["kind"] == "died"}
            credited = np.bincount([seat for seat in killers.values() if seat is not None], minlength=8)
            assert_same(credited, tallies["kills"][index] + tallies["friendly_kills"][index])
            for event in (each for team in (0, 1) for each in events_of(ruleset, game, team) if each["kind"] == "died"):
                assert event["target"] in (None, killers[event["actor"]])
                named += event["target"] is not None
                withheld += event["target"] != killers[event["actor"]]
    assert named > withheld > 0


def test_the_closing_fire_is_nobodys_doing():
    env = kq_env.parallel_env(snowballs(fire_round=1), reward={"damage_dealt": 1, "kills": 1})
    env.reset(seed=0)
    while env.agents:
        _, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, 0))
        assert not any(rewards.values())
    fallen = [info for info in infos.values() if not info["alive"]]
    assert {(info["episode_death"], info["episode_damage_taken"]) for info in fallen} == {(1, 100)}


def test_a_fighter_who_is_removed_early_gets_a_loss_and_its_own_totals():
    env = kq_env.parallel_env(scenario("snowballs"), reward=WEIGHTS | {"loss": -8}, shaping=1, remove_fallen=True)
    env.reset(seed=1)
    returns, steps, early = dict.fromkeys(env.agents, 0), 0, 0
    while env.agents:
        _, rewards, terminations, _, infos = env.step(by_agent(env))
        steps += 1
        for agent, reward in rewards.items():
            returns[agent] += reward
            if terminations[agent]:
                assert infos[agent]["episode_return"] == pytest.approx(returns[agent])
                assert infos[agent]["episode_length"] == steps
                early += bool(env.agents) and infos[agent]["episode_loss"]
    assert early
    assert (env.engine.games["world"]["fighters"]["status"] == ALIVE).any()
