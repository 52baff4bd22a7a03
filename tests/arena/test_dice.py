from collections import Counter

import pytest

from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED, Dice, die, next_seed, roll, seed_dice
from kq_env.native import copy_record


def seeded(seed, stream=0):
    dice = Dice()
    seed_dice(dice, seed, stream)
    return dice


def rolls(dice):
    return tuple(die(dice, 20) for _ in range(12))


def chi_squared(counts, chances):
    total = sum(counts.values())
    assert set(counts) == set(chances)
    return sum((counts[face] - total * chance) ** 2 / (total * chance) for face, chance in chances.items())


@pytest.mark.parametrize(("sides", "limit"), [(6, 20.5), (20, 43.8)])  # passed by chance once in a thousand
def test_dice_are_fair_within_a_game_and_across_neighbouring_seeds(sides, limit):
    dice, fair = seeded(1), dict.fromkeys(range(1, sides + 1), 1 / sides)
    assert chi_squared(Counter(die(dice, sides) for _ in range(20_000)), fair) < limit
    assert chi_squared(Counter(die(seeded(seed), sides) for seed in range(2000)), fair) < limit


def test_two_dice_are_independent():
    dice = seeded(2)
    chances = {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}
    assert chi_squared(Counter(roll(dice, 2, 6) for _ in range(10_000)), chances) < 29.6


def test_every_bit_of_the_seed_and_the_stream_matter():
    starts = [(0, 0), (0, 1), (0, -1), (MAX_SEED, 0), *((1 << bit, 0) for bit in range(63))]
    assert len({rolls(seeded(*start)) for start in starts}) == len(starts)


def test_a_copy_has_the_same_future():
    dice, copy = seeded(3), Dice()
    rolls(dice)
    copy_record(copy, dice)
    assert rolls(copy) == rolls(dice)


def test_sequels_fill_the_training_seeds_and_never_reach_the_held_out_ones():
    dice = seeded(MAX_SEED)
    assert 0.99 * HELD_OUT_SEEDS < max(next_seed(dice) for _ in range(2000)) < HELD_OUT_SEEDS
