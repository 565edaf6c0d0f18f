"""Cost-complexity pruning: C_α(T) = Σ N_t·H_t(T) + α·|T|, and the subtree T_α of least cost.

With T_B the tree before a node becomes a leaf and T_A the tree after, everything outside the node
cancels: C_α(T_A) − C_α(T_B) is the loss that the node's subtree saves, less α for each leaf that
it adds.
"""

import math
from collections.abc import Iterator

from attrs import astuple, frozen

from purtree.comparing.node_table import cut_back, losses_and_gains, outline
from purtree.editing.addresses import Path, located
from purtree.model.regions import regions
from purtree.model.summaries import TOLERANCE, Loss
from purtree.model.tree import Tree
from purtree.model.wording import say_region
from purtree.support.display import Table, Tabular
from purtree.support.errors import check_number

SLACK = 1 + TOLERANCE
"""A saving up to this many times its price ties with it, and so is not worth its leaves."""


def cost(tree: Tree, *, alpha: float, loss: Loss | None = None) -> float:
    """C_α(T): the leaves' total loss, not divided by N, plus `alpha` for each leaf.

    `loss` is "gini", "entropy" or "misclassification" for classes. It defaults to the impurity
    that the tree was grown with.

    >>> tree = pt.grow(pt.dataset({"x": [1, 2, 3, 4]}, y=list("aabb")))
    >>> cost(tree, alpha=1.5), cost(pt.truncate(tree, max_depth=0), alpha=1.5)
    (3.0, 3.5)
    """
    check_number("alpha", alpha, 0)
    losses, _ = losses_and_gains(tree, loss)
    nodes = outline(tree).nodes
    at_leaves = [own for own, node in zip(losses, nodes, strict=True) if not node.children]
    return math.fsum(at_leaves) + float(alpha) * len(at_leaves)


def prune(tree: Tree, *, alpha: float, loss: Loss | None = None) -> Tree:
    """T_α: the smallest subtree of least `cost`. scikit-learn's `ccp_alpha` is `alpha` / N.

    >>> tree = pt.grow(pt.dataset({"x": [1, 2, 3, 4]}, y=list("aabb")))
    >>> prune(tree, alpha=1.9).n_leaves, prune(tree, alpha=2).n_leaves
    (2, 1)
    """
    cuts = [False] * len(outline(tree).nodes)
    for place, _, _, cut in _compare(tree, alpha, loss):
        cuts[place] = cut
    return cut_back(tree, cuts)


def _compare(tree: Tree, alpha: float, loss: Loss | None) -> Iterator[tuple[int, float, int, bool]]:
    """For each split, bottom up: its place, loss saved, leaves added, and whether it is cut."""
    check_number("alpha", alpha, 0)
    laid, price = outline(tree), float(alpha) * SLACK
    saved = [*losses_and_gains(tree, loss)[1], 0.0]
    added = [0] * len(saved)
    for place in laid.splits:
        added[place] += len(laid.nodes[place].children) - 1
        cut = saved[place] <= price * added[place]  # C_α(T_A) ≤ C_α(T_B)
        yield place, saved[place], added[place], cut
        if not cut:
            saved[laid.parents[place]] += saved[place]
            added[laid.parents[place]] += added[place]


@frozen
class Comparison:
    """One node's turn: the whole tree's cost `before` (T_B) and `after` (T_A) it becomes a leaf."""

    path: Path
    condition: str
    leaves_before: int
    before: float
    leaves_after: int
    after: float
    cut: bool


@frozen(repr=False)
class PruningWorking(Tabular):
    """Every comparison that `prune` makes, in its order, and the tree that comes of them."""

    alpha: float
    comparisons: tuple[Comparison, ...]
    tree: Tree

    def tables(self) -> list[Table]:
        """One row for each comparison."""
        headings = ["node", "|T_B|", "C_α(T_B)", "|T_A|", "C_α(T_A)", "decision"]
        rows = [
            (each.condition or "the root", *astuple(each)[2:6], "cut" if each.cut else "keep")
            for each in self.comparisons
        ]
        title = f"Pruning at α = {self.alpha:g}: a node is cut when C_α(T_A) ≤ C_α(T_B)"
        return [Table(headings, rows, title)]


def pruning_working(tree: Tree, *, alpha: float, loss: Loss | None = None) -> PruningWorking:
    """Show the working of `prune`: each comparison of C_α(T_A) with C_α(T_B), bottom up.

    >>> tree = pt.grow(pt.dataset({"x": [1, 2, 3, 4, 5]}, y=list("aabba")))
    >>> pruning_working(tree, alpha=1)
    Pruning at α = 1: a node is cut when C_α(T_A) ≤ C_α(T_B)
    node      |T_B|  C_α(T_B)  |T_A|  C_α(T_A)  decision
    x > 2.5...    3         3      2     3.333  keep
    the root      3         3      1       3.4  keep
    """
    left, leaves, comparisons = cost(tree, alpha=0, loss=loss), tree.n_leaves, []
    reached = [region for _, region in regions(tree)]
    paths = [path for _, path in located(tree.root)]
    for place, saved, added, cut in _compare(tree, alpha, loss):
        before = leaves, left + alpha * leaves
        after = leaves - added, left + saved + alpha * (leaves - added)
        condition = say_region(tree.schema, reached[place])
        comparisons.append(Comparison(paths[place], condition, *before, *after, cut))
        if cut:
            left, leaves = left + saved, leaves - added
    return PruningWorking(alpha, tuple(comparisons), prune(tree, alpha=alpha, loss=loss))
