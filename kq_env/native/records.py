"""Fixed-size state, declared once.

A `Record` class gives a NumPy dtype for compiled code, the true bounds of every field, and a Python object over the
same bytes. That object hands out Python integers, so uncompiled rules do the 64-bit arithmetic of compiled ones, and
it refuses a value outside its field's bounds.
"""

import struct
from collections.abc import Iterator, Mapping, MutableSequence, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = MutableSequence[int]
CACHE_LINE = 64  # bytes
_LARGE = 1024  # bytes: a field of this size starts on a cache line
# A field that only NumPy and compiled code see. It has what `Record.fitted` cut from each floating field's offset,
# count and stride, and then from the record's size. So a record that is all zeros is of the full size.
CUTS = "_cuts"
Counts: TypeAlias = tuple[tuple[str, int], ...]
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
    cuts_offset: ClassVar[int]
    grain: ClassVar[int] = 1  # its size is a multiple of this
    elastic: ClassVar[tuple[str, ...]] = ()  # the arrays that `fitted` may shorten
    floating: ClassVar[tuple[str, ...]]  # those, and the records that hold any. They come last in memory, in this order
    declared: ClassVar[type["Record"]]  # the class that this one was fitted from, or else itself

    def __init_subclass__(cls, counts: Counts = ()) -> None:
        cls.fields = cls.fields | {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        cls.declared = cls.declared if counts else cls
        holders = [name for name, field in cls.fields.items() if field.record and field.record.floating]
        cls.floating = tuple(dict.fromkeys([*holders, *cls.elastic]))
        # Small fields before large ones keeps the busy numbers on a few cache lines.
        fixed = {name: field for name, field in cls.fields.items() if name not in cls.floating}
        order = {name: (not field.public, 2 * (field.size > CACHE_LINE)) for name, field in fixed.items()}
        if cls.floating:
            fixed[CUTS], order[CUTS] = span(0, 2**31 - 1, 3 * len(cls.floating) + 1), (True, 1)
        layout = {name: fixed[name] for name in sorted(order, key=order.__getitem__)}
        layout |= {name: cls.fields[name] for name in cls.floating}
        offsets, end = {}, 0
        for name, field in layout.items():
            offsets[name] = _rounded_up(end, CACHE_LINE if name in cls.floating else field.alignment)
            end = offsets[name] + field.size
        grain = max(cls.grain, CACHE_LINE if cls.floating else 1, *(field.alignment for field in layout.values()))
        parts = {
            "names": list(layout),
            "formats": [(field.element, () if field.count is None else (field.count,)) for field in layout.values()],
            "offsets": list(offsets.values()),
            "itemsize": _rounded_up(end, grain),
        }
        metadata = {"record": cls.declared, "counts": counts}
        cls.dtype = np.dtype(parts, align=True, metadata=metadata)  # type: ignore[call-overload]
        cls.public_size = max((offsets[name] + each.size for name, each in layout.items() if each.public), default=0)
        cls.cuts_offset, cls.offsets = offsets.pop(CUTS, 0), offsets

    def __init__(self, raw: memoryview | None = None) -> None:
        """A record over the given bytes, or a new one full of zeros."""
        if raw is None:
            raw = memoryview(bytearray(self.dtype.itemsize))
            for start, cuts in self._cuts_within():
                raw[start : start + len(cuts)] = cuts.data
        self.raw = raw

    @classmethod
    def fitted(cls, counts: Mapping[str, int]) -> type[Self]:
        """This record with its `elastic` arrays, and those of the records in it, cut to at most `counts`, by name.

        Each such record notes what was cut from it, so the same compiled code serves every size. Only `array` and the
        constructor write that note: do not make one with `np.zeros`, or `wipe` it.
        """
        declared: Any = cls.declared  # mypy takes a record class for unhashable
        return cast(type[Self], _fitted(declared, tuple(sorted(counts.items()))))

    @classmethod
    def at(cls, array: NDArray[np.void], index: int) -> Self:
        """Element `index` of a NumPy array of these records, fitted or not. Changes write through."""
        record: Any = (cls.floating and record_class(array.dtype)) or cls
        return record(array[index : index + 1].view(np.uint8).data)  # type: ignore[no-any-return]

    @classmethod
    def array(cls, count: int) -> NDArray[np.void]:
        """A NumPy array of these records, all zeros, starting on a cache line."""
        size = count * cls.dtype.itemsize
        room = np.zeros(size + CACHE_LINE, np.uint8)
        first = -room.ctypes.data % CACHE_LINE
        room = room[first : first + size]
        for start, cuts in cls._cuts_within():
            room.reshape(count, cls.dtype.itemsize)[:, start : start + len(cuts)] = cuts
        return room.view(cls.dtype)

    @classmethod
    @cache
    def _cuts_within(cls) -> list[tuple[int, NDArray[np.uint8]]]:
        """Where `CUTS` lies in a fitted record and in each that it holds, and its bytes there."""
        whole, cuts, found = cls.declared, [], []
        if whole is cls:
            return []
        for name in cls.floating:
            was, now, start = whole.fields[name], cls.fields[name], cls.offsets[name]
            stride = now.element.itemsize
            cuts += [whole.offsets[name] - start, (was.count or 0) - (now.count or 0), was.element.itemsize - stride]
            for at, inner in now.record._cuts_within() if now.record else ():
                found += [(start + index * stride + at, inner) for index in range(now.count or 1)]
        own = np.array([*cuts, whole.dtype.itemsize - cls.dtype.itemsize], np.int32).view(np.uint8)
        return [(cls.cuts_offset, own), *found]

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
    """The class of a dtype, if it is a record's."""
    noted: Any = dtype.metadata or {}
    return noted.get("record") if not noted.get("counts") else _fitted(noted["record"], noted["counts"])


def fitted_to(dtype: np.dtype[Any]) -> dict[str, int]:
    """The counts that a record was fitted to, together with any record that it is part of."""
    noted: Any = dtype.metadata or {}
    return dict(noted.get("counts", ()))


@cache
def _fitted(record: Any, counts: Counts) -> type[Record]:
    if not counts:
        return cast(type[Record], record)
    limits, fields = dict(counts), {}
    for name in record.floating:
        field = record.fields[name]
        element = _fitted(field.record, counts).dtype if field.record and field.record.floating else field.element
        count = field.count and max(1, min(field.count, limits.get(name, field.count)))
        fields[name] = Field(element, count, field.public, (field.low, field.high))
    return type(record.__name__, (record,), {"__module__": record.__module__, **fields}, counts=counts)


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
