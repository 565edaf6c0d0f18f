"""From tests that were chosen on lessons to tests that fit the real rows."""

import math
from functools import cache
from typing import cast

import numpy as np
from attrs import evolve

from purtree.autofit.rounding import readable
from purtree.autofit.targets import totals, truth
from purtree.data.dataset import Dataset
from purtree.data.weighted_rows import WeightedRows
from purtree.evaluation.metrics import mean
from purtree.model.column import Column
from purtree.model.domains import Categories
from purtree.model.nodes import Node, Split
from purtree.model.regions import Region
from purtree.model.tests import IsMissing, Subset, Threshold
from purtree.support.arrays import Array, Floats
from purtree.support.recursion import Call, run

_PRIOR_ROWS = 5


def settle(root: Node, data: Dataset, sample: Dataset, sizes: Floats, least: float) -> Node:
    """A binary tree like `root`, each of whose leaves has rows whose `sizes` add up to `least`.

    A split that leaves too few on one side is moved, or else left out. The `sample` says what each
    category is like. The evidence is left as it was, for `refit` to count.
    """

    @cache
    def is_whole(name: str) -> bool:
        codes = data.x[data.schema.index(name)]
        return not (np.floor(codes) < codes).any()

    @cache
    def profiles(name: str) -> Floats:
        return _profiles(sample, sample.schema[name])

    def visit(node: Node, rows: WeightedRows, region: Region) -> Call[Node]:
        while isinstance(node, Split):
            column, second = data.schema[node.test.column], rows.branches(node) == 1
            codes, own = rows.codes(column.name), sizes.take(rows.places)
            if least and isinstance(node.test, Threshold) and _is_short(own, second, least):
                second = _moved(codes, own, second, least)
            if not _is_short(own, second, least):
                break
            node = node.children[int(2 * own[second].sum() > own.sum())]
        else:
            return node
        parts = [rows.take(np.flatnonzero(side)) for side in (~second, second)]
        sides = [part.codes(column.name) for part in parts]
        low, high = np.fmax.reduce(sides[0]), np.fmin.reduce(sides[1])
        if math.isnan(low) or math.isnan(high):  # All that it asks is whether a value is there.
            way = -1 if math.isnan(low) else 1
            node = Split(IsMissing(column.name), node.children[::way], node.summary, 1)
            parts = parts[::way]
        elif isinstance(node.test, Threshold):
            value = readable(float(low), float(high), column.kind, whole=is_whole(column.name))
            node = evolve(node, test=Threshold(column.name, value))
        elif column.kind == "category":
            first = _completed(column, sides, parts, profiles(column.name))
            node = evolve(
                node, test=Subset.of(column, first & cast(Categories, region[column.name]).codes)
            )
        del rows, codes, own, sides
        children = []
        for child, within in zip(node.children, region.divide(node), strict=True):
            children.append((yield visit(child, parts.pop(0), within)))
        return node.with_children(children)

    return run(visit(root, WeightedRows.of(data), Region(data.schema)))


def _is_short(sizes: Floats, second: Array, least: float) -> bool:
    if second.all() or not second.any():
        return True
    return bool(least) and min(sizes[second].sum(), sizes[~second].sum()) < least


def _moved(codes: Floats, sizes: Floats, second: Array, least: float) -> Array:
    """The side of each row under the nearest cut that gives the smaller side enough."""
    way, known = 1 if 2 * sizes[second].sum() > sizes.sum() else -1, ~np.isnan(codes)
    values, groups = np.unique(way * codes[known], return_inverse=True)
    filled = (
        np.bincount(groups, sizes[known]).cumsum() + sizes[~known & (second == (way < 0))].sum()
    )
    if (place := filled.searchsorted(least)) == len(values):
        return second
    return np.where(known, (way * codes <= values[place]) == (way < 0), second)


def _profiles(rows: Dataset, column: Column) -> Floats:
    """The mean outcomes (rows) of each category (a column), shrunk towards those of the table."""
    known, size = truth(rows).reshape(-1, len(rows)), len(column.levels)
    groups = np.nan_to_num(rows.x[rows.schema.index(column.name)], nan=size).astype(np.intp)
    sums = totals((known - mean(known, rows.weights)[:, None]) * rows.weights, groups, size + 1)
    return np.asarray(sums / (np.bincount(groups, rows.weights, size + 1) + _PRIOR_ROWS))[:, :-1]


def _completed(
    column: Column, sides: list[Floats], parts: list[WeightedRows], profiles: Floats
) -> set[int]:
    """The first side's categories. One that has no row here joins those that are most like it."""
    weights = [
        totals(part.weights[known], codes[known].astype(np.intp), len(column.levels))
        for codes, part in zip(sides, parts, strict=True)
        for known in [~np.isnan(codes)]
    ]
    near, far = (((profiles - mean(profiles, w)[:, None]) ** 2).sum(axis=0) for w in weights)
    first = (weights[0] > 0) | ((weights[1] == 0) & (near < far))
    return set(np.flatnonzero(first).tolist())
