"""Which line of a rule file each comment stands by."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from purtree.model.values import as_comment

_BLANK_LINE = re.compile(r"(?:(?>\r\n|[\r\n\x0b\x85\u2028\u2029])[ \t]*){2}")


class Comments:
    """A comment belongs to the line that it ends, or else to the next one.

    Those that go on from the `purtree` line, and all that nothing takes, are the file's own.
    """

    def __init__(self, text: str, found: Iterable[re.Match[str]], ends: Sequence[int]) -> None:
        """`ends` are the offsets at which the lines end, each taken with its continuations."""
        self._ends = ends
        self._by_line: dict[int, list[str]] = {}
        blank = _BLANK_LINE.search(text, ends[0]) if ends else None
        for each in found:
            line = bisect_left(ends, each.start())
            is_preamble = line == 1 and not (blank and blank.start() < each.start())
            words = each[0][1:].removeprefix(" ")
            self._by_line.setdefault(0 if is_preamble else line, []).append(words)

    def take(self, *offsets: int) -> str | None:
        """The comments of the lines at these offsets."""
        return self._take(bisect_left(self._ends, offset) for offset in offsets)

    def rest(self) -> str | None:
        """All that have not been taken."""
        return self._take(list(self._by_line))

    def _take(self, lines: Iterable[int]) -> str | None:
        if not self._by_line:
            return None
        return as_comment("\n".join(each for i in lines for each in self._by_line.pop(i, ())))
