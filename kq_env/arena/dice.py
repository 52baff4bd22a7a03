"""Seeded dice that live in the state, so that copying a game copies its future."""

from kq_env.native import Record, rule, span

WORD = 0xFFFFFFFF
MAX_SEED = 2**63 - 1
# Seeds from here up are kept for evaluation: `next_seed` never gives one.
HELD_OUT_SEEDS = 2**62


class Dice(Record):
    """Chris Doty-Humphrey's SFC32 generator. Its 32-bit words cannot overflow, compiled or not."""

    a: int = span(0, WORD)
    b: int = span(0, WORD)
    c: int = span(0, WORD)
    counter: int = span(0, WORD)


@rule
def _word(dice: Dice) -> int:
    a, b, c, counter = dice.a & WORD, dice.b & WORD, dice.c & WORD, dice.counter & WORD
    word = (a + b + counter) & WORD
    dice.a = b ^ (b >> 9)
    dice.b = (c + (c << 3)) & WORD
    dice.c = ((c << 21 | c >> 11) + word) & WORD
    dice.counter = (counter + 1) & WORD
    return word


@rule
def _draw(dice: Dice, sides: int) -> int:
    """Every roll comes through here, so a test can load the dice by replacing this one function."""
    return (_word(dice) * sides) >> 32


@rule
def seed_dice(dice: Dice, seed: int, stream: int) -> None:
    """Start the dice afresh. Different streams of one seed are unrelated."""
    dice.a, dice.b, dice.c, dice.counter = stream & WORD, seed & WORD, seed >> 32 & WORD, 1
    for _ in range(12):
        _word(dice)


@rule
def next_seed(dice: Dice) -> int:
    """A seed for another game, below `HELD_OUT_SEEDS`."""
    return (_word(dice) >> 2) << 32 | _word(dice)


@rule
def below(dice: Dice, count: int) -> int:
    """A whole number from 0 to `count` - 1."""
    return _draw(dice, count)


@rule
def die(dice: Dice, sides: int) -> int:
    return _draw(dice, sides) + 1


@rule
def roll(dice: Dice, count: int, sides: int) -> int:
    """The sum of `count` dice."""
    total = 0
    for _ in range(count):
        total += die(dice, sides)
    return total
