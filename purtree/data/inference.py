"""What a column is taken for, when nobody has said."""

import math
import re
from collections.abc import Sequence
from datetime import date
from itertools import compress, islice
from typing import Any

import numpy as np

from purtree.data.cells import Labels, Numbers, Times
from purtree.data.conversion import (
    decimal_mark,
    each_instant,
    each_number,
    is_blank,
    is_gap,
    read_instants,
    read_levels,
    ready_numbers,
    spread_instants,
    spread_numbers,
)
from purtree.data.dates import looks_like_date, read_date
from purtree.data.numerals import EXACT, is_code, read_literal, read_number
from purtree.data.table import Series
from purtree.model.column import Column, Kind
from purtree.model.epoch import MICROSECONDS_A_DAY
from purtree.model.values import Value, typed
from purtree.support.arrays import Array, Floats
from purtree.support.errors import DataError, suggest

FEW = 10
"""Up to this many distinct values may well be categories, even if they look like numbers."""

_NUMBERING = re.compile(
    r"(?i:^(index|level_0|row_?(names?|number|nr)|unnamed: 0)$|(^|[ _.])id$)|[a-z]I[dD]$"
)
_MEASURE = re.compile(r"([-+]?[$€£¥₹]?)\s*([-+]?\d[\d.,]*)\s*([^\d\s.,]{0,8}\.?)")


def infer(series: Series) -> tuple[Column, Array]:
    """A column's kind and levels, and its codes."""
    cells = series.cells
    if isinstance(cells, Times) or _fits_stated_format(series):
        return _temporal(series.name, read_instants(series))
    ready = ready_numbers(series)
    if ready is not None:
        if isinstance(cells, Numbers) and cells.values.dtype.kind != "f":
            _check_exact(series, cells.values[np.abs(ready, dtype=float) >= EXACT].tolist())
        return Column(series.name), ready
    series, labels = series.labelled()
    first = list(islice((value for value in labels.held() if not is_blank(value)), 1000))
    if not first and not labels.listed:
        return Column(series.name), np.full(len(labels), np.nan)
    if labels.listed or all(map(_is_word, first)):
        return categorize(series)
    return _as_numbers(series, labels) or _as_dates(series, labels) or categorize(series)


def _fits_stated_format(series: Series) -> bool:
    """Whether the first cells are just as the user's format writes dates, as 20240131 may be."""
    stated = series.style.date_format
    if not stated:
        return False
    first = series.cells.take(np.arange(min(len(series.cells), 100))).labels().held()
    read = {text: read_date(str(text), stated) for text in first if not is_gap(text)}
    return bool(read) and all(day and day.strftime(stated) == text for text, day in read.items())


def _is_word(value: object) -> bool:
    if not isinstance(value, str):
        return isinstance(value, bool)
    near = _MEASURE.fullmatch(value.strip()) or looks_like_date(value)
    return not near and read_number(value) is None and read_number(value, ",") is None


def categorize(
    series: Series, levels: Sequence[Value] | None = None, *, ordered: bool = False
) -> tuple[Column, Floats]:
    """A column as categories: the declared ones, or else those that it holds."""
    series, labels = series.labelled()
    kind: Kind = "ordered" if ordered or labels.ordered else "category"
    found = _levels(series, labels) if levels is None else levels
    unlisted = ordered and levels is None and not labels.listed
    if unlisted and any(isinstance(level, str) for level in found):
        raise DataError(
            f"Column {series.name!r} is ordered, but its text has no order of its own. "
            "List its categories, from low to high, with levels=."
        )
    column = Column(series.name, kind, found)
    codes, unknown = read_levels(column, series, labels)
    if unknown:
        hint = suggest(labels.values[unknown[0]], found)
        raise series.refusal_of(unknown[:1], f"is not among its declared levels.{hint}")
    return column, codes


def _levels(series: Series, labels: Labels) -> list[Value]:
    values = labels.values if labels.listed else labels.held()
    found = [v.isoformat() if isinstance(v, date) else v for v in values if not is_blank(v)]
    if series.style.untyped:
        found = _literals(found, decimal_mark(series, found) or ".")
    distinct = list({typed(value): value for value in found}.values())
    if labels.listed:
        return distinct
    return sorted(distinct, key=lambda v: (isinstance(v, str), not isinstance(v, bool), v))


def _literals(values: list[Any], mark: str) -> list[Any]:
    """A file's texts as booleans or as numbers if they all are, and otherwise as they are."""
    texts = {text.strip() for text in values if isinstance(text, str) and not is_gap(text)}
    literals = []
    for text in texts:
        literals.append(read_literal(text, mark))
        if isinstance(literals[-1], str):
            return [value.strip() if isinstance(value, str) else value for value in values]
    if all(isinstance(literal, bool) for literal in literals):
        return literals or values
    if all(isinstance(n, int) or (abs(n) < EXACT and n.is_integer()) for n in literals):
        return [n if isinstance(n, int) else int(n) for n in literals]
    merged = len(set(literals)) < len(texts)  # Versions 1.1 and 1.10 are two categories.
    return values if merged else [float(n) for n in literals]


