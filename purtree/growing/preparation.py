"""A recipe meets a dataset: do they suit each other, and what do the rows then weigh?"""

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.growing.recipe import Recipe
from purtree.model.summaries import Loss
from purtree.model.tree import directions
from purtree.support.errors import DataError, PurtreeError, suggest

_CRITERIA = {
    "classification": ("gini", "entropy", "gain_ratio"),
    "regression": ("squared_error", "absolute_error"),
}


def check_data(data: object) -> None:
    """Refuse anything but a Dataset that has rows."""
    if not isinstance(data, Dataset):
        raise DataError(
            f"Expected a Dataset, not {type(data).__name__}. "
            "Make one with purtree.dataset(source, target=...)."
        )
    if not len(data):
        raise DataError("There are no rows to grow a tree from.")


def settle(recipe: Recipe, data: Dataset) -> Recipe:
    """The recipe with its criterion filled in, if it suits the data."""
    if not isinstance(recipe, Recipe):
        raise PurtreeError(f"Expected a recipe, such as purtree.cart(), not {recipe!r}.")
    task = data.schema.task
    suitable = _CRITERIA[task]
    if recipe.criterion is None:
        recipe = evolve(recipe, criterion=suitable[0])  # type: ignore[arg-type]
    if recipe.criterion not in suitable:
        raise PurtreeError(
            f"The criterion {recipe.criterion!r} does not suit {task}. "
            f"Use {' or '.join(suitable)}, or give the dataset another task."
        )
    if recipe.quinlan and loss_of(recipe) != "entropy":
        raise PurtreeError("C4.5 needs classes, and the criterion gain_ratio or entropy.")
    if recipe.class_weight is not None and task == "regression":
        raise PurtreeError("class_weight needs a target of classes, not of numbers.")
    if recipe.monotonic:
        _check_monotonic(recipe, data)
    return recipe


def loss_of(recipe: Recipe) -> Loss:
    """The impurity behind a settled recipe's criterion."""
    assert recipe.criterion
    return "entropy" if recipe.criterion == "gain_ratio" else recipe.criterion


def _check_monotonic(recipe: Recipe, data: Dataset) -> None:
    targets = data.schema.targets
    if len(targets) > 1 or len(targets[0].levels) > 2 or recipe.criterion == "absolute_error":
        raise PurtreeError("monotonic needs one target: two classes, or numbers with mean leaves.")
    if (recipe.categorical, recipe.missing) != ("subset", "learn"):
        raise PurtreeError(
            "monotonic needs binary splits and learned missing values, as in cart()."
        )
    directions(data.schema, recipe.monotonic or ())


def weigh_classes(data: Dataset, recipe: Recipe) -> Dataset:
    """The rows with the recipe's class weights applied, and without those left weightless."""
    if recipe.class_weight is None:
        return data
    weights = data.weights.copy()
    for target, codes in zip(data.schema.targets, data.y.astype(np.intp), strict=True):
        totals = np.bincount(codes, data.weights, len(target.levels))
        factors = np.ones(len(totals))
        if recipe.class_weight == "balanced":
            np.divide(totals.sum() / np.count_nonzero(totals), totals, factors, where=totals > 0)
        else:
            for label, factor in recipe.class_weight:
                factors[np.arange(len(totals)) == target.code(label)] = factor
        weights *= factors[codes]
    for label, _ in () if recipe.class_weight == "balanced" else recipe.class_weight:
        if all(np.isnan(target.code(label)) for target in data.schema.targets):
            hint = suggest(label, data.schema.targets[0].levels)
            raise PurtreeError(f"class_weight names {label!r}, which is not a class.{hint}")
    if not weights.any():
        raise DataError("class_weight gives every row a weight of zero.")
    return data.reweighted(weights)
