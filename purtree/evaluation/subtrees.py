"""One grown tree, cut many ways and tried on some rows, without making the trees.

A row that reaches a leaf of the whole tree is answered, in a cut tree, by the highest node above
that leaf which was cut. So the rows are sent down once, and the rest is a look-up.
"""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from purtree.comparing.node_table import as_leaf, cut_back, evidence, losses_and_gains, outline
from purtree.data.dataset import Dataset
from purtree.evaluation.metrics import outcome_codes, score, score_of
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.pruning.cost_complexity import SLACK, prune
from purtree.pruning.truncate import truncate
from purtree.support.arrays import Array, Floats, Ints

_MOST_CELLS = 2**21


@frozen
class Cut:
    """Limits to `truncate` to, and then an α to `prune` at: as it is, or per unit of weight."""

    max_depth: int | None = None
    min_samples_split: int = 2
    alpha: float | None = None
    ccp_alpha: float | None = None

    def price(self, tree: Tree) -> float | None:
        """The α for this tree."""
        if self.ccp_alpha is None:
            return self.alpha
        return self.ccp_alpha * evidence(tree.root).weight

    def __call__(self, tree: Tree) -> Tree:
        tree = truncate(tree, max_depth=self.max_depth, min_samples_split=self.min_samples_split)
        alpha = self.price(tree)
        return tree if alpha is None else prune(tree, alpha=alpha)


@frozen(eq=False)
class Layout:
    """A tree as arrays over its nodes, in the order of `walk`.

    `levels` has the nodes at each depth, `widths` their numbers of children, and `outcomes` the
    codes of what each gives as a leaf.
    """

    tree: Tree
    parents: Ints
    widths: Ints
    levels: list[Ints]
    outcomes: Floats

    def reached(self, data: Dataset) -> Ints:
        """The node at which each row ends in the whole tree."""
        return np.flatnonzero(self.widths == 0)[find_leaves(self.tree, data.x)]


def lay_out(tree: Tree) -> Layout:
    """The `Layout` of a tree."""
    laid, depths = outline(tree), [0]
    for parent in laid.parents[1:]:
        depths.append(depths[parent] + 1)
    levels = np.split(np.argsort(depths, kind="stable"), np.bincount(depths).cumsum()[:-1])
    parents = np.array(laid.parents)
    widths = np.bincount(parents[1:], minlength=len(parents))
    outcomes = np.array([as_leaf(node, tree.schema).outcome for node in laid.nodes], dtype=object)
    return Layout(tree, parents, widths, levels, outcome_codes(tree.schema, outcomes))


def try_cuts(tree: Tree, cuts: Sequence[Cut], test: Dataset) -> list[tuple[float, int]]:
    """For each cut, the `score` and the number of leaves that `cut(tree)` has."""
    layout = lay_out(tree)
    reached = layout.reached(test)
    results: list[tuple[float, int]] = []
    size = max(1, _MOST_CELLS // max(len(layout.parents), test.y.size))
    for start in range(0, len(cuts), size):
        splitting = _splitting(layout, cuts[start : start + size])
        distinct = {marks.tobytes(): marks for marks in splitting.T}
        scores = _scores(layout, np.column_stack(list(distinct.values())), reached, test)
        known = dict(zip(distinct, scores, strict=True))
        leaves = (1 + (layout.widths - 1) @ splitting).tolist()
        results += zip([known[marks.tobytes()] for marks in splitting.T], leaves, strict=True)
    return results


def _splitting(layout: Layout, cuts: Sequence[Cut]) -> Array:
    """Whether each node (a row) is still a split after each cut (a column)."""
    tree, parents, widths = layout.tree, layout.parents, layout.widths
    rows = np.array([evidence(node).rows for node in outline(tree).nodes])
    gains = np.array(losses_and_gains(tree, None)[1])
    deepest = np.array([np.inf if cut.max_depth is None else cut.max_depth for cut in cuts])
    fewest = np.array([cut.min_samples_split * (cut.min_samples_split > 2) for cut in cuts])
    prices = np.array([cut.price(tree) for cut in cuts], dtype=float) * SLACK
    splitting, below = np.zeros((len(parents), len(cuts)), dtype=bool), np.zeros((0, len(cuts)))
    for depth, level in reversed(list(enumerate(layout.levels))):
        inner = widths[level] > 0
        splits, profits = level[inner], np.zeros((len(level), len(cuts)))
        profit = np.add.reduceat(below, widths[splits].cumsum() - widths[splits])
        profit += gains[splits, None] - (widths[splits, None] - 1) * prices
        kept = (depth < deepest) & (rows[splits, None] >= fewest) & ~(profit <= 0)
        splitting[splits], profits[inner], below = kept, np.where(kept, profit, 0), profits
    for level in layout.levels[1:]:
        splitting[level] &= splitting[parents[level]]
    return splitting


def _scores(layout: Layout, splitting: Array, reached: Ints, test: Dataset) -> list[float]:
    if layout.tree.blends:  # A row with a gap ends at no one node.
        return [score(cut_back(layout.tree, (~marks).tolist()), test) for marks in splitting.T]
    answering = np.zeros(splitting.shape, dtype=np.int64)
    for level in layout.levels[1:]:
        above = layout.parents[level]
        answering[level] = np.where(splitting[above], level[:, None], answering[above])
    predicted = layout.outcomes.take(answering[reached].T, axis=1).swapaxes(0, 1)
    return list(score_of(predicted, test).tolist())
