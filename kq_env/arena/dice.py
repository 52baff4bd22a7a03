"""Seeded dice that live in the state, so that copying a game copies its future."""

from kq_env.native import Ints, Record, copy_record, outlined, rule, scratch, span, wipe

WORD = 0xFFFFFFFF
MAX_SEED = 2**63 - 1
# Seeds from here up are kept for evaluation: `draw_seed` never gives one.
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
def draw_seed(dice: Dice) -> int:
    """A seed for another game, below `HELD_OUT_SEEDS`."""
    return (_word(dice) >> 2) << 32 | _word(dice)


@rule
def below(dice: Dice, count: int) -> int:
    """A whole number from 0 to `count` - 1."""
    return _draw(dice, count)


@rule
def die(dice: Dice, sides: int) -> int:
    return _draw(dice, sides) + 1


@outlined
def roll(dice: Dice, count: int, sides: int) -> int:
    """The sum of `count` dice."""
    total = 0
    for _ in range(count):
        total += die(dice, sides)
    return total


class Block(Record):
    """ChaCha20's state, as in RFC 8439: four constants, eight words of key, a counter and three words of nonce."""

    words: Ints = span(0, WORD, 16)


@rule
def _mix(words: Ints, total: int, added: int, turned: int, turn: int) -> None:
    words[total] = ((words[total] & WORD) + (words[added] & WORD)) & WORD
    word = (words[turned] ^ words[total]) & WORD
    words[turned] = (word << turn | word >> (32 - turn)) & WORD


@rule
def _quarter_round(words: Ints, a: int, b: int, c: int, d: int) -> None:
    _mix(words, a, b, d, 16)
    _mix(words, c, d, b, 12)
    _mix(words, a, b, d, 8)
    _mix(words, c, d, b, 7)


@rule
def chacha20(block: Block, seed: int, counter: int) -> None:
    """Fill `block` with ChaCha20's output. The key is `seed`, little-endian and padded with zeros; the nonce is 0."""
    start = scratch(Block)
    wipe(start)
    given, words = start.words, block.words
    given[0], given[1], given[2], given[3] = 0x61707865, 0x3320646E, 0x79622D32, 0x6B206574
    given[4], given[5], given[12] = seed & WORD, seed >> 32 & WORD, counter
    copy_record(block, start)
    for _ in range(10):
        for column in range(4):
            _quarter_round(words, column, 4 + column, 8 + column, 12 + column)
        for column in range(4):
            _quarter_round(words, column, 4 + (column + 1 & 3), 8 + (column + 2 & 3), 12 + (column + 3 & 3))
    for index in range(16):
        words[index] = ((words[index] & WORD) + (given[index] & WORD)) & WORD
