"""Records as plain numbers, and a quick test that each lies within the bounds that its field declares."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from kq_env.native import Record
from kq_env.rulesets.invariants import Array


def raw(records: Array, dtype: Any = np.uint8) -> Array:
    """Records as bytes or wider words, along a new last axis."""
    return np.asarray(records[..., None].view(dtype))


def copied(records: Array) -> Array:
    """A copy that keeps the padding, and is far quicker than NumPy's, which goes field by field."""
    return np.asarray(raw(records).copy().view(records.dtype)[..., 0])


def out_of_bounds(record: type[Record], records: Array) -> Iterator[tuple[str, Array, Array]]:
    """For each field that is out of bounds in any of `records`: its name, its values, and which of those are within."""
    kind: Any = record  # mypy takes a record class for unhashable
    for dtype, (columns, names, low, high) in _bounds_by_type(kind).items():
        values = raw(records, dtype)
        # Gathering a column costs as much as sweeping dozens, and NumPy sweeps fastest down the first axis alone.
        sparse = 64 * len(columns) < values.shape[-1]
        swept, chosen = (values[..., columns], slice(None)) if sparse else (values, columns)
        least = swept.min(0).reshape(-1, swept.shape[-1]).min(0)[chosen]
        most = swept.max(0).reshape(-1, swept.shape[-1]).max(0)[chosen]
        for stray in np.flatnonzero((least < low) | (most > high)):
            value = values[..., columns[stray]]
            yield names[stray], value, (low[stray] <= value) & (value <= high[stray])


@functools.cache
def _bounds_by_type(record: Any) -> dict[Any, list[Array]]:
    """For each type of number in a record: where those fields lie, their names, and their bounds."""
    rows: dict[Any, list[Any]] = {}
    for leaf in record.leaves():
        dtype = np.dtype(np.uint8) if leaf.dtype == np.bool_ else leaf.dtype
        rows.setdefault(dtype, []).append((leaf.offset // dtype.itemsize, leaf.name, leaf.low, leaf.high))
    return {dtype: [np.array(column) for column in zip(*found, strict=True)] for dtype, found in rows.items()}
