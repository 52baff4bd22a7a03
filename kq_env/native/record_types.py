"""Records as compiled code sees them: their Numba types, and how a field is reached."""

import functools
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, lower_getattr_generic, lower_setattr_generic, models, register_model, unbox

from kq_env.native.cache import digest
from kq_env.native.records import CUTS, Field, Record

_START, _COUNT, _STRIDE = range(3)  # what `CUTS` holds for each elastic field
_ARRAY_DATA, _ARRAY_SHAPE, _ARRAY_STRIDES = 4, 5, 6  # members of Numba's array structure


class RecordType(types.Record):  # type: ignore[misc]
    """One type serves a record and all its `fitted` forms, so they share their machine code."""

    def __init__(self, record: type[Record]) -> None:
        kinds = {name: _field_type(field) for name, field in record.fields.items()}
        fields = [(name, {"type": kind, "offset": record.offsets[name]}) for name, kind in kinds.items()]
        super().__init__(fields, record.dtype.itemsize, True)
        self.public_size, self.floating = record.public_size, record.floating
        self.cuts = record.cuts_offset
        # Numba's own name spells out every nested field, and it is hashed, compared and printed all the time.
        self.name: str = f"{record.__name__}_{digest([], self.name, self.public_size, self.floating, self.cuts)}"

    def __repr__(self) -> str:
        return self.name

    def typeof(self, key: str) -> Any:
        kind = super().typeof(key)
        return Records(kind.dtype) if isinstance(kind, types.Array) and _is_elastic(kind.dtype) else kind

    def describes(self, other: Any) -> bool:
        """Whether this can stand for the type that Numba gives to some NumPy record."""
        names = self.fields.keys() | ({CUTS} if self.floating else set())
        return isinstance(other, types.Record) and other.fields.keys() == names and all(
            (name in self.floating or field.offset == other.offset(name)) and _describes(field.type, other.typeof(name))
            for name, field in self.fields.items()
        )  # fmt: skip


class Records(types.Array):  # type: ignore[misc]
    """An array of records, which may be fitted. One team's views are strided in a batch, so any stride will do."""

    def __init__(self, dtype: RecordType, readonly: bool = False) -> None:
        super().__init__(dtype, 1, "A", readonly, name=f"records({dtype}, {readonly})")

    def can_convert_from(self, typingctx: Any, other: Any) -> Any:
        fits = isinstance(other, types.Array) and other.ndim == 1 and other.mutable >= self.mutable
        return Conversion.safe if fits and self.dtype.describes(other.dtype) else None


register_model(RecordType)(models.RecordModel)
register_model(Records)(models.ArrayModel)
record_type = cast(Callable[[type[Record]], RecordType], functools.cache(RecordType))


def _is_elastic(kind: Any) -> bool:
    return isinstance(kind, RecordType) and bool(kind.floating)


def _field_type(field: Field) -> Any:
    element = from_dtype(field.element) if field.record is None else record_type(field.record)
    return element if field.count is None else types.NestedArray(element, (field.count,))


def _describes(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, types.Array):
        return isinstance(theirs, types.Array) and _describes(ours.dtype, theirs.dtype)
    return ours.describes(theirs) if isinstance(ours, RecordType) else bool(ours == theirs)


@unbox(Records)  # type: ignore[untyped-decorator]
def _unbox_records(kind: Records, array: Any, c: Any) -> Any:
    """As Numba does, but without insisting on the declared size."""
    native = c.context.make_array(kind)(c.context, c.builder)._getpointer()
    failed = c.pyapi.numba_array_adaptor(array, c.builder.bitcast(native, c.pyapi.voidptr))
    return NativeValue(c.builder.load(native), is_error=cgutils.is_not_null(c.builder, failed))


def offset_by(builder: Any, pointer: Any, offset: Any, kind: Any) -> Any:
    """The address so many bytes on, as that of a value of the LLVM type `kind`."""
    start = builder.bitcast(pointer, cgutils.voidptr_t)
    return builder.bitcast(builder.gep(start, [offset], inbounds=True), kind.as_pointer())


def _tagged(instruction: Any, tag: str | None) -> Any:
    """Tell LLVM that loads and stores with different tags never overlap. Otherwise any store makes it reread all."""
    if tag is not None:
        module, zero = instruction.module, ir.IntType(64)(0)
        kind = module.add_metadata([tag, module.add_metadata(["killquest"]), zero])
        instruction.set_metadata("tbaa", module.add_metadata([kind, kind, zero]))
    return instruction


