import struct
from collections import Counter

import pytest

from kq_env import Batch
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED, Block, Dice, chacha20, die, draw_seed, roll, seed_dice
from kq_env.native import copy_record
from support.suite import snowballs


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


def test_next_seeds_fill_the_training_seeds_and_never_reach_the_held_out_ones():
    dice = seeded(MAX_SEED)
    assert 0.99 * HELD_OUT_SEEDS < max(draw_seed(dice) for _ in range(2000)) < HELD_OUT_SEEDS


def keystream(seed, counter=0):
    block = Block()
    chacha20(block, seed, counter)
    return [int(word) for word in block.words]


@pytest.mark.parametrize(
    ("seed", "counter", "start"),
    [
        (0, 0, "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"),
        (0, 1, "9f07e7be5551387a98ba977c732d080dcb0f29a048e3656912c6533e32ee7aed"),
        (0xFF00, 2, "72d54dfbf12ec44b362692df94137f328fea8da73990265ec1bbbea1ae9af0ca"),
    ],
)
def test_chacha20_gives_vectors_1_2_and_4_of_rfc_8439_appendix_a1(seed, counter, start):
    assert struct.pack("<16I", *keystream(seed, counter)).hex().startswith(start)


def test_every_bit_of_the_seed_is_in_the_key():
    assert len({keystream(seed)[0] for seed in (0, *(1 << bit for bit in range(63)))}) == 64


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("seed", [0, MAX_SEED])
def test_luck_is_the_seeds_keystream_whatever_the_dice_have_rolled(seed, compiled):
    for teams in (2, 4):  # more teams take more rolls before the views are opened
        batch = Batch(snowballs(teams=[{}] * teams), games=1, seed=seed, compiled=compiled)
        batch.reset()
        luck = [batch.team(team).records["luck"][0] for team in range(teams)]
        assert luck == [word >> 1 for word in keystream(seed)[:teams]]
