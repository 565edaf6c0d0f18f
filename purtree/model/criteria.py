"""The impurity of a node, from its summary."""

import math
from collections.abc import Collection

from purtree.model.summaries import Counts, Loss, Moments, Summary


def entropy_of(weights: Collection[float]) -> float:
    """−Σ p·log₂ p, for shares in proportion to the weights.

    >>> round(entropy_of([80, 20]), 4)
    0.7219
    """
    total = math.fsum(weights)
    return math.fsum([w / total * (math.log2(total) - math.log2(w)) for w in weights if w])


def gini_of(weights: Collection[float]) -> float:
    """1 − Σ p², for shares in proportion to the weights.

    >>> gini_of([1, 1])
    0.5
    """
    total = math.fsum(weights)
    return math.fsum([w / total * ((total - w) / total) for w in weights if w])


def total_loss(summary: Summary, loss: Loss) -> float:
    """N_t·H_t: a node's weight times its impurity, averaged over the targets.

    For numbers, `loss` must be the one that the summary was made for.
    """
    if isinstance(summary, Moments):
        return summary.weight * summary.spread ** (2 if loss == "squared_error" else 1)
    if not isinstance(summary, Counts):
        return math.fsum([total_loss(part, loss) for part in summary.parts]) / len(summary.parts)
    if loss == "misclassification":
        return math.fsum(sorted(summary.weights)[:-1])
    return summary.weight * (gini_of if loss == "gini" else entropy_of)(summary.weights)
