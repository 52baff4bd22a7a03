"""Numba's compiler, with short cuts for the little that rules are made of: fields, sums, tables and calls.

Numba works out every expression's type and machine code afresh, and keeps each temporary in memory for LLVM to tidy
away. Whatever has no short cut here goes the usual way.
"""

import functools
import hashlib
from collections import Counter
from types import FunctionType
from typing import Any

import llvmlite.ir
import numba
from numba import types
from numba.core import cgutils, codegen, compiler, ir, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target

from kq_env.native.record_types import RecordType, address_in, array_value, get_field, read, write

BOUNDS_CHECKED = bool(numba.config.BOUNDSCHECK)
# Instructions. LLVM would inline a rule of any size into its only caller, and optimise it again for each one above.
_WORTH_INLINING = 2000
_EXTREMES = {min: "<", max: ">"}
_RANGE, _ITERATOR, _NEXT = types.range_state64_type, types.range_iter64_type, types.Pair(types.int64, types.boolean)
_RANGES, _LOOPING = (_RANGE, _ITERATOR, _NEXT), ("getiter", "iternext", "pair_first", "pair_second")


class Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One rule or table as LLVM's text, neither optimised nor linked."""

    def __init__(self, outlined: bool = False) -> None:
        codegen.CodeLibrary.__init__(self, cpu_target.target_context.codegen(), "part")
        self._linking_libraries: list[Any] = []
        self._reload_init: set[Any] = set()  # Numba 0.63 sets this only in the initialiser that is skipped
        self.text, self.can_fail, self._outlined = "", False, outlined
        self.size = 0  # the instructions that it would add to a caller

    def add_ir_module(self, module: Any) -> None:
        self.size += sum(len(block.instructions) for function in module.functions for block in function.blocks)
        if self._outlined or self.size > _WORTH_INLINING:
            self.size = 0
            for function in module.functions:
                if function.blocks:
                    function.attributes.add("noinline")
        self.text = cgutils.normalize_ir_text(str(module))
        ends = (block.terminator for function in module.functions for block in function.blocks)
        self.can_fail = any(
            end.opname == "ret" and getattr(end.operands[0], "constant", 1) for end in ends if end.operands
        )

    def finalize(self) -> None:
        self._finalized = True


def call_part(context: Any, builder: Any, result: Any, args: Any) -> Any:
    """Call a translated rule, and look at its status only if it can raise an exception."""
    context.add_linking_libs([result.library])
    if isinstance(caller := context.active_code_library, Part):
        caller.size += result.library.size
    signature = result.signature
    if result.library.can_fail:
        return context.call_internal(builder, result.fndesc, signature, args)
    callee = builder.module.globals.get(result.fndesc.mangled_name)
    callee = callee or context.declare_function(builder.module, result.fndesc)
    returned, exception = (each.pointee for each in callee.function_type.args[:2])
    returned = cgutils.alloca_once(builder, returned, zfill=False)
    packed = context.get_arg_packer(signature.args).as_arguments(builder, args)
    builder.call(callee, [returned, exception.as_pointer()(None), *packed])
    return context.get_returned_value(builder, signature.return_type, builder.load(returned))


@functools.cache
def _table(data: bytes) -> tuple[str, Part]:
    """Numba would spell a table out wherever it is read."""
    name, part = f"table_{hashlib.sha256(data).hexdigest()[:16]}", Part()
    module, contents = part.create_ir_module(name), cgutils.make_bytearray(data)
    table = llvmlite.ir.GlobalVariable(module, contents.type, name)
    table.initializer, table.global_constant, table.align = contents, True, 64
    part.add_ir_module(module)
    return name, part


def _is_extreme(function: Any, args: Any) -> bool:
    """Whether this is `min` or `max` of numbers, which Numba would compile anew for each mix of types."""
    numbers = len(args) > 1 and all(isinstance(each, types.Integer | types.Float) for each in args)
    return numbers and isinstance(function, types.Function) and function.typing_key in _EXTREMES


def _is_range(function: Any) -> bool:
    return isinstance(function, types.Function) and function.typing_key is range


