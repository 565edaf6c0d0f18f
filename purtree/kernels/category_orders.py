"""The orders in which a node's categories are tried. Each cut of an order is a subset.

With two classes, or squared error on one target, the best subset is a cut of the categories in
the order of their means (Fisher 1958; Breiman and others 1984). Otherwise every subset of a few
categories is tried. Many are ordered by each class's share, and along their principal axis
(Coppersmith, Hong and Hosking 1999), which a few steps of power iteration find.
"""

import math

import numpy as np

from purtree.kernels.jit import inline, step
from purtree.kernels.layout import EMPTY, ENTROPY, GINI, LOW, Arrays, Scratch
from purtree.kernels.lines import append
from purtree.kernels.sorting import heapsort, sortable
from purtree.support.arrays import Array, Floats

FEW = 8
POWER_STEPS = 5
GROUP = np.uint64(2**28 - 1)


@step
def count_orders(groups: int, axes: int) -> int:
    """How many orders to try, unless the first is known to be the best."""
    if groups <= FEW:
        return 1 + (1 << groups - 2) if groups > 2 else 1
    return min(axes, FEW) + POWER_STEPS if axes > 1 else 1


@inline
def arrange(a: Arrays, s: Scratch, line: Array, records: Floats, groups: int, trial: int) -> None:
    """Put the groups' order for this trial in `s.ranking`, and their entries in `s.line`."""
    if groups == 2 or (trial and groups <= FEW):
        # The members of every even mask come first. An odd mask is a later cut of the same order.
        for g in range(groups):
            s.scores[g] = -(2 * max(trial - 1, 0) >> g & 1)
    else:
        classes = a.plan.classes if a.plan.method in (GINI, ENTROPY) else 0
        starts = s.starts[: groups + 1]
        _aim(s.direction, trial, line, records, starts, len(a.y), classes, s.scores)
        _project(s.direction, line, records, starts, len(a.y), classes, s.scores)
    for g in range(groups):
        # Rounded, so that the noise of summing rows in another order cannot break a tie.
        s.ranking[g] = sortable(np.rint(s.scores[g] * 2.0**30)) & ~GROUP | np.uint64(g)
    heapsort(s.ranking[:groups])
    size = EMPTY
    for place in range(groups):
        s.ranking[place] &= GROUP
        group = np.int64(s.ranking[place])
        size = append(s.line, size, line[s.starts[group] : s.starts[group + 1]])


@step
def _aim(
    direction: Floats,
    trial: int,
    line: Array,
    records: Floats,
    starts: Array,
    targets: int,
    classes: int,
    scores: Floats,
) -> None:
    """Point along one axis, then along a mix of all, and then step on from the last scores."""
    alone = min(len(direction), FEW)
    for axis in range(len(direction)):
        direction[axis] = math.sin(1.0 + axis) if trial == alone else axis == trial < alone
    if trial <= alone:
        return
    weight = total = longest = 0.0
    for g in range(len(starts) - 1):
        for entry in line[starts[g] : starts[g + 1]]:
            weight += records[entry & LOW, 0]
            total += records[entry & LOW, 0] * scores[g]
    for g in range(len(starts) - 1):
        for entry in line[starts[g] : starts[g + 1]]:
            for t in range(targets):
                axis, length = _coordinate(records[entry & LOW, 1 + t], t, classes)
                direction[axis] += records[entry & LOW, 0] * length * (scores[g] - total / weight)
    for axis in range(len(direction)):
        longest = max(longest, abs(direction[axis]))
    for axis in range(len(direction)):
        direction[axis] /= longest if longest else 1.0


@step
def _project(
    direction: Floats,
    line: Array,
    records: Floats,
    starts: Array,
    targets: int,
    classes: int,
    scores: Floats,
) -> None:
    """Score each group by its rows' mean along the direction."""
    for g in range(len(starts) - 1):
        weight = total = 0.0
        for entry in line[starts[g] : starts[g + 1]]:
            weight += records[entry & LOW, 0]
            for t in range(targets):
                axis, length = _coordinate(records[entry & LOW, 1 + t], t, classes)
                total += records[entry & LOW, 0] * length * direction[axis]
        scores[g] = total / weight


@step
def _coordinate(y: float, target: int, classes: int) -> tuple[int, float]:
    """Each class has an axis of its own, and so has each numeric target."""
    return (target * classes + int(y), 1.0) if classes else (target, y)
