"""How well a tree does on some rows, in full."""

import math
from typing import Any

import numpy as np
from attrs import astuple, frozen

from purtree.data.weighted_rows import labelled
from purtree.evaluation.metrics import (
    area_under_curve,
    mean,
    predicted_codes,
    r_squared,
    score_of,
)
from purtree.model.schema import Column
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.prediction.batch import predict_proba
from purtree.support.arrays import Floats
from purtree.support.display import Table, Tabular

_LEAST_PROBABILITY = np.finfo(np.float64).eps


@frozen
class Averages:
    """Precision, recall and F1, each averaged over the classes."""

    precision: float
    recall: float
    f1: float


@frozen(repr=False)
class ClassEvaluation(Tabular):
    """The measures for a target of classes. Every row counts by its weight.

    Attributes:
        confusion: `confusion[i][j]` is the weight of class i that was predicted as class j.
        precision, recall, f1, support: one for each of `classes`; 0 where there is no such row.
        macro: the plain averages over the classes that occur or are predicted.
        weighted: the averages by `support`.
        auc: for several classes, the mean of each against the rest; None if only one occurs.
        log_loss: in natural units. A probability of 0 is taken as 2⁻⁵², as in scikit-learn.
    """

    target: str
    rows: int
    classes: tuple[Value, ...]
    confusion: tuple[tuple[float, ...], ...]
    accuracy: float
    precision: tuple[float, ...]
    recall: tuple[float, ...]
    f1: tuple[float, ...]
    support: tuple[float, ...]
    macro: Averages
    weighted: Averages
    auc: float | None
    log_loss: float

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest class of these rows."""
        return max(self.support) / math.fsum(self.support)

    def tables(self) -> list[Table]:
        """The measures of each class, the confusion matrix, and the overall measures."""
        names, total = list(map(str, self.classes)), math.fsum(self.support)
        by_class = [
            *zip(names, self.precision, self.recall, self.f1, self.support, strict=True),
            ("macro average", *astuple(self.macro), total),
            ("weighted average", *astuple(self.weighted), total),
        ]
        matrix = [(name, *row) for name, row in zip(names, self.confusion, strict=True)]
        overall = [(self.rows, self.accuracy, self.baseline, self.auc, self.log_loss)]
        return [
            Table([self.target, "precision", "recall", "F1", "support"], by_class),
            Table(["actual \\ predicted", *names], matrix),
            Table(["rows", "accuracy", "baseline", "AUC", "log loss"], overall),
        ]


@frozen(repr=False)
class NumberEvaluation(Tabular):
    """The measures for a numeric target. Every row counts by its weight."""

    target: str
    rows: int
    rmse: float
    mae: float
    r2: float

    def tables(self) -> list[Table]:
        """One row."""
        return [Table(["target", "rows", "RMSE", "MAE", "R²"], [astuple(self)])]


@frozen(repr=False)
class JointEvaluation(Tabular):
    """The measures for several targets: one of `parts` for each, and their `score` together."""

    parts: tuple[ClassEvaluation | NumberEvaluation, ...]
    score: float

    def tables(self) -> list[Table]:
        """The overall measures of every target, and then the details of each."""
        shown = [part.tables() for part in self.parts]
        headings, rows = shown[0][-1].headings, [tables[-1].rows[0] for tables in shown]
        if isinstance(self.parts[0], ClassEvaluation):
            headings = ["target", *headings]
            rows = [(part.target, *row) for part, row in zip(self.parts, rows, strict=True)]
        return [Table(headings, rows), *(table for tables in shown for table in tables[:-1])]


def evaluate(tree: Tree, data: Any) -> ClassEvaluation | NumberEvaluation | JointEvaluation:
    """Measure a tree on rows whose target is known: a `Dataset`, a file or a table.

    >>> data = pt.dataset({"x": [1, 2, 3, 4, 5], "ok": list("nnyny")}, target="ok")
    >>> evaluate(pt.grow(data, pt.cart(max_depth=1)), data)
    ok                precision  recall   F1  support
    n                         1  0.6667  0.8        3
    y                    0.6667       1  0.8        2
    macro average        0.8333  0.8333  0.8        5
    weighted average     0.8667     0.8  0.8        5
    <BLANKLINE>
    actual \\ predicted  n  y
    n                   2  1
    y                   0  2
    <BLANKLINE>
    rows  accuracy  baseline     AUC  log loss
       5       0.8       0.6  0.8333    0.3819
    """
    rows = labelled(tree, data, new_classes=True)
    predicted, several = predicted_codes(tree, rows), len(rows.y) > 1
    by_target = list(zip(rows.schema.targets, predicted, rows.y, strict=True))
    parts: list[ClassEvaluation | NumberEvaluation]
    if tree.schema.task == "regression":
        parts = [_measure_numbers(*each, rows.weights) for each in by_target]
    else:
        chances = predict_proba(tree, rows)
        pairs = zip(by_target, chances if several else [chances], strict=True)
        parts = [_measure_classes(*each, rows.weights, shares) for each, shares in pairs]
    return JointEvaluation(tuple(parts), float(score_of(predicted, rows))) if several else parts[0]


def _measure_numbers(
    target: Column, predicted: Floats, truth: Floats, weights: Floats
) -> NumberEvaluation:
    misses = np.abs(predicted - truth)
    unit = misses.max() or 1.0
    rmse, mae = unit * mean((misses / unit) ** 2, weights) ** 0.5, mean(misses, weights)
    r2 = r_squared(predicted, truth, weights)
    return NumberEvaluation(target.name, len(truth), float(rmse), float(mae), float(r2))


def _measure_classes(
    target: Column, predicted: Floats, truth: Floats, weights: Floats, chances: Floats
) -> ClassEvaluation:
    size, actual = len(target.levels), truth.astype(np.int64)
    cells = actual * size + predicted.astype(np.int64)
    confusion = np.bincount(cells, weights, size * size).reshape(size, size)
    right, support, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    wholes = np.array([called, support, (called + support) / 2])
    measures = np.divide(right, wholes, out=np.zeros(wholes.shape), where=wholes > 0)
    precision, recall, f1 = map(tuple, measures.tolist())
    chances = np.pad(chances, [(0, 0), (0, size - chances.shape[1])])
    areas = [area_under_curve(chances[:, k], actual == k, weights) for k in range(size)]
    defined = [area for area in areas if area is not None]
    given = chances[np.arange(len(actual)), actual].clip(min=_LEAST_PROBABILITY)
    return ClassEvaluation(
        target=target.name,
        rows=len(actual),
        classes=target.levels,
        confusion=tuple(map(tuple, confusion.tolist())),
        accuracy=float(mean(predicted == truth, weights)),
        precision=precision,
        recall=recall,
        f1=f1,
        support=tuple(support.tolist()),
        macro=Averages(*measures[:, wholes[2] > 0].mean(axis=1).tolist()),
        weighted=Averages(*mean(measures, support).tolist()),
        auc=math.fsum(defined) / len(defined) if defined else None,
        log_loss=abs(float(mean(np.log(given), weights))),
    )
