"""A recipe and a schema, in the kernels' terms."""

import math
from itertools import accumulate

import numpy as np

from purtree.data.dataset import Dataset
from purtree.growing.recipe import Recipe
from purtree.kernels import layout
from purtree.model.schema import Kind
from purtree.model.summaries import TOLERANCE
from purtree.support.arrays import Array
from purtree.support.errors import DataError

_METHODS = {
    "gini": layout.GINI,
    "entropy": layout.ENTROPY,
    "gain_ratio": layout.ENTROPY,
    "squared_error": layout.SQUARES,
    "absolute_error": layout.ABSOLUTE,
}


def plan_of(data: Dataset, recipe: Recipe) -> layout.Plan:
    """The plan for a settled recipe."""
    classes = max(len(target.levels) for target in data.schema.targets)
    if not classes and max(-data.y.min(), data.y.max()) > 1e140:
        raise DataError("A target above 1e140 in size cannot be squared. Rescale it.")
    method = _METHODS[recipe.criterion or "gini"]
    if method == layout.GINI and classes <= 2:
        method = layout.SQUARES
    countable = len(data.y) == 1 and method != layout.ABSOLUTE and not recipe.monotonic
    cells_in_a_bin = 1 if method == layout.SQUARES else max(classes, 1)
    weight = float(data.weights.sum())
    unit = 1.0 if recipe.quinlan else _unit(weight / len(data))
    return layout.Plan(
        method=method,
        classes=classes,
        most_bins=countable * min(layout.MAX_BINS, layout.MAX_CELLS // cells_in_a_bin),
        unit=unit,
        least_rows=float(recipe.min_samples_leaf),
        least_weight=recipe.min_weight_fraction_leaf * weight / unit * (1 - TOLERANCE),
        penalty=float(recipe.penalty),
        ratio=recipe.criterion == "gain_ratio",
        multiway=recipe.categorical == "multiway",
        share=recipe.missing != "learn",
        quinlan=bool(recipe.quinlan),
        monotonic=bool(recipe.monotonic),
    )


def _unit(mean_weight: float) -> float:
    """1 for ordinary weights, so that whole ones stay whole; else a power of two near them."""
    exponent = math.frexp(mean_weight)[1]
    return 1.0 if abs(exponent) < 30 else 2.0 ** max(-1000, exponent - 1)


def code_kind(kind: Kind) -> int:
    """What the codes of a column count."""
    return layout.REAL if kind == "number" else layout.TIME if kind == "timestamp" else layout.WHOLE


def level_counts(data: Dataset, recipe: Recipe) -> list[int]:
    """How many unordered categories each input has. A monotonic constraint orders them."""
    ordered = dict(recipe.monotonic or ())
    inputs = data.schema.inputs
    return [len(c.levels) * (c.kind == "category" and c.name not in ordered) for c in inputs]


def columns_of(data: Dataset, recipe: Recipe) -> Array:
    """A COLUMN record for each input."""
    inputs, directions = data.schema.inputs, dict(recipe.monotonic or ())
    levels = level_counts(data, recipe)
    # C4.5 leaves a column of very many categories out of the average, unless all are such.
    many = (
        0.3 * len(data) if recipe.quinlan and min(levels, default=0) < 0.3 * len(data) else math.inf
    )
    unsearched = (0,) * 8
    records = [
        (size, offset, directions.get(c.name, 0), code_kind(c.kind), size < many, *unsearched)
        for c, size, offset in zip(inputs, levels, accumulate(levels, initial=0), strict=False)
    ]
    return np.array(records, layout.COLUMN)