class _Remembering:
    """Numba's typing context, which is asked the same few questions many thousand times."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._calls: dict[Any, Any] = {}
        self._function_type = functools.cache(context.resolve_value_type)
        for name in ("resolve_getattr", "resolve_setattr", "resolve_setitem", "unify_pairs", "can_convert"):
            setattr(self, name, functools.cache(getattr(context, name)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        return (
            self._function_type(value) if isinstance(value, FunctionType) else self._context.resolve_value_type(value)
        )

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return self._context.resolve_function_type(function, args, keywords)
        if all(isinstance(each, types.Number | types.Boolean) for each in args):
            args = [types.unliteral(each) for each in args]
        if _is_range(function) and all(isinstance(each, types.Integer) for each in args):
            args = [types.int64] * len(args)
        key = (function, *args)
        if key not in self._calls:
            if _is_extreme(function, args):
                kind = self._context.unify_types(*args)
                self._calls[key] = kind(*[kind] * len(args))
            else:
                self._calls[key] = self._context.resolve_function_type(function, tuple(args), {})
        return self._calls[key]


class _Lower(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        """A variable that is set once, and is not read in an earlier block, needs no place in memory."""
        self._singly_assigned_vars: set[str] = set()
        self._blk_local_varmap: dict[str, Any] = {}
        self._values: dict[str, Any] = {}
        assigns = (each for block in self.blocks.values() for each in block.find_insts(ir.Assign))
        self._assigned = Counter(each.target.name for each in assigns)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if self._assigned[name] == 1 and name not in self.varmap:
            self._values[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._values else self.builder.load(self.getvar(name))

    def pre_block(self, block: Any) -> None:
        pass

    def lower_block(self, block: Any) -> None:
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, ir.Assign):
                self.debuginfo.mark_location(self.builder, self.loc.line)
                name = statement.target.name
                self.storevar(self.lower_assign(self.typeof(name), statement), name)
            elif not isinstance(statement, ir.Del):  # rules count no references
                self.lower_inst(statement)

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        if isinstance(statement.value, ir.Global | ir.FreeVar):
            value = statement.value.value
            if isinstance(kind, types.Function | types.Module):
                return self.context.get_dummy_value()
            if isinstance(kind, types.Array) and kind.layout == "C" and value.size and value.ndim:
                name, part = _table(value.tobytes())
                self.context.add_linking_libs([part])
                table = self.module.globals.get(name) or llvmlite.ir.GlobalVariable(self.module, cgutils.int8_t, name)
                return array_value(self.context, self.builder, kind, table, value.shape, value.strides)
        return super().lower_assign(kind, statement)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(owner := self.typeof(expression.value.name), RecordType):
            found = get_field(self.context, self.builder, owner, self.loadvar(expression.value.name), expression.attr)
            return self.context.cast(self.builder, found, owner.typeof(expression.attr), kind)
        if expression.op in _LOOPING and self.typeof(expression.value.name) in _RANGES:
            return self.context.cast(
                self.builder, *self._loop(expression.op, self.loadvar(expression.value.name)), kind
            )
        return super().lower_expr(kind, expression)

    def _loop(self, operation: str, value: Any) -> tuple[Any, Any]:
        """Step through a range. Numba's own code for that is most of a short rule's, and it can raise."""
        builder, context = self.builder, self.context
        if operation == "getiter":
            if not hasattr(value, "ends"):
                return context.get_function(operation, _ITERATOR(_RANGE))(builder, [value]), _ITERATOR
            start, stop = value.ends
            index, left = (cgutils.alloca_once(builder, start.type, zfill=False) for _ in range(2))
            builder.store(start, index)
            builder.store(builder.sub(stop, start), left)
            return cgutils.make_anonymous_struct(builder, [index, stop, start.type(1), left]), _ITERATOR
        if operation == "iternext":
            index, step, left = (builder.extract_value(value, member) for member in (0, 2, 3))
            now, count = builder.load(index), builder.load(left)
            builder.store(builder.add(now, step), index)
            builder.store(builder.sub(count, count.type(1)), left)
            return cgutils.make_anonymous_struct(builder, [now, builder.icmp_signed(">", count, count.type(0))]), _NEXT
        member = int(operation == "pair_second")
        return builder.extract_value(value, member), (types.int64, types.boolean)[member]

    def lower_binop(self, kind: Any, expression: Any, operator: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        if not all(isinstance(each, types.Number | types.Boolean) for each in signature.args):
            return super().lower_binop(kind, expression, operator)
        operands = [
            self._cast_var(*each) for each in zip((expression.lhs, expression.rhs), signature.args, strict=True)
        ]
        result = self.context.get_function(*_resolved(operator, signature.args))(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, kind)

    def lower_call(self, kind: Any, expression: Any) -> Any:
        function, signature = self.typeof(expression.func.name), self.fndesc.calltypes[expression]
        common = signature.return_type
        if common == _RANGE and _is_range(function) and 0 < len(expression.args) < 3:
            ends = [cgutils.intp_t(0), *(self._cast_var(each, types.int64) for each in expression.args)][-2:]
            made = cgutils.make_anonymous_struct(self.builder, [*ends, cgutils.intp_t(1)])
            made.ends = ends  # for `_loop`
            return made
        if expression.vararg or not _is_extreme(function, signature.args):
            return super().lower_call(kind, expression)
        signed = self.builder.icmp_signed if getattr(common, "signed", False) else self.builder.icmp_unsigned
        compare = self.builder.fcmp_ordered if isinstance(common, types.Float) else signed
        best, *others = (self._cast_var(each, common) for each in expression.args)
        for other in others:
            best = self.builder.select(compare(_EXTREMES[function.typing_key], other, best), other, best)
        return self.context.cast(self.builder, best, common, kind)

    def lower_getitem(self, kind: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if not _is_plain_indexing(signature):
            return super().lower_getitem(kind, expression, array, index, signature)
        element = signature.args[0].dtype
        found = read(self.context, self.builder, element, *self._element(array, index, signature))
        return self.context.cast(self.builder, found, element, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if not _is_plain_indexing(signature):
            return super().lower_setitem(array, index, value, signature)
        element = signature.args[0].dtype
        given = self.context.cast(self.builder, self._cast_var(value, signature.args[2]), signature.args[2], element)
        return write(self.context, self.builder, element, given, *self._element(array, index, signature))

    def _element(self, array: Any, index: Any, signature: Any) -> tuple[Any, str | None]:
        kind = self.typeof(array.name)
        address = address_in(self.builder, kind, self.loadvar(array.name), self._cast_var(index, signature.args[1]))
        return address, str(kind) if isinstance(kind, types.NestedArray) else None


def _is_plain_indexing(signature: Any) -> bool:
    array, index = signature.args[:2]
    return not BOUNDS_CHECKED and isinstance(array, types.Array) and array.ndim == 1 and index == types.uint64


@functools.cache
def _resolved(operator: Any, args: Any) -> tuple[Any, Any]:
    function = cpu_target.typing_context.resolve_value_type(operator)
    return function, function.get_call_type(cpu_target.typing_context, args, {})


@register_pass(mutates_CFG=False, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "killquest_lowering"
    lowering_class = _Lower


@register_pass(mutates_CFG=False, analysis_only=False)
class _ForwardIndexing(FunctionPass):  # type: ignore[misc]
    """Rules never count back from an array's end, so treat each index as unsigned and spare the test for it."""

    _name = "killquest_forward_indexing"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in state.calltypes.items():
            indexing = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                dict.update(state.calltypes, {node: signature.replace(args=(array, _unsigned(index), *value))})
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _StripPhis(typed_passes.PreLowerStripPhis):  # type: ignore[misc]
    """Without working out afterwards how long each variable lives, which only matters for counting references."""

    _name = "killquest_strip_phis"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = self._strip_phi_nodes(state.func_ir)
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uint64 if isinstance(index, types.Integer) else index


class FullCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """With all of Numba's passes."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_ForwardIndexing, typed_passes.NopythonTypeInference)
        passes.passes = [
            (_Lowering if each is typed_passes.NativeLowering else each, why) for each, why in passes.passes
        ]
        passes.finalize()
        return [passes]


class _Unchecked(PassManager):  # type: ignore[misc]
    def _runPass(self, index: int, step: Any, state: Any) -> None:
        step.run_pass(state)


@functools.cache
def _typing_for(program: Any) -> _Remembering:
    """One for each ruleset, as a hook's type is that of the ruleset's answer."""
    return _Remembering(cpu_target.typing_context)


class QuickCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """With only the passes that a rule needs if it has no inner function, raises nothing and calls little of NumPy."""

    def __init__(self, program: Any, *args: Any) -> None:
        super().__init__(*args)
        self.state.typingctx = _typing_for(program)

    def define_pipelines(self) -> list[Any]:
        passes = _Unchecked("quick")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            _ForwardIndexing,
            _StripPhis,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]
