"""What a leaf must save to be worth reading, learned from trees that are tried on unseen rows."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from attrs import evolve, frozen

from purtree.autofit.trim import error_loss, mistakes
from purtree.data.dataset import Dataset
from purtree.evaluation.folds import deal, on_each, parts
from purtree.evaluation.metrics import mean
from purtree.evaluation.subtrees import errors_at
from purtree.growing.recipe import Recipe
from purtree.model.tree import Tree
from purtree.pruning.path import cut_alphas
from purtree.pruning.truncate import truncate
from purtree.support.arrays import Floats

Learn: TypeAlias = Callable[[Dataset, Recipe], Tree]

FEW = 20
"""Fewer rows than this are taken at their word: none is an outlier, and none is imagined."""

_FOLDS = 3


@frozen(eq=False)
class Trials:
    """A tree from each fold, the price of a leaf, and the least cross-validated error."""

    recipe: Recipe
    trees: list[Tree]
    alpha: float
    error: float

    def beat(self, mistakes: float) -> bool:
        """Whether these trees make fewer mistakes than so many, by more than chance."""
        return self.error < mistakes - 2 * math.sqrt(mistakes)


def run_trials(
    rows: Dataset,
    recipe: Recipe,
    learn: Learn,
    random: np.random.Generator,
) -> Trials:
    """Cross-validate a recipe on rows whose weights add up to their effective number.

    A penalty stops growth where no one test helps, and so misses inputs that only matter
    together, as in XOR. If it finds next to nothing, the recipe is also tried without it.
    """
    if len(rows) < _FOLDS:
        return Trials(evolve(recipe, penalty=0), [], 0.0, 0.0)
    folds, prices = deal(rows, _FOLDS, random), _prices(rows)

    def attempt(recipe: Recipe) -> Trials:
        trains, tests = parts(rows, folds)
        trees = on_each("Trying trees", _FOLDS, None, learn, trains, [recipe] * _FOLDS)
        loss = error_loss(trees[0])
        pairs = zip(trees, tests, strict=True)
        errors = np.sum([errors_at(t, loss, prices, test)[0] for t, test in pairs], axis=0)
        cuts = np.sort(np.concatenate([cut_alphas(tree, loss=loss) for tree in trees]))
        leaves = 1 + (len(cuts) - cuts.searchsorted(prices, side="right")) / _FOLDS
        return Trials(recipe, trees, _choose(rows, prices, errors, leaves), max(0, errors.min()))

    first = attempt(recipe)
    if not recipe.penalty:
        return first
    guessing = mistakes(truncate(first.trees[0], max_depth=0), rows.weights.sum())
    if first.beat(guessing) and min(tree.n_leaves for tree in first.trees) > 3:
        return first
    second = attempt(evolve(recipe, penalty=0))
    return second if second.beat(first.error) else first


def _prices(rows: Dataset) -> Floats:
    """The αs to choose among, rising by √2.

    The dearest is about what chance, or one outlier, moves the error by. Cross-validation on few
    rows is too rough to be trusted further, and would often leave a single leaf.
    """
    root = math.sqrt(rows.weights.sum())
    if rows.schema.task == "classification":
        return 2 ** np.arange(-1, math.log2(max(0.75, 0.15 * root)), 0.5)
    squares = ((rows.y - mean(rows.y, rows.weights)[:, None]) ** 2).mean(axis=0)
    variance = mean(squares, rows.weights) or 1.0
    dearest = max(0.6 * root, 2 * (squares / variance * rows.weights).max() * (len(rows) >= FEW))
    return variance * 2 ** np.arange(-20, math.log2(dearest), 0.5)


def _choose(rows: Dataset, prices: Floats, errors: Floats, leaves: Floats) -> float:
    """The geometric mean of the prices, each counted by how nearly it is the best.

    Leaves count against a price, and the more so the fewer the rows: twice the leaves must save
    4% of the error on 1,000 rows, and 1% on 300,000. Every leaf must save half of one row's.
    """
    size = rows.weights.sum()
    slack = 1.0 if rows.schema.task == "classification" else prices[0]
    costs = np.log(errors.clip(min=0) + slack) + 0.35 / size**0.25 * np.log(leaves)
    merits = np.exp((costs.min() - costs) * math.sqrt(size) / 0.6)
    price = np.exp(np.average(np.log(prices), weights=merits))
    return float(max(price, errors.min() / size / 2))
