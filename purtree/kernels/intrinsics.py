"""Single instructions that Numba's Python has no word for."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

__all__ = ["leading_zeros", "trailing_zeros"]


def _bits_of(typing: Any, value: Any) -> Any:
    """The 64 bits of a float, as an unsigned integer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(types.uint64))

    return types.uint64(types.float64), emit


def _fma(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c, rounded once."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fma(*args)

    return types.float64(types.float64, types.float64, types.float64), emit


def _prefetch(typing: Any, address: Any) -> Any:
    """A hint that an address will soon be read. It does no harm if there is nothing there."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, flag = context.get_value_type(types.voidptr), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(hint, [builder.inttoptr(args[0], pointer), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.void(types.int64), emit


def _call_back(typing: Any, address: Any, a: Any, b: Any, c: Any) -> Any:
    """Call the C function at an address, which takes three integers and gives a float."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)] * 3)
        return builder.call(builder.inttoptr(args[0], shape.as_pointer()), args[1:])

    return types.float64(*[types.int64] * 4), emit


def _reader(kind: Any) -> Any:
    """A function that reads the float of this kind at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.inttoptr(args[0], context.get_value_type(types.CPointer(kind)))
        return context.cast(builder, builder.load(pointer, align=1), kind, types.float64)

    return intrinsic(lambda typing, address: (types.float64(types.int64), emit))


bits_of: Callable[[float], Any] = intrinsic(_bits_of)
fma: Callable[[float, float, float], float] = intrinsic(_fma)
prefetch: Callable[[Any], None] = intrinsic(_prefetch)
call_back: Callable[[int, int, int, int], float] = intrinsic(_call_back)
float64_at: Callable[[Any], float] = _reader(types.float64)
float32_at: Callable[[Any], float] = _reader(types.float32)
