"""C4.5's pruning, which needs no validation rows: a leaf is charged the upper end of a
confidence interval for its errors.

Bottom up, each split is compared with a leaf, and with its heaviest child *raised* into its place
and given all of its rows. The constants are Quinlan's, as Weka's J48 has them.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, cast

import numpy as np
from attrs import define, evolve, field, frozen

from purtree.comparing.constraints import pruned
from purtree.comparing.node_table import as_leaf, evidence
from purtree.data.dataset import Dataset
from purtree.model.nodes import Leaf, Node, Split, descend
from purtree.model.summaries import TOLERANCE, Counts, Summary
from purtree.model.tree import Tree, check_tree
from purtree.pruning.weighted_rows import Flow, divide, labelled, summary_of, whole
from purtree.support.arrays import Ints
from purtree.support.errors import DataError, PurtreeError, check_number
from purtree.support.garbage import postponing_collections
from purtree.support.recursion import Call, run

_EPSILON = 1e-6
_MARGIN = 0.1 + _EPSILON
"""The smaller tree wins unless it is charged this much more."""


@postponing_collections()
def prune_pessimistic(
    tree: Tree, data: Any, *, confidence: float = 0.25, raising: bool = True
) -> Tree:
    """Prune as C4.5 and J48 do, on the rows that the tree was grown from.

    A lower `confidence` prunes more. `raising` is J48's subtree raising. It gives a subtree new
    rows, and so new answers, and is therefore never done in a tree that is `monotonic`.

    >>> data = pt.dataset({"x": range(12)}, y=list("aaaaabaabbbb"))
    >>> pt.grow(data).n_leaves, prune_pessimistic(pt.grow(data), data).n_leaves
    (4, 2)
    """
    check_tree(tree)
    check_number("confidence", confidence, 0)
    if not 1e-15 < confidence <= 0.5:
        raise PurtreeError(f"confidence must be above 0 and at most 0.5, not {confidence!r}.")
    if tree.schema.task != "classification" or len(tree.schema.targets) > 1:
        raise PurtreeError(
            "Pessimistic pruning counts the errors on one target of classes. "
            "For this tree, use prune or prune_reduced_error."
        )
    rows = _recognise(tree, labelled(tree, data))
    judge = _Judge(tree, rows, confidence, raising and not tree.monotonic)
    return pruned(tree, run(judge.prune(tree.root, _Arrival(whole(rows.data)))))


@frozen
class _Rows:
    """The training rows. If they were `shared`, each split divided its gaps among its branches."""

    data: Dataset
    classes: Ints
    shared: bool

    def divide(self, split: Split, flow: Flow) -> list[Flow]:
        return divide(evolve(split, missing=None) if self.shared else split, self.data, flow)

    def tally(self, flow: Flow) -> list[float]:
        size = len(self.data.schema.targets[0].levels)
        tally: list[float] = np.bincount(self.classes[flow.places], flow.weights, size).tolist()
        return tally

    def counted_by(self, node: Node, flow: Flow) -> bool:
        """Whether a node's evidence is that of these rows."""
        return len(flow.places) == evidence(node).rows and all(
            math.isclose(*pair, rel_tol=TOLERANCE)
            for pair in zip(self.tally(flow), _counts(node), strict=True)
        )


def _recognise(tree: Tree, data: Dataset) -> _Rows:
    """The rows as the tree counted them, if they give back the evidence of every leaf.

    A tree does not record its recipe, but the root's counts tell what each class was weighed by.
    """
    counted, classes = np.array(_counts(tree.root)), data.y[0].astype(np.int64)
    given = np.bincount(classes, data.weights, len(counted))
    if not np.allclose(counted, given, rtol=TOLERANCE, atol=0):
        data = data.reweighted(data.weights * (counted[classes] / given[classes]))
    for shared in (False, True):
        rows = _Rows(data, data.y[0].astype(np.int64), shared)
        reached = descend(tree.root, whole(data), rows.divide)
        if all(node.children or rows.counted_by(node, flow) for node, flow in reached):
            return rows
    raise DataError(
        "These are not the rows that the tree's counts come from. Pass its training rows, or "
        "count these first, with refit(tree, data) and any class_weight."
    )


