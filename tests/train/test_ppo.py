from collections import Counter

import numpy as np
import pytest
import torch
from gymnasium import spaces

from kq_train.features import Features
from kq_train.ppo import Decisions, TeamBuffer
from kq_train.self_play import Opponent, pick


def deciding(values):
    """Some slots' values, by slot."""
    nothing = torch.zeros(len(values))
    return Decisions(
        torch.tensor(list(values), dtype=torch.int64),
        Features(*[nothing] * 11),
        nothing,
        nothing,
        torch.tensor(list(values.values())),
    )


def learnt(steps, last, done=False):
    """Each minibatch's (returns, advantages), largest first, for a team of three. A step: values, reward, start."""
    space = spaces.Discrete(2)
    buffer = TeamBuffer(len(steps), space, space, "cpu", gamma=0.5, gae_lambda=0.5, n_envs=3, team_sizes=np.array([3]))
    for values, reward, start in steps:
        buffer.add(None, None, np.full(3, reward), np.full(3, start), deciding(values))
    buffer.compute_returns_and_advantage(deciding(last), np.full(3, done))
    return sorted(
        ((batch.returns.tolist(), batch.advantages.tolist()) for batch in buffer.get()), key=lambda pair: -len(pair[0])
    )


def test_a_fallen_fighter_is_credited_with_how_its_team_ends():
    # Step 2: the team's value is 4 and it wins 8. Step 1: its value is 2, and its return 1 + (4 + 8) / 2 / 2.
    steps = [({0: 1.0, 1: 2.0, 2: 3.0}, 1.0, True), ({0: 3.0, 1: 5.0}, 8.0, False)]
    assert learnt(steps, {0: 99.0}, done=True) == [([4.0] * 3, [2.0] * 3), ([8.0] * 2, [4.0] * 2)]


def test_a_step_with_no_choice_is_not_learnt_from_but_its_reward_counts():
    steps = [({0: 1.0, 1: 1.0}, 0.0, True), ({}, 4.0, False)]
    assert learnt(steps, {0: 8.0}) == [([4.0] * 2, [3.0] * 2)]


def test_nothing_is_carried_back_across_a_restart():
    steps = [({0: 0.0, 1: 0.0, 2: 0.0}, -1.0, False), ({0: 50.0, 1: 50.0}, 0.0, True)]
    assert learnt(steps, {0: 100.0})[0] == ([-1.0] * 3, [-1.0] * 3)


def test_a_fighter_who_earns_more_than_its_team_has_the_greater_advantage_but_not_in_the_game_before():
    level = {0: 0.0, 1: 0.0, 2: 0.0}
    steps = [({0: 0.0, 1: 0.0}, 0.0, True), (level, np.array([6.0, 0.0, 0.0]), False)]
    # The team's mean is 2. A step earlier that is worth 2 / 2 / 2, and the surpluses of 4 and -2 are worth half.
    assert learnt(steps, level) == [([2.0] * 3, [6.0, 0.0, 0.0]), ([0.5] * 2, [2.5, -0.5])]
    assert learnt([steps[0], (*steps[1][:2], True)], level)[1] == ([0.0] * 2, [0.0] * 2)


def test_opponents_that_still_win_are_picked_most_and_none_is_forgotten():
    opponents, rng = [Opponent(name, None) for name in ("beaten", "even", "feared")], np.random.default_rng(0)
    for opponent, wins in zip(opponents, (100, 50, 0), strict=True):
        for _ in range(30):
            opponent.record(wins, 100)
    assert [opponent.win_rate for opponent in opponents] == pytest.approx([1, 0.5, 0], abs=0.01)
    picked = Counter(pick(opponents, rng).name for _ in range(2000))
    assert picked["feared"] > 3 * picked["even"] > 30 * picked["beaten"] > 0
