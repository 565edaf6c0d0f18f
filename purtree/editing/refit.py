"""Steps that keep a tree's tests, and change its counts, its outcomes or its way with gaps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from purtree.comparing.constraints import edited
from purtree.editing.checks import class_code
from purtree.model.nodes import Leaf, Node, Split, fold
from purtree.model.schema import Column, Value, typed
from purtree.model.summaries import TOLERANCE, Counts, Loss, Outcome, Summary
from purtree.model.tree import Tree, check_tree
from purtree.pruning.weighted_rows import Flow, divide, labelled, summary_of, whole
from purtree.support.arrays import Floats
from purtree.support.errors import PurtreeError, check_number
from purtree.support.garbage import postponing_collections
from purtree.support.recursion import Call, run

Costs = Mapping[tuple[Value, Value], float] | Sequence[Sequence[float]]


@postponing_collections()
def refit(tree: Tree, data: Any, *, class_weight: Any = None, loss: Loss | None = None) -> Tree:
    """Count the evidence afresh on `data`. Tests, outcomes and names stay as they are.

    A rule that no row reaches borrows its parent's evidence. `class_weight` is as in a recipe,
    and `loss` replaces the tree's own. To let the outcomes follow the counts, use `redecide`.

    >>> tree = pt.grow(pt.dataset({"x": [1, 2]}, y=["a", "b"]))
    >>> refit(tree, {"x": [0, 1, 5], "y": ["b", "b", "b"]}).leaves[0]
    Leaf(outcome='a', summary=Counts(weights=(0.0, 2.0), rows=2, borrowed=()), name=None)
    """
    check_tree(tree)
    tree = tree if loss is None else evolve(tree, loss=loss)
    rows = labelled(tree, data, class_weight=class_weight)

    def count(node: Node, flow: Flow, parent: Summary | None) -> Call[Node]:
        summary = summary_of(rows, flow, tree.loss, parent)
        if isinstance(node, Leaf):
            return Leaf(node.outcome, summary, node.name)
        children, parts = [], divide(node, rows, flow)[::-1]
        del flow
        for child in node.children:
            children.append((yield count(child, parts.pop(), summary)))
        return Split(node.test, tuple(children), summary, node.missing, node.name)

    return edited(tree, run(count(tree.root, whole(rows), None)))


def pin_missing(tree: Tree) -> Tree:
    """Send a gap down the heaviest branch of each split that blends, so that a row meets one rule.

    >>> tree = pt.grow(pt.dataset({"x": range(6)}, y=list("aabbbb")), pt.c45())
    >>> tree.root.missing, pin_missing(tree).root.missing
    (None, 1)
    """
    check_tree(tree)

    def pin(node: Node, children: list[Node]) -> Node:
        if isinstance(node, Leaf):
            return node
        split = node.with_children(children)
        return evolve(split, missing=split.fallback) if split.missing is None else split

    return edited(tree, fold(tree.root, pin))


def redecide(
    tree: Tree, *, costs: Costs | None = None, cutoff: float | Mapping[Value, float] | None = None
) -> Tree:
    """Set each leaf's outcome from its evidence. A leaf that has none keeps its own.

    Args:
        costs: choose the class of least expected cost. `costs[actual][predicted]` is a matrix in
            the order of `tree.classes`. Or give `{(actual, predicted): cost}`, where an error
            that is left out costs 1.
        cutoff: of two classes, choose the second where its probability is at least this. Or name
            the class: `{"Yes": 0.3}`.

    >>> tree = pt.grow(pt.dataset({"x": [1, 1, 1, 2]}, y=list("aaba")))
    >>> [leaf.outcome for leaf in redecide(tree, cutoff=0.3).leaves]
    ['b', 'a']
    """
    check_tree(tree)
    decide = _decider(tree, costs, cutoff)

    def revise(node: Node, children: list[Node]) -> Node:
        if isinstance(node, Split):
            return node.with_children(children)
        if node.summary is None or not all(getattr(p, "shares", True) for p in node.summary.parts):
            return node
        outcome = decide(node.summary)
        return node if typed(outcome) == typed(node.outcome) else evolve(node, outcome=outcome)

    return edited(tree, fold(tree.root, revise))


def _decider(tree: Tree, costs: Costs | None, cutoff: Any) -> Callable[[Any], Outcome]:
    target, *others = targets = tree.schema.targets
    if costs is None and cutoff is None:
        return lambda summary: summary.outcome(targets)
    if costs is not None and cutoff is not None:
        raise PurtreeError("Give costs or a cutoff, not both.")
    if others or not target.categorical:
        raise PurtreeError("Costs and cutoffs are for a tree with one target, of classes.")
    if tree.blends:
        raise PurtreeError(
            "This tree blends its leaves for a row with a gap, and the leaves' outcomes cannot "
            "hold such a row to a cost or a cutoff. Use pin_missing(tree) first."
        )
    return _by_cutoff(target, cutoff) if costs is None else _by_costs(target, costs)


def _by_cutoff(target: Column, cutoff: Any) -> Callable[[Counts], Outcome]:
    if len(target.levels) != 2:
        raise PurtreeError(f"A cutoff needs two classes, not {len(target.levels)}. Give costs.")
    chosen = 1
    if isinstance(cutoff, Mapping) and len(cutoff) == 1:
        ((label, cutoff),) = cutoff.items()
        chosen = class_code(target, label)
    check_number("cutoff", cutoff, 0)
    if cutoff > 1:
        raise PurtreeError(f"cutoff is a probability, from 0 to 1, not {cutoff!r}.")
    enough = cutoff * (1 - TOLERANCE)
    return lambda counts: target.levels[chosen if counts.shares[chosen] >= enough else 1 - chosen]


def _by_costs(target: Column, costs: Costs) -> Callable[[Counts], Outcome]:
    matrix = _cost_matrix(target, costs)
    matrix = matrix - matrix.min(axis=1, keepdims=True)  # The same choices, and nothing cancels.

    def cheapest(counts: Counts) -> Outcome:
        expected = np.array(counts.shares) @ matrix
        return target.levels[int(np.argmax(expected <= expected.min() * (1 + TOLERANCE)))]

    return cheapest


def _cost_matrix(target: Column, costs: Any) -> Floats:
    size = len(target.levels)
    refusal = PurtreeError(
        f"costs must be {size} rows of {size} finite numbers, for the classes {target.levels}, "
        "or a dict of (actual, predicted): cost."
    )
    if isinstance(costs, Mapping):
        given, costs = costs, (1 - np.eye(size)).tolist()
        for pair, amount in given.items():
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise refusal
            costs[class_code(target, pair[0])][class_code(target, pair[1])] = amount
    try:
        matrix = np.array(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise refusal from None
    if matrix.shape != (size, size) or not np.isfinite(matrix).all():
        raise refusal
    return matrix
