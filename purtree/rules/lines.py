"""Setting lines on the page: comments above, evidence in a column, and none too wide."""

import re
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

from purtree.support.display import pad, text_width

WIDTH = 120
_DEEPEST_INDENT, _GAP, _HANG = 24, "   ", "    "
_TEXT = r'(?:"(?:[^"\\]|\\.)*+"|[^"])+?'
_UNBROKEN = re.compile(_TEXT + r"(?:[,;](?= )|(?= (?:and|or|then|gives|[-+]) | within [-0-9])|$)")
_FACTOR = re.compile(_TEXT + r"(?:(?= [*/] )|$)")


class Line(NamedTuple):
    """A line of a rule file, within `depth` blocks."""

    text: str
    evidence: str = ""
    comment: str | None = None
    depth: int = 0

    @property
    def indent(self) -> str:
        """The spaces before it."""
        return "  " * min(self.depth, _DEEPEST_INDENT)


def set_lines(lines: Sequence[Line]) -> Iterator[str]:
    """The text of some lines."""
    rows = [_wrap(line.text, line.indent) for line in lines]
    sizes = [
        (text_width(r[-1]), text_width(line.evidence)) for r, line in zip(rows, lines, strict=True)
    ]
    room = WIDTH - len(_GAP)
    usual = median_low([right for _, right in sizes if right] or [0])
    column = max(
        (left for left, right in sizes if right and left + max(right, usual) <= room), default=0
    )
    for line, (*above, last), (left, right) in zip(lines, rows, sizes, strict=True):
        yield from comment_lines(line.comment, line.indent)
        yield from above
        if right and left + right > room:
            yield from [last, *_wrap(line.evidence, line.indent + _HANG)]
        else:
            yield pad(last, min(column, room - right)) + _GAP + line.evidence if right else last


def comment_lines(comment: str | None, indent: str = "") -> list[str]:
    """A comment, in the lines that it was given."""
    return [f"{indent}# {each}".rstrip() for each in comment.split("\n")] if comment else []


def _wrap(text: str, indent: str) -> list[str]:
    """Break a line only where the grammar lets it go on."""
    if len(indent) + text_width(text) <= WIDTH:
        return [indent + text]
    room = WIDTH - len(indent + _HANG)
    first, *pieces = (
        piece
        for whole in _UNBROKEN.findall(text)
        for piece in (_FACTOR.findall(whole) if text_width(whole) > room else [whole])
    )
    rows = [indent + first]
    for piece in pieces:
        if text_width(rows[-1] + piece) <= WIDTH:
            rows[-1] += piece
        else:
            rows.append(indent + _HANG + piece.lstrip())
    return rows
