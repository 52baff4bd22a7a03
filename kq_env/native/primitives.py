"""Compiled twins of the operations in `memory`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model, typeof_impl

from kq_env.native import memory
from kq_env.native.record_types import record_type, size_of
from kq_env.native.records import Record

Emit = Callable[[Any, Any, Any, Any], Any]


class RecordClass(types.Dummy):  # type: ignore[misc]
    """The type of a `Record` class named in a rule, as in `scratch(Flood)`."""

    def __init__(self, record: type[Record]) -> None:
        self.instance = record_type(record)
        super().__init__(f"class {self.instance}")


register_model(RecordClass)(models.OpaqueModel)
_typeof_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)  # type: ignore[untyped-decorator]
def _typeof_record_class(value: type, context: Any) -> Any:
    return RecordClass(value) if issubclass(value, Record) else _typeof_class(value, context)


def widened(kind: Any) -> Any:
    """Every whole number is passed as 64 bits, so a function is compiled once, however it is called."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def twin(function: Callable[..., Any], result: Callable[..., Any] = lambda *_: types.none) -> Callable[[Emit], None]:
    def register(emit: Emit) -> None:

        @infer_global(function)
        class Typing(AbstractTemplate):  # type: ignore[misc]
            def generic(self, args: Any, keywords: Any) -> Any:
                return result(*args)(*map(widened, args))

        lower_builtin(function, types.VarArg(types.Any))(emit)

    return register


def element(context: Any, builder: Any, kind: Any, value: Any, index: Any) -> tuple[Any, Any]:
    """The address of an element along an array's first axis, and the element's size in bytes."""
    array = context.make_array(kind)(context, builder, value)
    size = index.type(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    for axis in range(1, kind.ndim):
        size = builder.mul(size, builder.extract_value(array.shape, axis))
    stride = size if kind.layout == "C" else builder.extract_value(array.strides, 0)
    return builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [builder.mul(index, stride)]), size


def _copy(context: Any, builder: Any, target: Any, source: Any, size: Any) -> Any:
    cgutils.raw_memcpy(builder, target, source, size, 1)
    return context.get_dummy_value()


@twin(memory.copy_record)
def _copy_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _copy(context, builder, args[0], args[1], size_of(builder, signature.args[1], args[1]))


@twin(memory.copy_public)
def _copy_public(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _copy(context, builder, args[0], args[1], cgutils.intp_t(signature.args[1].public_size))


@twin(memory.copy_front)
def _copy_front(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    whole = size_of(builder, signature.args[1], args[1])
    size = builder.select(builder.icmp_unsigned("<", args[2], whole), args[2], whole)
    return _copy(context, builder, args[0], args[1], size)


@twin(memory.copy_run)
def _copy_run(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    source, size = element(context, builder, signature.args[2], args[2], args[3])
    array = context.make_array(signature.args[0])(context, builder, args[0])
    target = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [builder.mul(args[1], size)])
    return _copy(context, builder, target, source, builder.mul(size, args[4]))


@twin(memory.fill)
def _fill(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, size = element(context, builder, signature.args[0], args[0], args[1])
    cgutils.memset(builder, start, builder.mul(size, args[2]), builder.trunc(args[3], cgutils.int8_t))
    return context.get_dummy_value()


@twin(memory.wipe)
def _wipe(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


@twin(memory.scratch, lambda record: record.instance)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(context.get_data_type(signature.return_type))
    space.align = 32
    return space


@twin(memory.lowest_bit, lambda bits: types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(1))


@twin(memory.count_bits, lambda bits: types.int64)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@twin(memory.spread_bits)
def _spread_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, _ = element(context, builder, signature.args[0], args[0], args[1])
    bits = builder.bitcast(builder.trunc(args[2], cgutils.int32_t), ir.VectorType(ir.IntType(1), 32))
    spread = builder.zext(bits, ir.VectorType(cgutils.int8_t, 32))
    builder.store(spread, builder.bitcast(start, spread.type.as_pointer()), align=1)
    return context.get_dummy_value()


@twin(memory.prefetch)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, _ = element(context, builder, signature.args[0], args[0], args[1])
    word = cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [start.type, word, word, word])
    intrinsic = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(intrinsic, [builder.gep(start, [args[2]]), word(0), word(3), word(1)])  # read, keep, data
    return context.get_dummy_value()


@twin(memory.claim, lambda *_: types.int64)
def _claim(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    counter, _ = element(context, builder, signature.args[0], args[0], args[1])
    return builder.atomic_rmw("add", builder.bitcast(counter, args[2].type.as_pointer()), args[2], "seq_cst")
