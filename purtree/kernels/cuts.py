"""The best cut of one order."""

import math

from purtree.kernels.entries import MISSING, key_of, position_of, same_key
from purtree.kernels.jit import step
from purtree.kernels.layout import QUINLAN_EPSILON, SQUARES, Space, Span, unsigned
from purtree.kernels.losses import BOTH_WAYS, add_losses
from purtree.support.arrays import Array, Floats
from purtree.support.ties import TOLERANCE


@step
def tolerance_of(space: Space, node: Span, loss: float) -> float:
    """The difference between two gains below which they tie."""
    if space.settings.quinlan:
        return QUINLAN_EPSILON * node.weight
    # Deviations are scaled so that a node's loss is about its weight. Cells hide part of it.
    return TOLERANCE * (abs(loss) if space.settings.method < SQUARES else node.weight)


@step
def best_cut(
    space: Space, c: int, node: Span, order: Array, records: Floats, first: int, last: int
) -> tuple[int, float, float, float]:
    """The best of the cuts from `order[:first]` to `order[:last]`, or 0.

    With it come its gain, the loss that it leaves, and the tolerance of both.
    """
    losses = space.scratch.losses
    for cut in range(1, len(order)):
        tied = same_key(order[unsigned(cut - 1)], order[unsigned(cut)])
        losses[unsigned(cut)] = math.inf if tied else 0.0
    whole = add_losses(space, order, records, node.start, BOTH_WAYS)
    if space.settings.quinlan and not space.columns[c].levels:
        _forbid_close(order, space.x[c], losses)
    if space.settings.monotonic:
        _forbid_unordered(space, order, records, space.columns[c].direction, node)
    tolerance = tolerance_of(space, node, whole)
    cut = _lowest(losses, first, last, tolerance)
    return cut, whole - losses[cut], losses[cut], tolerance


@step
def _lowest(losses: Floats, cut: int, last: int, tolerance: float) -> int:
    best, to_beat = 0, math.inf
    while True:
        while cut <= last and not losses[unsigned(cut)] < to_beat:
            cut += 1
        if cut > last:
            return best
        best, to_beat, cut = cut, losses[unsigned(cut)] - tolerance, cut + 1


@step
def count_cuts(losses: Floats, first: int, last: int) -> int:
    """How many cuts were allowed."""
    cuts = 0
    for cut in range(first, last + 1):
        cuts += losses[unsigned(cut)] < math.inf
    return cuts


@step
def _forbid_close(order: Array, values: Floats, losses: Floats) -> None:
    """C4.5 does not cut between values that are 1e-5 apart or less."""
    for cut in range(1, len(order)):
        low, high = key_of(order[cut - 1]), key_of(order[cut])
        if low != MISSING and high != MISSING and values[low] + 1e-5 >= values[high]:
            losses[cut] = math.inf


@step
def _forbid_unordered(
    space: Space, order: Array, records: Floats, direction: int, node: Span
) -> None:
    """Both sides' means must stay within the node's bounds, and follow the column's direction."""
    y, rows, weight, total = space.y[0], space.rows, 0.0, 0.0
    for entry in order:
        at = position_of(entry)
        weight += records[at, 0]
        total += records[at, 0] * y[rows[at]]
    left_weight = left_total = 0.0
    for cut in range(1, len(order)):
        at = position_of(order[cut - 1])
        left_weight += records[at, 0]
        left_total += records[at, 0] * y[rows[at]]
        left, right = left_total / left_weight, (total - left_total) / (weight - left_weight)
        slack = 1e-3 * TOLERANCE * (abs(left) + abs(right))
        within = node.lower - slack <= min(left, right) and max(left, right) <= node.upper + slack
        if not within or (direction * (left - right) > slack and key_of(order[cut]) != MISSING):
            space.scratch.losses[cut] = math.inf
