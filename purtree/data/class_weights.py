"""Weighing rows by their class."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from purtree.data.dataset import Dataset
from purtree.model.schema import Value, as_value
from purtree.support.errors import DataError, PurtreeError, check_choice, check_number, suggest

ClassWeight: TypeAlias = (
    Literal["balanced"] | Mapping[Any, float] | tuple[tuple[Value, float], ...] | None
)
"""The word "balanced", or a factor for each class."""
Factors: TypeAlias = Literal["balanced"] | tuple[tuple[Value, float], ...] | None


def as_factors(class_weight: ClassWeight) -> Factors:
    """Class weights as an immutable value, if they are sound."""
    if class_weight is None:
        return None
    if not isinstance(class_weight, Mapping | tuple):
        check_choice("class_weight, unless it is a dict,", class_weight, (None, "balanced"))
        return class_weight
    pairs: Iterable[Any] = (
        class_weight.items() if isinstance(class_weight, Mapping) else class_weight
    )
    for label, factor in pairs:
        check_number(f"class_weight[{label!r}]", factor, 0)
        if math.isinf(factor):
            raise PurtreeError(f"class_weight[{label!r}] must be finite.")
    return tuple((as_value(label), factor) for label, factor in pairs)


def weigh_classes(data: Dataset, class_weight: ClassWeight) -> Dataset:
    """The rows with class weights applied, and without those that are left weightless."""
    if (given := as_factors(class_weight)) is None:
        return data
    targets, weights = data.schema.targets, data.weights.copy()
    if data.schema.task == "regression":
        raise PurtreeError("class_weight needs a target of classes, not of numbers.")
    for label, _ in () if given == "balanced" else given:
        if all(np.isnan(target.code(label)) for target in targets):
            hint = suggest(label, targets[0].levels)
            raise PurtreeError(f"class_weight names {label!r}, which is not a class.{hint}")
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
