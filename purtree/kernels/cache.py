"""Compiled kernels on disk. Whatever is wrong with the copy there, the kernel compiles again."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, NullCache

from purtree.support import progress

# Kernels import from these two packages alone. Numba itself would watch only a kernel's own file.
_PACKAGE = Path(__file__).parents[1]
_SOURCES = sorted([*_PACKAGE.glob("kernels/*.py"), *_PACKAGE.glob("support/*.py")])
_STAMP = zlib.crc32(b"".join(map(Path.read_bytes, _SOURCES)))


def cache_for(function: Callable[..., Any]) -> Any:
    """A kernel's place on disk, if any cache folder can be written."""
    try:
        return _Cache(function)
    except RuntimeError:
        return NullCache()


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _STAMP

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            found = super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            found = None
            with suppress(OSError):
                self.flush()
        if found is None:
            progress.announce("Compiling purtree's inner loops. This happens once.")
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(
            Exception
        ):  # It cannot be written, or its damaged index could not be cleared.
            super().save_overload(signature, compiled)
