"""The smoothing of a tree's counts, and the order that its constraints ask of them."""

import math

import numpy as np
from attrs import evolve

from purtree.autofit.scores import totals, truth
from purtree.data.dataset import Dataset
from purtree.model.decisions import Decision
from purtree.model.monotonicity import Directions, violations
from purtree.model.nodes import summary_of
from purtree.model.rebuilding import cut_back
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves

_ROWS = (0.5, 1, 2, 5, 10, 20)


def smoothed(tree: Tree, lessons: Dataset) -> Tree:
    """Add to each rule as many imaginary rows as give the least log loss on the lessons."""
    if tree.schema.task == "regression":
        return tree
    taught = totals(truth(lessons) * lessons.weights, find_leaves(tree, lessons.x), tree.n_leaves)
    row = summary_of(tree.root).weight / lessons.weights.sum()
    unit = float(f"1e{round(math.log10(row))}")
    options = [evolve(tree, decision=Decision(float(f"{rows * unit:.1g}"))) for rows in _ROWS]

    def loss(option: Tree) -> float:
        pairs = zip(taught, option.table.probabilities, strict=True)
        return -sum((each.T[:, : p.shape[1]] * np.log(p.clip(1e-300))).sum() for each, p in pairs)

    return min(options, key=loss)


def in_order(tree: Tree, monotonic: Directions) -> Tree:
    """Merge rules until the real counts keep these constraints, as those of the lessons did."""
    while found := next(violations(tree.table, monotonic), None):
        table = tree.table
        leaves = [table.leaf_places[table.rule_names.index(name)] for name in found.rules]
        cut = min((table.parents[leaf] for leaf in leaves), key=lambda p: table.ends[p] - p)
        tree = cut_back(tree, [place == cut for place in range(len(table.nodes))])
    return evolve(tree, monotonic=monotonic) if monotonic else tree
