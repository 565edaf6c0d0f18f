"""Names, values and conditions in the words of the rule language, for every view of a tree."""

import json
import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any

from purtree.model.column import Column
from purtree.model.domains import BOTTOM, Categories, Cut, Domain, Intervals
from purtree.model.formulas import Bounded, Formula, Term
from purtree.model.schema import Schema
from purtree.model.summaries import Outcome
from purtree.model.values import Value
from purtree.support.numbers import say_number

KEYWORDS = frozenset(
    "and begin else end expect false gives if in inf input is missing not or purtree required "  # noqa: SIM905
    "target then true".split()
)
"""The words that need quotes to be a name or a value."""
_FEW, _MANY = 5, 200
"""More than a few categories are said by the shorter side, unless the column has very many."""
FORMS: Mapping[str, str] = {
    **{sign: f"{{0}} {sign} {{1}}" for sign in "+-*/"},
    **{name: f"{name}({{0}}, {{1}})" for name in ("min", "max", "days")},
    "abs": "abs({0})",
    "negative": "-{0}",
}
"""How each operator is written, around its operands."""
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negative": 3}


def say_name(text: str) -> str:
    """A plain word as it is, and any other text in quotes.

    >>> print(say_name("纹理"), say_name("One year"), say_name("if"))
    纹理 "One year" "if"
    """
    visible = text.isprintable() and unicodedata.is_normalized("NFC", text)
    if text.isidentifier() and visible and text not in KEYWORDS:
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in quoted)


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


def say_row(schema: Schema, row: Mapping[str, Any]) -> str:
    """Some of a row's inputs, as an `expect` line writes them."""
    cells = (f"{say_name(name)}: {say_cell(schema[name], value)}" for name, value in row.items())
    return f"{{{', '.join(cells)}}}"


def say_outcome(outcome: Outcome | Bounded, *, numbers: bool = False) -> str:
    """What a leaf gives. Where outcomes are known to be `numbers`, a whole one needs no point."""
    if isinstance(outcome, tuple):
        return f"({', '.join(say_outcome(each, numbers=numbers) for each in outcome)})"
    if isinstance(outcome, Bounded):
        return f"{say_formula(outcome.formula)} {say_bounds(outcome)}"
    say: Any = say_number if numbers else say_value
    return str(say(outcome))


def say_bounds(outcome: Bounded) -> str:
    """What follows the formula of an outcome.

    >>> say_bounds(Bounded("area", 0, 90, otherwise=40))
    'within 0 to 90 or 40 if missing'
    """
    bounds = f"within {say_number(outcome.low)} to {say_number(outcome.high)}"
    instead = outcome.otherwise
    return bounds if instead is None else f"{bounds} or {say_number(instead)} if missing"


def say_definition(column: Column) -> str:
    """A column's name, with its formula if it has one."""
    name = say_name(column.name)
    return name if column.formula is None else f"{name} = {say_formula(column.formula)}"


def _say_operand(operand: str | float) -> str:
    return say_name(operand) if isinstance(operand, str) else say_number(operand)


def say_formula(
    term: Term, say: Callable[[str | float], str] = _say_operand, forms: Mapping[str, str] = FORMS
) -> str:
    """A term, with only the brackets that keep its order of operations.

    Another language gives its own way to `say` a name or a number, and its own `forms`.

    >>> say_formula(Formula("/", [Formula("-", ["debt", "savings"]), Formula("abs", ["net pay"])]))
    '(debt - savings) / abs("net pay")'
    """
    if not isinstance(term, Formula):
        return say(term)
    parts = [say_formula(each, say, forms) for each in term.operands]
    if binding := _BINDING.get(term.operator):
        # Equals are worked out from the left. A minus sign would become a part of a number.
        for place, each in enumerate(term.operands):
            needed = binding + (place == len(parts) - 1)
            is_loose = isinstance(each, Formula) and _BINDING.get(each.operator, needed) < needed
            if is_loose or (term.operator == "negative" and isinstance(each, float)):
                parts[place] = f"({parts[place]})"
    return forms[term.operator].format(*parts)


