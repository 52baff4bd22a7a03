"""Compiled twins of the operations in `lanes`. They are LLVM's own vectors, so they suit any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model, typeof_impl

from kq_env.native import lanes
from kq_env.native.lanes import LANES, Shuffle
from kq_env.native.primitives import element, twin

_WINDOW = 64  # bytes loaded at once
_WORDS = ir.VectorType(cgutils.int32_t, LANES // 4)


class LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(cgutils.int8_t, LANES))


class ShuffleType(types.Dummy):  # type: ignore[misc]
    def __init__(self, shuffle: Shuffle) -> None:
        self.shuffle = shuffle
        super().__init__(f"shuffle {shuffle.places} {shuffle.filler}")


register_model(ShuffleType)(models.OpaqueModel)
typeof_impl.register(Shuffle)(lambda value, context: ShuffleType(value))
_LANES = LanesType("lanes")


def _gives_lanes(*args: Any) -> Any:
    return _LANES


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(places))(places))


def _repeated(builder: Any, number: Any, count: int = LANES) -> Any:
    blank = ir.VectorType(cgutils.int8_t, count)(None)
    first = builder.insert_element(blank, builder.trunc(number, cgutils.int8_t), cgutils.int32_t(0))
    return _shuffle(builder, first, blank, [0] * count)


def _load(builder: Any, start: Any, count: int) -> Any:
    return builder.load(builder.bitcast(start, ir.VectorType(cgutils.int8_t, count).as_pointer()), align=1)


@twin(lanes.all_of, _gives_lanes)
def _all_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _repeated(builder, args[0])


@twin(lanes.gathered, _gives_lanes)
def _gathered(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, _ = element(context, builder, signature.args[0], args[0], args[1])
    shuffle = signature.args[2].shuffle
    result = _repeated(builder, cgutils.intp_t(shuffle.filler))
    wanted = {lane: place for lane, place in enumerate(shuffle.places) if place is not None}
    while wanted:
        first = min(wanted.values())
        near = {lane: wanted.pop(lane) - first for lane in list(wanted) if wanted[lane] < first + _WINDOW}
        window = _load(builder, builder.gep(start, [cgutils.intp_t(first)]), _WINDOW)
        placed = _shuffle(builder, window, window, [near.get(lane, 0) for lane in range(LANES)])
        result = _shuffle(builder, result, placed, [lane + LANES * (lane in near) for lane in range(LANES)])
    return result


@twin(lanes.shuffled, _gives_lanes)
def _shuffled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    shuffle = signature.args[1].shuffle
    places = [*shuffle.places, *[None] * (LANES - len(shuffle.places))]
    filler = _repeated(builder, cgutils.intp_t(shuffle.filler))
    return _shuffle(builder, args[0], filler, [LANES + lane if at is None else at for lane, at in enumerate(places)])


@twin(lanes.store)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, size = signature.args[0], signature.args[0].dtype.bitwidth // 8
    for first in range(0, array.nitems * size, 32):
        start, _ = element(context, builder, array, args[0], cgutils.intp_t(first // size))
        part = _shuffle(builder, args[1], args[1], list(range(first, first + 32)))
        builder.store(part, builder.bitcast(start, part.type.as_pointer()), align=1)
    return context.get_dummy_value()


@twin(lanes.load, _gives_lanes)
def _load_all(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(builder, element(context, builder, signature.args[0], args[0], cgutils.intp_t(0))[0], LANES)


@twin(lanes.either, _gives_lanes)
def _either(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.or_(*args)


@twin(lanes.both, _gives_lanes)
def _both(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(*args)


@twin(lanes.without, _gives_lanes)
def _without(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(args[0], builder.not_(args[1]))


@twin(lanes.any_set, lambda *_: types.boolean)
def _any_set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.bitcast(args[0], _WORDS)
    name, kind = f"llvm.vector.reduce.or.v{_WORDS.count}i32", ir.FunctionType(_WORDS.element, [_WORDS])
    merged = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [words])
    return builder.icmp_unsigned("!=", merged, merged.type(0))


@twin(lanes.words_up, _gives_lanes)
def _words_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(args[0], _WORDS), _WORDS(1)), args[0].type)


@twin(lanes.words_down, _gives_lanes)
def _words_down(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(builder.lshr(builder.bitcast(args[0], _WORDS), _WORDS(1)), args[0].type)


@twin(lanes.added, _gives_lanes)
def _added(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(args[0].type, [args[0].type] * 2)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.uadd.sat.v{LANES}i8"), args)


@twin(lanes.least, _gives_lanes)
def _least(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", *args), *args)


@twin(lanes.masked, _gives_lanes)
def _masked(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(args[0], _repeated(builder, args[1]))


@twin(lanes.flagged, _gives_lanes)
def _flagged(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    zero = args[0].type(None)
    found = builder.icmp_unsigned("!=", builder.and_(args[0], _repeated(builder, args[1])), zero)
    return builder.select(found, _repeated(builder, args[2]), zero)


@twin(lanes.bits_between, lambda *_: types.int64)
def _bits_between(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    found = _load(builder, element(context, builder, signature.args[0], args[0], args[1])[0], 32)
    low, high = (_repeated(builder, bound, 32) for bound in args[2:])
    between = builder.and_(builder.icmp_unsigned(">=", found, low), builder.icmp_unsigned("<", found, high))
    return builder.zext(builder.bitcast(between, cgutils.int32_t), ir.IntType(64))
