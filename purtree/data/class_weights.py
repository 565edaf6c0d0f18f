"""The weight of each class, and weighing rows by their class."""

import numpy as np

from purtree.data.dataset import Dataset
from purtree.model.factors import ClassWeight, factors_for
from purtree.support.errors import DataError

_COMMON, _FEWEST = 0.8, 10


def weigh_classes(data: Dataset, class_weight: ClassWeight) -> Dataset:
    """The rows with class weights applied, and without those that are left weightless."""
    if (given := factors_for(data.schema, class_weight)) is None:
        return data
    targets, weights = data.schema.targets, data.weights.copy()
    for target, codes in zip(targets, data.y.astype(np.intp), strict=True):
        totals = np.bincount(codes, data.weights, len(target.levels))
        factors = np.ones(len(totals))
        if given == "balanced":
            np.divide(totals.sum() / np.count_nonzero(totals), totals, factors, where=totals > 0)
        else:
            for label, factor in given:
                factors[np.arange(len(totals)) == target.code(label)] = factor
        weights *= factors[codes]
    if not weights.any():
        raise DataError("class_weight gives every row a weight of zero.")
    return data.reweighted(weights)


def commonest_share(data: Dataset) -> float:
    """The accuracy of always giving the commonest class, or combination of classes."""
    return _commonest(data)[0]


def has_rare_class(data: Dataset) -> bool:
    """Whether one class has over four fifths of the weight, and the rest ten rows or more.

    A good tree then gives that class almost everywhere, so accuracy says little about it.
    """
    if data.schema.task != "classification":
        return False
    share, others = _commonest(data)
    return share > _COMMON and others >= _FEWEST


def _commonest(data: Dataset) -> tuple[float, int]:
    """The share of the commonest outcome, and the number of rows that have another."""
    several = len(data.y) > 1
    codes = np.unique(data.y, axis=1, return_inverse=True)[1] if several else data.y[0].astype(int)
    totals = np.bincount(codes, data.weights)
    return float(totals.max() / totals.sum()), int((codes != totals.argmax()).sum())
