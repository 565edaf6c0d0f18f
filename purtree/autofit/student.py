"""The student: the small tree that gives up least of what the lessons say."""

import math
from functools import partial

import numpy as np
from attrs import evolve, frozen

from purtree.autofit.screening import without
from purtree.autofit.teacher import Learn, Teacher
from purtree.data.dataset import Dataset, assemble
from purtree.data.figures import most_classes
from purtree.editing.refit import refit
from purtree.evaluation.folds import on_each
from purtree.growing.recipe import Recipe
from purtree.growing.stopping import NodeView
from purtree.model.criteria import ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR, CriterionName
from purtree.model.nodes import fold
from purtree.model.summaries import Summary
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.pruning.cost_complexity import cost, prune
from purtree.pruning.truncate import truncate

_PRICE, _NUMBERS_PRICE, _LEAST_PRICE, _ERRORS = 0.11, 0.025, 0.5, 0.7
"""The factors of `Aim.of`."""
_PROMISE = 0.15
"""A draft grows while splits gain this share of the price, since they may lead to better ones."""
_MOST_CELLS = 1_600_000
"""Larger lessons get one draft."""
_CRITERIA: dict[int, list[CriterionName]] = {
    0: ["squared_error"],
    1: ["gini"],
    2: ["gini", "entropy", "gain_ratio"],
    3: ["entropy", "gain_ratio"],
}
"""By the number of classes, the best first."""
_RARE = 0.005


@frozen
class Aim:
    """The loss to make small, in nats, and the `price` of a rule.

    For numbers it is the squared error, over twice the `variance` that the teacher leaves. For
    classes it is the log loss. Where they are nearly certain, what is left to learn is the border
    between them, so a share `errors` of it is the count of errors instead.
    """

    price: float
    variance: float | None = None
    errors: float = 0.0

    @classmethod
    def of(cls, teacher: Teacher, size: float, raw: float = 0.0) -> "Aim":
        """The aim on rows of this weight, when a share `raw` of them is too many for the teacher.

        Chance moves a total loss in step with its square root, and so does the price. For classes,
        rules are cheap where there is little to find, and where there is little noise. Raw
        outcomes must gain more than the best of many chance splits does.
        """
        chance = math.log(size) + max(0, most_classes(teacher.schema) - 2)
        least, skill = max(_LEAST_PRICE, raw * chance), teacher.skill
        if teacher.schema.task == "regression":
            return cls(max(least, _NUMBERS_PRICE * math.sqrt(size)), max(teacher.loss, 1e-30))
        price = _PRICE * math.sqrt(size * teacher.loss * skill) * (1 - skill)
        errors = _ERRORS * skill
        return cls(max(least, _LEAST_PRICE * (1 + errors), price), errors=errors)

    def loss(self, summary: Summary) -> float:
        """That of a leaf."""
        if self.variance:
            return SQUARED_ERROR.total(summary) / (2 * self.variance)
        nats = ENTROPY.total(summary) * math.log(2)
        return nats + self.errors * (2 * MISCLASSIFICATION.total(summary) - nats)

    def cost(self, tree: Tree) -> float:
        """The loss of a tree's leaves, and the price of those and of its formulas."""
        formulas = sum(column.formula is not None for column in tree.table.tested)
        return cost(tree, alpha=self.price, loss=self.loss) + self.price * formulas

    def pruned(self, tree: Tree) -> Tree:
        """The subtree of least cost."""
        return prune(tree, alpha=self.price, loss=self.loss)

    def best(self, trees: list[Tree], max_leaves: int | None) -> Tree:
        """The cheapest of some trees, once they are cut to the limit."""
        return min(
            (truncate(t, max_leaves=max_leaves, loss=self.loss) for t in trees), key=self.cost
        )


def drafts(lessons: Dataset, aim: Aim, limits: Recipe, raw: float, learn: Learn) -> list[Tree]:
    """A pruned tree by each criterion that there is time for.

    `raw` is the share of the lessons that are raw outcomes. Chance gains more in those.
    """
    free, least = max(1, math.log2(len(lessons) / 4000)), (_PROMISE + raw / 2) * aim.price

    def draft(rows: Dataset, criterion: CriterionName) -> Tree:
        def stop(node: NodeView) -> bool:
            return node.depth > free and _nats(node, criterion, aim) < least

        return aim.pruned(learn(rows, evolve(limits, criterion=criterion, stop=stop)))

    criteria = _CRITERIA[min(most_classes(lessons.schema), 3)]
    criteria = criteria[:1] if lessons.x.size > _MOST_CELLS else criteria
    trees = on_each("Drafting", len(criteria), None, partial(draft, lessons), criteria)
    if formulas := [c for c, column in enumerate(lessons.schema.inputs) if column.formula]:
        trees.append(draft(without(lessons, formulas), criteria[0]))
    if (merged := _rare_against_rest(lessons)) is not None:
        # A draft scatters so rare a class before it comes to it. So one more looks for it first.
        top = aim.pruned(learn(merged, evolve(limits, criterion="entropy", max_depth=2)))
        rest = int(np.bincount(leaves := find_leaves(top, lessons.x)).argmax())
        below = draft(lessons.take(leaves == rest), criteria[0]).root
        root = fold(
            top,
            lambda node, parts: below if node is top.leaves[rest] else node.with_children(parts),
        )
        both = refit(evolve(top, root=root), lessons)
        trees.append(aim.pruned(truncate(both, max_depth=limits.max_depth)))
    return trees


def caught_up(tree: Tree, rows: Dataset, teacher: Teacher) -> Tree:
    """The splits that the real numbers bear out alone, if those do as well as the teacher.

    The table then has the shape of a tree, and whatever else the teacher says is its own error.
    """
    size = float((real := rows.take(teacher.ordinary)).weights.sum())
    strict = evolve(Aim.of(teacher, size), price=math.log(max(size, 2)))
    plain = strict.pruned(refit(evolve(tree, monotonic=()), real))
    return plain if strict.cost(plain) <= size / 2 else tree


def _rare_against_rest(rows: Dataset) -> Dataset | None:
    """The rows with all the common classes as one, if there are several, and very rare ones too."""
    if rows.schema.task == "regression":
        return None
    classes = rows.y[0].astype(np.intp)
    common = np.bincount(classes, rows.weights) >= _RARE * rows.weights.sum()
    if common.sum() < 2 or (is_common := common[classes]).all():
        return None
    y = np.where(is_common, rows.y[:, is_common.argmax(), None], rows.y)
    return assemble(rows.schema, rows.x, y, rows.weights)


def _nats(node: NodeView, criterion: CriterionName, aim: Aim) -> float:
    """About what a split gains."""
    weight = node.summary.weight
    if criterion == "gini":
        return node.gain * weight / (2 * GINI.total(node.summary) / weight)
    return node.gain * weight * (1 / (2 * aim.variance) if aim.variance else math.log(2))
