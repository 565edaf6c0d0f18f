"""Targets as `fit` measures them: classes by their probabilities, and numbers without outliers."""

import math

import numpy as np

from purtree.data.dataset import Dataset, assemble
from purtree.data.figures import most_classes
from purtree.evaluation.metrics import mean
from purtree.model.schema import Schema
from purtree.support.arrays import Array, Floats


def truth(rows: Dataset) -> Floats:
    """What a perfect model gives, by target, class and row. A number has one class: itself."""
    if classes := most_classes(rows.schema):
        return np.asarray(rows.y[:, None] == np.arange(classes)[:, None], np.float64)
    return rows.y[:, None]


def totals(values: Floats, groups: Array, size: int) -> Floats:
    """The sum of each group, along the last axis."""
    sums = [np.bincount(groups, each, size) for each in values.reshape(-1, len(groups))]
    return np.reshape(sums, (*values.shape[:-1], size))


def standardized(rows: Dataset) -> Dataset:
    """The rows in units that make tables alike: weights count evidence, and numbers are tame.

    Uneven weights add up to fewer rows than there are: to as many as would, with equal weights,
    give the mean as precisely.
    """
    y = rows.y
    if rows.schema.task == "regression":
        y = tamed(y - np.median(y, axis=1, keepdims=True))
        y /= np.abs(y).max() or 1.0
    weights = rows.weights / rows.weights.max()
    known = truth(assemble(rows.schema, rows.x, y, weights))
    squares = ((known - mean(known, weights)[..., None]) ** 2).sum(axis=(0, 1)) * weights
    scale = squares.sum() / spread if (spread := (squares * weights).sum()) else 1.0
    return assemble(rows.schema, rows.x, y, weights).reweighted(weights * scale)


def residuals_of(schema: Schema, known: Floats, answers: Floats) -> Floats:
    """Some rows' `truth`, less their answers. That of an outlier is held back."""
    return tamed(known - answers) if schema.task == "regression" else known - answers


def tamed(deviations: Floats) -> Floats:
    """Along the last axis, hold the few furthest on each side to twice the distance of the next.

    >>> tamed(np.array([-2.0, 0.0, *[1.0] * 9, 99_999.0])).tolist()[-2:]
    [1.0, 2.0]
    """

    def limit(distances: Floats) -> float:
        place = -1 - math.isqrt(np.count_nonzero(distances > 0)) // 3
        return 2 * max(float(np.partition(distances, place)[place]), 0)

    each = deviations.reshape(-1, deviations.shape[-1])
    return np.reshape([line.clip(-limit(-line), limit(line)) for line in each], deviations.shape)
