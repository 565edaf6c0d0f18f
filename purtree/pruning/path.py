"""The pruning path: every T_α, with the α from which it is the best subtree.

As α grows, a subtree's least cost bends at a few points. Each subtree keeps those in a heap. A
split merges its children's heaps, the smaller into the larger, and swallows the points that lie
beyond its own. That takes O(n log² n), where cutting one weakest link at a time is quadratic.
"""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import overload

import numpy as np
from attrs import field, frozen

from purtree.comparing.node_table import cut_back, losses_and_gains, outline
from purtree.model.summaries import Loss
from purtree.model.tree import Tree
from purtree.pruning.cost_complexity import SLACK, cost
from purtree.support.arrays import Floats
from purtree.support.display import Table, Tabular
from purtree.support.errors import check_number


@frozen
class PruningStep:
    """A subtree on the path, the least α that gives it, and its leaves' total loss."""

    alpha: float
    n_leaves: int
    loss: float
    tree: Tree


@frozen(repr=False)
class PruningPath(Tabular):
    """The nested subtrees from T_0 to the root alone. A tree is made only when it is asked for.

    `alphas` rise strictly from 0, and subtree i is T_α from `alphas[i]` up to the next.
    Indexing and iterating give `PruningStep`s.
    """

    alphas: tuple[float, ...]
    n_leaves: tuple[int, ...]
    losses: tuple[float, ...]
    _tree: Tree
    _cut_at: Floats = field(eq=False)

    def tree_at(self, alpha: float) -> Tree:
        """T_α, as `prune` gives it."""
        check_number("alpha", alpha, 0)
        return cut_back(self._tree, (self._cut_at <= alpha).tolist())

    def __len__(self) -> int:
        return len(self.alphas)

    @overload
    def __getitem__(self, index: int) -> PruningStep: ...
    @overload
    def __getitem__(self, index: slice) -> list[PruningStep]: ...
    def __getitem__(self, index: int | slice) -> PruningStep | list[PruningStep]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        alpha = self.alphas[index]
        return PruningStep(alpha, self.n_leaves[index], self.losses[index], self.tree_at(alpha))

    def __iter__(self) -> Iterator[PruningStep]:
        return (self[index] for index in range(len(self)))

    def tables(self) -> list[Table]:
        """The path, also relative to the root's loss, as rpart's CP and rel error are."""
        root = self.losses[-1] or 1.0
        steps = zip(self.alphas, self.n_leaves, self.losses, strict=True)
        rows = [(alpha, leaves, loss, alpha / root, loss / root) for alpha, leaves, loss in steps]
        return [Table(["alpha", "leaves", "loss", "cp", "relative loss"], rows)]


def pruning_path(tree: Tree, *, loss: Loss | None = None) -> PruningPath:
    """Every tree that `prune` can give, each with the least α that gives it.

    >>> path = pruning_path(pt.grow(pt.dataset({"x": range(6)}, y=list("aaabba"))))
    >>> path.n_leaves, path[-1].tree
    ((3, 1), <Tree for y: 1 leaf, depth 0>)
    """
    laid, turns = outline(tree), _turning_points(tree, loss)
    cut_at = turns / SLACK
    order = np.argsort(turns, kind="stable")
    rising = cut_at[order].tolist()
    alphas, lasts = [0.0], [bisect_right(rising, 0.0) - 1]
    while lasts[-1] + 1 < len(rising):
        alphas.append(float(turns[order[lasts[-1] + 1]]))
        lasts.append(bisect_right(rising, alphas[-1]) - 1)
    added = np.array([max(len(node.children) - 1, 0) for node in laid.nodes])
    gains = np.array(losses_and_gains(tree, loss)[1])
    n_leaves = 1 + added.sum() - added[order].cumsum()[lasts]
    losses = cost(tree, alpha=0, loss=loss) + gains[order].cumsum()[lasts]
    return PruningPath(
        tuple(alphas), tuple(n_leaves.tolist()), tuple(losses.tolist()), tree, cut_at
    )


def cut_alphas(tree: Tree, *, loss: Loss | None = None) -> Floats:
    """For each node, in the order of `walk`, the least α at which `prune` leaves it no children.

    It is 0 for a leaf and never above the parent's. So a node is a leaf of T_α exactly when α is
    at least its own value and below its parent's.
    """
    return _turning_points(tree, loss) / SLACK


def _turning_points(tree: Tree, loss: Loss | None) -> Floats:
    laid, (_, gains) = outline(tree), losses_and_gains(tree, loss)
    turns = [0.0] * len(gains) + [np.inf]
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    for place in laid.splits:
        heap = heaps.pop(place, [])
        saved, added = gains[place], len(laid.nodes[place].children) - 1
        while heap and -heap[0][0] * added >= saved:
            _, more_saved, more_added = heappop(heap)
            saved, added = saved + more_saved, added + more_added
        if saved > 0 and added:
            turns[place] = saved / added
            heappush(heap, (-turns[place], saved, added))
        other = heaps.get(laid.parents[place], [])
        if len(other) > len(heap):
            heap, other = other, heap
        for point in other:
            heappush(heap, point)
        heaps[laid.parents[place]] = heap
    for place in reversed(laid.splits):
        turns[place] = min(turns[place], turns[laid.parents[place]])
    return np.array(turns[:-1])
