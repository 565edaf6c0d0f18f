"""The words in a picture: those of the rule language, cut down to fit on a card."""

import math
import textwrap
from collections.abc import Callable, Iterable
from typing import TypeVar

from purtree.model.domains import Categories, Domain
from purtree.model.schema import Column, Value
from purtree.model.summaries import Summary
from purtree.model.wording import say_condition, say_name, say_value
from purtree.support.display import counted, text_width

T = TypeVar("T")

_LINE = 28
_LINES = 5
_SIGNS = {"<=": "≤", ">=": "≥"}


def plain(value: Value) -> str:
    """A name or a value as it was typed. Only one that would not show is quoted.

    >>> print(plain("R&D <5"), plain(" "), plain(True))
    R&D <5 " " true
    """
    if isinstance(value, str) and value and value.isprintable() and value == value.strip():
        return value
    return say_value(value)


def wrap(text: str) -> list[str]:
    """Text in lines that are short enough for a card."""
    return textwrap.wrap(text, _LINE, max_lines=_LINES, placeholder="…", break_on_hyphens=False)


def pack(items: Iterable[T], size: Callable[[T], float], room: float) -> list[list[T]]:
    """Items in lines, each as full as `room` allows.

    >>> pack(["ab", "c", "def"], len, 3)
    [['ab', 'c'], ['def']]
    """
    lines: list[list[T]] = []
    used = math.inf
    for item in items:
        used += size(item)
        if used > room:
            lines.append([])
            used = size(item)
        lines[-1].append(item)
    return lines


def label(column: Column, domain: Domain) -> list[str]:
    """The known values that take a branch, in lines. The card above it names the column.

    >>> label(Column("size", "ordered", ("S", "M", "L")), Categories(frozenset([1, 2])))
    ['≥ M']
    """
    name = say_name(column.name)
    verb, _, rest = say_condition(column, domain).removeprefix(f"{name} ").partition(" ")
    rest = rest.removesuffix(" or missing") if domain.missing else rest
    if verb in ("<", "<=", ">", ">="):
        return wrap(f"{_SIGNS.get(verb, verb)} {rest}")
    if rest == "not missing":
        return ["any value"]
    if isinstance(domain, Categories):
        return _listing([column.levels[code] for code in sorted(domain.codes)])
    return []


def _listing(levels: list[Value]) -> list[str]:
    if len(levels) == 1:
        return wrap(plain(levels[0]))
    words = [say_value(each) if "," in str(each) else plain(each) for each in levels]
    rows = pack(words, lambda word: text_width(word) + 2, _LINE - 8)
    if len(rows) > _LINES:
        del rows[_LINES - 1 :]
        rows.append([f"and {len(words) - sum(map(len, rows)):,} more"])
    texts = [", ".join(row) + ("," if row is not rows[-1] else "") for row in rows]
    return [line for text in texts for line in wrap(text)]


def amount(number: float, digits: int = 4) -> str:
    """A number to a few significant digits, with all of its whole part.

    >>> amount(7043.0), amount(206855.82), amount(2 / 3), amount(3e-9)
    ('7,043', '206,856', '0.6667', '3e-09')
    """
    return f"{number:,.{max(digits, len(f'{abs(number):.0f}')) if abs(number) < 1e15 else digits}g}"


def estimate(number: float, scale: float) -> str:
    """A value, in enough digits to tell it from others within `scale`. A rounded one says so.

    >>> estimate(19.99, 0), estimate(23.456789, 30), estimate(1000.0123456, 0.1)
    ('19.99', '≈ 23.46', '≈ 1,000.012')
    """
    finer = math.log10(abs(number) / scale) if 0 < scale < abs(number) < math.inf else 0
    text = amount(number, min(17, max(4, 3 + int(finer))))
    if float(text.replace(",", "")) == number:
        return text
    return exact if len(exact := f"{number:,}") <= len(text) + 2 else f"≈ {text}"


def percent(share: float) -> str:
    """A share, which is 0% or 100% only if it is just that.

    >>> percent(0.561), percent(0.999), percent(1.0)
    ('56%', '>99%', '100%')
    """
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def size(summary: Summary) -> str:
    """How much evidence a node has."""
    if not summary.weight:
        return "no rows"
    if summary.weight == summary.rows:
        return counted(summary.rows, "row")
    return f"weight {amount(summary.weight)}"
