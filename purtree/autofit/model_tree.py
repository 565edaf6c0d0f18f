"""Trees whose leaves are short linear formulas.

A split is judged by the formulas on its two sides. Each node's summary has, as its spread, the
error of its formula on held-out rows, so the tree is pruned like any other.
"""

import math

import numpy as np
from attrs import frozen

from purtree.autofit.linear import among, design_of, errors_of, forwards, gram_of, solve
from purtree.autofit.outcomes import TERM_PRICE, tried
from purtree.data.dataset import Dataset
from purtree.data.weighted_rows import WeightedRows
from purtree.evaluation.metrics import mean
from purtree.growing.grow import attributes_of
from purtree.growing.recipe import Recipe
from purtree.growing.sample import Attributes, Division, Sample, Stop
from purtree.growing.tree_generate import tree_generate
from purtree.model.column import Column
from purtree.model.nodes import Split
from purtree.model.summaries import Moments
from purtree.model.tests import ColumnTest, Subset, Threshold
from purtree.model.tree import Tree, sound_tree
from purtree.support.arrays import Array, Floats
from purtree.support.recursion import run

_FEWEST = 12
_SEARCHED_ROWS, _SEARCHED_TERMS = 3000, 7
_COARSE, _FINE = 6, 48
_PROMISE = 0.4


def grow_lines(rows: Dataset, operands: list[int], limits: Recipe, price: float) -> Tree:
    """Grow while a split saves a fair part of `price` in squared error. The rows are shuffled."""
    fewest = max(_FEWEST / len(rows), limits.min_weight_fraction_leaf) * rows.weights.sum()
    splitter = _Splitter(rows, operands, limits.max_depth, fewest, _PROMISE * price)
    everything = splitter.sample(WeightedRows.of(rows), 0)
    root = run(tree_generate(everything, attributes_of(rows), splitter.choose, rows.schema.targets))
    return sound_tree(schema=rows.schema, root=root, loss="squared_error")


@frozen
class _Splitter:
    data: Dataset
    operands: list[int]
    max_depth: int | None
    fewest: float
    least_gain: float

    def design(self, rows: WeightedRows) -> Floats:
        x = np.array([self.data.x[c].take(rows.places) for c in self.operands])
        return design_of(x, rows.y[0])[0]

    def sample(self, rows: WeightedRows, depth: int) -> Sample:
        weight, error = float(rows.weights.sum()), tried(self.design(rows), rows.weights)[0]
        centre = float(mean(rows.y[0], rows.weights))
        summary = Moments(weight, centre, math.sqrt(error / weight), len(rows))
        return Sample(summary, weight, 1.0, error <= self.least_gain, False, depth, rows, 0, 0)

    def choose(self, d: Sample, attributes: Attributes) -> Division | Stop:
        """Try a few cuts of every input, and then many of the best."""
        if d.depth == self.max_depth:
            return Stop.DEPTH
        some = d.rows.take(np.arange(0, len(d.rows), 1 + len(d.rows) // _SEARCHED_ROWS))
        design, weights = self.design(some), some.weights * (d.weight / some.weights.sum())
        chosen = forwards(gram := gram_of(design, weights), TERM_PRICE, _SEARCHED_TERMS)
        residuals = design[-1] - solve(among(gram, chosen)) @ design[chosen]
        whole, lines = (
            float(weights @ residuals**2),
            dict(zip(self.operands, design[1:], strict=False)),
        )

        def best_cut(place: int, cuts: int) -> tuple[float, float]:
            column = self.data.schema.inputs[place]
            keys = _keys(column, some.codes(column.name), residuals, weights)
            own = [lines[place]] if place in lines else []
            error, limit = _best_cut(
                keys, np.vstack([design[chosen], *own, design[-1]]), weights, cuts, self.fewest
            )
            chance = len(np.unique(keys)) * whole / len(some) if column.kind == "category" else 0
            return error + chance, limit

        ranked = sorted(range(len(self.data.x)), key=lambda place: best_cut(place, _COARSE))
        (error, limit), place = min((best_cut(place, _FINE), place) for place in ranked[:2])
        if not whole - error > self.least_gain:
            return Stop.WEAK
        column = self.data.schema.inputs[place]
        codes = some.codes(column.name)
        test, missing = _test(column, codes, _keys(column, codes, residuals, weights) <= limit)
        parts = d.rows.divide(Split(test, (), missing=missing))
        subsets = tuple(self.sample(part, d.depth + 1) for part in parts)
        return Division(test, missing, subsets, whole - error)


def _keys(column: Column, codes: Floats, residuals: Floats, weights: Floats) -> Floats:
    """What rows are sorted by: values, with missing ones last, or a category's mean residual."""
    if column.kind != "category":
        return np.where(np.isnan(codes), np.inf, codes)
    groups = np.nan_to_num(codes, nan=len(column.levels)).astype(np.intp)
    return np.asarray(
        np.bincount(groups, weights * residuals)[groups] / np.bincount(groups, weights)[groups]
    )


def _best_cut(
    keys: Floats, design: Floats, weights: Floats, cuts: int, fewest: float
) -> tuple[float, float]:
    """The least squared error of two formulas at so many cuts, and the last key on the left."""
    order = keys.argsort(kind="stable")
    keys, lines = keys[order], design[:, order] * np.sqrt(weights[order])
    steps = np.flatnonzero(keys[1:] != keys[:-1]) + 1
    below = weights[order].cumsum()
    steps = steps[np.minimum(below[steps - 1], below[-1] - below[steps - 1]) >= fewest]
    if not len(steps):
        return math.inf, 0.0
    wanted = (np.arange(cuts) + 0.5) * len(keys) / cuts
    steps = np.unique(steps[steps.searchsorted(wanted).clip(max=len(steps) - 1)])
    grams = np.cumsum([part @ part.T for part in np.split(lines, steps, axis=1)], axis=0)
    sides = np.array([grams[:-1], grams[-1] - grams[:-1]])
    errors = errors_of(sides, solve(sides)).sum(axis=0)
    return float(errors.min()), float(keys[steps[errors.argmin()] - 1])


def _test(column: Column, codes: Floats, first: Array) -> tuple[ColumnTest, int]:
    """The test that sends these rows first, and its branch for missing values."""
    gaps = np.isnan(codes)
    missing, listed = (
        int(~first[gaps][0] if gaps.any() else first.mean() < 0.5),
        codes[first & ~gaps],
    )
    if not column.categorical:
        return Threshold(column.name, float(listed.max())), missing
    places = np.unique(listed) if column.kind == "category" else np.arange(listed.max() + 1)
    return Subset.of(column, places.astype(int).tolist()), missing
