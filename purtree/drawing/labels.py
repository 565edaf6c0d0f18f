"""The words in a picture: those of the rule language, cut down to fit on a card."""

import math
import textwrap
from collections.abc import Callable, Iterable
from typing import TypeVar

from purtree.model.column import Column
from purtree.model.domains import Domain, Intervals
from purtree.model.formulas import Bounded, Formula
from purtree.model.summaries import Summary
from purtree.model.values import Value
from purtree.model.wording import comparison_of, say_bounds, say_formula, say_value
from purtree.support.display import text_width
from purtree.support.numbers import amount, counted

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
    """Text in lines that are short enough for a card. Each line of its own is cut short alone."""
    wrapper = textwrap.TextWrapper(_LINE, max_lines=_LINES, placeholder="…", break_on_hyphens=False)
    return [line for each in text.split("\n") for line in wrapper.wrap(each)]


def stacked(outcome: Bounded) -> str:
    """A formula with a line for each term of a sum, and then its bounds."""
    term, lines = outcome.formula, [say_bounds(outcome).replace(" or ", "\nor ")]
    while isinstance(term, Formula) and term.operator in ("+", "-"):
        lines.append(say_formula(Formula(term.operator, [0, term.operands[1]])).removeprefix("0 "))
        term = term.operands[0]
    return "\n".join([say_formula(term), *reversed(lines)])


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

    >>> from purtree.model.domains import Categories
    >>> label(Column("size", "ordered", ("S", "M", "L")), Categories(frozenset([1, 2])))
    ['≥ M']
    """
    if comparison := comparison_of(column, domain):
        return wrap(f"{_SIGNS.get(comparison[0], comparison[0])} {comparison[1]}")
    if isinstance(domain, Intervals):
        return ["any value"] if domain.cuts else []
    levels = [column.levels[code] for code in sorted(domain.codes)]
    return ["any value"] if len(levels) == len(column.levels) > 1 else _listing(levels)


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


def size(summary: Summary) -> str:
    """How much evidence a node has."""
    if not summary.weight:
        return "no rows"
    if summary.weight == summary.rows:
        return counted(summary.rows, "row")
    return f"weight {amount(summary.weight)}"
