"""A tree's errors on some rows at many values of α, in about the time that one would take."""

import numpy as np

from purtree.data.dataset import Dataset
from purtree.evaluation.metrics import predicted_codes
from purtree.evaluation.subtrees import lay_out
from purtree.growing.prediction_error import misses
from purtree.model.summaries import Loss
from purtree.model.tree import Tree
from purtree.pruning.path import cut_alphas, pruning_path
from purtree.support.arrays import Floats


def errors_at(tree: Tree, loss: Loss | None, alphas: Floats, test: Dataset) -> Floats:
    """Σw·error and Σw·error² over the rows (two rows), for T_α at each of the rising `alphas`."""
    return (_sum_by_subtree if tree.blends else _sum_by_node)(tree, loss, alphas, test)


def _sum_by_node(tree: Tree, loss: Loss | None, alphas: Floats, test: Dataset) -> Floats:
    """Each row climbs from its leaf, and counts at each node for the αs that make it a leaf."""
    layout, size = lay_out(tree), len(alphas)
    starts = np.append(alphas.searchsorted(cut_alphas(tree, loss=loss)), size)
    nodes, rows, steps = layout.reached(test), np.arange(len(test)), np.zeros((2, size + 1))
    while len(nodes):
        above = layout.parents[nodes]
        errors = row_errors(tree, layout.outcomes[:, nodes], test.y[:, rows])
        for power, step in enumerate(steps, 1):
            amounts = test.weights[rows] * errors**power
            np.add.at(step, starts[nodes], amounts)
            np.subtract.at(step, starts[above], amounts)
        nodes, rows = above[above >= 0], rows[above >= 0]
    return steps.cumsum(axis=1)[:, :size]


def _sum_by_subtree(tree: Tree, loss: Loss | None, alphas: Floats, test: Dataset) -> Floats:
    """A blended answer comes from several leaves, so each subtree must be tried whole."""
    path = pruning_path(tree, loss=loss)
    steps = (np.searchsorted(path.alphas, alphas, side="right") - 1).tolist()
    sums = {}
    for step in set(steps):
        errors = row_errors(tree, predicted_codes(path[step].tree, test), test.y)
        sums[step] = errors @ test.weights, errors**2 @ test.weights
    return np.array([sums[step] for step in steps]).T


def row_errors(tree: Tree, predicted: Floats, truth: Floats) -> Floats:
    """Each row's error, averaged over the targets."""
    return np.asarray(misses(predicted, truth, tree.loss).mean(axis=0))
