"""The last step of growing in C4.5."""

from attrs import evolve

from purtree.model.criteria import total_loss
from purtree.model.nodes import Leaf, Node, fold
from purtree.model.tree import Tree


def collapse_idle(tree: Tree) -> Tree:
    """Make a leaf of each subtree that gets no more training rows right than a leaf would."""

    def visit(node: Node, below: list[tuple[Node, float]]) -> tuple[Node, float]:
        assert node.summary
        own = total_loss(node.summary, "misclassification")
        if isinstance(node, Leaf):
            return node, own
        errors = sum(errors for _, errors in below)
        if errors >= own - 1e-3:
            return Leaf(node.summary.outcome(tree.schema.targets), node.summary), errors
        return node.with_children([child for child, _ in below]), errors

    return evolve(tree, root=fold(tree.root, visit)[0])
