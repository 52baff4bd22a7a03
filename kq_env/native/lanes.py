"""A row of numbers that are all worked on at once, in the processor's vector registers. `vectors` has the twins."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kq_env.native.memory import bytes_of, stride_of

LANES = 128  # of a byte each. LLVM takes a vector apart byte by byte unless this is a power of two
FULL = 255
RUN = 8  # words that `overlap` tests
Lanes: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Shape:
    """Lanes of wider words, or fewer of them. It must be a global."""

    lanes: int
    bits: int


class Shuffle:
    """Where each lane's byte comes from. Lanes with no place, or with None, get `filler`. It must be a global."""

    def __init__(self, places: Iterable[int | None], filler: int = FULL) -> None:
        self.places, self.filler = tuple(places), filler
        self._lanes = np.array([lane for lane, place in enumerate(self.places) if place is not None])
        self._sources = np.array([place for place in self.places if place is not None])

    def pick(self, source: Any, start: int) -> Lanes:
        lanes = all_of(self.filler)
        lanes[self._lanes] = np.frombuffer(source, np.uint8)[start + self._sources]
        return lanes


def all_of(byte: int) -> Lanes:
    return np.full(LANES, byte & FULL, np.uint8)


def zeros(shape: Shape) -> Lanes:
    return np.zeros(shape.lanes, f"u{shape.bits // 8}")


def filled(like: Lanes, word: int) -> Lanes:
    return np.full_like(like, word)


def only(like: Lanes, lane: int, word: int) -> Lanes:
    """`word` in one lane, and zero in the rest."""
    return np.where(np.arange(len(like)) == lane, filled(like, word), filled(like, 0))


def gathered(array: Any, index: int, shuffle: Shuffle, first: int, end: int) -> Lanes:
    """The bytes at some offsets from an element, each the same byte of an element of four.

    The array must go on for 64 bytes after the last of them. Elements before `first`, or from `end` on, must be zeros,
    which spares fetching them.
    """
    return shuffle.pick(bytes_of(array), index * stride_of(array))


def shuffled(lanes: Lanes, shuffle: Shuffle) -> Lanes:
    return shuffle.pick(lanes, 0)


def load(array: Any, like: Lanes) -> Lanes:
    """The first elements of a record's array, cut to the width of the lanes."""
    return np.asarray(array)[: len(like)].astype(like.dtype)


def store(array: Any, lanes: Lanes) -> None:
    """Fill a record's array from the first lanes, as far as they go."""
    np.asarray(array)[: len(lanes)] = lanes[: len(array)]


def either(first: Lanes, second: Lanes) -> Lanes:
    return first | second


def both(first: Lanes, second: Lanes) -> Lanes:
    return first & second


def without(first: Lanes, second: Lanes) -> Lanes:
    return first & ~second


def any_set(lanes: Lanes) -> bool:
    return bool(lanes.any())


def inverted(lanes: Lanes) -> Lanes:
    return ~lanes


def bits_up(lanes: Lanes) -> Lanes:
    """Shift each word up by one bit."""
    return lanes << 1


def bits_down(lanes: Lanes) -> Lanes:
    return lanes >> 1


def lanes_up(lanes: Lanes) -> Lanes:
    """Move each word to the next lane. The first becomes zero."""
    return np.concatenate([np.zeros_like(lanes[:1]), lanes[:-1]])


def lanes_down(lanes: Lanes) -> Lanes:
    return np.concatenate([lanes[1:], np.zeros_like(lanes[:1])])


def added(first: Lanes, second: Lanes) -> Lanes:
    """A sum stops at FULL."""
    return first + least(second, FULL - first)


def least(first: Lanes, second: Lanes) -> Lanes:
    return np.minimum(first, second)


def most(first: Lanes, second: Lanes) -> Lanes:
    return np.maximum(first, second)


def masked(lanes: Lanes, bits: int) -> Lanes:
    return both(lanes, filled(lanes, bits & FULL))


def flagged(lanes: Lanes, bits: int, byte: int) -> Lanes:
    """`byte` in the lanes that have any of `bits`, and zero in the rest."""
    return np.where(masked(lanes, bits), all_of(byte), all_of(0))


def bits_between(array: Any, start: int, low: int, high: int) -> int:
    """A bit for each of 32 bytes of an array that is at least `low` and below `high`."""
    return sum((low <= byte < high) << place for place, byte in enumerate(bytes_of(array)[start : start + 32]))


def overlap(first: Any, start: int, second: Any, other_start: int, shift: int) -> bool:
    """Whether RUN 64-bit words of one array, each shifted down, have any bit in common with as many of another."""
    return any(first[start + index] >> shift & int(second[other_start + index]) for index in range(RUN))
