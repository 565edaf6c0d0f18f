"""Tests that a person would have written: round thresholds, between values that really occur."""

import math

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.growing.between import midpoint
from purtree.model.nodes import Leaf, Node
from purtree.model.schema import Kind
from purtree.model.tests import Threshold
from purtree.model.tree import Tree
from purtree.prediction.routing import route
from purtree.support.arrays import Ints
from purtree.support.recursion import Call, run


def tidy(tree: Tree, data: Dataset) -> Tree:
    """A binary tree that parts these rows as `tree` does, with no branch that none of them takes.

    The evidence is left as it was, for `refit` to count.
    """

    def visit(node: Node, rows: Ints) -> Call[Node]:
        if isinstance(node, Leaf):
            return node
        column = data.schema[node.test.column]
        codes = data.x[data.schema.index(column.name)][rows]
        second = route(node, column, codes) == 1
        branches = list(zip(node.children, [rows[~second], rows[second]], strict=True))
        if second.all() or not second.any():
            branches = [branches[int(second[0])]]
        elif isinstance(node.test, Threshold):
            low, high = np.fmax.reduce(codes[~second]), np.fmin.reduce(codes[second])
            if math.isnan(low) or math.isnan(high):  # All that it asks is whether a value is there.
                node = evolve(node, test=Threshold(column.name, math.inf), missing=1)
                branches = branches[::-1] if math.isnan(low) else branches
            else:
                value = readable(float(low), float(high), column.kind)
                node = evolve(node, test=Threshold(column.name, value))
        del rows, codes, second
        children = []
        while branches:
            children.append((yield visit(*branches.pop(0))))
        return children[0] if len(children) == 1 else node.with_children(children)

    return evolve(tree, root=run(visit(tree.root, np.arange(len(data)))))


def readable(low: float, high: float, kind: Kind = "number") -> float:
    """The roundest t in the middle half of a gap, with `low <= t < high`.

    >>> readable(0.3721, 0.4113), readable(5.0, 6.0), readable(38_250.0, 41_900.0)
    (0.4, 5.5, 40000.0)
    """
    middle, span = midpoint(low, high, kind), high - low
    if kind != "number" or span > 1e300:
        return middle
    coarsest = -math.ceil(math.log10(span))
    rounded = (round(middle, digits) + 0.0 for digits in range(coarsest, coarsest + 2))
    return next((t for t in rounded if abs(t - middle) <= span / 4 and low <= t < high), middle)
