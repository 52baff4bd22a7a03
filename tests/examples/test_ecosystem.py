"""The examples of other libraries, run as a user runs them."""

import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(example, *arguments):
    done = subprocess.run([sys.executable, EXAMPLES / example, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_async_vector_env_under_fork_and_spawn():
    endings = dict(re.findall(r"(\w+): (\d+) games won or lost", output_of("async_vector.py")))
    assert int(endings["spawn"]) > 0
    assert sys.platform == "win32" or endings["fork"] == endings["spawn"]


def test_plain_stable_baselines():
    pytest.importorskip("sb3_contrib")
    masked = dict(re.findall(r"(\w+): 256 steps, (\d+) masked", output_of("sb3_handler.py")))
    assert int(masked["PPO"]) > int(masked["MaskablePPO"]) == 0


@pytest.mark.ecosystem
def test_torchrl_plays_a_whole_game_within_the_masks():
    steps, loss = re.search(
        r"red and blue, (\d+) steps, 0 masked actions, loss (\S+)", output_of("torchrl_rollout.py")
    ).groups()
    assert 1 < int(steps) < 1000
    assert math.isfinite(float(loss))


@pytest.mark.ecosystem
def test_rllib_trains_within_the_masks_on_two_env_runners():
    reports = re.findall(r"2 env runners, (\d+) steps, 0 masked actions, loss (\S+)", output_of("rllib_masks.py"))
    assert [int(steps) for steps, _ in reports] == [400, 800]
    assert all(math.isfinite(float(loss)) for _, loss in reports)


@pytest.mark.ecosystem
@pytest.mark.parametrize("algorithm", ["mappo", "qmix"])
def test_benchmarl_learns(algorithm, tmp_path):
    output = output_of("benchmarl_train.py", algorithm, "--out", tmp_path)
    untrained, *_, trained = map(float, re.findall(r"won (\S+)%", output))
    assert trained >= untrained + 25


@pytest.mark.ecosystem
def test_tianshou_trains_within_the_masks():
    episodes, moved = re.search(
        r"(\d+) episodes, 0 masked actions, weights moved by (\S+)", output_of("tianshou_dqn.py")
    ).groups()
    assert int(episodes) > 4
    assert 0 < float(moved) < math.inf


@pytest.mark.agilerl
def test_agilerl_trains_within_the_masks():
    episodes, moved = re.search(
        r"(\d+) episodes, 0 masked actions, weights moved by (\S+)", output_of("agilerl_maddpg.py")
    ).groups()
    assert int(episodes) > 4
    assert 0 < float(moved) < math.inf


@pytest.mark.ecosystem
def test_supersuits_copies_play_one_game_if_the_env_was_reset_before_wrapping():
    assert re.findall(r"(\d) of 4 games differ", output_of("supersuit_copies.py")) == ["4", "1", "4"]
