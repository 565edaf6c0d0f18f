"""From a sample to drafts of the tree: by way of a teacher, wherever one has something to add."""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from purtree.autofit.lessons import lessons
from purtree.autofit.sampling import thin
from purtree.autofit.screening import explains, wide_inputs, without
from purtree.autofit.student import Aim, caught_up, drafts
from purtree.autofit.targets import standardized, truth
from purtree.autofit.teacher import Learn, Teacher, train
from purtree.data.dataset import Dataset
from purtree.evaluation.folds import deal
from purtree.evaluation.metrics import predicted_codes
from purtree.growing.recipe import Recipe
from purtree.model.tree import Tree
from purtree.pruning.reduced_error import prune_reduced_error

_FEW = 20
"""Fewer rows than this are taken at their word."""
_TEACHER_ROWS = 30_000
_FEWEST_AMOUNTS = 50
"""Without a teacher, a smaller leaf would often hold one large amount and little else."""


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
    is trusted. So are the outcomes of a table that is too large for the teacher to see whole.
    """
    numbers, size = rows.schema.task == "regression", float(rows.weights.sum())
    if len(rows) < _FEW or not len(rows.x):
        aim = Aim(0.0, variance=1.0 if numbers else None)
        return Drafts(drafts(rows, aim, limits, 0, learn), rows, aim)
    seen = standardized(thin(rows, _TEACHER_ROWS, random)) if len(rows) > _TEACHER_ROWS else rows
    share = min(1, seen.weights.sum() / size)
    teacher, idle = _screened(seen, share, learn, random)
    rows, seen = without(rows, idle), without(seen, idle)
    if share < 0.5:
        return _self_taught(rows, teacher, limits, learn, random)
    if not numbers and _outdone(teacher, seen, learn, random):
        aim = Aim.of(evolve(teacher, skill=1.0), size)
        return Drafts(drafts(rows, aim, limits, 0, learn), rows, aim)
    trust = 1 - share * (1 if numbers else 1 - teacher.skill)
    taught, aim = lessons(rows, teacher, trust, random), Aim.of(teacher, size, 1 - share)
    trees = drafts(taught, aim, _at_least(1, rows, limits), 1 - share, learn)
    if numbers and len(seen) == len(rows):
        trees = [caught_up(tree, seen, teacher) for tree in trees]
    return Drafts(trees, taught, aim, numbers * (1 - trust**2) * size * teacher.loss)


def _screened(
    rows: Dataset, effort: float, learn: Learn, random: np.random.Generator
) -> tuple[Teacher, list[int]]:
    """A teacher, and the places of the inputs of many categories that it does without."""
    teacher = train(without(rows, wide := wide_inputs(rows)), effort, learn, random)
    price = Aim.of(teacher, rows.weights.sum()).price
    idle = [c for c in wide if not explains(rows.x[c], teacher.residuals, rows.weights, price)]
    return teacher if idle == wide else train(without(rows, idle), effort, learn, random), idle


def _self_taught(
    rows: Dataset, teacher: Teacher, limits: Recipe, learn: Learn, random: np.random.Generator
) -> Drafts:
    """A large table speaks for itself: two thirds propose splits, and the rest confirm them."""
    numbers = rows.schema.task == "regression"
    taught, held = map(rows.take, deal(rows, 3, random)[0])
    aim = Aim.of(teacher, taught.weights.sum(), raw=0.8)
    trees = drafts(taught, aim, _at_least(numbers * _FEWEST_AMOUNTS, taught, limits), 1, learn)
    kept = (prune_reduced_error(t, held, scoring="rmse" if numbers else "brier") for t in trees)
    return Drafts(list(map(aim.pruned, kept)), taught, aim)


def _at_least(count: int, rows: Dataset, limits: Recipe) -> Recipe:
    """The limits, with no leaf lighter than so many of the rows."""
    share = count / max(len(rows), rows.weights.sum())
    return evolve(limits, min_weight_fraction_leaf=max(limits.min_weight_fraction_leaf, share))


def _outdone(teacher: Teacher, rows: Dataset, learn: Learn, random: np.random.Generator) -> bool:
    """Whether an unpruned tree is right more often on held-out rows, by more than chance.

    The classes then have more detail than the teacher could learn, and next to no noise.
    """
    known, test = deal(rows, 3, random)[0]
    held, rival = rows.take(test), learn(rows.take(known), Recipe(criterion="entropy"))
    taught = (truth(held) - teacher.residuals[..., test]).argmax(axis=1)
    won = (1.0 * (predicted_codes(rival, held) == held.y) - (taught == held.y)) * held.weights
    return bool(won.sum() > 2 * np.sqrt((won**2).sum()))
