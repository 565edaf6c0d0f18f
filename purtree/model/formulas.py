"""Formulas: arithmetic on inputs, worked out in float64 in the written order.

A formula with a name is a derived column, which is tested like any other. One with bounds is an
outcome.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import field, frozen

from purtree.support.arrays import Floats

Operator: TypeAlias = Literal["+", "-", "*", "/", "negative", "abs", "min", "max", "days"]
Term: TypeAlias = "Formula | str | float"
"""A formula, the name of a column, or a finite number."""


def _as_operands(given: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(each if isinstance(each, Formula | str) else float(each) for each in given)


@frozen
class Formula:
    """An operator on one or two terms. "days" is the days from one date column to another.

    >>> names_in(Formula("/", ["debt", Formula("max", ["income", 1])]))
    ('debt', 'income')
    """

    operator: Operator
    operands: tuple[Term, ...] = field(converter=_as_operands)


@frozen
class Bounded:
    """The outcome of a regression rule: a formula, held within `low` to `high`.

    Where the formula is missing the outcome is `otherwise`, or else the middle of the bounds.
    """

    formula: Term
    low: float
    high: float
    otherwise: float | None = None

    def values(self, codes_of: Callable[[str], Any], per_day: Callable[[str], float]) -> Floats:
        """The outcome for some rows."""
        found = work_out(self.formula, codes_of, per_day).clip(self.low, self.high)
        instead = self.low / 2 + self.high / 2 if self.otherwise is None else self.otherwise
        return np.where(np.isnan(found), instead, found)


def _divide(a: Floats, b: Floats) -> Floats:
    return np.where(b == 0, np.nan, a / b)


_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": _divide,
    "negative": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
}


def work_out(term: Term, codes_of: Callable[[str], Any], per_day: Callable[[str], float]) -> Floats:
    """A term's values, given each column's codes, and the codes to a day of each date column.

    It is missing, or NaN, where an operand is, and where it divides by zero.

    >>> work_out(Formula("/", ["a", "b"]), {"a": [1, 1], "b": [4, 0]}.get, float)
    array([0.25,  nan])
    """
    if not isinstance(term, Formula):
        return np.asarray(codes_of(term) if isinstance(term, str) else term, np.float64)
    operands = [work_out(each, codes_of, per_day) for each in term.operands]
    with np.errstate(all="ignore"):
        if term.operator == "days":
            start, end = (x / per_day(str(n)) for x, n in zip(operands, term.operands, strict=True))
            return np.asarray(end - start)
        return np.asarray(_OPERATIONS[term.operator](*operands))


def names_in(term: Term) -> tuple[str, ...]:
    """The columns that a term names, in order."""
    if isinstance(term, Formula):
        return tuple(dict.fromkeys(name for each in term.operands for name in names_in(each)))
    return (term,) if isinstance(term, str) else ()


def weighted_sum(constant: float, coefficients: Mapping[str, float]) -> Term:
    """`constant + a * x - b * y`, as a person writes it: without a 0, a 1 or a doubled sign.

    >>> weighted_sum(0, {"x": 1, "y": -2})
    Formula(operator='-', operands=('x', Formula(operator='*', operands=(2.0, 'y'))))
    """

    def times(factor: float, name: str) -> Term:
        return name if factor == 1 else Formula("*", [factor, name])

    def add(total: Term, pair: tuple[str, float]) -> Term:
        name, factor = pair
        return Formula("+" if factor > 0 else "-", [total, times(abs(factor), name)])

    pairs = list(coefficients.items())
    if constant or not pairs:
        first: Term = float(constant)
    else:
        first = times(*pairs.pop(0)[::-1])
    return reduce(add, pairs, first)
