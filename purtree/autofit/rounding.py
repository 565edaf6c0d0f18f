"""Thresholds that a person would have written."""

import math

from purtree.growing.kernel_settings import code_kind
from purtree.model.column import Kind
from purtree.support.numbers import MOST_DIGITS, significant


def readable(low: float, high: float, kind: Kind = "number", *, whole: bool = False) -> float:
    """The roundest t in the middle three quarters of a gap, with `low <= t < high`; or else `low`.

    It is `whole` if the column's numbers are.

    >>> readable(0.3721, 0.4113), readable(5.0, 6.0), readable(38_250.0, 41_900.0)
    (0.4, 5.5, 40000.0)
    >>> readable(5.0, 6.0, whole=True), readable(1 / 3, 1 / 3 + 1e-12)
    (5.0, 0.3333333333333333)
    """
    from purtree.kernels.midpoint import midpoint

    middle, span = midpoint(low, high, code_kind(kind)), high - low
    if kind != "number" or span > 1e300:
        return middle
    coarsest = -math.ceil(math.log10(span))
    rounded = (round(middle, digits) + 0.0 for digits in range(coarsest, coarsest + 3))
    best = next((t for t in rounded if abs(t - middle) <= span * 3 / 8 and low <= t < high), middle)
    best = float(math.floor(best)) if whole else best
    return best if significant(best, MOST_DIGITS) == best else low
