"""What predictions get wrong on some rows."""

import numpy as np

from purtree.data.dataset import Dataset
from purtree.model.summaries import LOSSES, Loss, Outcome, per_target
from purtree.support.arrays import Array, Floats


def misses(predicted: Array, truth: Floats, loss: Loss) -> Array:
    """The error of each predicted code: whether it is another class, or the loss of a number."""
    if loss in LOSSES["classification"]:
        return np.asarray(predicted != truth)
    return np.asarray(np.abs(predicted - truth) ** (2 if loss == "squared_error" else 1))


def mistakes(outcome: Outcome, data: Dataset, loss: Loss) -> float:
    """The weighted `misses` of one outcome, over all the rows and targets."""
    pairs = zip(data.schema.targets, per_target(outcome), strict=True)
    codes = [[target.code(value) if target.categorical else value] for target, value in pairs]
    return float((misses(np.array(codes), data.y, loss) @ data.weights).sum())
