"""One grown tree, cut many ways and tried on some rows, without making the trees.

A row that reaches a leaf of the whole tree is answered, in a cut tree, by the highest node above
that leaf which was cut. So the rows are sent down once, and the rest is a look-up. A blended
answer comes from several leaves, so a tree that blends has each subtree tried whole, as has any
that is scored by a function.
"""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from toolz import groupby

from purtree.data.dataset import Dataset
from purtree.evaluation.answers import Answers
from purtree.evaluation.scoring import MEASURES, Scoring, score_by
from purtree.model.answers import probabilities_at
from purtree.model.nodes import summary_of
from purtree.model.rebuilding import cut_back
from purtree.model.row_errors import RowError, row_error
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.pruning.cost_complexity import prune
from purtree.pruning.gains import PruningLoss, node_losses
from purtree.pruning.path import cut_alphas, pruning_path, turning_points
from purtree.pruning.truncate import splits_within, truncate
from purtree.support.arrays import Array, Floats, Ints


@frozen
class Cutting:
    """Limits to `truncate` to, and then an α to `prune` at: as it is, or per unit of weight."""

    max_depth: int | None = None
    min_samples_split: int = 2
    alpha: float | None = None
    ccp_alpha: float | None = None

    def price(self, tree: Tree) -> float | None:
        """The α for this tree."""
        return (
            self.alpha if self.ccp_alpha is None else self.ccp_alpha * summary_of(tree.root).weight
        )

    def __call__(self, tree: Tree) -> Tree:
        tree = truncate(tree, max_depth=self.max_depth, min_samples_split=self.min_samples_split)
        alpha = self.price(tree)
        return tree if alpha is None else prune(tree, alpha=alpha)


def try_cuttings(
    tree: Tree, cuttings: Sequence[Cutting], test: Dataset, scoring: Scoring
) -> dict[Cutting, tuple[float, int]]:
    """For each cutting, the `score` and the number of leaves that `cutting(tree)` has."""
    table, losses, reached = tree.table, node_losses(tree, None), _reached(tree, test)
    places, parents = np.arange(len(table.nodes)), np.array(table.parents[1:], np.int64)
    named = MEASURES[scoring] if isinstance(scoring, str) and not tree.blends else None
    chances = _node_chances(tree) if named and named.of_chances else []

    def measure(splitting: Array) -> tuple[float, int]:
        is_leaf = ~splitting & np.append(True, splitting[parents])
        if named is None:
            return score_by(scoring, cut_back(tree, is_leaf.tolist()), test), int(is_leaf.sum())
        answering = np.maximum.accumulate(places * is_leaf)[reached]
        return named.of(Answers(answering, table.node_codes, chances), test), int(is_leaf.sum())

    results, measured = {}, {}
    for limits, alike in groupby(lambda c: (c.max_depth, c.min_samples_split), cuttings).items():
        splits = splits_within(table, *limits)
        allowed = np.zeros(len(places), bool)
        allowed[splits] = True
        cut_at, _ = turning_points(table, losses, splits)
        for cutting in alike:
            alpha = cutting.price(tree)
            splitting = allowed if alpha is None else cut_at > alpha
            if (key := splitting.tobytes()) not in measured:
                measured[key] = measure(splitting)
            results[cutting] = measured[key]
    return results


def errors_at(
    tree: Tree, loss: PruningLoss, alphas: Floats, test: Dataset, scoring: str | None = None
) -> Floats:
    """Σw·error and Σw·error² over the rows (two rows), for T_α at each of the rising `alphas`.

    Each row climbs from its leaf, and counts at each node for the αs that make that node a leaf.
    An error of probabilities is squared after taking off the row's error at the root, since most
    of it is the chance in the outcome, which every subtree has alike.
    """
    error = row_error(tree.criterion, scoring)
    base = np.zeros(len(test))
    if error.of_chances:
        base = row_errors(truncate(tree, max_depth=0), test, error)
    if tree.blends:
        return _errors_of_whole_trees(tree, loss, alphas, test, error, base)
    answers = _node_chances(tree) if error.of_chances else tree.table.node_codes
    parents, size = np.array(tree.table.parents), len(alphas)
    starts = np.append(alphas.searchsorted(cut_alphas(tree, loss=loss)), size)
    nodes, rows, steps = _reached(tree, test), np.arange(len(test)), np.zeros((2, size + 1))
    while len(nodes):
        above = parents[nodes]
        errors = error([each[nodes] for each in answers], test.y[:, rows])
        for term, step in zip((errors, (errors - base[rows]) ** 2), steps, strict=True):
            amounts = test.weights[rows] * term
            np.add.at(step, starts[nodes], amounts)
            np.subtract.at(step, starts[above], amounts)
        nodes, rows = above[above >= 0], rows[above >= 0]
    return steps.cumsum(axis=1)[:, :size]


def _errors_of_whole_trees(
    tree: Tree, loss: PruningLoss, alphas: Floats, test: Dataset, error: RowError, base: Floats
) -> Floats:
    path = pruning_path(tree, loss=loss)
    steps = (np.searchsorted(path.alphas, alphas, side="right") - 1).tolist()
    sums = {}
    for step in set(steps):
        errors = row_errors(path[step].tree, test, error)
        sums[step] = errors @ test.weights, (errors - base) ** 2 @ test.weights
    return np.array([sums[step] for step in steps]).T


def row_errors(tree: Tree, test: Dataset, error: RowError) -> Floats:
    """Each row's error under a whole tree."""
    found = Answers.of(tree, test)
    return error(
        [each[found.index] for each in (found.chances if error.of_chances else found.codes)], test.y
    )


def _node_chances(tree: Tree) -> list[Floats]:
    """For each target, the probabilities that each node would give as a leaf."""
    leaves = [tree.table.as_leaf(node) for node in tree.table.nodes]
    return [
        np.array([probabilities_at(leaf, place, target, tree.decision) for leaf in leaves])
        for place, target in enumerate(tree.schema.targets)
    ]


def _reached(tree: Tree, data: Dataset) -> Ints:
    """The place of the leaf at which each row ends in the whole tree."""
    return np.array(tree.table.leaf_places)[find_leaves(tree, data.x)]
