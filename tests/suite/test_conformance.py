"""Each library's own checkers, on every scenario."""

import functools
import types
import warnings

import gymnasium
import pettingzoo.test as pettingzoo_test
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test.state_test import state_test

import kq_env
from support.suite import every_ruleset, every_scenario, scenario

# Advice that does not apply: observations are dicts of arrays, and the fallen observe zeros.
ADVICE = (
    "Observation is not a NumPy array",
    "Observation space for each agent probably should be",
    "Observation numpy array is all zeros",
    "Your observation .* has an unconventional shape",
)


@pytest.fixture(autouse=True)
def _other_warnings_fail():
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        for advice in ADVICE:
            warnings.filterwarnings("ignore", advice)
        yield


def makers(name, **options):
    return types.SimpleNamespace(
        env=functools.partial(kq_env.env, scenario(name), **options),
        parallel_env=functools.partial(kq_env.parallel_env, scenario(name), **options),
    )


@every_scenario
def test_pettingzoo_checkers(name):
    make = makers(name)
    pettingzoo_test.parallel_api_test(make.parallel_env(), num_cycles=60)
    pettingzoo_test.api_test(make.env(max_cycles=12), num_cycles=15)
    pettingzoo_test.parallel_seed_test(make.parallel_env, num_cycles=10)
    pettingzoo_test.seed_test(make.env, num_cycles=10)
    pettingzoo_test.max_cycles_test(make)
    state_test(make.env(), make.parallel_env(), num_cycles=3)


@pytest.mark.parametrize(
    "options",
    [{"remove_fallen": True}, {"form": "floats"}, {"form": "flat"}, {"mask_in_info": True, "shaping": 0.5}],
    ids=str,
)
def test_pettingzoo_checkers_with_options(options):
    make = makers("snowballs", **options)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The observation contains negative numbers")
        pettingzoo_test.parallel_api_test(make.parallel_env(), num_cycles=200)
        pettingzoo_test.api_test(make.env(), num_cycles=60)


@every_ruleset
def test_pettingzoo_render_checker(name):
    pettingzoo_test.render_test(makers(name).env)


@every_scenario
def test_gymnasium_checker(name):
    check_env(gymnasium.make("kq_env:KillQuest-v0", scenario=scenario(name)).unwrapped)


@pytest.mark.parametrize("form", ["floats", "flat", "rllib"])
def test_gymnasium_checker_with_other_forms(form):
    check_env(gymnasium.make("KillQuest-v0", scenario=scenario("snowballs"), form=form, team="blue").unwrapped)


@every_scenario
def test_stable_baselines_checker(name):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(gymnasium.make("KillQuest-v0", scenario=scenario(name)))
