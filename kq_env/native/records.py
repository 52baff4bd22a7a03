"""Fixed-size state, declared once.

A `Record` class gives a NumPy dtype for compiled code, the true bounds of every field, and a Python object over the
same bytes. That object hands out Python integers, so uncompiled rules do the 64-bit arithmetic of compiled ones, and
it refuses a value outside its field's bounds.
"""

import struct
from collections.abc import Iterator, MutableSequence, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = MutableSequence[int]
CACHE_LINE = 64  # bytes
_LARGE = 1024  # bytes: a field of this size starts on a cache line
Row = TypeVar("Row", bound=tuple[Any, ...])


class Leaf(NamedTuple):
    """One number in a record, however deeply nested."""

    name: str  # such as "enemies.2.dx"
    offset: int
    dtype: np.dtype[Any]
    low: int
    high: int


class Field:
    """What a record knows about one of its fields. Arrays and nested records are wrapped once, on first use."""

    names: Sequence[str] = ()
    default = 0

    def __init__(self, element: np.dtype[Any], count: int | None, public: bool, bounds: tuple[int, int]) -> None:
        self.element, self.count, self.public = element, count, public
        self.low, self.high = bounds
        self.record = record_class(element)
        self.size = element.itemsize * (count or 1)
        self.alignment = CACHE_LINE if self.size >= _LARGE else element.alignment

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: "Record", owner: type) -> Any:
        start = holder.offsets[self.name]
        raw = holder.raw[start : start + self.size]
        value: Any
        if self.record is None:
            value = raw.cast(self.element.char)  # type: ignore[arg-type]
        else:
            value = self.record(raw) if self.count is None else Records(self.record, raw)
        holder.__dict__[self.name] = value
        return value


class Number(Field):
    def __init__(self, element: np.dtype[Any], public: bool, bounds: tuple[int, int]) -> None:
        super().__init__(element, None, public, bounds)
        self._codec = struct.Struct(element.char)

    def __get__(self, holder: "Record", owner: type) -> Any:
        return self._codec.unpack_from(holder.raw, holder.offsets[self.name])[0]

    def __set__(self, holder: "Record", value: int) -> None:
        if not self.low <= value <= self.high:
            raise OverflowError(f"{type(holder).__name__}.{self.name} = {value} is outside {self.low}..{self.high}")
        self._codec.pack_into(holder.raw, holder.offsets[self.name], int(value))


def span(
    low: int, high: int, count: int | None = None, *, public: bool = False, names: Sequence[str] = (), default: int = 0
) -> Any:
    """A whole number from `low` to `high`, or an array of `count` of them, in the smallest type that fits.

    If the number is a kind, `names` has a word for each value from `low` up, which the JSON protocol uses instead.
    `default` is what a single number of a world or a fighter is when a JSON view leaves it out. It does not affect
    new records, which are all zeros.
    """
    if default and (count is not None or not low <= default <= high):
        raise ValueError(f"a default needs a single number, and must be from {low} to {high}")
    kinds = (np.int8, np.uint8, np.int16, np.int32, np.uint32, np.int64)
    element = np.dtype(next(kind for kind in kinds if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max))
    field = Number(element, public, (low, high)) if count is None else Field(element, count, public, (low, high))
    field.names, field.default = names, default
    return field


def flag(*, public: bool = False) -> Any:
    """A truth value."""
    return Number(np.dtype(np.bool_), public, (0, 1))


def one(record: type["Record"], *, public: bool = False) -> Any:
    """A nested record."""
    return Field(record.dtype, None, public, (0, 0))


def many(record: type["Record"], count: int, *, public: bool = False) -> Any:
    """An array of nested records."""
    return Field(record.dtype, count, public, (0, 0))


