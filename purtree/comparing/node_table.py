"""A tree laid out as a list of nodes, for the steps that only cut it back.

Trees are values, so the list and each node's loss are worked out once however often one is cut.
"""

from collections.abc import Sequence

from attrs import evolve, field, frozen

from purtree.comparing.constraints import pruned
from purtree.model.criteria import total_loss
from purtree.model.nodes import Leaf, Node, Split, walk
from purtree.model.schema import Column, Schema
from purtree.model.summaries import TOLERANCE, Loss, Summary, pool
from purtree.model.tree import Tree, check_loss, check_tree
from purtree.support.errors import PurtreeError
from purtree.support.memo import once_each


@frozen(eq=False)
class Outline:
    """The nodes in the order of `walk`. Node i's subtree is `nodes[i : ends[i]]`.

    The root's parent is -1. `splits` lists the places of the splits, children before parents.
    """

    nodes: list[Node]
    parents: list[int]
    ends: list[int]
    splits: list[int]
    losses: dict[Loss, tuple[list[float], list[float]]] = field(factory=dict)

    def children(self, place: int) -> list[int]:
        """The places of a node's children."""
        places, child = [], place + 1
        while child < self.ends[place]:
            places.append(child)
            child = self.ends[child]
        return places


@once_each
def outline(tree: Tree) -> Outline:
    """Lay a tree out."""
    check_tree(tree)
    nodes = list(walk(tree.root))
    splits = [i for i, node in enumerate(nodes) if node.children][::-1]
    parents, ends = [-1] * len(nodes), list(range(1, len(nodes) + 1))
    for place in splits:
        child = place + 1
        for _ in nodes[place].children:
            parents[child], child = place, ends[child]
        ends[place] = child
    return Outline(nodes, parents, ends, splits)


def losses_and_gains(tree: Tree, loss: Loss | None) -> tuple[list[float], list[float]]:
    """N_t·H_t for each node, and by how much each split's children lower it.

    A gain that is only rounding error is zero, and so is a leaf's.
    """
    laid, loss = outline(tree), _checked(tree, loss)
    if loss not in laid.losses:
        losses = [total_loss(evidence(node), loss) for node in laid.nodes]
        below, gains = [0.0] * (len(losses) + 1), [0.0] * len(losses)
        for parent, own in zip(laid.parents, losses, strict=True):
            below[parent] += own
        for place in laid.splits:
            if abs(gain := losses[place] - below[place]) > TOLERANCE * losses[place]:
                gains[place] = gain
        laid.losses[loss] = losses, gains
    return laid.losses[loss]


def _checked(tree: Tree, loss: Loss | None) -> Loss:
    if loss is None or loss == tree.loss:
        return tree.loss
    check_loss(tree.schema, loss)
    if tree.schema.task == "regression":
        raise PurtreeError(
            f"This tree's nodes record {tree.loss}, from which {loss} cannot be worked out. "
            f"Measure it first, with refit(tree, data, loss={loss!r})."
        )
    return loss


def tested(tree: Tree) -> dict[str, Column]:
    """The inputs that a tree tests, by name, in the schema's order."""
    check_tree(tree)
    names = {node.test.column for node in walk(tree.root) if isinstance(node, Split)}
    return {name: tree.schema[name] for name in sorted(names, key=tree.schema.index)}


def evidence(node: Node) -> Summary:
    """A node's summary, for a step that cannot do without it."""
    if node.summary is None:
        raise PurtreeError(
            "This step needs the counts behind each rule, and some rules have none. "
            "Count them first, with refit(tree, data)."
        )
    return node.summary


def as_leaf(node: Node, schema: Schema) -> Leaf:
    """The leaf that takes a split's place: it gives what the split's own evidence says."""
    if isinstance(node, Leaf):
        return node
    return Leaf(evidence(node).outcome(schema.targets), node.summary, node.name)


def over(split: Split, children: Sequence[Node], loss: Loss) -> Split:
    """A split over other children, whose evidence it takes on if that is new and complete."""
    summaries = [child.summary for child in children]
    if summaries == [child.summary for child in split.children]:
        return split.with_children(children)
    return evolve(split, children=tuple(children), summary=pool(summaries, loss) or split.summary)


def cut_back(tree: Tree, cuts: Sequence[bool]) -> Tree:
    """Make a leaf of each marked node, in time that grows only with what is left."""
    laid, kept, place = outline(tree), [], 0
    while place < len(cuts):
        kept.append(place)
        place = laid.ends[place] if cuts[place] else place + 1
    built: list[Node] = []
    for place in reversed(kept):
        node = laid.nodes[place]
        if isinstance(node, Split) and not cuts[place]:
            built.append(node.with_children([built.pop() for _ in node.children]))
        else:
            built.append(as_leaf(node, tree.schema))
    return pruned(tree, built[0])
