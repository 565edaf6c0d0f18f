"""One number for how well a tree does: by a named measure, or by a function of one's own."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from statistics import fmean
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from purtree.data.class_weights import commonest_share, has_rare_class
from purtree.data.dataset import Dataset
from purtree.data.weighted_rows import labelled
from purtree.evaluation.answers import Answers
from purtree.evaluation.metrics import mean, score_of
from purtree.model.row_errors import root_mean_square
from purtree.model.schema import Schema, Task
from purtree.model.tree import Tree
from purtree.support.errors import DataError, PurtreeError, check_choice
from purtree.support.ties import TOLERANCE

Scoring: TypeAlias = (
    Literal["accuracy", "auc", "log_loss", "brier", "r2", "rmse", "mae"]
    | Callable[[Tree, Dataset], float]
)
"""A measure's name, or a function of a tree and rows, of which more is better."""


class Measure(NamedTuple):
    """A named measure. `sign` is -1 where less is better."""

    label: str
    task: Task
    of: Callable[[Answers, Dataset], float]
    sign: int = 1
    of_chances: bool = False


def _plain(answers: Answers, data: Dataset) -> float:
    return float(score_of(answers.predicted, data))


def _auc(answers: Answers, data: Dataset) -> float:
    areas = [area for each in answers.totals(data) if (area := each.auc) is not None]
    if len(areas) < len(data.y):
        raise DataError(
            'AUC needs rows of two classes, and these have one. Use scoring="brier", or more rows.'
        )
    return fmean(areas)


def _log_loss(answers: Answers, data: Dataset) -> float:
    return fmean(each.log_loss for each in answers.totals(data))


def _brier(answers: Answers, data: Dataset) -> float:
    return fmean(each.brier for each in answers.totals(data))


def _rmse(answers: Answers, data: Dataset) -> float:
    return fmean(root_mean_square(each, data.weights) for each in answers.predicted - data.y)


def _mae(answers: Answers, data: Dataset) -> float:
    return float(mean(np.abs(answers.predicted - data.y), data.weights).mean())


MEASURES = {
    "accuracy": Measure("accuracy", "classification", _plain),
    "auc": Measure("AUC", "classification", _auc, of_chances=True),
    "log_loss": Measure("log loss", "classification", _log_loss, -1, of_chances=True),
    "brier": Measure("Brier score", "classification", _brier, -1, of_chances=True),
    "r2": Measure("R²", "regression", _plain),
    "rmse": Measure("RMSE", "regression", _rmse, -1),
    "mae": Measure("MAE", "regression", _mae, -1),
}


def score(tree: Tree, data: Any, *, scoring: Scoring | None = None) -> float:
    """Accuracy for classes and R² for numbers, or another measure, on rows whose target is known.

    Args:
        data: a `Dataset`, or a file or table with the target's column.
        scoring: "accuracy", "auc", "log_loss", "brier", "r2", "rmse", "mae", or a function of a
            tree and a `Dataset`. With several targets a row is right only if all are, and any
            other measure is their mean, as in scikit-learn.

    >>> data = pt.dataset({"x": [1, 2, 3, 4]}, y=list("aaba"))
    >>> tree = pt.grow(data, pt.cart(max_depth=1))
    >>> score(tree, data), score(tree, data, scoring="brier")
    (0.75, 0.125)
    """
    rows = labelled(tree, data, new_classes=True)
    return score_by(checked_scoring(scoring, tree.schema), tree, rows)


def score_by(scoring: Scoring, tree: Tree, rows: Dataset) -> float:
    """`score`, for a checked measure and rows that are under the tree's schema."""
    if isinstance(scoring, str):
        return MEASURES[scoring].of(Answers.of(tree, rows), rows)
    found: object = scoring(tree, rows)
    if not (isinstance(found, Real) and math.isfinite(found)):
        raise PurtreeError(f"The scoring function must give a finite number, not {found!r:.60}.")
    return float(found)


def checked_scoring(scoring: Scoring | None, schema: Schema) -> Scoring:
    """A measure that suits the targets: by default, accuracy or R²."""
    if scoring is None:
        return "accuracy" if schema.task == "classification" else "r2"
    if not callable(scoring):
        names = [name for name, measure in MEASURES.items() if measure.task == schema.task]
        check_choice(f"For {schema.task}, scoring, unless it is a function,", scoring, names)
    return scoring


def scoring_for(scoring: Scoring | None, data: Dataset, tests: Sequence[Any] = ()) -> Scoring:
    """`checked_scoring`, for comparing trees: where a class is rare, the default is `of_rates`."""
    if scoring is None and has_rare_class(data):
        return of_rates(data, tests)
    return checked_scoring(scoring, data.schema)


def of_rates(data: Dataset, tests: Sequence[Any] = ()) -> Scoring:
    """AUC; or the Brier score, if the rows, or those at some positions to test on, lack an AUC."""
    parts = (data.y[:, test] for test in [slice(None), *tests])
    return "auc" if all(np.ptp(part, axis=1).all() for part in parts) else "brier"


def is_blind(found: float, test: Dataset) -> bool:
    """Whether an accuracy is just that of always giving the commonest of several classes."""
    if test.schema.task != "classification":
        return False
    return found < 1 and math.isclose(found, commonest_share(test), rel_tol=TOLERANCE)


def label_of(scoring: Scoring) -> str:
    """A measure's name, as a table shows it."""
    if isinstance(scoring, str):
        return MEASURES[scoring].label
    return getattr(scoring, "__name__", "the scoring function")


def sign_of(scoring: Scoring) -> int:
    """1 if more is better, and -1 if less is."""
    return MEASURES[scoring].sign if isinstance(scoring, str) else 1


def say_scoring(scoring: Scoring) -> str:
    """The line that stands above a table of scores."""
    return f"Scored by {label_of(scoring)}{', of which less is better' * (sign_of(scoring) < 0)}"
