"""Measures of predictions against the truth, on codes. Every row counts by its weight.

Arrays have a row for each target and run along the rows in their last axis, as a `Dataset`'s do.
"""

from typing import Any

import numpy as np

from purtree.data.dataset import Dataset
from purtree.model.tree import Tree
from purtree.prediction.batch import predict
from purtree.prediction.inputs import Inputs
from purtree.support.arrays import Array, Floats


def predicted_codes(tree: Tree, data: Dataset) -> Floats:
    """What `predict` gives for rows that have the tree's inputs, in the form of `data.y`."""
    if not tree.blends:
        inputs = Inputs.among(tree.table, data)
        leaves = inputs.ends()
        if tree.table.formulas:
            return inputs.numbers(leaves)[None]
        return tree.table.leaf_codes.take(leaves, 1)
    by_target = zip(
        tree.schema.targets, predict(tree, data).reshape(len(data), -1).T.tolist(), strict=True
    )
    return np.array([list(map(target.encode, outcomes)) for target, outcomes in by_target])


def score_of(predicted: Floats, data: Dataset) -> Floats:
    """The accuracy, or the R², of some predictions, or of each of a stack of them."""
    if data.schema.task == "classification":
        return mean((predicted == data.y).all(axis=-2), data.weights)
    return np.asarray(r_squared(predicted, data.y, data.weights).mean(axis=-1))


def mean(values: Array, weights: Floats) -> Floats:
    """The weighted mean over the rows."""
    return np.asarray(np.multiply(values, weights, order="C").sum(axis=-1) / weights.sum())


def r_squared(predicted: Floats, truth: Floats, weights: Floats) -> Floats:
    """The share of the variance explained. Where there is none: 1 if all is right, and else 0."""
    shifted = truth - truth[..., :1]
    unit = np.abs(shifted).max(axis=-1, keepdims=True)  # In this unit no square overflows.
    varies = unit[..., 0] > 0
    unit[unit == 0] = 1
    centred = (shifted - mean(shifted, weights)[..., None]) / unit
    with np.errstate(all="ignore"):
        left = mean(((predicted - truth) / unit) ** 2, weights) / mean(centred**2, weights)
    return np.where(varies, 1 - left, (predicted == truth).all(axis=-1))


def standard_error(samples: Any) -> float:
    """Of the mean of some samples, taken as independent; 0 for a single one."""
    return float(np.std(samples, ddof=1) / len(samples) ** 0.5) if len(samples) > 1 else 0.0
