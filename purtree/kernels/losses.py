"""The criteria. Each takes in rows one by one, and keeps the loss of those so far.

Given weights `w` and targets `y`, they start at row `i` and move by `stride`, add each loss to
`losses` at the row just taken, and return the last. Nothing is ever taken out again, so no
rounding error of a heavy row lands on a light one.
"""

import math
from typing import Any

import numpy as np

from purtree.kernels.entries import position_of
from purtree.kernels.intrinsics import call_back, leading_zeros, prefetch, trailing_zeros
from purtree.kernels.jit import step
from purtree.kernels.layout import (
    ABSOLUTE,
    AHEAD,
    ENTROPY,
    GINI,
    MISCLASSIFICATION,
    POISSON,
    SQUARES,
    Space,
    unsigned,
)
from purtree.support.arrays import Array, Floats

ONE_WAY, BOTH_WAYS = 1, 2
_ONE = unsigned(1)


@step
def add_losses(space: Space, order: Array, records: Floats, start: int, ways: int) -> float:
    """The loss of a whole order, over all targets. `start` is the node's.

    Run both `ways`, this adds to `scratch.losses[cut]` the losses of `order[:cut]` and
    `order[cut:]`.
    """
    scratch, method, total = space.scratch, space.settings.method, 0.0
    w, y = scratch.gathered[0, : len(order)], scratch.gathered[1, : len(order)]
    for target in range(len(space.y)):
        _gather(order, records, 1 + len(space.ranked) + target, w, y)
        for way in range(ways):
            i, stride, losses = way * (len(order) - 1), 1 - 2 * way, scratch.losses[1 - way :]
            if method == SQUARES:
                total += _squares(w, y, losses, i, stride)
            elif method == GINI:
                total += _gini(w, y, losses, i, stride, scratch.tallies[0])
            elif method == ENTROPY:
                total += _entropy(w, y, losses, i, stride, scratch.tallies, space.xlogx)
            elif method == MISCLASSIFICATION:
                total += _misclassification(w, y, losses, i, stride, scratch.tallies[0])
            elif method == POISSON:
                total += _poisson(w, y, losses, i, stride)
            elif method == ABSOLUTE:
                ranked = space.ranked[target, start:]
                total += _absolute(w, y, losses, i, stride, scratch.present, ranked)
            else:
                total += call_back(space.settings.callback, target, len(order), stride * (ways - 1))
    return total / ways


@step
def _gather(order: Array, records: Floats, field: int, w: Floats, y: Floats) -> None:
    """A loop of its own, in which the processor can wait for many scattered records at once."""
    for i in range(len(order)):
        later = position_of(order[unsigned(min(i + AHEAD, len(order) - 1))])
        prefetch(records.ctypes.data + unsigned(records.strides[0]) * later)
        at = position_of(order[i])
        w[i], y[i] = records[at, 0], records[at, unsigned(field)]


@step
def _squares(w: Floats, y: Floats, losses: Floats, i: int, stride: int) -> float:
    weight = total = squares = loss = 0.0
    for _ in range(len(w)):
        added, value = w[unsigned(i)], y[unsigned(i)]
        weight += added
        total += added * value
        squares += added * value * value
        loss = squares - total * (total / weight)
        losses[unsigned(i)] += loss
        i += stride
    return loss


@step
def _poisson(w: Floats, y: Floats, losses: Floats, i: int, stride: int) -> float:
    """Half the deviance, less Σ w·y·log y, which no cut changes. No branch may have a mean of 0."""
    weight = total = loss = 0.0
    for _ in range(len(w)):
        weight += w[unsigned(i)]
        total += w[unsigned(i)] * y[unsigned(i)]
        loss = -total * math.log(total / weight) if total > 0 else math.inf
        losses[unsigned(i)] += loss
        i += stride
    return loss


