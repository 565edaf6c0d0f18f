"""The best cut of one line."""

import math

from purtree.kernels.jit import inline, step
from purtree.kernels.layout import (
    BOTH_WAYS,
    HALF,
    LOW,
    MISSING,
    QUINLAN_EPSILON,
    SQUARES,
    Arrays,
    Scratch,
    Span,
    U,
)
from purtree.kernels.losses import add_losses
from purtree.model.summaries import TOLERANCE
from purtree.support.arrays import Array, Floats


@inline
def tolerance_of(a: Arrays, node: Span, loss: float) -> float:
    """The difference between two gains below which they tie."""
    if a.plan.quinlan:
        return QUINLAN_EPSILON * node.weight
    # Deviations are scaled so that a node's loss is about its weight. Cells hide part of it.
    return TOLERANCE * (loss if a.plan.method < SQUARES else node.weight)


@inline
def best_cut(
    a: Arrays, s: Scratch, c: int, node: Span, line: Array, records: Floats, first: int, last: int
) -> tuple[int, float, float, float]:
    """The best of the cuts from `line[:first]` to `line[:last]`, or 0.

    With it come its gain, the loss that it leaves, and the tolerance of both.
    """
    losses = s.losses
    for cut in range(1, len(line)):
        losses[U(cut)] = 0.0 if line[U(cut - 1)] ^ line[U(cut)] > LOW else math.inf
    whole = add_losses(a, s, line, records, node.start, BOTH_WAYS)
    if a.plan.quinlan and not a.columns[c].levels:
        _forbid_close(line, a.x[c], losses)
    if a.plan.monotonic:
        _forbid_unordered(line, a.rows, a.y[0], records, a.columns[c].direction, node, losses)
    tolerance = tolerance_of(a, node, whole)
    cut = _lowest(losses, first, last, tolerance)
    return cut, whole - losses[cut], losses[cut], tolerance


@step
def _lowest(losses: Floats, cut: int, last: int, tolerance: float) -> int:
    best, to_beat = 0, math.inf
    while True:
        while cut <= last and not losses[U(cut)] < to_beat:
            cut += 1
        if cut > last:
            return best
        best, to_beat, cut = cut, losses[U(cut)] - tolerance, cut + 1


@step
def count_cuts(losses: Floats, first: int, last: int) -> int:
    """How many cuts were allowed."""
    cuts = 0
    for cut in range(first, last + 1):
        cuts += losses[U(cut)] < math.inf
    return cuts


@step
def _forbid_close(line: Array, values: Floats, losses: Floats) -> None:
    """C4.5 does not cut between values that are 1e-5 apart or less."""
    for cut in range(1, len(line)):
        low, high = line[cut - 1] >> HALF, line[cut] >> HALF
        if low != MISSING and high != MISSING and values[low] + 1e-5 >= values[high]:
            losses[cut] = math.inf


@step
def _forbid_unordered(
    line: Array, rows: Array, y: Floats, records: Floats, direction: int, node: Span, losses: Floats
) -> None:
    """Both sides' means must stay within the node's bounds, and follow the column's direction."""
    weight = total = 0.0
    for entry in line:
        weight += records[entry & LOW, 0]
        total += records[entry & LOW, 0] * y[rows[entry & LOW]]
    left_weight = left_total = 0.0
    for cut in range(1, len(line)):
        at = line[cut - 1] & LOW
        left_weight += records[at, 0]
        left_total += records[at, 0] * y[rows[at]]
        left, right = left_total / left_weight, (total - left_total) / (weight - left_weight)
        slack = 1e-3 * TOLERANCE * (abs(left) + abs(right))
        within = node.lower - slack <= min(left, right) and max(left, right) <= node.upper + slack
        if not within or (direction * (left - right) > slack and line[cut] >> HALF != MISSING):
            losses[cut] = math.inf
