"""Compile a kernel and every rule that it reaches as one program.

Left to itself, Numba optimises each function together with all that it calls, so the deepest rules are optimised
once for every function above them. Here a rule is only translated; the kernel links the lot and optimises once.
"""

import logging
import os
import pickle
import threading
import time
from collections.abc import Sequence
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core import codegen, compiler, ir, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from kq_env.native import primitives, vectors  # noqa: F401 - importing them registers their twins
from kq_env.native.cache import cached, digest
from kq_env.native.rules import RULES, UNALIASED, Function, Program, bound

log = logging.getLogger("killquest")
BOUNDS_CHECKED = bool(numba.config.BOUNDSCHECK)
PROCESSOR = cpu_target.target_context.codegen().magic_tuple()  # the platform, the model and its instruction sets
TOOLCHAIN = PROCESSOR, numba.__version__, llvm.llvm_version_info, np.__version__, int(numba.config.OPT), BOUNDS_CHECKED
RETURN_TYPES = {int: types.int64, bool: types.boolean, float: types.float64}

_kernels: dict[str, Any] = {}
_locks: dict[tuple[int, str], threading.Lock] = {}  # by process, as a forked child must not wait on its parent's
_parts: dict[tuple[Function, frozenset[Function], Any], Any] = {}
_declared: set[Function] = set()
_building: list[Program] = []


class Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One rule, translated but neither optimised nor linked."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module


class Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel. Its rules become private to it, so they inline freely and cannot clash with another ruleset's."""

    def finalize(self) -> None:
        self._exported = {each.name for each in self._final_module.functions if not each.is_declaration}
        for library in self._linking_libraries:  # grows as it is walked
            if isinstance(library, Part):
                self._linking_libraries += [
                    each for each in library._linking_libraries if each not in self._linking_libraries
                ]
        # Numba's own helpers are dropped at link time unless something linked earlier calls them.
        self._linking_libraries.sort(key=lambda library: not isinstance(library, Part))
        # Rules avoid branches on purpose, and LLVM would put some back. The option is the whole process's.
        llvm.set_option("killquest", "-x86-cmov-converter=false")
        try:
            super().finalize()
        finally:
            llvm.set_option("killquest", "-x86-cmov-converter=true")

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in self._exported:
                function.linkage = llvm.Linkage.internal
        # Rules loop over a handful of fighters, for which a vectorised loop is only more code and more branches.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=True)
        passes.run(self._final_module, builder)


@register_pass(mutates_CFG=False, analysis_only=False)
class ForwardIndexing(FunctionPass):  # type: ignore[misc]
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


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uint64 if isinstance(index, types.Integer) else index


class PartCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(ForwardIndexing, NopythonTypeInference)
        passes.finalize()
        return [passes]


class WholeCompiler(PartCompiler):
    """Numba's compiler, writing into a `Whole`. It runs only when the disk cache has nothing."""

    def compile_extra(self, function: Function) -> Any:
        program = _building[-1]
        log.warning(
            "Compiling %s for %s. This happens once, and takes up to a minute.", function.__name__, program.name
        )
        started = time.perf_counter()
        primitives.learn(program.game)
        for each in RULES:
            if each not in _declared:
                _declare(each)
        self.state.typingctx.refresh()
        self.state.targetctx.refresh()
        self.state.library = Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        result = super().compile_extra(function)
        log.info("Compiled in %.1f s.", time.perf_counter() - started)
        return result


def _translate(function: Function, args: Any) -> Any:
    program = _building[-1]
    function = bound(function, program)
    key = (function, frozenset(program.answers.values()), args)
    if key not in _parts:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
        flags.error_model, flags.boundscheck = "numpy", BOUNDS_CHECKED
        flags.noalias = function in UNALIASED
        target = cpu_target.target_context
        result = RETURN_TYPES.get(function.__annotations__.get("return", object))
        part = Part(target.codegen(), function.__qualname__)
        _parts[key] = PartCompiler(cpu_target.typing_context, target, part, args, result, flags, {}).compile_extra(
            function
        )
    return _parts[key]


def _declare(function: Function) -> None:
    _declared.add(function)

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return _translate(function, tuple(map(primitives.widened, args))).signature

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = _translate(function, signature.args)
        context.add_linking_libs([part.library])
        return context.call_internal(builder, part.fndesc, signature, args)


def _argument_type(value: Any) -> Any:
    kind = numba.typeof(value)
    # One team's views are strided in a batch and contiguous in a single game; both must match.
    return kind.copy(layout="A") if isinstance(kind, types.Array) and isinstance(kind.dtype, types.Record) else kind


def build(function: Function, program: Program, args: Sequence[Any], source_key: str) -> Any:
    """The compiled form of a kernel: from this process, from the disk cache, or made now.

    Numba's own cache is not used: it misses edits in other files, goes by paths and dates, and trusts what it reads.
    """
    signature = tuple(map(_argument_type, args))
    symbol = f"{function.__name__}_{digest([], source_key, program.name, TOOLCHAIN, signature)}"
    name = f"{program.name}/{symbol}"
    # Numba's lock is the whole process's, so it is never held while waiting for another process.
    with _locks.setdefault((os.getpid(), name), threading.Lock()):
        if name not in _kernels:
            _kernels[name] = cached(
                name,
                lambda: _compile(_dispatcher(function, symbol), program, signature),
                _dump,
                lambda data: _load(_dispatcher(function, symbol), data),
            )
        return _kernels[name]


def _dispatcher(function: Function, symbol: str) -> Any:
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    twin.__qualname__ = symbol  # machine-code symbols are shared by the whole process
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    with global_compiler_lock:
        return numba.njit(pipeline_class=WholeCompiler, **options)(twin)


def _compile(kernel: Any, program: Program, signature: tuple[Any, ...]) -> Any:
    with global_compiler_lock:
        _building.append(program)
        try:
            kernel.compile(signature)
        finally:
            _building.pop()
        kernel.disable_compile()
        return kernel


def _dump(kernel: Any) -> bytes | None:
    with global_compiler_lock:
        [result] = kernel.overloads.values()
        if result.library.has_dynamic_globals:  # it holds an address in this process, as of a very large table
            return None
        data: bytes = serialize.dumps(result._replace(type_annotation=None)._reduce())  # the annotation quotes paths
        return data


def _load(kernel: Any, data: bytes) -> Any:
    with global_compiler_lock:
        kernel.targetctx.refresh()
        kernel.add_overload(compiler.CompileResult._rebuild(kernel.targetctx, *pickle.loads(data)))
        kernel.disable_compile()
        return kernel