@define
class _Arrival:
    """The rows at a node. Most nodes never need theirs, so they are found when first asked for."""

    flow: Flow | None
    above: "tuple[_Arrival, Split, list[_Arrival]] | None" = None

    def below(self, split: Split) -> list["_Arrival"]:
        """An arrival for each child."""
        children: list[_Arrival] = []
        children += [_Arrival(None, (self, split, children)) for _ in split.children]
        return children

    def bring(self, rows: _Rows) -> Call[Flow]:
        """The rows, brought down from the nearest node that has its own."""
        if self.above:
            parent, split, siblings = self.above
            flows = rows.divide(split, (yield parent.bring(rows)))
            for sibling, flow in zip(siblings, flows, strict=True):
                sibling.flow, sibling.above = flow, None
        return cast(Flow, self.flow)


@define
class _Judge:
    tree: Tree
    rows: _Rows
    confidence: float
    raising: bool
    z: float = field(init=False)
    kept: dict[int, tuple[float, Node]] = field(factory=dict)
    """The charge of each split that was kept, by its id, which holding the split reserves."""

    def __attrs_post_init__(self) -> None:
        self.z = NormalDist().inv_cdf(1 - self.confidence)

    def prune(self, node: Node, arrival: _Arrival) -> Call[Node]:
        if isinstance(node, Leaf) or id(node) in self.kept:
            return node
        children = []
        for child, below in zip(node.children, arrival.below(node), strict=True):
            children.append((yield self.prune(child, below)) if child.children else child)
        heaviest = _heaviest(children)
        leaf, subtree = self.charge(_counts(node)), sum(map(self.charged, children))
        raised = leaf
        if self.raising and isinstance(heaviest, Split):
            flow = yield arrival.bring(self.rows)
            raised = yield self.estimate(heaviest, flow)
        if leaf <= min(subtree, raised) + _MARGIN:
            return as_leaf(node, self.tree.schema)
        if raised <= subtree + _MARGIN:
            recounted = yield self.recount(heaviest, flow, node.summary)
            again: Node = yield self.prune(recounted, arrival)
            return again
        node = node.with_children(children)
        self.kept[id(node)] = subtree, node
        return node

    def estimate(self, node: Node, flow: Flow) -> Call[float]:
        """The charge of a pruned subtree, if it were given these rows."""
        if isinstance(node, Leaf):
            return self.charge(self.rows.tally(flow))
        if self.rows.counted_by(node, flow):
            return self.charged(node)
        total = 0.0
        for child, part in zip(node.children, self.rows.divide(node, flow), strict=True):
            total += yield self.estimate(child, part)
        return total

    def recount(self, node: Node, flow: Flow, parent: Summary | None) -> Call[Node]:
        """A pruned subtree with the counts, and so the outcomes, of these rows."""
        if len(flow.places) and self.rows.counted_by(node, flow):
            return node
        summary = summary_of(self.rows.data, flow, self.tree.loss, parent)
        if isinstance(node, Leaf):
            return Leaf(summary.outcome(self.tree.schema.targets), summary, node.name)
        children = []
        for child, part in zip(node.children, self.rows.divide(node, flow), strict=True):
            children.append((yield self.recount(child, part, summary)))
        return evolve(node, children=tuple(children), summary=summary)

    def charged(self, node: Node) -> float:
        return self.kept[id(node)][0] if node.children else self.charge(_counts(node))

    def charge(self, counts: Sequence[float]) -> float:
        """The errors that a leaf with these class weights is expected to make, at worst."""
        weight = sum(counts)
        return self.bound(weight, weight - max(counts)) if weight >= _EPSILON else 0.0

    def bound(self, n: float, errors: float) -> float:
        if errors < 1:  # The normal approximation fails here: go between 0 errors and 1.
            faultless = n * (1 - math.pow(self.confidence, 1 / n))
            if not errors:
                return faultless
            return errors + faultless + errors * (self.bound(n, 1) - 1 - faultless)
        if errors + 0.5 >= n:
            return max(n, errors)
        f, z = (errors + 0.5) / n, self.z
        spread = z * math.sqrt(f * (1 - f) / n + z * z / (4 * n * n))
        return n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)


def _counts(node: Node) -> tuple[float, ...]:
    return cast(Counts, evidence(node)).weights


def _heaviest(children: list[Node]) -> Node:
    """The child of most weight, and the last of those that are level."""
    weights = [sum(_counts(child)) for child in children]
    enough = max(weights) - _EPSILON
    return [child for child, weight in zip(children, weights, strict=True) if weight > enough][-1]
