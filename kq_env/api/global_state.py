"""`state()`: the whole game, with nothing hidden, as one vector for a centralised critic.

What it holds follows from a ruleset's `Record` declarations. This makes the tables that `arena.gather` reads.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kq_env.api.engine import Engine
from kq_env.arena.gather import SQUARE_FIELDS, Block, Layout, Word, gather
from kq_env.arena.grid import RADIUS, SQUARES, STRIDE
from kq_env.arena.state import Fighter, Objective, World, has_objective
from kq_env.native import Record
from kq_env.native.records import Field, Leaf
from kq_env.native.threads import share_out
from kq_env.scenarios import Scenario

WORLD_ROOM, FIGHTER_ROOM = 24, 50  # numbers, beside public bit sets; so eight fighters on 12 x 12 take 1,000 at most
_WIDEST = 2**16  # a quantity with a bound this large would nearly always scale to nothing
_SMALLEST_SET = 7


class Number(NamedTuple):
    """One number of the state. It is looked up by the byte at `offset`, or is a `Word`."""

    name: str
    offset: int
    source: NDArray[np.float32] | Word
    signed: bool = False


class GlobalState:
    """The layout of one scenario's state. `fields` names each number: the world's, each seat's, each square's."""

    def __init__(self, scenario: Scenario) -> None:
        ruleset, setup = scenario.ruleset, scenario.ruleset.setup.at(scenario.setup, 0)
        size, world, fighter = (setup.width, setup.height), ruleset.world, ruleset.fighter
        scales = {"round": setup.rounds.high, "step": setup.steps - 1, "fire_round": setup.rounds.high}
        scales |= {"width": setup.width, "height": setup.height}
        clock = [_scaled(_leaves(world, name)[0], scale) for name, scale in scales.items()]
        if has_objective(setup.objective):
            clock += _objective(world, setup.objective.rounds, size)
        alive = Number("alive", fighter.offsets["status"], np.ones(256, np.float32))  # the others are all zeros
        place = _coordinates(_leaves(fighter, "square")[0], size)
        shared = _chosen(world, World, clock, WORLD_ROOM, size)
        own = _chosen(fighter, Fighter, [alive, *place], FIGHTER_ROOM, size)

        squares = [f"squares.{x}.{y}.{name}" for y in range(size[1]) for x in range(size[0]) for name in SQUARE_FIELDS]
        seats = [f"fighters.{agent}.{number.name}" for agent in scenario.agents for number in own]
        self.fields = [*(number.name for number in shared), *seats, *squares]
        signed = [number.signed for number in shared + own * len(scenario.agents)]
        signed += [not name.endswith(".floor") for name in squares]
        self.space = spaces.Box(np.where(signed, -1, 0).astype(np.float32), np.float32(1))

        layout, start = Layout(), ruleset.game.offsets["world"]
        looked_up: list[Number] = []
        words: list[Word] = []
        _enter(layout.world, world, start, shared, looked_up, words)
        _enter(layout.fighter, fighter, start + world.offsets["fighters"], own, looked_up, words)
        self._tables = (
            layout.as_array(),
            np.array([number.offset for number in looked_up], np.int32),
            np.array([number.source for number in looked_up], np.float32),
            np.frombuffer(bytearray().join(word.raw for word in words), Word.dtype),
        )

    def read(self, engine: Engine) -> NDArray[np.float32]:
        """The state of each of the engine's games, `[games, fields]`."""
        games, scenario = engine.games, engine.scenario
        states = np.empty((len(games), len(self.fields)), np.float32)
        kernel, raw = scenario.ruleset.kernel(gather, engine.compiled), games[:, None].view(np.uint8)
        share_out(kernel.run, engine.threads, games, raw, scenario.setup, *self._tables, states)
        return states


def _enter(
    block: Block, record: type[Record], start: int, numbers: list[Number], looked_up: list[Number], words: list[Word]
) -> None:
    """Add a record's numbers to the two tables."""
    block.start, block.stride = start, record.dtype.itemsize
    block.reach = max(number.offset for number in numbers) + 1
    block.first_byte, block.first_word = len(looked_up), len(words)
    looked_up += [number for number in numbers if not isinstance(number.source, Word)]
    words += [number.source for number in numbers if isinstance(number.source, Word)]
    block.byte_count, block.word_count = len(looked_up) - block.first_byte, len(words) - block.first_word