@step
def _gini(w: Floats, y: Floats, losses: Floats, i: int, stride: int, tallies: Floats) -> float:
    """Weight times Gini is twice the weight of the pairs of unlike rows, over the weight."""
    clear(tallies)
    weight = pairs = loss = 0.0
    for _ in range(len(w)):
        added, k = w[unsigned(i)], unsigned(np.int64(y[unsigned(i)]))
        pairs += added * (weight - tallies[k])
        tallies[k] += added
        weight += added
        loss = 2.0 * pairs / weight
        losses[unsigned(i)] += loss
        i += stride
    return loss


@step
def _misclassification(
    w: Floats, y: Floats, losses: Floats, i: int, stride: int, tallies: Floats
) -> float:
    """The weight of all the classes but the heaviest."""
    clear(tallies)
    heaviest = loss = 0.0
    for _ in range(len(w)):
        added, k = w[unsigned(i)], unsigned(np.int64(y[unsigned(i)]))
        loss += min(added, heaviest - tallies[k])
        tallies[k] += added
        heaviest = max(heaviest, tallies[k])
        losses[unsigned(i)] += loss
        i += stride
    return loss


@step
def _entropy(
    w: Floats, y: Floats, losses: Floats, i: int, stride: int, tallies: Floats, table: Floats
) -> float:
    """Weight times entropy is f(weight) − Σ f(class weight), where f(x) = x·log₂ x."""
    counts, parts = tallies[0], tallies[1]
    clear(counts)
    clear(parts)
    weight = whole = loss = 0.0
    for _ in range(len(w)):
        added, k = w[unsigned(i)], unsigned(np.int64(y[unsigned(i)]))
        weight, count = weight + added, counts[k] + added
        new_whole, part = _xlogx(weight, table), _xlogx(count, table)
        loss += (new_whole - whole) - (part - parts[k])
        whole, counts[k], parts[k] = new_whole, count, part
        losses[unsigned(i)] += loss
        i += stride
    return loss


@step
def _xlogx(x: float, table: Floats) -> Any:
    return table[unsigned(np.int64(x))] if len(table) else x * math.log2(x)


@step
def clear(tallies: Floats) -> None:
    """Set every figure to 0."""
    for k in range(len(tallies)):
        tallies[k] = 0.0


@step
def _absolute(
    w: Floats, ranks: Floats, losses: Floats, i: int, stride: int, present: Array, ranked: Floats
) -> float:
    """After each row, the median steps along the ranks that are present."""
    median = least = most = np.int64(ranks[i])
    weight = total = weight_below = total_below = loss = 0.0
    for _ in range(len(w)):
        rank = np.int64(ranks[unsigned(i)])
        present[unsigned(rank >> 6)] |= _ONE << unsigned(rank & 63)
        least, most = min(least, rank), max(most, rank)
        added, y = w[unsigned(i)], ranked[unsigned(rank), 1]
        weight += added
        total += added * y
        weight_below += added * (rank < median)
        total_below += added * y * (rank < median)
        while 2 * weight_below > weight and median > least:
            median = _previous(present, median)
            weight_below -= ranked[unsigned(median), 0]
            total_below -= ranked[unsigned(median), 0] * ranked[unsigned(median), 1]
        while 2 * (weight_below + ranked[unsigned(median), 0]) < weight and median < most:
            weight_below += ranked[unsigned(median), 0]
            total_below += ranked[unsigned(median), 0] * ranked[unsigned(median), 1]
            median = _next(present, median)
        loss = total - 2 * total_below - ranked[unsigned(median), 1] * (weight - 2 * weight_below)
        losses[unsigned(i)] += loss
        i += stride
    for word in range(least >> 6, (most >> 6) + 1):
        present[word] = 0
    return loss


@step
def _next(present: Array, rank: Any) -> Any:
    word = rank >> 6
    bits = present[unsigned(word)] & ~_ONE << unsigned(rank & 63)
    while not bits:
        word += 1
        bits = present[unsigned(word)]
    return 64 * word + np.int64(trailing_zeros(bits))


@step
def _previous(present: Array, rank: Any) -> Any:
    word = rank >> 6
    bits = present[unsigned(word)] & (_ONE << unsigned(rank & 63)) - _ONE
    while not bits:
        word -= 1
        bits = present[unsigned(word)]
    return 64 * word + 63 - np.int64(leading_zeros(bits))
