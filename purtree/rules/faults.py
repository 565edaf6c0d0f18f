"""What is wrong with a rule file, and where."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from purtree.support.display import text_width
from purtree.support.errors import PurtreeError, RuleError

_BREAK = re.compile(r"\r\n?|[\n\x0b\x85\u2028\u2029]")
_MOST_LINES = 6
_WIDTH = 160


class Fault(Exception):  # noqa: N818
    """A refusal on its way up to where the text is known. `offsets` point into that text."""

    def __init__(self, message: str, *offsets: int, row: Mapping[str, object] | None = None):
        super().__init__(message)
        self.offsets, self.row = sorted(set(offsets)), row

    def within(self, text: str) -> RuleError:
        """The error that a person reads, with the lines of `text` that it is about."""
        offsets = self.offsets
        if len(offsets) > _MOST_LINES:
            offsets = [*offsets[: _MOST_LINES - 1], offsets[-1]]
        places = [_locate(text, offset) for offset in offsets]
        numbers = tuple(number for number, _, _ in places)
        if len(places) == 1:
            number, column, line = places[0]
            where, shown = f"Line {number}, column {column + 1}", _point(number, column, line)
        else:
            where = _list_lines(numbers, len(self.offsets))
            shown = "\n".join(_show(number, line) for number, _, line in places)
        error = RuleError(f"{where}: {self}\n{shown}")
        error.lines, error.row = numbers, self.row
        return error


@contextmanager
def placed(offset: int, opening: str = "") -> Iterator[None]:
    """Turn the model's refusal of something into a fault at the place where it is written."""
    try:
        yield
    except PurtreeError as error:
        raise Fault(f"{opening}{error}", offset) from None


def _locate(text: str, offset: int) -> tuple[int, int, str]:
    """The number of an offset's line, its place in the line, and the line."""
    number, start = 1, 0
    for found in _BREAK.finditer(text, 0, offset):
        number, start = number + 1, found.end()
    end = _BREAK.search(text, offset)
    return number, offset - start, text[start : end.start() if end else None]


def _list_lines(numbers: Sequence[int], total: int) -> str:
    if total > len(numbers):
        return f"Lines {numbers[0]} to {numbers[-1]}"
    return f"Lines {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


def _show(number: int, line: str) -> str:
    visible = (
        char if char.isprintable() else " " if char.isspace() else "�" for char in line[:_WIDTH]
    )
    return f"{number:>6} | {''.join(visible)}{'…' * (len(line) > _WIDTH)}"


def _point(number: int, column: int, line: str) -> str:
    if column > _WIDTH - 20:
        column, line = _WIDTH // 2 + 1, "…" + line[column - _WIDTH // 2 :]
    return f"{_show(number, line)}\n{' ' * text_width(_show(number, line[:column]))}^"
