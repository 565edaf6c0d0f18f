"""How well a way of making trees does on rows that it has not seen."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from statistics import fmean
from typing import TypeAlias

from attrs import frozen

from purtree.autofit.fit import fit
from purtree.data.dataset import Dataset
from purtree.evaluation.folds import Fold, Folds, folds_of, holdout_folds, on_each_fold
from purtree.evaluation.metrics import score, standard_error
from purtree.growing.grow import grow
from purtree.growing.recipe import Recipe
from purtree.model.tree import Tree
from purtree.support.display import Table, Tabular
from purtree.support.errors import DataError, PurtreeError

Learner: TypeAlias = Recipe | Callable[[Dataset], Tree]
"""A recipe to grow by, or any function from a `Dataset` to a tree."""


@frozen(repr=False)
class CrossValidation(Tabular):
    """The `score` and the size of the tree on each fold."""

    scores: tuple[float, ...]
    n_leaves: tuple[int, ...]

    @property
    def mean(self) -> float:
        """The mean of the scores."""
        return fmean(self.scores)

    @property
    def standard_error(self) -> float:
        """Of that mean, as if the folds were independent."""
        return standard_error(self.scores)

    def tables(self) -> list[Table]:
        """Each fold, and then the mean."""
        folds = [(i, *each) for i, each in enumerate(zip(self.scores, self.n_leaves, strict=True))]
        overall = [(self.mean, self.standard_error, fmean(self.n_leaves))]
        return [
            Table(["fold", "score", "leaves"], folds),
            Table(["mean score", "standard error", "mean leaves"], overall),
        ]


def cross_validate(
    data: Dataset,
    recipe: Learner = fit,
    *,
    cv: Folds = 5,
    seed: int = 0,
    executor: Executor | None = None,
) -> CrossValidation:
    """Make a tree from each fold's training rows, and `score` it on the fold's test rows.

    Args:
        recipe: a `Recipe` to grow by, or any function from a `Dataset` to a tree.
        cv: a number of stratified folds, shuffled by `seed`; each row's fold; or (training,
            test) pairs of row positions, such as `group_folds` and `time_folds` give.
        executor: any `concurrent.futures.Executor`. It gets one task for each fold.

    >>> data = pt.dataset({"x": [1, 2, 3, 7, 8, 9]}, y=list("aaabbb"))
    >>> cross_validate(data, pt.cart(), cv=3).scores
    (1.0, 1.0, 1.0)
    """
    folds = scorable_folds(data, cv, seed)
    results = on_each_fold(partial(_try, learner_of(recipe)), data, folds, executor)
    return CrossValidation(*zip(*results, strict=True))


def repeated_holdout(
    data: Dataset,
    recipe: Learner = fit,
    *,
    test_size: float = 0.25,
    repeats: int = 10,
    seed: int = 0,
    executor: Executor | None = None,
) -> CrossValidation:
    """`cross_validate` over several stratified hold-outs, as the textbook averages them.

    >>> data = pt.dataset({"x": [1, 2, 3, 7, 8, 9]}, y=list("aaabbb"))
    >>> repeated_holdout(data, pt.cart(), repeats=4).mean
    1.0
    """
    folds = holdout_folds(data, test_size=test_size, repeats=repeats, seed=seed)
    return cross_validate(data, recipe, cv=folds, executor=executor)


def scorable_folds(data: Dataset, cv: Folds, seed: int) -> list[Fold]:
    """`folds_of`, for a caller that will `score` each."""
    folds = folds_of(data, cv, seed)
    if data.schema.task == "regression" and all(len(test) == 1 for _, test in folds):
        raise DataError("R² means nothing on folds of one row. Use fewer, larger folds.")
    return folds


def learner_of(recipe: Learner) -> Callable[[Dataset], Tree]:
    """The function that a `Learner` stands for."""
    if isinstance(recipe, Recipe):
        return partial(grow, recipe=recipe)
    if not callable(recipe):
        raise PurtreeError(
            f"recipe must be a Recipe, such as cart(), or a function from a Dataset to a tree, "
            f"not {recipe!r}."
        )
    return recipe


def _try(learn: Callable[[Dataset], Tree], train: Dataset, test: Dataset) -> tuple[float, int]:
    tree = learn(train)
    return score(tree, test), tree.n_leaves
