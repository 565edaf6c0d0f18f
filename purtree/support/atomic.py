"""Writing a file whole, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from purtree.support.errors import PurtreeError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only if the block runs to its end."""
    if not isinstance(path, str | os.PathLike):
        raise PurtreeError(f"Expected the path of a file, not {type(path).__name__}.")
    given = Path(path)
    try:
        if given.exists() and not given.is_file():  # A device or a pipe cannot be replaced.
            with given.open("wb") as stream:
                yield stream
        elif given.exists() and not os.access(given, os.W_OK):
            raise PurtreeError(f"Cannot write {given}: it is read-only.")
        else:
            yield from _drafting(given.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PurtreeError(f"Cannot write {given}: {error.strerror or error}.") from error


def _drafting(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".purtree-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
