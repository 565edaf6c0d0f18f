"""The orders in which a node's categories are tried. Each cut of an order is a subset.

With two classes, or squared error on one target, the best subset is a cut of the categories in
the order of their means (Fisher 1958; Breiman and others 1984). Otherwise every subset of a few
categories is tried. Many are ordered by each class's share, and along their principal axis
(Coppersmith, Hong and Hosking 1999), which a few steps of power iteration find.
"""

import math

import numpy as np

from purtree.kernels.entries import append, position_of
from purtree.kernels.jit import step
from purtree.kernels.layout import SQUARES, Space, unsigned
from purtree.kernels.sorting import heapsort, sortable
from purtree.support.arrays import Array, Floats

FEW = 8
POWER_STEPS = 5
_GROUP_MASK = unsigned(2**28 - 1)


@step
def count_orders(groups: int, axes: int) -> int:
    """How many orders to try, unless the first is known to be the best."""
    if groups <= FEW:
        return 1 + (1 << groups - 2) if groups > 2 else 1
    return min(axes, FEW) + POWER_STEPS if axes > 1 else 1


@step
def arrange(space: Space, order: Array, records: Floats, groups: int, trial: int) -> None:
    """Put this trial's order of groups in `scratch.ranking`, and of entries in `scratch.order`."""
    ranking, scores, starts = space.scratch.ranking, space.scratch.scores, space.scratch.starts
    if groups == 2 or (trial and groups <= FEW):
        # The members of every even mask come first. An odd mask is a later cut of the same order.
        for g in range(groups):
            scores[g] = -(2 * max(trial - 1, 0) >> g & 1)
    else:
        _aim(space, order, records, groups, trial)
        _project(space, order, records, groups)
    for g in range(groups):
        # Rounded, so that the noise of summing rows in another order cannot break a tie.
        ranking[g] = sortable(np.rint(scores[g] * 2.0**30)) & ~_GROUP_MASK | unsigned(g)
    heapsort(ranking[:groups])
    size = 0
    for place in range(groups):
        ranking[place] &= _GROUP_MASK
        group = np.int64(ranking[place])
        size = append(space.scratch.order, size, order[starts[group] : starts[group + 1]])


@step
def _aim(space: Space, order: Array, records: Floats, groups: int, trial: int) -> None:
    """Point along one axis, then along a mix of all, and then step on from the last scores."""
    direction, scores, starts = space.scratch.direction, space.scratch.scores, space.scratch.starts
    alone = min(len(direction), FEW)
    for axis in range(len(direction)):
        direction[axis] = math.sin(1.0 + axis) if trial == alone else axis == trial < alone
    if trial <= alone:
        return
    weight = total = longest = 0.0
    for g in range(groups):
        for i in range(starts[g], starts[g + 1]):
            added = records[position_of(order[i]), 0]
            weight, total = weight + added, total + added * scores[g]
    for g in range(groups):
        for i in range(starts[g], starts[g + 1]):
            at = position_of(order[i])
            for t in range(len(space.y)):
                axis, length = _coordinate(space, records[at, 1 + t], t)
                direction[axis] += records[at, 0] * length * (scores[g] - total / weight)
    for axis in range(len(direction)):
        longest = max(longest, abs(direction[axis]))
    for axis in range(len(direction)):
        direction[axis] /= longest if longest else 1.0


@step
def _project(space: Space, order: Array, records: Floats, groups: int) -> None:
    """Score each group by its rows' mean along the direction."""
    direction, starts = space.scratch.direction, space.scratch.starts
    for g in range(groups):
        weight = total = 0.0
        for entry in order[starts[g] : starts[g + 1]]:
            at = position_of(entry)
            weight += records[at, 0]
            for t in range(len(space.y)):
                axis, length = _coordinate(space, records[at, 1 + t], t)
                total += records[at, 0] * length * direction[axis]
        space.scratch.scores[g] = total / weight


@step
def _coordinate(space: Space, y: float, target: int) -> tuple[int, float]:
    """Each class has an axis of its own, and so has each numeric target."""
    if space.settings.method < SQUARES:
        return target * space.settings.classes + int(y), 1.0
    return target, y
