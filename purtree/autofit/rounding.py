"""Tests that a person would have written: round thresholds, between values that really occur."""

import math
from functools import cache

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.data.weighted_rows import WeightedRows, fold_rows
from purtree.growing.kernel_settings import code_kind
from purtree.model.nodes import Leaf, Node
from purtree.model.schema import Kind
from purtree.model.tests import IsMissing, Threshold
from purtree.model.tree import Tree
from purtree.support.numbers import MOST_DIGITS, significant
from purtree.support.recursion import run


def tidy(tree: Tree, data: Dataset) -> Tree:
    """A binary tree that parts these rows as `tree` does, with no branch that none of them takes.

    The evidence is left as it was, for `refit` to count.
    """

    @cache
    def is_whole(name: str) -> bool:
        codes = WeightedRows.of(data).codes(name)
        return not (np.floor(codes) < codes).any()

    def visit(node: Node, rows: WeightedRows, children: list[Node]) -> Node:
        if isinstance(node, Leaf):
            return node
        second = rows.branches(node) == 1
        if second.all() or not second.any():
            return children[int(second.any())]
        if isinstance(node.test, Threshold):
            column, codes = data.schema[node.test.column], rows.codes(node.test.column)
            low, high = np.fmax.reduce(codes[~second]), np.fmin.reduce(codes[second])
            if math.isnan(low) or math.isnan(high):  # All that it asks is whether a value is there.
                node = evolve(node, test=IsMissing(column.name), missing=1)
                children = children[::-1] if math.isnan(low) else children
            else:
                value = readable(float(low), float(high), column.kind, whole=is_whole(column.name))
                node = evolve(node, test=Threshold(column.name, value))
        return node.with_children(children)

    return evolve(tree, root=run(fold_rows(tree.root, WeightedRows.of(data), visit)))


def readable(low: float, high: float, kind: Kind = "number", *, whole: bool = False) -> float:
    """The roundest t in the middle half of a gap, with `low <= t < high`. Or else `low` itself.

    It is `whole` if the column's numbers are.

    >>> readable(0.3721, 0.4113), readable(5.0, 6.0), readable(38_250.0, 41_900.0)
    (0.4, 5.5, 40000.0)
    >>> readable(5.0, 6.0, whole=True), readable(1 / 3, 1 / 3 + 1e-12)
    (5.0, 0.3333333333333333)
    """
    from purtree.kernels.midpoint import midpoint

    middle, span = midpoint(low, high, code_kind(kind)), high - low
    if kind != "number" or span > 1e300:
        return middle
    coarsest = -math.ceil(math.log10(span))
    rounded = (round(middle, digits) + 0.0 for digits in range(coarsest, coarsest + 3))
    best = next((t for t in rounded if abs(t - middle) <= span / 4 and low <= t < high), middle)
    best = float(math.floor(best)) if whole else best
    return best if significant(best, MOST_DIGITS) == best else low
