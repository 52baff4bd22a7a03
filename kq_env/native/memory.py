"""The few machine operations that rules need. Each has a twin of the same name in `primitives`."""

import threading
from typing import Any, TypeVar

import numpy as np

from kq_env.native.records import Record

R = TypeVar("R", bound=Record)
LITTER = 0x55
_CLAIMING = threading.Lock()


def bytes_of(thing: Any) -> memoryview:
    return thing.raw if hasattr(thing, "raw") else memoryview(thing).cast("B")


def stride_of(array: Any) -> int:
    return int(array.strides[0] if isinstance(array, np.ndarray) else array.itemsize)


def copy_record(target: R, source: R) -> None:
    target.raw[:] = source.raw


def copy_public(target: R, source: R) -> None:
    """Copy only the fields declared `public`."""
    target.raw[: source.public_size] = source.raw[: source.public_size]


def copy_front(target: R, source: R, size: int) -> None:
    """Copy the first `size` bytes of a record, or all of it if that is fewer."""
    target.raw[:size] = source.raw[:size]


def copy_run(target: Any, target_start: int, source: Any, source_start: int, count: int) -> None:
    """Copy `count` elements between contiguous arrays whose elements are of one size."""
    size = stride_of(source)
    run = bytes_of(source)[source_start * size : (source_start + count) * size]
    bytes_of(target)[target_start * size : (target_start + count) * size] = run


def fill(array: Any, start: int, count: int, byte: int) -> None:
    """Set every byte of `count` elements of a contiguous array."""
    size = stride_of(array)
    bytes_of(array)[start * size : (start + count) * size] = bytes([byte]) * (count * size)


def wipe(record: Record) -> None:
    """Set every field to zero."""
    record.raw[:] = bytes(len(record.raw))


def scratch(record: type[R]) -> R:
    """A record on the stack, holding litter until it is written. It must not outlive the function that asks."""
    return record(memoryview(bytearray([LITTER]) * record.dtype.itemsize))


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. `bits` is above zero."""
    return int(bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def spread_bits(array: Any, start: int, bits: int) -> None:
    """Write the lowest 32 bits of a number into 32 bytes of an array, as zeros and ones."""
    bytes_of(array)[start : start + 32] = bytes(bits >> index & 1 for index in range(32))


def prefetch(array: Any, index: int, offset: int) -> None:
    """Hint that the byte `offset` into an element of an array will soon be needed. It changes nothing."""


def claim(counters: Any, index: int, amount: int) -> int:
    """Add to a number in an array and return what it was, in one step as far as other threads can tell."""
    with _CLAIMING:
        counters[index] += amount
        return int(counters[index]) - amount
