"""A tree over another root. Pruning must keep its constraints, and an edit may give one up."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from purtree.model.criteria import Criterion
from purtree.model.monotonicity import NotMonotonicError
from purtree.model.nodes import Node, Split, from_walk
from purtree.model.tree import Tree, fields_of, sound_tree
from purtree.model.violations import Doubt
from purtree.support.errors import PurtreeError, warn


def pruned(tree: Tree, root: Node) -> Tree:
    """A tree cut back to this root, as monotonic as before; the same tree for the same root."""
    try:
        return tree if root is tree.root else sound_tree(**fields_of(tree) | {"root": root})
    except NotMonotonicError as error:
        cure = "Prune before you edit or refit it, or delete that `monotonic` line from its rules."
        raise PurtreeError(f"{error} {cure}") from None


def edited(tree: Tree, root: Node, **changes: Any) -> Tree:
    """A tree over another root, less any constraint that it breaks; the same tree for the same."""
    monotonic = dict(tree.monotonic)
    while changes or root is not tree.root:
        try:
            return evolve(tree, root=root, monotonic=monotonic, **changes)
        except NotMonotonicError as error:
            broken = error.violation
            state = "can no longer be proved" if isinstance(broken, Doubt) else "is no longer"
            warn(f"The tree {state} monotonic in {broken.column!r}: {broken.reason}.")
            del monotonic[broken.column]
    return tree


def cut_back(tree: Tree, cuts: Sequence[bool]) -> Tree:
    """Make a leaf of each marked node, in time that grows only with what is left."""
    table, kept, place = tree.table, [], 0
    while place < len(cuts):
        node = table.nodes[place]
        kept.append(table.as_leaf(node) if cuts[place] else node)
        place = table.ends[place] if cuts[place] else place + 1
    return pruned(tree, from_walk(kept))


def over(split: Split, children: Sequence[Node], criterion: Criterion) -> Split:
    """A split over other children, whose counts it takes on if those are new and complete."""
    summaries = [child.summary for child in children]
    if summaries == [child.summary for child in split.children]:
        return split.with_children(children)
    return evolve(split, children=children, summary=criterion.pool(summaries) or split.summary)
