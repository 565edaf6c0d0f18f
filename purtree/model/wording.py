"""Names, values and conditions in the words of the rule language, for every view of a tree."""

import json
import math
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from purtree.model.domains import BOTTOM, TOP, Categories, Cut, Domain, everything
from purtree.model.regions import Region
from purtree.model.schema import Column, Schema, Value
from purtree.model.summaries import Outcome

KEYWORDS = frozenset(
    "and begin else end expect false gives if in inf input is missing not or purtree required "  # noqa: SIM905
    "target then true".split()
)
"""The words that need quotes to be a name or a value."""


@lru_cache(maxsize=4096)
def say_name(text: str) -> str:
    """A plain word as it is, and any other text in quotes.

    >>> print(say_name("纹理"), say_name("One year"), say_name("if"))
    纹理 "One year" "if"
    """
    visible = text.isprintable() and unicodedata.is_normalized("NFC", text)
    if text.isidentifier() and visible and text not in KEYWORDS:
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in quoted)


def say_number(number: float) -> str:
    """The shortest decimal that reads back as this very float.

    >>> say_number(5.0), say_number(0.3815)
    ('5', '0.3815')
    """
    return repr(float(number) + 0.0).removesuffix(".0")


def say_value(value: Value | date | None) -> str:
    """A category, a class or a cell. A float keeps its point, so that it reads back as one."""
    match value:
        case None:
            return "missing"
        case str():
            return say_name(value)
        case bool():
            return str(value).lower()
        case date():
            return value.isoformat()
        case float():
            return repr(float(value) + 0.0)
    return str(value)


def say_code(column: Column, code: float) -> str:
    """The value that a code stands for."""
    return say_cell(column, code if math.isinf(code) else column.value(code))


def say_cell(column: Column, value: Value | date | None) -> str:
    """A column's value, as a condition would write it."""
    return say_number(value) if isinstance(value, float) and not column.levels else say_value(value)


def say_outcome(outcome: Outcome) -> str:
    """What a leaf gives."""
    if isinstance(outcome, tuple):
        return f"({', '.join(map(say_value, outcome))})"
    return say_value(outcome)


def say_condition(column: Column, domain: Domain, *, braces: bool = False) -> str:
    """That a column lies in a domain. With `braces`, one category is still written as a set.

    >>> from purtree.model.domains import between, cut
    >>> age = Column("age")
    >>> say_condition(age, between(cut(age, 18, strict=True), TOP, missing=True))
    'age >= 18 or missing'
    """
    name = say_name(column.name)
    if isinstance(domain, Categories):
        known = _say_categories(column, sorted(domain.codes), braces) if domain.codes else ""
    else:
        known = " or ".join(_say_span(column, low, high) for low, high in domain.spans)
    if not known:
        return f"{name} is missing" if domain.missing else f"{name} in {{}}"
    return f"{known} or missing" if domain.missing else known


def say_region(schema: Schema, region: Region) -> str:
    """The conditions that bound a region, joined by `and`; nothing for the whole space."""
    return say_bounds(say_bound(schema[name], domain) for name, domain in region.items())


def say_bound(column: Column, domain: Domain) -> tuple[str, str]:
    """A condition on its own, and as it reads beside `and`; nothing if it holds for every value."""
    if _is_everything(column, domain):
        return "", ""
    condition = say_condition(column, domain)
    return condition, f"({condition})" if _has_or(domain) else condition


def say_bounds(bounds: Iterable[tuple[str, str]]) -> str:
    """What `say_bound` gave, joined by `and`."""
    said = [bound for bound in bounds if bound[0]]
    return said[0][0] if len(said) == 1 else " and ".join(beside for _, beside in said)


def _is_everything(column: Column, domain: Domain) -> bool:
    fewer = isinstance(domain, Categories) and len(domain.codes) < len(column.levels)
    return not fewer and domain == everything(column)


def _has_or(domain: Domain) -> bool:
    known = bool(domain.codes) if isinstance(domain, Categories) else len(domain.spans)
    return known + domain.missing > 1


def _say_categories(column: Column, codes: list[int], braces: bool) -> str:
    name, values = say_name(column.name), [say_value(column.levels[code]) for code in codes]
    if len(codes) == len(column.levels) > 1:
        return f"{name} is not missing"
    if len(codes) == 1:
        return f"{name} in {{{values[0]}}}" if braces else f"{name} is {values[0]}"
    if column.kind == "ordered" and codes[-1] - codes[0] + 1 == len(codes):
        if codes[0] == 0:
            return f"{name} <= {values[-1]}"
        if codes[-1] == len(column.levels) - 1:
            return f"{name} >= {values[0]}"
        return f"{values[0]} <= {name} <= {values[-1]}"
    return f"{name} in {{{', '.join(values)}}}"


def _say_span(column: Column, low: Cut, high: Cut) -> str:
    name = say_name(column.name)
    if low == BOTTOM and high == TOP:
        return f"{name} is not missing"
    if high == TOP:
        return f"{name} {'>=' if low.strict else '>'} {say_code(column, low.value)}"
    upper = f"{name} {'<' if high.strict else '<='} {say_code(column, high.value)}"
    if low == BOTTOM:
        return upper
    return f"{say_code(column, low.value)} {'<=' if low.strict else '<'} {upper}"
