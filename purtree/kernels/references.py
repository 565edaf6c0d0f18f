"""Handing kernels a named tuple of many arrays as one pointer.

Numba would unpack every array on each call from Python, and copy them all on each call within a
kernel. On a small node that is most of the work, and it is most of the work of compiling too.
"""

from typing import Any, cast

import numpy as np
from numba import typeof, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from purtree.kernels.jit import entry_point, kernel
from purtree.kernels.layout import Space
from purtree.support.arrays import Array

_BYTES = 4096


def by_reference(value: Space) -> Space:
    """What to pass a kernel in the place of a `Space`. It keeps the arrays alive."""
    memory = np.empty(_BYTES, np.uint8)
    address = _Address(entry_point(_store, value, memory)(value, memory))
    address.value, address.memory = value, memory
    return cast(Space, address)


class _Address(int):
    value: tuple[Any, ...]
    memory: Array


class _Reference(types.Type):  # type: ignore[misc]
    """In a kernel, it has the tuple's attributes. A tuple within it is a reference too."""

    def __init__(self, target: Any) -> None:
        super().__init__(f"reference to {target.instance_class.__name__}")
        self.target = target

    @property
    def key(self) -> Any:
        return self.target

    def field(self, name: str) -> Any:
        found = self.target[self.target.fields.index(name)]
        return _Reference(found) if isinstance(found, types.BaseNamedTuple) else found


class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return kind.field(name)


def _get(context: Any, builder: Any, kind: _Reference, pointer: Any, name: str) -> Any:
    place = [context.get_constant(types.int32, i) for i in (0, kind.target.fields.index(name))]
    field = builder.gep(pointer, place, inbounds=True)
    if isinstance(kind.field(name), _Reference):
        return field
    value = builder.load(field)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))  # Loops need not reload.
    return value


def _unbox(kind: _Reference, address: Any, python: Any) -> Any:
    pointer = python.pyapi.long_as_voidptr(address)
    return NativeValue(python.builder.bitcast(pointer, python.context.get_value_type(kind)))


def _store_at(typing: Any, value: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        assert context.get_abi_sizeof(args[0].type) <= _BYTES
        builder.store(args[0], builder.inttoptr(args[1], args[0].type.as_pointer()))
        return args[1]

    return types.int64(value, types.int64), emit


register_model(_Reference)(_Pointer)
infer_getattr(_Attributes)
lower_getattr_generic(_Reference)(_get)
unbox(_Reference)(_unbox)
typeof_impl.register(_Address)(lambda address, _: _Reference(typeof(address.value)))
_store_intrinsic = intrinsic(_store_at)


@kernel
def _store(value: tuple[Any, ...], memory: Array) -> Any:
    return _store_intrinsic(value, memory.ctypes.data)
