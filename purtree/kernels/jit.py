"""How a function is compiled. Only the modules beside this one import it, and so Numba.

This file, `cache` and `intrinsics` use Numba's internals, which is why its version is capped.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from purtree.kernels.cache import cache_for

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function that Python calls, on its first call, and keep the result on disk."""
    # Reference counts (`_nrt`) would cost more than the work itself on a small node.
    options = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(no_rewrites=True, **options)(function)
    dispatcher._cache = cache_for(function)
    return cast(F, dispatcher)


def entry_point(compiled: F, *example: object) -> F:
    """A kernel without Numba's dispatch on types, for a caller who only ever uses one set."""
    dispatcher = cast(Any, compiled)
    if not hasattr(dispatcher, "entry_point"):
        dispatcher.entry_point = dispatcher.compile(tuple(map(numba.typeof, example)))
    return cast(F, dispatcher.entry_point)


def step(function: F) -> F:
    """Let kernels call a function. It is optimized once, as a part of the kernel.

    `njit` would optimize it, and make machine code for it, again within each function above it.
    That takes twice as long in all.
    """

    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.no_rewrites, flags.nrt, flags.error_model = True, False, "numpy"
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _StepLibrary(target.codegen(), function.__name__)
        return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return compiled(tuple(map(types.unliteral, arguments))).signature

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library, *result.library.called])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return function


class _StepLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A step's LLVM code, left as it is until a kernel links it."""

    @property
    def called(self) -> list[Any]:
        return list(dict.fromkeys(self._linking_libraries))

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True
