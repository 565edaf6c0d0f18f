"""The figures of some rows: their weight, and each target's class weights or centre and spread.

Sums carry their rounding errors along, so they do not depend on the order of the rows, nor on
whether a row is weighted or repeated.
"""

import math
from typing import TypeAlias

import numpy as np

from purtree.kernels.entries import position_of
from purtree.kernels.intrinsics import fma
from purtree.kernels.jit import kernel, step
from purtree.kernels.layout import (
    ABSOLUTE,
    POISSON,
    QUINLAN_EPSILON,
    SCALE,
    SQUARES,
    TARGETS,
    UNIFORM,
    WEIGHT,
    Settings,
    unsigned,
)
from purtree.kernels.losses import clear
from purtree.support.arrays import Array, Floats
from purtree.support.ties import TOLERANCE

Table: TypeAlias = tuple[Floats, Floats, Array, Floats, Array]
"""x, y, the rows to summarize, records that hold their weights, and each target's order."""


@kernel
def summarize(
    settings: Settings, table: Table, centres: Floats, tallies: Floats, figures: Floats
) -> None:
    """`summarize_span`, for rows that are no part of a search."""
    summarize_span(settings, table, 0, centres, tallies, figures)


@step
def summarize_span(
    settings: Settings, table: Table, start: int, centres: Floats, tallies: Floats, figures: Floats
) -> None:
    """Fill in the rows' figures and centres, and the targets in their records from `start` on."""
    x, y, rows, all_records, orders = table
    records, method = all_records[start : start + len(rows)], settings.method
    weight = _gather(rows, y, records)
    scale, largest, width = 0.0, 0.0, (len(figures) - TARGETS) // len(y)
    for t in range(len(y)):
        own = figures[TARGETS + t * width : TARGETS + (t + 1) * width]
        if settings.classes:
            minority = _count(records, t, tallies, settings.unit, own)
            mixed = minority > (QUINLAN_EPSILON if settings.quinlan else 0.0)
            centre = own[1] / settings.unit / weight
            spread = math.sqrt(minority / weight) if method == SQUARES else 1.0 * mixed
        else:
            if method == ABSOLUTE:
                centre = _median(orders[t, start : start + len(rows)], all_records, t, weight)
            else:
                centre = _mean(records, t, weight)
            spread = _spread(records, t, weight, centre, method != ABSOLUTE)
            own[0], own[1] = centre, spread
            if method == POISSON:
                own[2] = _deviance(records, t, weight, centre)
        centres[t], scale, largest = centre, max(scale, spread), max(largest, centre)
    figures[WEIGHT] = weight * settings.unit
    figures[SCALE] = largest if scale and method == POISSON else scale
    figures[UNIFORM] = len(rows) == 1 or _agree(x, rows)


@step
def _agree(x: Floats, rows: Array) -> bool:
    for row in rows[1:]:
        for c in range(len(x)):
            value, first = x[c, row], x[c, rows[0]]
            if value != first and not (np.isnan(value) and np.isnan(first)):
                return False
    return True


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
def _gather(rows: Array, y: Floats, records: Floats) -> float:
    weight = error = 0.0
    for i in range(len(rows)):
        weight, error = _add(weight, error, records[i, 0])
    for t in range(len(y)):
        for i in range(len(rows)):
            records[i, unsigned(1 + t)] = y[t, rows[i]]
    return weight + error


@step
def _count(records: Floats, t: int, tallies: Floats, unit: float, weights: Floats) -> float:
    """Write the weight of each class, and return that of all but the heaviest."""
    totals, errors = tallies[0], tallies[1]
    clear(totals)
    clear(errors)
    for i in range(len(records)):
        k = unsigned(np.int64(records[i, unsigned(1 + t)]))
        totals[k], errors[k] = _add(totals[k], errors[k], records[i, 0])
    heaviest = others = 0.0
    for label in range(len(weights)):
        weight = totals[label] + errors[label]
        weights[label] = weight * unit
        heaviest, others = max(heaviest, weight), others + min(heaviest, weight)
    return others


@step
def _mean(records: Floats, t: int, weight: float) -> float:
    total = error = 0.0
    least, most = math.inf, -math.inf
    for i in range(len(records)):
        y = records[i, unsigned(1 + t)]
        total, error = _add_product(total, error, records[i, 0], y)
        least, most = min(least, y), max(most, y)
    total, error = _add(total, 0.0, error)
    mean = total / weight
    return min(max(mean + (fma(-mean, weight, total) + error) / weight, least), most) + 0.0


@step
def _median(order: Array, records: Floats, t: int, weight: float) -> float:
    """The value with half the weight on either side; midway, where two values have that."""
    i, last, below = 0, len(order) - 1, records[position_of(order[0]), 0]
    while below < weight * (0.5 - TOLERANCE) and i < last:
        i += 1
        below += records[position_of(order[i]), 0]
    j = min(i + (below <= weight * (0.5 + TOLERANCE)), last)
    low, high = records[position_of(order[i]), 1 + t], records[position_of(order[j]), 1 + t]
    return float(low + high) / 2 + 0.0


@step
def _spread(records: Floats, t: int, weight: float, centre: float, squared: bool) -> float:
    furthest = total = error = 0.0
    for i in range(len(records)):
        furthest = max(furthest, abs(records[i, unsigned(1 + t)] - centre))
    unit = 2.0**-500 if furthest < 2.0**-300 else 1.0  # Keeps tiny squares from vanishing.
    for i in range(len(records)):
        far = abs(records[i, unsigned(1 + t)] - centre) / unit
        total, error = _add_product(total, error, records[i, 0], far * far if squared else far)
    mean = (total + error) / weight
    return (math.sqrt(mean) if squared else mean) * unit


@step
def _deviance(records: Floats, t: int, weight: float, mean: float) -> float:
    """The mean Poisson deviance."""
    total = error = 0.0
    for i in range(len(records)):
        y = records[i, unsigned(1 + t)]
        surprise = y * (math.log(y) - math.log(mean)) if y > 0 and mean > 0 else 0.0
        total, error = _add_product(total, error, records[i, 0], surprise + (mean - y))
    return max(2 * (total + error) / weight, 0.0)
