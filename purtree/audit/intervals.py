"""Estimates with 95% intervals, and the population stability index."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_Z = 1.959963984540054
_FEWEST = 5


class Estimate(NamedTuple):
    """A value and its interval."""

    value: float
    low: float
    high: float


def rate(share: float, rows: float) -> Estimate:
    """A share of some rows, with Wilson's interval.

    >>> [round(end, 4) for end in rate(81 / 263, 263)[1:3]]
    [0.2553, 0.3662]
    """
    variance, pull = max(share * (1 - share), 0), _Z**2 / rows
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * variance + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(middle - half, 0), min(middle + half, 1))


def mean(centre: float, deviation: float, rows: float) -> Estimate:
    """A mean, with Student's interval. That of fewer than five rows is unbounded.

    >>> round(mean(0.0, 3.0, 10).high, 2)
    2.26
    """
    if rows < _FEWEST:
        return Estimate(centre, -math.inf, math.inf)
    free = rows - 1
    quantile = _Z + 2.3723 / free + 2.8225 / free**2 + 2.5558 / free**3  # Fisher's expansion.
    half = quantile * deviation / math.sqrt(free)
    return Estimate(centre, centre - half, centre + half)


def stability_index(before: Sequence[float], after: Sequence[float]) -> float:
    """The population stability index of two tallies of rows. An empty group counts half a row.

    >>> round(stability_index([50, 50], [25, 75]), 4)
    0.2747
    """
    pairs = [(b or 0.5, a or 0.5) for b, a in zip(before, after, strict=True) if b or a]
    totals = [sum(side) for side in zip(*pairs, strict=True)]
    shares = [(b / totals[0], a / totals[1]) for b, a in pairs]
    return sum((a - b) * math.log(a / b) for b, a in shares)
