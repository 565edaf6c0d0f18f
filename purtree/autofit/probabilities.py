"""The smoothing of a tree's counts, and the order that its constraints ask of them."""

import math

import numpy as np
from attrs import evolve

from purtree.autofit.targets import totals, truth
from purtree.data.dataset import Dataset
from purtree.evaluation.metrics import mean
from purtree.model.decisions import Decision
from purtree.model.monotonicity import Directions, violations
from purtree.model.node_table import NodeTable
from purtree.model.nodes import summary_of
from purtree.model.rebuilding import cut_back
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.support.numbers import significant

_ROWS = (0.5, 1, 2, 5, 10, 20, 50)
_NEAR_TIE = 0.7


def smoothed(tree: Tree, lessons: Dataset) -> Tree:
    """Add to each rule as many imaginary rows as give the least log loss on the lessons.

    They are never so many as to overturn a rule's clear majority.
    """
    if tree.schema.task == "regression":
        return tree
    taught = totals(truth(lessons) * lessons.weights, find_leaves(tree, lessons.x), tree.n_leaves)
    unit = 10.0 ** round(math.log10(summary_of(tree.root).weight / lessons.weights.sum()))
    options = [evolve(tree.table, decision=_adding(tree, rows * unit)) for rows in _ROWS]

    def loss(option: NodeTable) -> float:
        pairs = zip(taught, option.probabilities, strict=True)
        return -sum((each.T[:, : p.shape[1]] * np.log(p.clip(1e-300))).sum() for each, p in pairs)

    def is_mild(option: NodeTable) -> bool:
        return all(
            (own[range(len(own)), p.argmax(axis=1)] >= _NEAR_TIE * own.max(axis=1)).all()
            for own, p in zip(tree.table.probabilities, option.probabilities, strict=True)
        )

    best = min(filter(is_mild, options), key=loss, default=options[0])
    return evolve(tree, decision=best.decision)


def _adding(tree: Tree, weight: float) -> Decision:
    """Imaginary rows in the mix that leaves the expected number of each class as it is."""
    if tree.schema.targets[1:]:
        return Decision(significant(weight, 1))
    sizes = np.array([summary_of(leaf).weight for leaf in tree.leaves])
    shares = mean(tree.table.probabilities[0].T, sizes / (sizes + weight)).clip(1e-6)
    added = (significant(weight * share, 2) for share in shares.tolist())
    return Decision(tuple(zip(tree.schema.targets[0].levels, added, strict=True)))


def in_order(tree: Tree, monotonic: Directions) -> Tree:
    """Merge rules until the real counts keep these constraints, as those of the lessons did."""
    while found := next(violations(tree.table, monotonic), None):
        table = tree.table
        leaves = [table.leaf_places[table.rule_names.index(name)] for name in found.rules]
        cut = min((table.parents[leaf] for leaf in leaves), key=lambda p: table.ends[p] - p)
        tree = cut_back(tree, [place == cut for place in range(len(table.nodes))])
    return evolve(tree, monotonic=monotonic) if monotonic else tree