def _chosen(
    record: type[Record], base: type[Record], given: list[Number], room: int, size: tuple[int, int]
) -> list[Number]:
    """`given`, and as many as there is room for of the fields that a ruleset adds to `base`."""
    added = {
        name: field
        for name, field in record.fields.items()
        if field is not base.fields.get(name)
        and not (name in base.fields and field.record)  # fighters and squares have their own parts
        and f"{name.removesuffix('s')}_count" not in record.fields  # beyond its count, a list holds litter
    }
    numbers, quantities, flags, public_sets = [*given], [], [], list[Number]()
    for name, field in sorted(added.items(), key=lambda item: (not item[1].public, item[1].count or 1)):
        leaves = [leaf for leaf in _leaves(record, name) if leaf.low != leaf.high]
        quantities.append([number for leaf in leaves for number in _quantity(leaf, size)])
        if field.names:
            flags.append([number for leaf in leaves for number in _kinds(leaf, field)])
        elif field.public and len(leaves) == 1:
            public_sets += _bits(leaves[0])
        else:
            flags.append([number for leaf in leaves for number in _bits(leaf)])
    for group in quantities + flags:
        if len(numbers) + len(group) <= room:
            numbers += group
    return sorted(numbers + public_sets, key=lambda number: isinstance(number.source, Word))


def _objective(world: type[World], rounds: int, size: tuple[int, int]) -> list[Number]:
    """The parts that change: where it is, who holds it and for how long they have."""
    leaves = {leaf.name.removeprefix("objective."): leaf for leaf in _leaves(world, "objective")}
    progress = [_scaled(leaves["held"], rounds), *_kinds(leaves["holder"], Objective.fields["holder"])]
    return [*_coordinates(leaves["square"], size), *progress]


def _leaves(record: type[Record], name: str) -> Sequence[Leaf]:
    return [leaf for leaf in record.leaves() if leaf.name.partition(".")[0] == name]


def _quantity(leaf: Leaf, size: tuple[int, int]) -> list[Number]:
    if (leaf.low, leaf.high) == (0, SQUARES - 1):
        return _coordinates(leaf, size)
    scale = max(-leaf.low, leaf.high)
    return [_scaled(leaf, scale)] if scale < _WIDEST or (leaf.dtype.itemsize <= 4 and not _is_set(leaf)) else []


def _scaled(leaf: Leaf, scale: int) -> Number:
    if leaf.dtype.itemsize > 1:
        return Number(leaf.name, leaf.offset, _word(leaf, scale), leaf.low < 0)
    values = np.clip(_byte_values(leaf) / max(scale, 1), -1 if leaf.low < 0 else 0, 1)
    return Number(leaf.name, leaf.offset, values.astype(np.float32), leaf.low < 0)


def _coordinates(leaf: Leaf, size: tuple[int, int]) -> list[Number]:
    """From 0 to 1 across the map. A square that is nowhere lies below 0."""
    prefix = leaf.name.removesuffix("square") if leaf.name.split(".")[-1] == "square" else f"{leaf.name}."
    x = np.clip((np.arange(256) % STRIDE - RADIUS) / max(size[0] - 1, 1), -1, 1).astype(np.float32)
    y = _word(leaf, size[1] - 1)
    y.shift, y.origin = STRIDE.bit_length() - 1, RADIUS
    return [Number(f"{prefix}x", leaf.offset, x, True), Number(f"{prefix}y", leaf.offset, y, True)]


def _is_set(leaf: Leaf) -> bool:
    """Whether its bounds are those of a bit set. They may be a quantity's too, so a small one is given both ways."""
    return leaf.low == 0 and leaf.high >= _SMALLEST_SET and leaf.high & leaf.high + 1 == 0


def _bits(leaf: Leaf) -> Iterator[Number]:
    for bit in range(leaf.high.bit_length() if _is_set(leaf) else 0):
        values = (np.arange(256) >> bit % 8 & 1).astype(np.float32)
        yield Number(f"{leaf.name}.bit_{bit}", leaf.offset + bit // 8, values)


def _kinds(leaf: Leaf, field: Field) -> Iterator[Number]:
    """One-hot, for a field whose values have names."""
    if leaf.dtype.itemsize == 1:
        for value, name in zip(range(leaf.low, leaf.high + 1), field.names, strict=False):
            yield Number(f"{leaf.name}.{name}", leaf.offset, (_byte_values(leaf) == value).astype(np.float32))


def _byte_values(leaf: Leaf) -> NDArray[Any]:
    return np.arange(256).astype(np.int8 if leaf.dtype.kind == "i" else np.uint8)


def _word(leaf: Leaf, scale: int) -> Word:
    word = Word()
    word.offset, word.size, word.scale = leaf.offset, leaf.dtype.itemsize, max(scale, 1)
    word.sign = (leaf.dtype.kind == "i") << 8 * word.size - 1
    return word


global_state_of = functools.lru_cache(maxsize=16)(GlobalState)
