"""Where a threshold goes, between two neighbouring values."""

import math
from fractions import Fraction

import numpy as np

from purtree.kernels.intrinsics import fma
from purtree.kernels.jit import kernel, step
from purtree.kernels.layout import REAL, TIME

_REACH = 290
_TENS = np.array(
    [
        (float(power), float(power - Fraction(float(power))))
        for power in (Fraction(10) ** n for n in range(-_REACH, _REACH + 1))
    ]
)
"""Each power of ten as the sum of two floats, which is exact enough to round a decimal."""

_TIME_UNITS = 86_400e6, 3_600e6, 60e6, 1e6, 1e3, 1.0


@kernel
def midpoint(low: float, high: float, kind: int) -> float:
    """`threshold_between`, for Python.

    >>> (0.1 + 0.2) / 2, midpoint(0.1, 0.2, REAL)
    (0.15000000000000002, 0.15)
    """
    return threshold_between(low, high, kind)


@step
def threshold_between(low: float, high: float, kind: int) -> float:
    """The midpoint without its floating-point noise: 0.15, not 0.15000000000000002.

    It is at least `low` and below `high`.
    """
    middle = low / 2 + high / 2
    if not low <= middle < high:
        return low + 0.0
    if kind != REAL:
        return _whole_midpoint(low, middle, kind)
    size = max(-low, high)
    places = 14 - math.floor(math.log10(size))
    if abs(places) > _REACH:
        return middle
    digits = np.rint(middle * _TENS[_REACH + places, 0])
    tidy = fma(digits, _TENS[_REACH - places, 0], digits * _TENS[_REACH - places, 1]) + 0.0
    return tidy if low <= tidy < high and abs(tidy - middle) <= size * 4e-16 else middle


@step
def _whole_midpoint(low: float, middle: float, kind: int) -> float:
    """A level or a day is rounded down; a timestamp, to the largest unit that will fit."""
    for unit in _TIME_UNITS:
        rounded = np.floor(middle / unit) * unit
        if (kind == TIME or unit == 1) and low <= rounded <= middle:
            return float(rounded)
    return low
