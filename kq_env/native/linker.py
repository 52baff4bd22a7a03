"""Compile a kernel and every rule that it reaches as one program.

Left to itself, Numba optimises each function together with all that it calls, so the deepest rules are optimised
once for every function above them. Here a rule is only translated; the kernel links the lot and optimises once.
"""

import contextlib
import functools
import gc
import logging
import os
import pickle
import threading
import time
from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core import codegen, compiler, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from kq_env.native import primitives, vectors  # noqa: F401 - importing them registers their twins
from kq_env.native.cache import cached, digest
from kq_env.native.record_types import Records, record_type
from kq_env.native.records import record_class
from kq_env.native.rules import OUTLINED, RULES, UNALIASED, Function, Program, bound
from kq_env.native.translation import BOUNDS_CHECKED, FullCompiler, Part, QuickCompiler, call_part

log = logging.getLogger("killquest")
PROCESSOR = cpu_target.target_context.codegen().magic_tuple()  # the platform, the model and its instruction sets
TOOLCHAIN = PROCESSOR, numba.__version__, llvm.llvm_version_info, np.__version__, int(numba.config.OPT), BOUNDS_CHECKED
RETURN_TYPES = {int: types.int64, bool: types.boolean, float: types.float64}
_BUNDLE = 24  # parts that are linked to each other first, since each link takes as long as its target is large
# LLVM's options while a kernel is built, and their usual values, since they are the whole process's.
_OPTIONS = {
    "x86-cmov-converter": ("false", "true"),  # rules avoid branches on purpose, and this would put some back
    "x86-br-merging-base-cost": ("20", "2"),  # likewise, `a & b` is to be one branch
}

_kernels: dict[str, Any] = {}
_locks: dict[tuple[int, str], threading.Lock] = {}  # by process, as a forked child must not wait on its parent's
_parts: dict[tuple[Function, frozenset[Function], Any], Any] = {}
_declared: set[Function] = set()
_building: list[Program] = []


class Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel. Its rules become private to it, so they inline freely and cannot clash with another ruleset's."""

    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        self._exported = {each.name for each in self._final_module.functions if not each.is_declaration}
        reached: list[Any] = list(dict.fromkeys(self._linking_libraries))
        for library in reached:  # grows as it is walked
            if isinstance(library, Part):
                reached += [each for each in dict.fromkeys(library._linking_libraries) if each not in reached]
        parts = [each for each in reached if isinstance(each, Part)]
        for start in range(0, len(parts), _BUNDLE):
            bundle, *others = (llvm.parse_assembly(each.text) for each in parts[start : start + _BUNDLE])
            for other in others:
                bundle.link_in(other)
            self._final_module.link_in(bundle)
        # Numba's own helpers come last, as they are dropped unless something linked earlier calls them.
        self._linking_libraries = [each for each in reached if not isinstance(each, Part)]
        for option, (ours, _) in _OPTIONS.items():
            llvm.set_option("killquest", f"-{option}={ours}")
        try:
            super().finalize()
        finally:
            for option, (_, usual) in _OPTIONS.items():
                llvm.set_option("killquest", f"-{option}={usual}")

    def _optimize_final_module(self) -> None:
        module = self._final_module
        module.verify()
        tables = (each for each in module.global_variables if each.name.startswith(("table_", "_ZN08NumbaEnv")))
        for each in (*module.functions, *tables):
            if not each.is_declaration and each.name not in self._exported and self.name not in each.name:
                each.linkage = llvm.Linkage.internal
        # Rules loop over a handful of fighters, for which a vectorised loop is only more code and more branches.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=True)
        passes.run(module, builder)


class WholeCompiler(FullCompiler):
    """Numba's compiler, writing into a `Whole`. It runs only when the disk cache has nothing."""

    def compile_extra(self, function: Function) -> Any:
        program = _building[-1]
        log.warning(
            "Compiling %s for %s. This happens once, and takes up to a minute.", function.__name__, program.name
        )
        started = time.perf_counter()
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
        try:
            _parts[key] = _translated(functools.partial(QuickCompiler, program), function, args)
        except Exception:
            log.debug("%s needs all of Numba's passes", function.__qualname__, exc_info=True)
            try:
                _parts[key] = _translated(FullCompiler, function, args)
            except Exception as error:  # kept, or each caller above would try both ways again
                _parts[key] = error
    if isinstance(_parts[key], Exception):
        raise _parts[key]
    return _parts[key]


def _translated(translator: Any, function: Function, args: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model, flags.boundscheck = "numpy", BOUNDS_CHECKED
    flags.noalias = function in UNALIASED
    result = RETURN_TYPES.get(function.__annotations__.get("return", object))
    contexts = cpu_target.typing_context, cpu_target.target_context
    translated = translator(*contexts, Part(function in OUTLINED), args, result, flags, {}).compile_extra(function)
    translated.fndesc.typemap = translated.fndesc.calltypes = None  # they would keep all its intermediate code alive
    return translated


def _declare(function: Function) -> None:
    _declared.add(function)

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return _translate(function, tuple(map(primitives.widened, args))).signature

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_part(context, builder, _translate(function, signature.args), args)


def _argument_type(value: Any) -> Any:
    record = record_class(value.dtype) if isinstance(value, np.ndarray) and value.ndim == 1 else None
    return numba.typeof(value) if record is None else Records(record_type(record.declared), not value.flags.writeable)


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
            with _collecting_seldom():
                kernel.compile(signature)
        finally:
            _building.pop()
        kernel.disable_compile()
        return kernel


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Compiling makes millions of objects, and Python's garbage collector would search the older ones many times."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and 100_000, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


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
