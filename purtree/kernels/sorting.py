"""Sorting a column into an order.

A radix sort orders the rows by the top 32 bits of their values' range. The few that agree in
those are then settled by the rest. That is several times quicker than `argsort`.
"""

from typing import Any

import numpy as np

from purtree.kernels.entries import MISSING, entry_of, position_of, same_key
from purtree.kernels.intrinsics import bits_of, leading_zeros
from purtree.kernels.jit import step
from purtree.kernels.layout import unsigned
from purtree.support.arrays import Array, Floats

_ONE, _SIGN, _LAST = unsigned(1), unsigned(1 << 63), unsigned(2**64 - 1)


@step
def sortable(value: float) -> Any:
    """An integer that orders as the float does, with NaN last and -0.0 equal to 0.0."""
    bits = bits_of(value + 0.0)
    return _LAST if np.isnan(value) else ~bits if bits & _SIGN else bits | _SIGN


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
def sort_column(values: Floats, order: Array, spare: Array, counts: Array) -> None:
    """Fill an order with the entries of all the rows."""
    least, most, known = _LAST, unsigned(0), 0
    for value in values:
        if not np.isnan(value):
            word = sortable(value)
            least, most, known = min(least, word), max(most, word), known + 1
    shift = unsigned(32) - min(unsigned(32), leading_zeros(most - least | _ONE))
    size, end = 0, known
    for row in range(len(values)):
        if np.isnan(values[row]):
            order[end], end = entry_of(MISSING, unsigned(row)), end + 1
        else:
            top = sortable(values[row]) - least >> shift
            spare[unsigned(size)], size = entry_of(top, unsigned(row)), size + 1
    words = order if _radix_sort(spare[:known], order[:known], counts) else spare
    start = 0
    while start < known:
        stop, first = start + 1, words[unsigned(start)]
        while stop < known and same_key(words[unsigned(stop)], first):
            stop += 1
        if stop == start + 1:
            order[unsigned(start)] = entry_of(position_of(first), position_of(first))
        else:
            _settle(values, words[start:stop], order[start:stop], least, (_ONE << shift) - _ONE)
        start = stop


@step
def _radix_sort(words: Array, other: Array, counts: Array) -> bool:
    """Sort by the top half, stably. True if the result is in the other array."""
    width = 11 if len(words) > 2000 else 8
    mask = unsigned((1 << width) - 1)
    for shift in range(32, 64, width):
        for digit in range(1 << width):
            counts[digit] = 0
        for word in words:
            counts[word >> unsigned(shift) & mask] += _ONE
        end = unsigned(0)
        for digit in range(1 << width):
            counts[digit], end = end, end + counts[digit]
        for word in words:
            slot = word >> unsigned(shift) & mask
            at = counts[slot]
            other[at], counts[slot] = word, at + _ONE
        words, other = other, words
    return width == 11  # Three passes, rather than four.


@step
def _settle(values: Floats, words: Array, run: Array, least: Any, mask: Any) -> None:
    """Order and key the rows whose values agree in their top bits."""
    ordered = True
    for i in range(len(run)):
        row = position_of(words[i])
        run[i] = entry_of(sortable(values[row]) - least & mask, row)
        ordered &= i == 0 or run[i - 1] < run[i]
    if not ordered:
        heapsort(run)
    first = run[0]
    for i in range(len(run)):
        first = first if same_key(run[i], first) else run[i]
        run[i] = entry_of(position_of(first), position_of(run[i]))
