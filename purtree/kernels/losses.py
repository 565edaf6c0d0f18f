"""The criteria. Each takes in rows one by one, and keeps the loss of those so far.

Given weights `w` and targets `y`, they start at row `i` and move by `stride`, add each loss to
`losses` at the row just taken, and return the last. Nothing is ever taken out again, so no
rounding error of a heavy row lands on a light one.
"""

import math
from typing import Any

import numpy as np

from purtree.kernels.jit import inline, leading_zeros, prefetch, step, trailing_zeros
from purtree.kernels.layout import (
    AHEAD,
    ENTROPY,
    GINI,
    LOW,
    ONE,
    SQUARES,
    Arrays,
    Scratch,
    U,
)
from purtree.support.arrays import Array, Floats


@inline
def add_losses(a: Arrays, s: Scratch, line: Array, records: Floats, start: int, ways: int) -> float:
    """The loss of a whole line, over all targets. `start` is the node's.

    Run both `ways`, this adds to `s.losses[cut]` the losses of `line[:cut]` and `line[cut:]`.
    """
    w, y, total = s.gathered[0, : len(line)], s.gathered[1, : len(line)], 0.0
    for target in range(len(a.y)):
        _gather(line, records, 1 + len(a.ranked) + target, w, y)
        for way in range(ways):
            i, stride, losses = way * (len(line) - 1), 1 - 2 * way, s.losses[1 - way :]
            if a.plan.method == SQUARES:
                total += _squares(w, y, losses, i, stride)
            elif a.plan.method == GINI:
                total += _gini(w, y, losses, i, stride, s.tallies[0])
            elif a.plan.method == ENTROPY:
                total += _entropy(w, y, losses, i, stride, s.tallies, a.xlogx)
            else:
                total += _absolute(w, y, losses, i, stride, s.present, a.ranked[target, start:])
    return total / ways


@step
def _gather(line: Array, records: Floats, field: int, w: Floats, y: Floats) -> None:
    """A loop of its own, in which the processor can wait for many scattered records at once."""
    for i in range(len(line)):
        later = line[U(min(i + AHEAD, len(line) - 1))] & LOW
        prefetch(records.ctypes.data + U(records.strides[0]) * later)
        w[i], y[i] = records[line[i] & LOW, 0], records[line[i] & LOW, U(field)]


@step
def _squares(w: Floats, y: Floats, losses: Floats, i: int, stride: int) -> float:
    weight = total = squares = loss = 0.0
    for _ in range(len(w)):
        weight += w[U(i)]
        total += w[U(i)] * y[U(i)]
        squares += w[U(i)] * y[U(i)] * y[U(i)]
        loss = squares - total * (total / weight)
        losses[U(i)] += loss
        i += stride
    return loss


@step
def _gini(w: Floats, y: Floats, losses: Floats, i: int, stride: int, tallies: Floats) -> float:
    """Weight times Gini is twice the weight of the pairs of unlike rows, over the weight."""
    for label in range(len(tallies)):
        tallies[label] = 0.0
    weight = pairs = loss = 0.0
    for _ in range(len(w)):
        added, k = w[U(i)], U(np.int64(y[U(i)]))
        pairs += added * (weight - tallies[k])
        tallies[k] += added
        weight += added
        loss = 2.0 * pairs / weight
        losses[U(i)] += loss
        i += stride
    return loss


@step
def _xlogx(x: float, table: Floats) -> float:
    return float(table[U(np.int64(x))]) if len(table) else x * math.log2(x)


@step
def _entropy(
    w: Floats, y: Floats, losses: Floats, i: int, stride: int, tallies: Floats, table: Floats
) -> float:
    """Weight times entropy is f(weight) − Σ f(class weight), where f(x) = x·log₂ x."""
    counts, parts = tallies[0], tallies[1]
    for label in range(len(counts)):
        counts[label] = parts[label] = 0.0
    weight = whole = loss = 0.0
    for _ in range(len(w)):
        k = U(np.int64(y[U(i)]))
        weight, count = weight + w[U(i)], counts[k] + w[U(i)]
        new_whole, part = _xlogx(weight, table), _xlogx(count, table)
        loss += (new_whole - whole) - (part - parts[k])
        whole, counts[k], parts[k] = new_whole, count, part
        losses[U(i)] += loss
        i += stride
    return loss


@step
def _absolute(
    w: Floats, ranks: Floats, losses: Floats, i: int, stride: int, present: Array, ranked: Floats
) -> float:
    """After each row, the median steps along the ranks that are present."""
    median = least = most = np.int64(ranks[i])
    weight = total = weight_below = total_below = loss = 0.0
    for _ in range(len(w)):
        rank = np.int64(ranks[U(i)])
        present[U(rank >> 6)] |= ONE << U(rank & 63)
        least, most = min(least, rank), max(most, rank)
        added, y = w[U(i)], ranked[U(rank), 1]
        weight += added
        total += added * y
        weight_below += added * (rank < median)
        total_below += added * y * (rank < median)
        while 2 * weight_below > weight and median > least:
            median = _previous(present, median)
            weight_below -= ranked[U(median), 0]
            total_below -= ranked[U(median), 0] * ranked[U(median), 1]
        while 2 * (weight_below + ranked[U(median), 0]) < weight and median < most:
            weight_below += ranked[U(median), 0]
            total_below += ranked[U(median), 0] * ranked[U(median), 1]
            median = _next(present, median)
        loss = total - 2 * total_below - ranked[U(median), 1] * (weight - 2 * weight_below)
        losses[U(i)] += loss
        i += stride
    for word in range(least >> 6, (most >> 6) + 1):
        present[word] = 0
    return loss


@step
def _next(present: Array, rank: Any) -> Any:
    word = rank >> 6
    bits = present[U(word)] & ~ONE << U(rank & 63)
    while not bits:
        word += 1
        bits = present[U(word)]
    return 64 * word + np.int64(trailing_zeros(bits))


@step
def _previous(present: Array, rank: Any) -> Any:
    word = rank >> 6
    bits = present[U(word)] & (ONE << U(rank & 63)) - ONE
    while not bits:
        word -= 1
        bits = present[U(word)]
    return 64 * word + 63 - np.int64(leading_zeros(bits))
