"""The criteria. Each is one value, which holds all that depends on it."""

import math
from collections.abc import Callable, Collection, Sequence
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import evolve, frozen

from purtree.kernels import layout
from purtree.model.schema import Task
from purtree.model.summaries import Counts, Joint, Moments, Part, PoissonMoments, Summary, pool
from purtree.support.arrays import Array, Floats
from purtree.support.errors import check_choice

Loss: TypeAlias = Literal[
    "gini", "entropy", "misclassification", "squared_error", "absolute_error", "poisson"
]
CriterionName: TypeAlias = Literal[Loss, "gain_ratio"]
Impurity: TypeAlias = Callable[[Floats], float]
"""A criterion of one's own: from the shares of the classes to their impurity."""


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


def _half_deviance(predicted: Array, truth: Floats) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(
            np.where(truth > 0, truth * np.log(truth / predicted), 0) + predicted - truth
        )


@frozen(kw_only=True)
class Criterion:
    """How mixed some rows' outcomes are, and so what a split gains.

    Attributes:
        loss: the name under which a tree records it.
        method: how the kernels search by it.
        part_loss: N·H, from the summary of one target.
        errors: the error of each predicted code, given the true ones.
        summary: the kind of summary that it needs.
        figures: for numbers, the summary's fields, each with its word in a rule file.
        ratio: whether gains are divided by the intrinsic value.
        impurity: the function behind a user's own criterion.
    """

    name: str
    loss: Loss
    method: int
    part_loss: Callable[[Any], float]
    errors: Callable[[Array, Floats], Array] = np.not_equal
    summary: type[Part] = Counts
    figures: tuple[tuple[str, str], ...] = ()
    ratio: bool = False
    impurity: Impurity | None = None

    @property
    def task(self) -> Task:
        """The kind of target that it suits."""
        return "classification" if self.summary is Counts else "regression"

    @property
    def medians(self) -> bool:
        """Whether a leaf gives the median of its rows, and not their mean."""
        return self.method == layout.ABSOLUTE

    def total(self, summary: Summary) -> float:
        """N_t·H_t: a node's weight times its impurity, averaged over the targets."""
        if isinstance(summary, Joint):
            return math.fsum(map(self.part_loss, summary.parts)) / len(summary.parts)
        return self.part_loss(summary)

    def pool(self, summaries: Sequence[Summary | None]) -> Summary | None:
        """The summary of these groups of rows together, or None if one of them has none."""
        return pool(summaries, medians=self.medians)


GINI = Criterion(
    name="gini",
    loss="gini",
    method=layout.GINI,
    part_loss=lambda counts: counts.weight * gini_of(counts.weights),
)
ENTROPY = Criterion(
    name="entropy",
    loss="entropy",
    method=layout.ENTROPY,
    part_loss=lambda counts: counts.weight * entropy_of(counts.weights),
)
GAIN_RATIO = evolve(ENTROPY, name="gain_ratio", ratio=True)
MISCLASSIFICATION = Criterion(
    name="misclassification",
    loss="misclassification",
    method=layout.MISCLASSIFICATION,
    part_loss=lambda counts: math.fsum(sorted(counts.weights)[:-1]),
)
SQUARED_ERROR = Criterion(
    name="squared_error",
    loss="squared_error",
    method=layout.SQUARES,
    part_loss=lambda moments: moments.weight * moments.spread**2,
    errors=lambda predicted, truth: (predicted - truth) ** 2,
    summary=Moments,
    figures=(("weight", "n"), ("centre", "mean"), ("spread", "sd")),
)
ABSOLUTE_ERROR = Criterion(
    name="absolute_error",
    loss="absolute_error",
    method=layout.ABSOLUTE,
    part_loss=lambda moments: moments.weight * moments.spread,
    errors=lambda predicted, truth: np.abs(predicted - truth),
    summary=Moments,
    figures=(("weight", "n"), ("centre", "median"), ("spread", "deviation")),
)
POISSON = Criterion(  # Half the deviance, as in scikit-learn.
    name="poisson",
    loss="poisson",
    method=layout.POISSON,
    part_loss=lambda moments: moments.weight * moments.deviance / 2,
    errors=_half_deviance,
    summary=PoissonMoments,
    figures=(*SQUARED_ERROR.figures, ("deviance", "deviance")),
)

_NAMED = GINI, ENTROPY, GAIN_RATIO, MISCLASSIFICATION, SQUARED_ERROR, ABSOLUTE_ERROR, POISSON
CRITERIA = MappingProxyType({each.name: each for each in _NAMED})


def own_criterion(impurity: Impurity) -> Criterion:
    """A user's criterion. A rule file holds no code, so a tree grown by it records Gini."""

    def part_loss(counts: Counts) -> float:
        return counts.weight and counts.weight * float(impurity(np.array(counts.shares)))

    name = getattr(impurity, "__name__", "impurity")
    return evolve(GINI, name=name, method=layout.CALLBACK, part_loss=part_loss, impurity=impurity)


def losses_for(task: Task) -> tuple[Loss, ...]:
    """The losses that a tree for this task can record, with its default first."""
    return tuple(each.loss for each in _NAMED if each.task == task and not each.ratio)


def loss_named(task: Task, loss: object) -> Criterion:
    """The criterion behind a loss, if it suits the task."""
    found = CRITERIA.get(loss) if isinstance(loss, str) else None
    if found is None or found.ratio or found.task != task:
        check_choice(f"For {task}, loss", loss, losses_for(task))
    return CRITERIA[str(loss)]
