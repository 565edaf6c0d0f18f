"""How well a tree does on some rows, in full."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.data.encoding import conform_rows
from purtree.data.sources.frames import table_of
from purtree.data.weighted_rows import labelled
from purtree.evaluation.answers import Answers, ClassTotals
from purtree.evaluation.evaluations import (
    Averages,
    ClassEvaluation,
    Evaluation,
    GroupEvaluation,
    JointEvaluation,
    NumberEvaluation,
)
from purtree.evaluation.groups import Period, grouping_column, groups_of
from purtree.evaluation.metrics import mean, r_squared, score_of
from purtree.model.column import Column
from purtree.model.real_counts import real_counts
from purtree.model.row_errors import root_mean_square
from purtree.model.tree import Tree, check_tree, fields_of, sound_tree
from purtree.model.values import Value
from purtree.support.arrays import Floats, Ints
from purtree.support.errors import PurtreeError


def evaluate(
    tree: Tree, data: Any, *, by: Any = None, period: Period | None = None
) -> Evaluation | GroupEvaluation:
    """Measure a tree on rows whose target is known: a `Dataset`, a file or a table.

    Args:
        by: a column, or a value for each row. Each group is then measured apart.
        period: "day", "month", "quarter" or "year", to group dates by.

    >>> data = pt.dataset({"x": [1, 2, 3, 4, 5], "ok": list("nnyny")}, target="ok")
    >>> evaluate(pt.grow(data, pt.cart(max_depth=1)), data)
    event  actual  expected  actual / expected
    y           2         2                  1
    <BLANKLINE>
    rows     AUC    Gini      KS   Brier  log loss  accuracy  baseline
       5  0.8333  0.6667  0.6667  0.1333    0.3819       0.8       0.6
    <BLANKLINE>
    ok                precision  recall   F1  support  expected
    n                         1  0.6667  0.8        3         3
    y                    0.6667       1  0.8        2         2
    macro average        0.8333  0.8333  0.8        5
    weighted average     0.8667     0.8  0.8        5
    <BLANKLINE>
    actual \\ predicted  n  y
    n                   2  1
    y                   0  2
    """
    check_tree(tree)
    tree = tree if isinstance(data, Dataset) else narrowed(tree)
    if by is None:
        if period is not None:
            raise PurtreeError("A period needs a column of dates. Name it with by=.")
        return evaluate_rows(tree, labelled(tree, data, new_classes=True))
    table = table_of(data)
    series, needed = grouping_column(by, table), {column.name for column in tree.table.needed}
    source = data if isinstance(data, Dataset) else table
    rows, kept = conform_rows(tree.schema, source, needed=needed, new_classes=True)
    measure, groups = _measurer(tree, rows), groups_of(series.take(kept), period)
    return GroupEvaluation(series.name, {name: measure(at) for name, at in groups.items()})


def narrowed(tree: Tree) -> Tree:
    """The same rules, without the inputs that they do not use: rows then take less room."""
    schema = evolve(tree.schema, inputs=tree.table.used)
    return sound_tree(**fields_of(tree) | {"schema": schema, "monotonic": (), "expectations": ()})


def evaluate_rows(tree: Tree, rows: Dataset) -> Evaluation:
    """`evaluate`, for rows that are under the tree's schema, but for any new classes."""
    return _measurer(tree, rows)(None)


def _measurer(tree: Tree, rows: Dataset) -> Callable[[Ints | None], Evaluation]:
    """A function that measures the rows at some positions, or all of them."""
    answers, real = Answers.of(tree, rows), real_counts(tree)
    promised = answers if real is tree else Answers.of(real, rows)
    has_rates = real.class_weight is None and any(leaf.summary for leaf in tree.leaves)

    def measure(at: Ints | None) -> Evaluation:
        some, given = (rows, answers) if at is None else (rows.take(at), answers.take(at))
        rates = given if real is tree else promised if at is None else promised.take(at)
        return _measure(tree, some, given, rates if has_rates else None)

    return measure


def _measure(tree: Tree, rows: Dataset, given: Answers, rates: Answers | None) -> Evaluation:
    parts: list[ClassEvaluation | NumberEvaluation]
    if tree.schema.task == "regression":
        by_target = zip(rows.schema.targets, given.predicted, rows.y, strict=True)
        parts = [_measure_numbers(*each, rows.weights) for each in by_target]
    else:
        totals = given.totals(rows)
        real = totals if rates is given else rates and rates.totals(rows)
        parts = [
            _measure_classes(
                target,
                tree.schema.targets[t].event_class,
                len(rows),
                totals[t],
                real[t] if real else None,
                tree.class_weight is not None,
            )
            for t, target in enumerate(rows.schema.targets)
        ]
    if len(parts) == 1:
        return parts[0]
    return JointEvaluation(tuple(parts), float(score_of(given.predicted, rows)))


def _measure_numbers(
    target: Column, predicted: Floats, truth: Floats, weights: Floats
) -> NumberEvaluation:
    return NumberEvaluation(
        target=target.name,
        rows=len(truth),
        rmse=root_mean_square(predicted - truth, weights),
        mae=float(mean(np.abs(predicted - truth), weights)),
        r2=float(r_squared(predicted, truth, weights)),
        actual=float(mean(truth, weights)),
        expected=float(mean(predicted, weights)),
    )


def _measure_classes(
    target: Column,
    event: Value | None,
    rows: int,
    totals: ClassTotals,
    real: ClassTotals | None,
    class_weighted: bool,
) -> ClassEvaluation:
    confusion = totals.confusion
    right, support, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    wholes = np.array([called, support, (called + support) / 2])
    measures = np.divide(right, wholes, out=np.zeros(wholes.shape), where=wholes > 0)
    precision, recall, f1 = map(tuple, measures.tolist())
    return ClassEvaluation(
        target=target.name,
        rows=rows,
        classes=target.levels,
        event=event,
        confusion=tuple(map(tuple, confusion.tolist())),
        accuracy=float(right.sum() / support.sum()),
        precision=precision,
        recall=recall,
        f1=f1,
        support=tuple(support.tolist()),
        expected=tuple(real.expected.tolist()) if real else None,
        macro=Averages(*measures[:, wholes[2] > 0].mean(axis=1).tolist()),
        weighted=Averages(*mean(measures, support).tolist()),
        auc=totals.auc,
        ks=None if event is None else totals.ks(target.place(event)),
        log_loss=totals.log_loss,
        brier=totals.brier,
        class_weighted=class_weighted,
    )
