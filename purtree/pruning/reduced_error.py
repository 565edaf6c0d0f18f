"""The textbook's post-pruning: bottom up, a subtree becomes a leaf if validation rows say so."""

from typing import Any, Literal

import numpy as np
from attrs import define

from purtree.comparing.constraints import pruned
from purtree.comparing.node_table import as_leaf
from purtree.data.dataset import Dataset
from purtree.growing.prediction_error import misses
from purtree.model.nodes import Leaf, Node, Split
from purtree.model.summaries import TOLERANCE
from purtree.model.tree import Tree, check_tree
from purtree.prediction.blending import most_voted, votes_at
from purtree.pruning.weighted_rows import Flow, divide, labelled
from purtree.support.arrays import Floats, Ints
from purtree.support.errors import check_choice
from purtree.support.recursion import Call, run


def prune_reduced_error(
    tree: Tree,
    validation: Any,
    *,
    ties: Literal["prune", "keep"] = "prune",
    class_weight: Any = None,
) -> Tree:
    """Make a leaf of each subtree, bottom up, where that lowers the error on `validation`.

    The error is the weight of the wrong classes or, for numbers, the tree's own loss. Where it
    stays the same, as under a node that no row reaches, `ties` decides. `class_weight` weighs
    the validation rows, as it does in a recipe.

    >>> tree = pt.grow(pt.dataset({"x": range(8)}, y=list("aaabbbab")))
    >>> prune_reduced_error(tree, {"x": [1, 4, 6], "y": ["a", "b", "b"]}).n_leaves
    2
    """
    check_tree(tree)
    check_choice("ties", ties, ("prune", "keep"))
    data = labelled(tree, validation, new_classes=True, class_weight=class_weight)
    width = sum(len(target.levels) or 1 for target in tree.schema.targets)
    trial = _Trial(tree, data, ties, np.zeros((len(data), width)))
    everyone = Flow(np.arange(len(data)), np.ones(len(data)))
    if tree.blends:
        _, trial.totals = run(trial.visit(tree.root, everyone, cutting=False))
    return pruned(tree, run(trial.visit(tree.root, everyone, cutting=True))[0])


@define
class _Trial:
    """An *answer* is a line of numbers: for each target, its value or a vote for each class.

    A flow's weights here are the parts of rows. A row that a blending split has divided is
    judged whole, so `totals` keeps each row's answer from the tree as it stands.
    """

    tree: Tree
    data: Dataset
    ties: str
    totals: Floats

    def visit(self, node: Node, flow: Flow, *, cutting: bool) -> Call[tuple[Node, Floats]]:
        """The subtree, and what it adds to the answer of each row in the flow."""
        answers = np.zeros((len(flow.places), self.totals.shape[1]))
        if not len(flow.places):
            cut = cutting and self.ties == "prune"
            return as_leaf(node, self.tree.schema) if cut else node, answers
        if not isinstance(node, Split):
            return node, self.answers(node, flow)
        children, parts = [], divide(node, self.data, flow, node.shares)
        for child, part in zip(node.children, parts, strict=True):
            child, added = yield self.visit(child, part, cutting=cutting)
            answers[flow.places.searchsorted(part.places)] += added
            children.append(child)
        node = node.with_children(children)
        return self.judge(node, flow, answers) if cutting else (node, answers)

    def judge(self, split: Split, flow: Flow, answers: Floats) -> tuple[Node, Floats]:
        leaf = as_leaf(split, self.tree.schema)
        instead = self.answers(leaf, flow)
        elsewhere = (self.totals[flow.places] - answers) * (flow.weights < 1)[:, None]
        before, after = (self.error(flow.places, elsewhere + each) for each in (answers, instead))
        tied = abs(after - before) <= TOLERANCE * before
        if self.ties == "prune" if tied else after < before:
            self.totals[flow.places] = elsewhere + instead
            return leaf, instead
        return split, answers

    def answers(self, leaf: Leaf, flow: Flow) -> Floats:
        targets = self.tree.schema.targets
        answer: Any = leaf.outcome
        if self.tree.schema.task == "classification":
            answer = [vote for at, each in enumerate(targets) for vote in votes_at(leaf, at, each)]
        parts: Floats = flow.weights[:, None] * np.array(answer)
        return parts

    def error(self, places: Ints, answers: Floats) -> float:
        truths, weights = self.data.y[:, places], self.data.weights[places]
        if self.tree.schema.task == "regression":
            return float((misses(answers.T, truths, self.tree.loss) @ weights).sum())
        total, first = 0.0, 0
        for target, truth in zip(self.tree.schema.targets, truths, strict=True):
            votes = answers[:, first : (first := first + len(target.levels))]
            total += weights[most_voted(votes) != truth].sum()
        return float(total)
