"""Compiled twins of the operations in `lanes`. They are LLVM's own vectors, so they suit any processor."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model, typeof_impl

from kq_env.native import lanes
from kq_env.native.lanes import LANES, Shape, Shuffle
from kq_env.native.primitives import element, twin

_WINDOW = 16  # elements of four bytes that are loaded at once


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        super().__init__(f"lanes_{shape.lanes}x{shape.bits}")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.IntType(kind.shape.bits), kind.shape.lanes))


class ShapeType(types.Dummy):  # type: ignore[misc]
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        super().__init__(repr(shape))


class ShuffleType(types.Dummy):  # type: ignore[misc]
    def __init__(self, shuffle: Shuffle) -> None:
        self.shuffle = shuffle
        super().__init__(f"shuffle {shuffle.places} {shuffle.filler}")


register_model(ShapeType)(models.OpaqueModel)
register_model(ShuffleType)(models.OpaqueModel)
typeof_impl.register(Shape)(lambda value, context: ShapeType(value))
typeof_impl.register(Shuffle)(lambda value, context: ShuffleType(value))
_BYTES = LanesType(Shape(LANES, 8))


def _gives_bytes(*args: Any) -> Any:
    return _BYTES


def _gives_alike(first: Any, *args: Any) -> Any:
    return first


def _shuffle(builder: Any, first: Any, second: Any, places: Iterable[int]) -> Any:
    places = list(places)
    return builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(places))(places))


def _repeated(builder: Any, number: Any, count: int = LANES, word: Any = cgutils.int8_t) -> Any:
    blank = ir.VectorType(word, count)(None)
    first = builder.insert_element(blank, builder.trunc(number, word), cgutils.int32_t(0))
    return _shuffle(builder, first, blank, [0] * count)


def _alike(builder: Any, like: Any, number: Any) -> Any:
    return _repeated(builder, number, like.type.count, like.type.element)


def _load(builder: Any, start: Any, count: int, word: Any = cgutils.int8_t) -> Any:
    return builder.load(builder.bitcast(start, ir.VectorType(word, count).as_pointer()), align=1)


def _resized(builder: Any, words: Any, word: Any) -> Any:
    if words.type.element == word:
        return words
    resize = builder.zext if word.width > words.type.element.width else builder.trunc
    return resize(words, ir.VectorType(word, words.type.count))


def _is_nonzero(builder: Any, words: Any) -> Any:
    count = words.type.count * words.type.element.width // 64
    words = builder.bitcast(words, ir.VectorType(cgutils.intp_t, count))
    name, kind = f"llvm.vector.reduce.or.v{count}i64", ir.FunctionType(cgutils.intp_t, [words.type])
    merged = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [words])
    return builder.icmp_unsigned("!=", merged, merged.type(0))


@twin(lanes.all_of, _gives_bytes)
def _all_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _repeated(builder, args[0])


@twin(lanes.zeros, lambda shape: LanesType(shape.shape))
def _zeros(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.get_constant_null(signature.return_type)


@twin(lanes.filled, _gives_alike)
def _filled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _alike(builder, *args)


@twin(lanes.only, _gives_alike)
def _only(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    like, lane, word = args
    chosen = builder.icmp_unsigned("==", like.type(list(range(like.type.count))), _alike(builder, like, lane))
    return builder.select(chosen, _alike(builder, like, word), like.type(None))


@twin(lanes.gathered, _gives_bytes)
def _gathered(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Whole elements are lined up first, which takes AVX2 far fewer instructions than moving their bytes one by one."""
    array, index, _, first, end = args
    shuffle = signature.args[2].shuffle
    [byte] = {place % 4 for place in shuffle.places if place is not None}
    wanted = sorted({place // 4 for place in shuffle.places if place is not None})
    room = 1 << (len(wanted) - 1).bit_length()
    zeros = context.insert_unique_const(builder.module, "blank_window", cgutils.make_bytearray(bytes(4 * _WINDOW)))
    lined_up, left = ir.VectorType(cgutils.int32_t, room)(None), wanted
    while left:
        near = [each for each in left if each < left[0] + _WINDOW]
        low, high = (builder.add(index, index.type(each)) for each in (near[0], near[-1]))
        start, _ = element(context, builder, signature.args[0], array, low)
        if not near[0] <= 0 <= near[-1]:
            blank = builder.icmp_signed("<", high, first) if near[0] < 0 else builder.icmp_signed(">=", low, end)
            start = builder.select(blank, builder.bitcast(zeros, start.type), start)
        window, padded = _load(builder, start, _WINDOW, cgutils.int32_t), [*wanted, *[None] * (room - len(wanted))]
        placed = _shuffle(builder, window, window, (each - near[0] if each in near else 0 for each in padded))
        lined_up = _shuffle(builder, lined_up, placed, (at + room * (each in near) for at, each in enumerate(padded)))
        left = left[len(near) :]
    picked = _resized(builder, builder.lshr(lined_up, lined_up.type(8 * byte)), cgutils.int8_t)
    places = [*shuffle.places, *[None] * (LANES - len(shuffle.places))]
    filler = _repeated(builder, cgutils.intp_t(shuffle.filler), room)
    return _shuffle(builder, picked, filler, (room if at is None else wanted.index(at // 4) for at in places))


@twin(lanes.shuffled, _gives_alike)
def _shuffled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    shuffle = signature.args[1].shuffle
    places = [*shuffle.places, *[None] * (LANES - len(shuffle.places))]
    filler = _repeated(builder, cgutils.intp_t(shuffle.filler))
    return _shuffle(builder, args[0], filler, [LANES + lane if at is None else at for lane, at in enumerate(places)])


@twin(lanes.store)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, words = signature.args[0], args[1]
    count = min(array.nitems, words.type.count)
    words, step = _resized(builder, words, ir.IntType(array.dtype.bitwidth)), 256 // array.dtype.bitwidth
    for first in range(0, count, step):
        start, _ = element(context, builder, array, args[0], cgutils.intp_t(first))
        part = _shuffle(builder, words, words, range(first, min(count, first + step)))
        builder.store(part, builder.bitcast(start, part.type.as_pointer()), align=1)
    return context.get_dummy_value()


@twin(lanes.load, lambda array, like: like)
def _load_all(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, _ = element(context, builder, signature.args[0], args[0], cgutils.intp_t(0))
    words = _load(builder, start, args[1].type.count, ir.IntType(signature.args[0].dtype.bitwidth))
    return _resized(builder, words, args[1].type.element)


@twin(lanes.either, _gives_alike)
def _either(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.or_(*args)


@twin(lanes.both, _gives_alike)
def _both(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(*args)


@twin(lanes.without, _gives_alike)
def _without(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(args[0], builder.not_(args[1]))


@twin(lanes.any_set, lambda *_: types.boolean)
def _any_set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _is_nonzero(builder, args[0])


@twin(lanes.inverted, _gives_alike)
def _inverted(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.not_(args[0])


@twin(lanes.bits_up, _gives_alike)
def _bits_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.shl(args[0], args[0].type(1))


@twin(lanes.bits_down, _gives_alike)
def _bits_down(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.lshr(args[0], args[0].type(1))


@twin(lanes.lanes_up, _gives_alike)
def _lanes_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = args[0].type.count
    return _shuffle(builder, args[0].type(None), args[0], range(count - 1, 2 * count - 1))


@twin(lanes.lanes_down, _gives_alike)
def _lanes_down(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _shuffle(builder, args[0], args[0].type(None), range(1, args[0].type.count + 1))


@twin(lanes.added, _gives_alike)
def _added(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(args[0].type, [args[0].type] * 2)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.uadd.sat.v{LANES}i8"), args)


@twin(lanes.least, _gives_alike)
def _least(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", *args), *args)


@twin(lanes.most, _gives_alike)
def _most(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", *args), *args)


@twin(lanes.masked, _gives_alike)
def _masked(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(args[0], _alike(builder, args[0], builder.and_(args[1], args[1].type(lanes.FULL))))


@twin(lanes.flagged, _gives_alike)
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


@twin(lanes.overlap, lambda *_: types.boolean)
def _overlap(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    runs = []
    for kind, array, start in zip(signature.args[:4:2], args[:4:2], args[1:4:2], strict=True):
        if context.enable_boundscheck:
            count = context.make_array(kind)(context, builder, array).nitems
            for index in (start, builder.add(start, start.type(lanes.RUN - 1))):
                cgutils.do_boundscheck(context, builder, index, count, 0)
        runs.append(_load(builder, element(context, builder, kind, array, start)[0], lanes.RUN, cgutils.intp_t))
    return _is_nonzero(builder, builder.and_(builder.lshr(runs[0], _alike(builder, runs[0], args[4])), runs[1]))
