from collections import Counter

import numpy as np
import pytest
import torch
from gymnasium import spaces

from kq_train.optimiser import orthogonalised
from kq_train.rollouts import Decisions, Earnings, TeamBuffer
from kq_train.self_play import Opponent, own_weights, pick
from kq_train.shards import joined

LEVEL = {0: 0.0, 1: 0.0, 2: 0.0}


def deciding(values, own_value=0.0):
    """Some slots' values, by slot."""
    nothing, slots = torch.zeros(len(values)), torch.tensor(list(values), dtype=torch.int64)
    return Decisions(
        [], slots, nothing, nothing, torch.tensor(list(values.values())), nothing + own_value, nothing.bool()
    )


def step(values, shared=0.0, over=False, own=0.0, fell=False, own_value=0.0):
    return deciding(values, own_value), Earnings(*(np.full(3, each) for each in (shared, own, over, fell)))


def learnt(steps, last):
    """Each minibatch's (team returns, advantages), for a team of three."""
    space = spaces.Discrete(2)
    buffer = TeamBuffer(len(steps), space, space, "cpu", gamma=0.5, gae_lambda=0.5, n_envs=3, team_sizes=np.array([3]))
    for each in steps:
        buffer.add(*each)
    buffer.compute_returns_and_advantage(last)
    return [(batch.returns[: len(batch.advantages)].tolist(), batch.advantages.tolist()) for batch in buffer.get()]


def test_a_fallen_fighter_is_credited_with_how_its_team_ends():
    # Step 2: the team's value is 4 and it wins 8. Step 1: its value is 2, and its return 1 + (4 + 8) / 2 / 2.
    steps = [step({0: 1.0, 1: 2.0, 2: 3.0}, 1.0), step({0: 3.0, 1: 5.0}, 8.0, over=True)]
    assert learnt(steps, deciding({0: 99.0})) == [([4.0] * 3, [2.0] * 3), ([8.0] * 2, [4.0] * 2)]


def test_a_step_with_no_choice_is_not_learnt_from_but_its_reward_counts():
    assert learnt([step({0: 1.0, 1: 1.0}), step({}, 4.0)], deciding({0: 8.0})) == [([4.0] * 2, [3.0] * 2)]


def test_nothing_is_carried_back_across_a_restart():
    steps = [step(LEVEL, -1.0, over=True), step({0: 50.0, 1: 50.0}, own=7.0)]
    assert learnt(steps, deciding({0: 100.0}))[0] == ([-1.0] * 3, [-1.0] * 3)


def test_what_a_fighter_does_not_share_adds_to_its_advantage_alone():
    # A step earlier the 8 is worth half, by gamma, and half again, by lambda.
    steps = [step(LEVEL), step(LEVEL, own=[8.0, 0.0, 0.0])]
    assert learnt(steps, deciding(LEVEL)) == [([0.0] * 3, [2.0, 0.0, 0.0]), ([0.0] * 3, [8.0, 0.0, 0.0])]


def test_a_fighter_who_falls_loses_what_it_expected_to_earn():
    steps = [step(LEVEL, fell=[True, False, False], own_value=2.0)]
    assert learnt(steps, deciding({1: 0.0, 2: 0.0}, own_value=4.0)) == [([0.0] * 3, [-2.0, 0.0, 0.0])]


def test_the_teachers_action_is_reinforced_whatever_came_of_it():
    decisions, earnings = step(LEVEL, own=[-4.0, 2.0, 2.0], over=True)
    guided = decisions._replace(guided=torch.tensor([True, False, False]))
    ((_, advantages),) = learnt([(guided, earnings)], deciding(LEVEL))
    assert advantages == pytest.approx([0.5 * 8**0.5, 2, 2])


def test_the_result_is_always_shared():
    assert own_weights({"win": 1, "kills": 0.5}, 0.5).tolist() == [0, 0, 0, 0, 0.25, 0, 0, 0]


@pytest.mark.parametrize("cores", [1, 3])
def test_shards_give_the_gradient_of_the_whole_batch(cores):
    torch.manual_seed(0)
    layer, rows, unused = torch.nn.Linear(4, 2), torch.randn(9, 4), torch.ones(1, requires_grad=True)

    def gradient(shards):
        scores, best = joined(cores, lambda x: (layer(x), layer(x).argmax(1)), shards, [layer.weight, unused])
        return torch.autograd.grad(scores.gather(1, best[:, None]).std(), layer.weight)[0]

    torch.testing.assert_close(gradient(rows.split([2, 0, 7])), gradient([rows]))


@pytest.mark.parametrize("shape", [(16, 64), (64, 16)])
def test_an_orthogonalised_step_is_about_as_long_in_every_direction(shape):
    torch.manual_seed(0)
    lengths = torch.linalg.svdvals(orthogonalised(torch.randn(shape) * torch.linspace(1, 10, shape[1])))
    assert 0.5 < lengths.min() < lengths.max() < 1.3


def test_opponents_that_still_win_are_picked_most_and_none_is_forgotten():
    opponents, rng = [Opponent(name, None) for name in ("beaten", "even", "feared")], np.random.default_rng(0)
    for opponent, wins in zip(opponents, (100, 50, 0), strict=True):
        for _ in range(30):
            opponent.record(wins, 100)
    assert [opponent.win_rate for opponent in opponents] == pytest.approx([1, 0.5, 0], abs=0.01)
    picked = Counter(pick(opponents, rng).name for _ in range(2000))
    assert picked["feared"] > 3 * picked["even"] > 30 * picked["beaten"] > 0
