"""Any record as JSON, and back. The shape and its checks follow from the record's own fields and bounds.

A field that is zero is left out, unless it has another default, and so is the empty end of an array. Writing changes
only what is given.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from pydantic import Field, StrictBool, StrictInt, with_config
from typing_extensions import TypeAliasType, TypedDict

from kq_env.arena.grid import NOWHERE, SQUARES
from kq_env.interchange.scene import at
from kq_env.interchange.shapes import CLOSED, At, FieldError
from kq_env.native import Record, records

Locate = Callable[[Sequence[int]], int]  # from [x, y] to a square; it refuses one that is off the map


def table_shape(name: str, keys: Mapping[str, Any], about: str | None = None, total: bool = False) -> Any:
    shape = TypedDict(name, keys, total=total)  # type: ignore[misc]
    shape.__doc__ = about
    return with_config(CLOSED)(shape)


class Codec(Protocol):
    """For one element of a field. `write` is given only JSON that has `shape`."""

    shape: Any

    def read(self, value: Any) -> Any: ...

    def write(self, holder: Any, key: Any, given: Any, locate: Locate) -> None:
        """Set `holder[key]`."""


class _Plain:
    def __init__(self, shape: Any) -> None:
        self.shape = shape

    def read(self, value: Any) -> Any:
        return value

    def write(self, holder: Any, key: Any, given: Any, locate: Locate) -> None:
        holder[key] = given


class _Kind:
    def __init__(self, title: str, names: Sequence[str], low: int) -> None:
        self.shape = TypeAliasType(title, Literal[tuple(names)])
        self._names = dict(enumerate(names, low))
        self._numbers = {name: number for number, name in self._names.items()}

    def read(self, value: int) -> str:
        return self._names[value]

    def write(self, holder: Any, key: Any, given: str, locate: Locate) -> None:
        holder[key] = self._numbers[given]


class _Square:
    shape: Any = At | None

    def read(self, value: int) -> list[int] | None:
        return None if value == NOWHERE else at(value)

    def write(self, holder: Any, key: Any, given: Any, locate: Locate) -> None:
        holder[key] = NOWHERE if given is None else locate(given)


class _List:
    def __init__(self, element: Codec, count: int) -> None:
        self.shape: Any = Annotated[list[element.shape], Field(max_length=count)]  # type: ignore[name-defined]
        self._element = element

    def read(self, array: Any) -> list[Any]:
        used = -(-len(bytes(getattr(array, "raw", array)).rstrip(b"\0")) // array.itemsize)
        return [self._element.read(array[index]) for index in range(used)]

    def write(self, holder: Any, key: Any, given: Any, locate: Locate) -> None:
        array = holder[key]
        for index, each in enumerate(given):
            _write(self._element, array, index, each, locate, f"[{index}]")


class _BySquare:
    """An array with an element for every square."""

    def __init__(self, title: str, element: Codec) -> None:
        entry = table_shape(title, {"at": At, "value": element.shape}, total=True)
        self.shape: Any = Annotated[list[entry], Field(max_length=SQUARES)]  # type: ignore[valid-type]
        self._element = element

    def read(self, array: Any) -> list[Any]:
        used = np.frombuffer(getattr(array, "raw", array), np.uint8).reshape(SQUARES, -1).any(axis=1)
        return [{"at": at(each), "value": self._element.read(array[each])} for each in np.flatnonzero(used).tolist()]

    def write(self, holder: Any, key: Any, given: Any, locate: Locate) -> None:
        array = holder[key]
        for index, each in enumerate(given):
            try:
                self._element.write(array, locate(each["at"]), each["value"], locate)
            except FieldError as error:
                raise error.within(f"[{index}]") from None


class _Fields:
    """A record's fields, by subscript."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def __getitem__(self, name: str) -> Any:
        return getattr(self._record, name)

    def __setitem__(self, name: str, value: int) -> None:
        setattr(self._record, name, value)


class RecordCodec:
    """`names` gives names to fields that declare none."""

    def __init__(
        self,
        title: str,
        record: type[Record],
        skip: Collection[str] = (),
        names: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._fields = {name: field for name, field in record.fields.items() if name not in skip}
        self._offsets = record.offsets
        self.defaults = {name: field.default for name, field in self._fields.items() if field.default}
        self._codecs = {
            name: _codec(title + name.title().replace("_", ""), field, (names or {}).get(name, field.names))
            for name, field in self._fields.items()
        }
        self.shape = table_shape(title, {name: codec.shape for name, codec in self._codecs.items()})

    def read(self, record: Record) -> dict[str, Any]:
        return {
            name: self._codecs[name].read(getattr(record, name))
            for name, field in self._fields.items()
            if field.default or bytes(record.raw[self._offsets[name] : self._offsets[name] + field.size]).strip(b"\0")
        }

    def set_defaults(self, record: Record) -> None:
        for name, value in self.defaults.items():
            setattr(record, name, value)

    def write(self, holder: Any, key: Any, given: Mapping[str, Any], locate: Locate) -> None:
        self.update(holder[key], given, locate)

    def update(self, record: Record, given: Mapping[str, Any], locate: Locate) -> None:
        """Change the fields that are given, and leave the rest."""
        fields = _Fields(record)
        for name, value in given.items():
            _write(self._codecs[name], fields, name, value, locate, name)


def _write(codec: Codec, holder: Any, key: Any, given: Any, locate: Locate, field: str) -> None:
    try:
        codec.write(holder, key, given, locate)
    except FieldError as error:
        raise error.within(field) from None


def _codec(title: str, field: records.Field, names: Sequence[str]) -> Codec:
    element: Codec
    if field.record is not None:
        element = RecordCodec(title, field.record)
        if element.defaults:
            raise TypeError(f"{field.record.__name__}: only a world's or a fighter's own fields can have a default")
    elif field.element == np.bool_:
        element = _Plain(StrictBool)
    elif names:
        element = _Kind(title, list(names)[: field.high - field.low + 1], field.low)
    elif (field.low, field.high) == (0, SQUARES - 1):
        element = _Square()
    else:
        element = _Plain(Annotated[StrictInt, Field(ge=field.low, le=field.high)])
    if field.count is None:
        return element
    return _BySquare(f"{title}Entry", element) if field.count == SQUARES else _List(element, field.count)
