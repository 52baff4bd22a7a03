"""The scenarios that cross-ruleset tests run over, and ways to play and compare games."""

import functools

import numpy as np
import pytest

from kq_env import load_bot, load_scenario, scenario_from
from kq_env.rulesets import register_ruleset
from kq_env.scenarios import shipped
from snowballs import Snowballs

register_ruleset(Snowballs)

SCENARIOS = [*shipped("scenario"), "snowballs"]
ONE_PER_RULESET = ["skirmish", "killsplosion", "vgq", "sskiller", "quest", "snowballs"]

every_scenario = pytest.mark.parametrize("name", SCENARIOS)
every_ruleset = pytest.mark.parametrize("name", ONE_PER_RULESET)


@functools.cache
def scenario(name):
    return snowballs(map={"doors": 2}) if name == "snowballs" else load_scenario(name)


def snowballs(**keys):
    """The example ruleset is the quickest to play, so tests of the interfaces alone use it."""
    return scenario_from({"ruleset": "snowballs", **keys}, "snowballs")


def declarations(batch, bot="hunter"):
    """A bot's actions for every team."""
    return np.hstack([load_bot(bot).act(batch.team(team)) for team in batch.scenario.teams])


def lively(batch):
    """Hunters bring on a fight, and a share of random actions reaches the rules that they never use."""
    random = batch.sample_actions()
    return np.where(random % 3 == 0, random, declarations(batch))


def by_agent(env, bot="hunter"):
    """A bot's actions for the agents of a `parallel_env`."""
    row = np.hstack([load_bot(bot).act(env.engine.team(team)) for team in range(len(env.scenario.teams))])[0]
    return {
        agent: action for agent, action in zip(env.scenario.agents, row.tolist(), strict=True) if agent in env.agents
    }


def assert_same(left, right):
    """Nested tuples and dicts of arrays are equal."""
    np.testing.assert_equal(left, right)
