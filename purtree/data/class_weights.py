"""Weighing rows by their class."""

import numpy as np

from purtree.data.dataset import Dataset
from purtree.model.factors import ClassWeight, factors_for
from purtree.support.errors import DataError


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