def read(context: Any, builder: Any, kind: Any, pointer: Any, tag: str | None) -> Any:
    if isinstance(kind, types.Record):
        return pointer
    return context.data_model_manager[kind].from_data(builder, _tagged(builder.load(pointer), tag))


def write(context: Any, builder: Any, kind: Any, value: Any, pointer: Any, tag: str | None) -> None:
    stored = builder.store(context.data_model_manager[kind].as_data(builder, value), pointer)
    _tagged(stored, None if isinstance(kind, types.Record) else tag)


def array_value(context: Any, builder: Any, kind: Any, data: Any, shape: Any, strides: Any) -> Any:
    """Numba's structure for an array whose shape and strides are known when compiling."""
    structure = context.get_value_type(kind)
    members = [each(None) for each in structure.elements]
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    members[2:4] = cgutils.intp_t(functools.reduce(int.__mul__, shape)), cgutils.intp_t(size)
    members[_ARRAY_SHAPE:] = (structure.elements[_ARRAY_SHAPE](list(each)) for each in (shape, strides))
    return builder.insert_value(structure(members), builder.bitcast(data, members[_ARRAY_DATA].type), _ARRAY_DATA)


def address_in(builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """The address of an element of a one-dimensional array."""
    data = builder.extract_value(array, _ARRAY_DATA)
    if kind.layout == "C":
        return builder.gep(data, [index], inbounds=True)
    stride = builder.extract_value(array, [_ARRAY_STRIDES, 0])
    return offset_by(builder, data, builder.mul(index, stride), data.type.pointee)


def _fitted(builder: Any, kind: RecordType, record: Any, entry: int, declared: int) -> Any:
    """A declared offset or size, less what `Record.fitted` has cut from it."""
    cut = offset_by(builder, record, cgutils.intp_t(kind.cuts + 4 * entry), cgutils.int32_t)
    return builder.sub(cgutils.intp_t(declared), builder.zext(_tagged(builder.load(cut), CUTS), cgutils.intp_t))


def size_of(builder: Any, kind: Any, record: Any) -> Any:
    if _is_elastic(kind):
        return _fitted(builder, kind, record, 3 * len(kind.floating), kind.size)
    return cgutils.intp_t(kind.size)


def _address_of(context: Any, builder: Any, kind: RecordType, record: Any, name: str) -> Any:
    offset, field = cgutils.intp_t(kind.offset(name)), kind.typeof(name)
    if name in kind.floating[1:]:  # nothing before the first is ever cut
        offset = _fitted(builder, kind, record, 3 * kind.floating.index(name) + _START, kind.offset(name))
    element = field.dtype if isinstance(field, types.Array) else field
    return offset_by(builder, record, offset, context.get_data_type(element))


@lower_getattr_generic(RecordType)  # type: ignore[untyped-decorator]
def get_field(context: Any, builder: Any, kind: RecordType, record: Any, name: str) -> Any:
    declared, address = kind.fields[name].type, _address_of(context, builder, kind, record, name)
    if not isinstance(declared, types.Array):
        return read(context, builder, declared, address, f"{kind}.{name}")
    array = array_value(context, builder, kind.typeof(name), address, declared.shape, declared.strides)
    if name in kind.floating:
        entry = 3 * kind.floating.index(name)
        count = _fitted(builder, kind, record, entry + _COUNT, declared.shape[0])
        array = builder.insert_value(builder.insert_value(array, count, 2), count, [_ARRAY_SHAPE, 0])
        if _is_elastic(declared.dtype):
            stride = _fitted(builder, kind, record, entry + _STRIDE, declared.strides[0])
            array = builder.insert_value(array, stride, [_ARRAY_STRIDES, 0])
    return array


@lower_setattr_generic(RecordType)  # type: ignore[untyped-decorator]
def set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    field = kind.typeof(name)
    if isinstance(field, types.Array) or _is_elastic(field):
        raise TypeError(f"a rule cannot assign to all of {name}: use `copy_run` or `copy_record`")
    value = context.cast(builder, args[1], given, field)
    write(context, builder, field, value, _address_of(context, builder, kind, args[0], name), f"{kind}.{name}")
