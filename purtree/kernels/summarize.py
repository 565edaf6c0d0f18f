"""A node's summary, and the records that its search will read.

Sums carry their rounding errors along, so they do not depend on the order of the rows, nor on
whether a row is weighted or repeated.
"""

import math

import numpy as np

from purtree.kernels.jit import fma, inline, step
from purtree.kernels.layout import (
    ABSOLUTE,
    FIGURES,
    LOW,
    QUINLAN_EPSILON,
    SCALE,
    SQUARES,
    WEIGHT,
    Arrays,
    Scratch,
    U,
)
from purtree.model.summaries import TOLERANCE
from purtree.support.arrays import Array, Floats


@inline
def summarize_span(a: Arrays, s: Scratch, start: int, stop: int, out: Floats) -> None:
    """Fill a row of `branches`. Numeric targets are left in the records centred and scaled."""
    rows, records, plan = a.rows[start:stop], a.records[start:stop], a.plan
    weight = _gather(rows, a.weights, a.y, 1 / plan.unit, records)
    scale, width = 0.0, max(plan.classes, 2)
    for t in range(len(a.y)):
        figures = out[FIGURES + t * width : FIGURES + (t + 1) * width]
        if plan.classes:
            minority = _count(records, t, s.tallies, plan.unit, figures)
            mixed = minority > (QUINLAN_EPSILON if plan.quinlan else 0.0)
            centre = figures[1] / plan.unit / weight
            spread = math.sqrt(minority / weight) if plan.method == SQUARES else 1.0 * mixed
        else:
            if plan.method == ABSOLUTE:
                centre = _median(a.lines[len(a.x) + t, start:stop], a.records, t, weight)
            else:
                centre = _mean(records, t, weight)
            spread = _spread(records, t, weight, centre, plan.method == SQUARES)
            figures[0], figures[1] = centre, spread
        s.direction[t], scale = centre, max(scale, spread)
    out[WEIGHT], out[SCALE] = weight * plan.unit, scale
    if not scale or plan.method < SQUARES:
        return
    for t in range(len(a.y)):
        for i in range(len(records)):
            records[i, U(1 + t)] = (records[i, U(1 + t)] - s.direction[t]) / scale
        if plan.method == ABSOLUTE:
            line = a.lines[len(a.x) + t, start:stop]
            _rank(line, a.records, t, len(a.y), a.ranked[t, start:stop])


@step
def _add(total: float, error: float, term: float) -> tuple[float, float]:
    """Knuth's two-sum."""
    new = total + term
    taken = new - total
    return new, error + ((total - (new - taken)) + (term - taken))


@step
def _add_product(total: float, error: float, w: float, y: float) -> tuple[float, float]:
    return _add(total, error + fma(w, y, -(w * y)), w * y)


@step
def _gather(rows: Array, weights: Floats, y: Floats, factor: float, records: Floats) -> float:
    weight = error = 0.0
    for i in range(len(rows)):
        records[i, 0] = weights[rows[i]] * factor
        weight, error = _add(weight, error, records[i, 0])
    for t in range(len(y)):
        for i in range(len(rows)):
            records[i, U(1 + t)] = y[t, rows[i]]
    return weight + error


@step
def _count(records: Floats, t: int, tallies: Floats, unit: float, weights: Floats) -> float:
    """Write the weight of each class, and return that of all but the heaviest."""
    for label in range(len(weights)):
        tallies[0, label] = tallies[1, label] = 0.0
    for i in range(len(records)):
        k = U(np.int64(records[i, U(1 + t)]))
        tallies[0, k], tallies[1, k] = _add(tallies[0, k], tallies[1, k], records[i, 0])
    heaviest = others = 0.0
    for label in range(len(weights)):
        weight = tallies[0, label] + tallies[1, label]
        weights[label] = weight * unit
        heaviest, others = max(heaviest, weight), others + min(heaviest, weight)
    return others


@step
def _mean(records: Floats, t: int, weight: float) -> float:
    total = error = 0.0
    least, most = math.inf, -math.inf
    for i in range(len(records)):
        y = records[i, U(1 + t)]
        total, error = _add_product(total, error, records[i, 0], y)
        least, most = min(least, y), max(most, y)
    total, error = _add(total, 0.0, error)
    mean = total / weight
    return min(max(mean + (fma(-mean, weight, total) + error) / weight, least), most) + 0.0


@step
def _median(line: Array, records: Floats, t: int, weight: float) -> float:
    """The value with half the weight on either side; midway, where two values have that."""
    i, below = 0, records[line[0] & LOW, 0]
    while below < weight * (0.5 - TOLERANCE):
        i += 1
        below += records[line[i] & LOW, 0]
    j = i + (below <= weight * (0.5 + TOLERANCE))
    return float(records[line[i] & LOW, 1 + t] + records[line[j] & LOW, 1 + t]) / 2 + 0.0


@step
def _spread(records: Floats, t: int, weight: float, centre: float, squared: bool) -> float:
    furthest = total = error = 0.0
    for i in range(len(records)):
        furthest = max(furthest, abs(records[i, U(1 + t)] - centre))
    unit = 2.0**-500 if furthest < 2.0**-300 else 1.0  # Keeps tiny squares from vanishing.
    for i in range(len(records)):
        far = abs(records[i, U(1 + t)] - centre) / unit
        total, error = _add_product(total, error, records[i, 0], far * far if squared else far)
    mean = (total + error) / weight
    return (math.sqrt(mean) if squared else mean) * unit


@step
def _rank(line: Array, records: Floats, t: int, targets: int, ranked: Floats) -> None:
    for rank in range(len(line)):
        at = line[rank] & LOW
        ranked[rank, 0], ranked[rank, 1] = records[at, 0], records[at, 1 + t]
        records[at, 1 + targets + t] = rank
