"""One value from a domain, to show a person: as round as the domain allows."""

import math
from datetime import date

from purtree.model.domains import Categories, Cut, Domain, between
from purtree.model.epoch import MICROSECONDS_A_DAY
from purtree.model.schema import Column
from purtree.model.values import Value


def example_value(column: Column, domain: Domain) -> Value | date | None:
    """A value in `domain`. Beyond the calendar, a day or a time is infinite."""
    code = example_code(column, domain)
    try:
        return column.value(code)
    except OverflowError:
        return math.copysign(math.inf, code)


def example_code(column: Column, domain: Domain) -> float:
    """The code of a value in `domain`. It is NaN only if the domain has no known value.

    >>> x = Column("x")
    >>> example_code(x, between(x.cut(0.381, strict=False), x.cut(0.4, strict=True)))
    0.39
    """
    if isinstance(domain, Categories):
        return float(min(domain.codes, default=math.nan))
    if not domain.cuts:
        return math.nan
    low, high = domain.spans[0]
    span = between(low, high)
    guesses = _numbers(low, high) if column.kind == "number" else _moments(column, low, high)
    least = low.value if low.strict else math.nextafter(low.value, math.inf)
    return next((guess for guess in guesses if guess in span), least)


def _numbers(low: Cut, high: Cut) -> list[float]:
    ends = [end for end in (low.value, high.value) if math.isfinite(end)]
    near = [(round(end, digits), 10.0**-digits) for digits in range(16) for end in ends]
    return [
        *(round(end + way * step, 15) for end, step in near for way in (0, 1, -1)),
        *(end * factor for end in ends for factor in (1, 2, 0.5)),
        0.0,
    ]


def _moments(column: Column, low: Cut, high: Cut) -> list[float]:
    day = MICROSECONDS_A_DAY / column.unit
    ends = [end for end in (low.value, high.value) if math.isfinite(end)]
    near = [end + way * step for step in (day, 1.0) for end in ends for way in (0, 1, -1)]
    return [*(code for code in near if column.can_write(code)), 0.0]
