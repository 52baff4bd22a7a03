"""The kernel behind `state()`. It knows no ruleset's fields: `kq_env.api.global_state` lists them in tables."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena import grid
from kq_env.arena.square_values import EAST, FEATURE, FLOOR, SOUTH
from kq_env.arena.state import ALIVE, Game, Setup, World
from kq_env.native import Ints, Record, fill, one, prefetch, rule, span
from kq_env.native.records import CACHE_LINE
from kq_env.native.threads import next_game

SQUARE_FIELDS = ("floor", "east", "south", "feature")
_PER_SQUARE = len(SQUARE_FIELDS)
_MOST = 2**31 - 1


class Word(Record):
    """A number of several bytes. It gives `((number >> shift) - origin) / scale`, kept within -1 to 1."""

    offset: int = span(0, _MOST)
    size: int = span(1, 4)
    sign: int = span(0, 2**31)  # its sign bit, if it has one
    shift: int = span(0, 31)
    origin: int = span(0, 127)
    scale: int = span(1, 2**32)


class Block(Record):
    """One record's numbers: first those looked up from a byte, and then its words. Each is a stretch of a table."""

    start: int = span(0, _MOST)  # where the record lies in a game
    stride: int = span(0, _MOST)  # its size
    reach: int = span(0, _MOST)  # how much of it is read
    first_byte: int = span(0, _MOST)
    byte_count: int = span(0, _MOST)
    first_word: int = span(0, _MOST)
    word_count: int = span(0, _MOST)


class Layout(Record):
    world: Block = one(Block)
    fighter: Block = one(Block)


def gather(
    taken: Ints,
    thread: int,
    games: Sequence[Game],
    raw: Any,
    setups: Sequence[Setup],
    layouts: Sequence[Layout],
    offsets: Any,
    values: Any,
    words: Sequence[Word],
    states: Any,
) -> None:
    """Write each game's world, seats and squares. `raw` is the games as bytes, and `values` is [offsets, 256]."""
    setup, shared, block = setups[0], layouts[0].world, layouts[0].fighter
    size = block.byte_count + block.word_count
    upcoming = next_game(taken, thread, -1, len(games))
    while upcoming < len(games):
        index, upcoming = upcoming, next_game(taken, thread, upcoming, len(games))
        world, source, out = games[index].world, raw[index], states[index]
        following = upcoming if upcoming < len(games) else index
        prefetch(games, following, shared.start)
        _read(shared, source, shared.start, offsets, values, words, out, 0)
        place = shared.byte_count + shared.word_count
        for team in range(setup.teams):
            for seat in range(world.first[team], world.first[team] + setup.first[team + 1] - setup.first[team]):
                start = block.start + seat * block.stride
                for line in range(0, block.reach, CACHE_LINE):
                    prefetch(games, following, start + line)
                if seat < world.first[team + 1] and world.fighters[seat].status == ALIVE:
                    _read(block, source, start, offsets, values, words, out, place)
                else:
                    fill(out, place, size, 0)
                place += size
        for y in range(setup.height):
            prefetch(games[following].world.squares, grid.square_at(0, y), 0)
            prefetch(games[following].world.squares, grid.square_at(setup.width - 1, y), 0)
            _read_row(world, y, setup.width, out, place + y * setup.width * _PER_SQUARE)


@rule
def _read(
    block: Block, source: Any, start: int, offsets: Any, values: Any, words: Sequence[Word], out: Any, place: int
) -> None:
    first, count = block.first_byte, block.byte_count
    for index in range(count):
        out[place + index] = values[first + index, source[start + int(offsets[first + index])]]
    for index in range(block.word_count):
        word, number = words[block.first_word + index], 0
        for byte in range(word.size):
            number |= int(source[start + word.offset + byte]) << 8 * byte
        number = ((number ^ word.sign) - word.sign >> word.shift) - word.origin
        out[place + count + index] = max(-1.0, min(1.0, number / word.scale))


@rule
def _read_row(world: World, y: int, room: int, out: Any, place: int) -> None:
    """This game's map may be smaller than the room kept for it."""
    width = min(world.width, room) if y < world.height else 0
    for x in range(width):
        square, at = world.squares[grid.square_at(x, y)], place + x * _PER_SQUARE
        floor, edges, feature = square.floor & 255, square.edges & 255, (square.contents & 63) << 8 | square.marks
        out[at], out[at + 1], out[at + 2], out[at + 3] = FLOOR[floor], EAST[edges], SOUTH[edges], FEATURE[feature]
    if width < room:
        fill(out, place + width * _PER_SQUARE, (room - width) * _PER_SQUARE, 0)