class Record:
    """Subclass and declare fields with `span`, `flag`, `one` and `many`. A subclass may add or replace fields.

    Fields marked `public` come first in memory, so showing a record to an enemy is one short copy.
    """

    dtype: ClassVar[np.dtype[np.void]]
    fields: ClassVar[dict[str, Field]] = {}
    offsets: ClassVar[dict[str, int]]
    public_size: ClassVar[int]
    grain: ClassVar[int] = 1  # its size is a multiple of this

    def __init_subclass__(cls) -> None:
        declared = cls.fields | {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        # Small fields before large ones keeps the busy numbers on a few cache lines.
        layout = sorted(declared.values(), key=lambda field: (not field.public, field.size > CACHE_LINE))
        cls.fields, cls.offsets, end = declared, {}, 0
        for field in layout:
            cls.offsets[field.name] = _rounded_up(end, field.alignment)
            end = cls.offsets[field.name] + field.size
        parts = {
            "names": [field.name for field in layout],
            "formats": [(field.element, () if field.count is None else (field.count,)) for field in layout],
            "offsets": list(cls.offsets.values()),
            "itemsize": _rounded_up(end, max(cls.grain, *(field.alignment for field in layout))),
        }
        cls.dtype = np.dtype(parts, align=True, metadata={"record": cls})  # type: ignore[call-overload]
        cls.public_size = max((cls.offsets[each.name] + each.size for each in layout if each.public), default=0)

    def __init__(self, raw: memoryview | None = None) -> None:
        """A record over the given bytes, or a new one full of zeros."""
        self.raw = memoryview(bytearray(self.dtype.itemsize)) if raw is None else raw

    @classmethod
    def at(cls, array: NDArray[np.void], index: int) -> Self:
        """Element `index` of a NumPy array of these records. Changes write through."""
        return cls(array[index : index + 1].view(np.uint8).data)

    @classmethod
    def array(cls, count: int) -> NDArray[np.void]:
        """A NumPy array of these records, all zeros, starting on a cache line."""
        size = count * cls.dtype.itemsize
        room = np.zeros(size + CACHE_LINE, np.uint8)
        start = -room.ctypes.data % CACHE_LINE
        return room[start : start + size].view(cls.dtype)

    def as_array(self) -> NDArray[np.void]:
        """This record as a NumPy array of one element, sharing its bytes."""
        return np.frombuffer(self.raw, self.dtype)

    @classmethod
    @cache
    def leaves(cls) -> tuple[Leaf, ...]:
        """Every number in the record, in memory order."""
        return tuple(sorted(_leaves(cls, "", 0), key=lambda leaf: leaf.offset))


class Records(Sequence[Any]):
    """An array of records inside another."""

    def __init__(self, record: type[Record], raw: memoryview) -> None:
        self.raw, self.itemsize = raw, record.dtype.itemsize
        self._record = record
        self._wrapped: dict[int, Record] = {}

    def __len__(self) -> int:
        return len(self.raw) // self.itemsize

    def __getitem__(self, index: Any) -> Any:
        if index not in self._wrapped:
            if not 0 <= index < len(self):
                raise IndexError(f"{self._record.__name__} {index} of {len(self)}")
            self._wrapped[index] = self._record(self.raw[index * self.itemsize : (index + 1) * self.itemsize])
        return self._wrapped[index]


def _rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def record_class(dtype: np.dtype[Any]) -> type[Record] | None:
    """The class that declared a dtype, if it is a record's."""
    return None if dtype.metadata is None else dtype.metadata.get("record")


def _leaves(record: type[Record], prefix: str, base: int) -> Iterator[Leaf]:
    for name, field in record.fields.items():
        for index in range(field.count or 1):
            path = prefix + name + ("" if field.count is None else f".{index}")
            offset = base + record.offsets[name] + index * field.element.itemsize
            if field.record is None:
                yield Leaf(path, offset, field.element, field.low, field.high)
            else:
                yield from _leaves(field.record, path + ".", offset)


def table(rows: Sequence[Row]) -> Sequence[Row]:
    """Named tuples as a constant that rules can read, compiled or not: `GUNS[kind].range`.

    Only whole-number and truth columns are kept, so a row may also carry its name for Python to use.
    """
    first: Any = rows[0]
    columns = [name for name in first._fields if isinstance(getattr(first, name), int)]
    dtype = np.dtype((np.record, [(name, np.int64) for name in columns]), align=True)
    if clash := [name for name in columns if hasattr(np.record, name)]:
        raise TypeError(f"NumPy records already have an attribute {clash[0]!r}: rename the column")
    packed: Any = np.array([tuple(getattr(row, name) for name in columns) for row in rows], dtype)
    result: Sequence[Row] = packed
    return result
