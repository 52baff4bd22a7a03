"""A row of bytes that are all worked on at once, in the processor's vector registers. `vectors` has the twins."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kq_env.native.memory import bytes_of, stride_of

LANES = 128  # LLVM takes a vector apart byte by byte unless this is a power of two
FULL = 255
Lanes: TypeAlias = NDArray[np.uint8]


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


def gathered(array: Any, index: int, shuffle: Shuffle) -> Lanes:
    """The bytes at some offsets from an element. The array must go on for 64 bytes after the last of them."""
    return shuffle.pick(bytes_of(array), index * stride_of(array))


def shuffled(lanes: Lanes, shuffle: Shuffle) -> Lanes:
    return shuffle.pick(lanes, 0)


def load(array: Any) -> Lanes:
    """A record's array that is LANES bytes long."""
    return np.frombuffer(bytes_of(array), np.uint8).copy()


def store(array: Any, lanes: Lanes) -> None:
    """Fill a record's array, a multiple of 32 bytes long, from the first lanes."""
    bytes_of(array)[:] = lanes[: len(bytes_of(array))].tobytes()


def either(first: Lanes, second: Lanes) -> Lanes:
    return first | second


def both(first: Lanes, second: Lanes) -> Lanes:
    return first & second


def without(first: Lanes, second: Lanes) -> Lanes:
    return first & ~second


def any_set(lanes: Lanes) -> bool:
    return bool(lanes.any())


def words_up(lanes: Lanes) -> Lanes:
    """Shift each 32-bit word up by one bit."""
    return (lanes.view(np.uint32) << 1).view(np.uint8)


def words_down(lanes: Lanes) -> Lanes:
    return (lanes.view(np.uint32) >> 1).view(np.uint8)


def added(first: Lanes, second: Lanes) -> Lanes:
    """A sum stops at FULL."""
    return first + np.minimum(second, FULL - first)


def least(first: Lanes, second: Lanes) -> Lanes:
    return np.minimum(first, second)


def masked(lanes: Lanes, bits: int) -> Lanes:
    return lanes & all_of(bits)


def flagged(lanes: Lanes, bits: int, byte: int) -> Lanes:
    """`byte` in the lanes that have any of `bits`, and zero in the rest."""
    return np.where(masked(lanes, bits), all_of(byte), all_of(0))


def bits_between(array: Any, start: int, low: int, high: int) -> int:
    """A bit for each of 32 bytes of an array that is at least `low` and below `high`."""
    return sum((low <= byte < high) << place for place, byte in enumerate(bytes_of(array)[start : start + 32]))
