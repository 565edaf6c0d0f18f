"""The counts of the real rows, behind counts that were weighted by class.

Stated factors are divided out. "balanced" states none, but each leaf's real counts add up to its
number of rows, and those equations give the factors.
"""

import math

import numpy as np
from attrs import evolve

from purtree.model.nodes import Node, from_walk
from purtree.model.summaries import Counts
from purtree.model.tree import Tree, fields_of, sound_tree
from purtree.support.arrays import Floats

_ROUNDING = 1e-3  # Well above what a rule file's five digits lose.


def real_counts(tree: Tree) -> Tree:
    """The same rules and outcomes, with any class weights taken out of the counts.

    Where that cannot be done, the tree comes back as it is, and so still has a `class_weight`.

    >>> data = pt.dataset({"x": [1, 1, 1, 2, 2]}, y=list("aaaab"))
    >>> tree = pt.grow(data, pt.cart(class_weight="balanced"))
    >>> tree.leaves[1].summary.weights, real_counts(tree).leaves[1].summary.weights
    ((0.625, 2.5), (1.0, 1.0))
    """
    if tree.class_weight is None or tree.schema.targets[1:] or (scale := _scale(tree)) is None:
        return tree

    def real(node: Node) -> Node:
        if not isinstance(counts := node.summary, Counts):
            return node
        weights = scale * counts.weights
        whole = weights.round()
        if whole.sum() == counts.rows and np.allclose(weights, whole, rtol=_ROUNDING, atol=0):
            weights = whole
        borrowed = (scale * counts.borrowed).tolist() if counts.borrowed else []
        return evolve(node, summary=Counts(weights.tolist(), counts.rows, borrowed))

    root = from_walk([real(node) for node in tree.table.nodes])
    return sound_tree(**fields_of(tree) | {"root": root, "class_weight": None, "monotonic": ()})


def _scale(tree: Tree) -> Floats | None:
    """What to multiply each class's weight by."""
    target = tree.schema.targets[0]
    if isinstance(tree.class_weight, tuple):
        factors = np.ones(len(target.levels))
        for label, factor in tree.class_weight:
            factors[target.place(label)] = factor
        return 1 / factors if factors.all() else None
    counts = [leaf.summary for leaf in tree.leaves if isinstance(leaf.summary, Counts)]
    weights, rows = np.array([c.weights for c in counts]), np.array([c.rows for c in counts])
    if (
        tree.schema.weight
        or not counts
        or not math.isclose(weights.sum(), rows.sum(), rel_tol=1e-4)
    ):
        return None
    scale, _, rank, _ = np.linalg.lstsq(weights, rows, rcond=1e-4)
    present = weights.any(axis=0)
    fits = np.allclose(weights @ scale, rows, rtol=_ROUNDING, atol=0)
    return (
        np.asarray(scale) if fits and rank == present.sum() and (scale[present] > 0).all() else None
    )
