"""The one way that a function is compiled. Only modules of kernels import this, and Numba."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from purtree.support import progress

__all__ = [
    "bits_of",
    "fma",
    "inline",
    "kernel",
    "leading_zeros",
    "prefetch",
    "step",
    "trailing_zeros",
]

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing: callers hand them their arrays. That lets them do without Numba's
# reference counts (`_nrt`), which cost more than the work itself on a small node.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile on first call, and keep the result on disk if any cache folder is writable."""
    # Numba would notice a change in the kernel's own file, but not in the steps beside it.
    sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    function.__qualname__ += f"_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):x}"
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(F, numba.njit(**_OPTIONS)(function))


def step(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """A step that is merged into its caller, so that passing it whole tables costs nothing."""
    return cast(F, numba.njit(no_cpython_wrapper=True, inline="always", **_OPTIONS)(function))


def _bits_of(typing: Any, value: Any) -> Any:
    """The 64 bits of a float, as an unsigned integer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(numba.uint64))

    return numba.uint64(numba.float64), emit


def _fma(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c, rounded once."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fma(*args)

    return numba.float64(numba.float64, numba.float64, numba.float64), emit


def _prefetch(typing: Any, address: Any) -> Any:
    """A hint that an address will soon be read. It does no harm if there is nothing there."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, flag = context.get_value_type(numba.types.voidptr), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(hint, [builder.inttoptr(args[0], pointer), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return numba.void(numba.int64), emit


prefetch: Callable[[Any], None] = intrinsic(_prefetch)
bits_of: Callable[[float], Any] = intrinsic(_bits_of)
fma: Callable[[float, float, float], float] = intrinsic(_fma)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        if str(compiling.data["dispatcher"].py_func.__module__).startswith("purtree."):
            progress.announce("Compiling purtree's inner loops. This happens once.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