def say_condition(column: Column, domain: Domain, *, braces: bool = False) -> str:
    """That a column lies in a domain. With `braces`, one category is still written as a set.

    >>> from purtree.model.domains import TOP, between
    >>> age = Column("age")
    >>> say_condition(age, between(age.cut(18, strict=True), TOP, missing=True))
    'age >= 18 or missing'
    """
    name = say_name(column.name)
    if isinstance(domain, Categories):
        known = _say_categories(column, domain, braces) if domain.codes else ""
    else:
        known = " or ".join(_say_span(column, low, high) for low, high in domain.spans)
    if not known:
        return f"{name} is missing" if domain.missing else f"{name} in {{}}"
    return f"{known} or missing" if domain.missing else known


def bracketed(condition: str, domain: Domain) -> str:
    """The condition for a domain, as it reads beside `and`."""
    return f"({condition})" if _has_or(domain) else condition


def _has_or(domain: Domain) -> bool:
    known = bool(domain.codes) if isinstance(domain, Categories) else len(domain.spans)
    return known + domain.missing > 1


def _say_categories(column: Column, domain: Categories, braces: bool) -> str:
    codes, name = sorted(domain.codes), say_name(column.name)
    if len(codes) == len(column.levels) > 1:
        return f"{name} is not missing"
    if comparison := comparison_of(column, domain):
        return f"{name} {comparison[0]} {comparison[1]}"
    values = [say_value(column.levels[code]) for code in codes]
    if len(codes) == 1 and not braces:
        return f"{name} is {values[0]}"
    if _is_run(column, domain):
        return f"{values[0]} <= {name} <= {values[-1]}"
    if _FEW < len(codes) > len(column.levels) / 2 and len(column.levels) <= _MANY:
        others = [
            say_value(each) for code, each in enumerate(column.levels) if code not in domain.codes
        ]
        return (
            f"{name} not in {{{', '.join(others)}}}" if others[1:] else f"{name} is not {others[0]}"
        )
    return f"{name} in {{{', '.join(values)}}}"


def comparison_of(column: Column, domain: Domain) -> tuple[str, str] | None:
    """The sign and the value of the one comparison that gives a domain's known values, if any."""
    if isinstance(domain, Intervals):
        found = domain.comparison
        return found and (found[0], say_code(column, found[1]))
    first, last = domain.extent
    if not _is_run(column, domain) or (first == 0) == (last == len(column.levels) - 1):
        return None
    return (">=", say_code(column, first)) if first else ("<=", say_code(column, last))


def _is_run(column: Column, domain: Categories) -> bool:
    """Whether these are two or more neighbouring levels of an ordered column."""
    first, last = domain.extent
    return column.kind == "ordered" and last - first + 1 == domain.size > 1


def _say_span(column: Column, low: Cut, high: Cut) -> str:
    name = say_name(column.name)
    if comparison := comparison_of(column, Intervals((low, high))):
        return f"{name} {comparison[0]} {comparison[1]}"
    if low == BOTTOM:
        return f"{name} is not missing"
    upper = f"{name} {'<' if high.strict else '<='} {say_code(column, high.value)}"
    return f"{say_code(column, low.value)} {'<=' if low.strict else '<'} {upper}"


def say_amounts(given: float | str | Iterable[tuple[Value, float]]) -> str:
    """A number or a word; or a number for each class.

    >>> say_amounts(2.0), say_amounts([("bad", 0.5), ("good", 9.5)])
    ('2', '{bad: 0.5, good: 9.5}')
    """
    if isinstance(given, str | float | int):
        return given if isinstance(given, str) else say_number(given)
    return f"{{{', '.join(f'{say_value(key)}: {say_number(number)}' for key, number in given)}}}"
