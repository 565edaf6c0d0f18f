"""Sorting a column into a line.

A radix sort orders the rows by the top 32 bits of their values' range. The few that agree in
those are then settled by the rest. That is several times quicker than `argsort`.
"""

from typing import Any

import numpy as np

from purtree.kernels.jit import bits_of, leading_zeros, step
from purtree.kernels.layout import HALF, LOW, MISSING, ONE, U
from purtree.support.arrays import Array, Floats

SIGN, LAST = U(1 << 63), U(2**64 - 1)


@step
def sortable(value: float) -> Any:
    """An integer that orders as the float does, with NaN last and -0.0 equal to 0.0."""
    bits = bits_of(value + 0.0)
    return LAST if np.isnan(value) else ~bits if bits & SIGN else bits | SIGN


@step
def heapsort(words: Array) -> None:
    """Sort in place."""
    parent, size = len(words) // 2, len(words)
    while size > 1:
        if parent:
            parent -= 1
            word = words[parent]
        else:
            size -= 1
            word, words[size] = words[size], words[0]
        hole = parent
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            child += child + 1 < size and words[child + 1] > words[child]
            if words[child] <= word:
                break
            words[hole], hole = words[child], child
        words[hole] = word


@step
def sort_column(values: Floats, line: Array, spare: Array, counts: Array) -> None:
    """Fill a line with the entries of all the rows."""
    least, most, known, gap = LAST, U(0), 0, len(values)
    for value in values:
        if not np.isnan(value):
            least, most, known = min(least, sortable(value)), max(most, sortable(value)), known + 1
    shift, size = U(32) - min(U(32), leading_zeros(most - least | ONE)), 0
    for row in range(len(values)):
        if np.isnan(values[row]):
            line[known + len(values) - gap], gap = MISSING << HALF | U(row), gap - 1
        else:
            spare[U(size)], size = sortable(values[row]) - least >> shift << HALF | U(row), size + 1
    words = line if _radix_sort(spare[:known], line[:known], counts) else spare
    start = 0
    while start < known:
        stop = start + 1
        while stop < known and words[U(stop)] ^ words[U(start)] <= LOW:
            stop += 1
        if stop == start + 1:
            line[U(start)] = words[U(start)] << HALF | words[U(start)] & LOW
        else:
            _settle(values, words[start:stop], line[start:stop], least, (ONE << shift) - ONE)
        start = stop


@step
def _radix_sort(words: Array, other: Array, counts: Array) -> bool:
    """Sort by the top half, stably. True if the result is in the other array."""
    width = 11 if len(words) > 2000 else 8
    mask = U((1 << width) - 1)
    for shift in range(32, 64, width):
        for digit in range(1 << width):
            counts[digit] = 0
        for word in words:
            counts[word >> U(shift) & mask] += ONE
        end = U(0)
        for digit in range(1 << width):
            counts[digit], end = end, end + counts[digit]
        for word in words:
            at = counts[word >> U(shift) & mask]
            other[at], counts[word >> U(shift) & mask] = word, at + ONE
        words, other = other, words
    return width == 11  # Three passes, rather than four.


@step
def _settle(values: Floats, words: Array, run: Array, least: Any, mask: Any) -> None:
    """Order and key the rows whose values agree in their top bits."""
    ordered = True
    for i in range(len(run)):
        row = words[i] & LOW
        run[i] = (sortable(values[row]) - least & mask) << HALF | row
        ordered &= i == 0 or run[i - 1] < run[i]
    if not ordered:
        heapsort(run)
    bottom, key = run[0] >> HALF, run[0] & LOW
    for i in range(len(run)):
        if run[i] >> HALF != bottom:
            bottom, key = run[i] >> HALF, run[i] & LOW
        run[i] = key << HALF | run[i] & LOW