def _as_numbers(series: Series, labels: Labels) -> tuple[Column, Floats] | None:
    values = labels.held()
    if any(isinstance(value, bool) for value in values):
        return None
    numbers = each_number(series, labels)
    if not _prevail(numbers, labels.counts()):
        _check_units(series, values)
        return None
    if _are_codes(series, values, numbers):
        return None
    _check_exact(series, [n for n in numbers if isinstance(n, int) and EXACT <= abs(n) < 1e308])
    cure = f" Correct it or, if these are categories, say so with {_keep(series)}."
    return Column(series.name), spread_numbers(series, labels, numbers, cure)


def _are_codes(series: Series, values: Sequence[Any], numbers: Sequence[Any]) -> bool:
    """Whether whole numbers are really codes: one starts with a zero, or a frame has them as text.

    A frame's text is no choice of its maker's if a missing marker or a slip such as 12o forced it.
    """
    held = [(v, n) for v, n in zip(values, numbers, strict=True) if v is not None]
    if not all(isinstance(v, str) and not (isinstance(n, float) and n == n) for v, n in held):
        return False
    chosen = (v.isdecimal() or (v.isalpha() and n is None) for v, n in held)
    few = numbers.count(None) == 0 or len(held) <= FEW
    return any(is_code(v) for v, _ in held) or (not series.style.untyped and few and all(chosen))


def _as_dates(series: Series, labels: Labels) -> tuple[Column, Floats] | None:
    instants = each_instant(series, labels)
    if not _prevail(instants, labels.counts()):
        return None
    return _temporal(series.name, spread_instants(series, labels, instants))


def _temporal(name: str, instants: Floats) -> tuple[Column, Floats]:
    if (instants % MICROSECONDS_A_DAY > 0).any():
        return Column(name, "timestamp"), instants
    return Column(name, "date"), instants / MICROSECONDS_A_DAY


def _prevail(readings: Sequence[Any], counts: Sequence[int]) -> bool:
    """Whether the labels that could be read are the rule, and any others are slips.

    A few values with a common word among them (0, 1, 2, 3+) are categories. So are codes of
    which many have letters.
    """
    read = list(compress(counts, (each is not None and each == each for each in readings)))
    strays = list(compress(counts, (each is None for each in readings)))
    n_read, n_strays = sum(read), sum(strays)
    if n_read <= n_strays:
        return False
    if len(read) <= FEW:
        return n_strays <= max(len(strays), n_read / 50) and len(strays) <= len(read)
    return len(strays) <= FEW or n_strays <= n_read / 10


def _check_units(series: Series, values: Sequence[Any]) -> None:
    """Refuse measurements that only a unit, brackets or a decimal mark keeps from being numbers."""
    places = [place for place, value in enumerate(values) if not is_gap(value)]
    units, amounts = set(), set()
    for place in places:
        found = _MEASURE.fullmatch(str(values[place]).strip().removeprefix("(").removesuffix(")"))
        if not found or (read_number(found[2]), read_number(found[2], ",")) == (None, None):
            return
        units.add(found[1].lstrip("+-") + found[3])
        amounts.add(found[2])
    measured = len(amounts) > FEW or not all(amount.isdecimal() for amount in amounts)
    if len(units - {""}) <= 1 and len(amounts) > 2 and measured:
        fault = "has a unit. Remove it" if any(units) else "has another decimal mark. Correct it"
        if any(str(values[place]).lstrip().startswith("(") for place in places):
            fault = "is written as in accounts. Use a minus sign and no unit"
        odd = [
            i for i in places if read_number(str(values[i]), series.style.decimal or ".") is None
        ]
        cure = f"or, if these are categories, say so with {_keep(series)}."
        raise series.refusal_of(odd or places, f"is not a number: it {fault} {cure}")


def _check_exact(series: Series, large: Sequence[int]) -> None:
    first: dict[float, int] = {}
    for number in large:
        if first.setdefault(float(number), number) != number:
            raise DataError(
                f"Column {series.name!r} has whole numbers, {first[float(number)]} and {number}, "
                "that are too large for a float to tell apart. Subtract a constant from them, "
                f'leave them out with ignore=["{series.name}"], or use {_keep(series)}.'
            )


def _keep(series: Series) -> str:
    return f'categorical=["{series.name}"]'


def has_few_whole(codes: Array) -> bool:
    """Whether numbers are whole and few, as classes are."""
    if len(codes) > 256 and not has_few_whole(codes[:256]):
        return False
    values = np.unique(codes) if len(codes) > 256 else codes
    distinct = [n for n in set(values.tolist()) if not math.isnan(n)]
    return len(distinct) <= FEW and all(float(n).is_integer() for n in distinct)


def is_identifier(column: Column, codes: Array) -> bool:
    """Whether a column only tells its rows apart. Whole numbers must also be named like one."""
    if len(codes) < 50:
        return False
    if column.kind == "number" and _NUMBERING.search(column.name):
        return bool((np.floor(codes) == codes).all()) and len(np.unique(codes)) == len(codes)
    if column.kind != "category" or len(column.levels) < 45:
        return False
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64))
    return bool(np.count_nonzero(counts) >= max(45, 0.9 * counts.sum()))
