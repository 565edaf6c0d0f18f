"""A tree never claims a monotonic constraint that it breaks.

Every step makes its result here. Pruning must keep the constraints, and an edit may give one up.
"""

from attrs import evolve

from purtree.comparing.check_monotonic import say_violation, violations
from purtree.model.nodes import Node
from purtree.model.tree import Tree
from purtree.support.errors import PurtreeError, warn


def pruned(tree: Tree, root: Node) -> Tree:
    """A tree cut back to this root, as monotonic as before; the same tree for the same root."""
    if root is tree.root:
        return tree
    cure = "Prune before you edit or refit it, or delete that `monotonic` line from its rules."
    return refuse_broken(evolve(tree, root=root), cure)


def edited(tree: Tree, root: Node) -> Tree:
    """A tree over another root, less any constraint that it breaks; the same tree for the same."""
    if root is tree.root:
        return tree
    tree = evolve(tree, root=root)
    for found in violations(tree, tree.monotonic):
        warn(f"The tree is no longer monotonic in {found.column!r}: {say_violation(tree, found)}.")
        tree = evolve(
            tree, monotonic=tuple(each for each in tree.monotonic if each[0] != found.column)
        )
    return tree


def refuse_broken(tree: Tree, cure: str) -> Tree:
    """A tree, if all its constraints hold."""
    for found in violations(tree, tree.monotonic):
        cause = f"The tree would not be monotonic in {found.column!r}"
        raise PurtreeError(f"{cause}: {say_violation(tree, found)}. {cure}")
    return tree
