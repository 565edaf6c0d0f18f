"""The last step of growing in C4.5."""

from collections.abc import Sequence

from purtree.model.column import Column
from purtree.model.criteria import MISCLASSIFICATION
from purtree.model.nodes import Node, as_leaf, fold, summary_of


def collapse_idle(root: Node, targets: Sequence[Column]) -> Node:
    """Make a leaf of each subtree that gets no more training rows right than a leaf would."""

    def visit(node: Node, below: list[tuple[Node, float]]) -> tuple[Node, float]:
        own = MISCLASSIFICATION.total(summary_of(node))
        if not below:
            return node, own
        children, errors = zip(*below, strict=True)
        idle = sum(errors) >= own - 1e-3
        return as_leaf(node, targets) if idle else node.with_children(children), sum(errors)

    return fold(root, visit)[0]
