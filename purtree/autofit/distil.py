"""From a sample to a draft of the tree, by way of a teacher."""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from purtree.autofit.evidence import thin
from purtree.autofit.lessons import lessons
from purtree.autofit.scores import standardized, truth
from purtree.autofit.screening import explains, wide_inputs, without
from purtree.autofit.student import Aim, caught_up, drafts
from purtree.autofit.teacher import Learn, Teacher, train
from purtree.data.dataset import Dataset
from purtree.evaluation.folds import deal
from purtree.evaluation.metrics import predicted_codes
from purtree.growing.recipe import Recipe
from purtree.model.tree import Tree

_FEW = 20
"""Fewer rows than this are taken at their word."""
_TEACHER_ROWS = 30_000


class Drafts(NamedTuple):
    """Some trees to choose among, what they were grown on, and what they aim at.

    `noise` is the loss on real numbers that is no part of the loss on these lessons.
    """

    trees: list[Tree]
    lessons: Dataset
    aim: Aim
    noise: float = 0.0


def distil(rows: Dataset, limits: Recipe, learn: Learn, random: np.random.Generator) -> Drafts:
    """Train a teacher on standardized rows, and grow drafts that give its answers.

    The surer the teacher is of a class, the less noise there is in a row's own, and the more that
    is trusted. So are the outcomes of a table that is too large for the teacher to see.
    """
    numbers, size = rows.schema.task == "regression", float(rows.weights.sum())
    if len(rows) < _FEW or not len(rows.x):
        aim = Aim(0.0, variance=1.0 if numbers else None)
        return Drafts(drafts(rows, aim, limits, 0, learn), rows, aim)
    seen = standardized(thin(rows, _TEACHER_ROWS, random)) if len(rows) > _TEACHER_ROWS else rows
    share, wide = min(1, seen.weights.sum() / size), wide_inputs(rows)
    teacher = train(without(seen, wide), share, learn, random)
    price = Aim.of(teacher, seen.weights.sum()).price
    idle = [c for c in wide if not explains(seen.x[c], teacher.residuals, seen.weights, price)]
    if idle != wide:
        teacher = train(without(seen, idle), share, learn, random)
    if not numbers and _outdone(teacher, without(seen, idle), learn, random):
        rows, aim = without(rows, idle), Aim.of(evolve(teacher, loss=0.0, skill=1.0), size)
        return Drafts(drafts(rows, aim, limits, 0, learn), rows, aim)
    trust = 1 - share * (1 if numbers else 1 - teacher.skill)
    taught, aim = (
        lessons(without(rows, idle), teacher, trust, random),
        Aim.of(teacher, size, 1 - share),
    )
    least = max(limits.min_weight_fraction_leaf, 1 / max(len(rows), size))
    trees = drafts(taught, aim, evolve(limits, min_weight_fraction_leaf=least), 1 - share, learn)
    if numbers and seen is rows:
        trees = [caught_up(tree, rows, teacher) for tree in trees]
    return Drafts(trees, taught, aim, numbers * (1 - trust**2) * size * teacher.loss)


def _outdone(teacher: Teacher, rows: Dataset, learn: Learn, random: np.random.Generator) -> bool:
    """Whether an unpruned tree is right more often on held-out rows, by more than chance.

    The classes then have more detail than the teacher could learn, and next to no noise.
    """
    train, test = deal(rows, 3, random)[0]
    held, rival = rows.take(test), learn(rows.take(train), Recipe(criterion="entropy"))
    taught = (truth(held) - teacher.residuals[..., test]).argmax(axis=1)
    won = (1.0 * (predicted_codes(rival, held) == held.y) - (taught == held.y)) * held.weights
    return bool(won.sum() > 2 * np.sqrt((won**2).sum()))
