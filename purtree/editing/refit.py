"""Steps that keep a tree's tests, and change its counts or its way with missing values."""

from typing import Any

from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.data.figures import check_targets
from purtree.data.weighted_rows import WeightedRows, labelled
from purtree.model.criteria import Loss, loss_named
from purtree.model.factors import ClassWeight
from purtree.model.nodes import Leaf, Node, Split, descend, fold, from_walk
from purtree.model.rebuilding import edited
from purtree.model.summaries import Summary
from purtree.model.tree import Tree, check_tree

_Counted = tuple[WeightedRows, Summary]


def refit(
    tree: Tree, data: Any, *, class_weight: ClassWeight = None, loss: Loss | None = None
) -> Tree:
    """Count the evidence afresh on `data`. Tests, outcomes and names stay as they are.

    Rows are weighed as the tree's own were: by its weights' column, unless `data` is a `Dataset`,
    and by its class weights, unless `class_weight` gives others ({} for none). `loss` replaces the
    tree's own. A rule that no row reaches borrows its parent's counts. To let the outcomes follow
    the counts, use `redecide`. A formula keeps its numbers, and gets its `rmse` on these rows.

    >>> tree = pt.grow(pt.dataset({"x": [1, 2]}, y=["a", "b"]))
    >>> refit(tree, {"x": [0, 1, 5], "y": ["b", "b", "b"]}).leaves[0]
    Leaf(outcome='a', summary=Counts(weights=(0.0, 2.0), rows=2, borrowed=()), name=None, ...)
    """
    check_tree(tree)
    criterion = loss_named(tree.schema.task, tree.loss if loss is None else loss)
    class_weight = tree.class_weight if class_weight is None else class_weight
    rows = WeightedRows.of(labelled(tree, data, weighted=True, class_weight=class_weight))
    check_targets(rows.data, criterion)

    def hand_down(split: Split, state: _Counted) -> list[_Counted]:
        rows, summary = state
        parts = rows.divide(split)
        return [
            (part, part.summary(criterion) if len(part) else summary.vacated()) for part in parts
        ]

    counted = descend(tree.root, (rows, rows.summary(criterion)), hand_down)
    root = from_walk(
        [evolve(node, summary=at.summary_at(node, own)) for node, (at, own) in counted]
    )
    weight = data.schema.weight if isinstance(data, Dataset) else tree.schema.weight
    schema = evolve(tree.schema, weight=weight)
    return edited(tree, root, schema=schema, loss=criterion.loss, class_weight=class_weight)


def pin_missing(tree: Tree) -> Tree:
    """Send a missing value down the heaviest branch of each split that blends.

    A row then meets one rule.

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

    return edited(tree, fold(tree, pin))
