"""Setting each leaf's outcome from its counts: as they are, by costs, or at a cut-off."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from purtree.editing.mapping import map_leaves
from purtree.model.nodes import Leaf
from purtree.model.schema import Column, Value, typed
from purtree.model.summaries import Counts, Outcome
from purtree.model.tree import Tree, check_tree
from purtree.support.arrays import Floats
from purtree.support.errors import PurtreeError, check_number
from purtree.support.ties import TOLERANCE, first_largest

Costs = Mapping[tuple[Value, Value], float] | Sequence[Sequence[float]]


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

    def revise(leaf: Leaf) -> Leaf:
        if leaf.summary is None or not all(getattr(p, "shares", True) for p in leaf.summary.parts):
            return leaf
        outcome = decide(leaf.summary)
        return leaf if typed(outcome) == typed(leaf.outcome) else evolve(leaf, outcome=outcome)

    return map_leaves(tree, revise)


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
            "This tree blends its leaves for a row with a missing value, and their outcomes cannot "
            "hold such a row to a cost or a cutoff. Use pin_missing(tree) first."
        )
    return _by_cutoff(target, cutoff) if costs is None else _by_costs(target, costs)


def _by_cutoff(target: Column, cutoff: Any) -> Callable[[Counts], Outcome]:
    if len(target.levels) != 2:
        raise PurtreeError(f"A cutoff needs two classes, not {len(target.levels)}. Give costs.")
    chosen = 1
    if isinstance(cutoff, Mapping) and len(cutoff) == 1:
        ((label, cutoff),) = cutoff.items()
        chosen = target.place(label)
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
        return target.levels[first_largest((-expected).tolist())]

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
            costs[target.place(pair[0])][target.place(pair[1])] = amount
    try:
        matrix = np.array(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise refusal from None
    if matrix.shape != (size, size) or not np.isfinite(matrix).all():
        raise refusal
    return matrix
