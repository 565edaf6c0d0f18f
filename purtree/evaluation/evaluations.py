"""The results of `evaluate`, and the tables that they show."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from attrs import astuple, frozen

from purtree.model.values import Value, typed
from purtree.model.wording import say_value
from purtree.support.display import Table, Tabular

_WEIGHTED = "Brier score and log loss are of the tree's class-weighted probabilities"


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
        expected: the `support` that the tree's rates imply, with any class weights taken out of
            them; None if those cannot be, or if it has no counts.
        macro: the plain averages over the classes that occur or are predicted.
        weighted: the averages by `support`.
        auc: for several classes, the mean of each against the rest; None if only one occurs.
        ks: the Kolmogorov-Smirnov statistic of the `event`'s probability, if there is an event.
        log_loss: in natural units. A probability of 0 is taken as 2⁻⁵², as in scikit-learn.
        class_weighted: whether the probabilities, in `brier` and `log_loss`, are weighted by class.
    """

    target: str
    rows: int
    classes: tuple[Value, ...]
    event: Value | None
    confusion: tuple[tuple[float, ...], ...]
    accuracy: float
    precision: tuple[float, ...]
    recall: tuple[float, ...]
    f1: tuple[float, ...]
    support: tuple[float, ...]
    expected: tuple[float, ...] | None
    macro: Averages
    weighted: Averages
    auc: float | None
    ks: float | None
    log_loss: float
    brier: float
    class_weighted: bool

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest class of these rows."""
        return max(self.support) / math.fsum(self.support)

    @property
    def gini(self) -> float | None:
        """The Gini coefficient, 2·AUC − 1."""
        return None if self.auc is None else 2 * self.auc - 1

    @property
    def shares(self) -> tuple[float, ...]:
        """The share of the rows that the tree gives each class."""
        total = math.fsum(self.support)
        return tuple(math.fsum(given) / total for given in zip(*self.confusion, strict=True))

    def overall(self) -> dict[str, Any]:
        """The measures that are one number each, by their headings."""
        ranking = {"AUC": self.auc} | ({"Gini": self.gini, "KS": self.ks} if self._at else {})
        errors = {"Brier": self.brier, "log loss": self.log_loss}
        return {
            "rows": self.rows,
            **ranking,
            **errors,
            "accuracy": self.accuracy,
            "baseline": self.baseline,
        }

    def in_brief(self) -> dict[str, Any]:
        """What to set beside other groups: the outcomes' shares, any event's rates, and the fit."""
        given = {f"gives {say_value(c)}": s for c, s in zip(self.classes, self.shares, strict=True)}
        rates = {}
        for k in self._at:
            total, others = math.fsum(self.support), [*self.confusion[:k], *self.confusion[k + 1 :]]
            rates = {
                f"rate of {say_value(self.event)}": self.support[k] / total,
                "expected": self.expected and self.expected[k] / total,
                "TPR": _ratio(self.confusion[k][k], self.support[k]),
                "FPR": _ratio(sum(line[k] for line in others), sum(map(sum, others))),
            }
        fit = {"AUC": self.auc, "Brier": self.brier, "accuracy": self.accuracy}
        return {"rows": self.rows, **given, **rates, **fit}

    def details(self) -> list[Table]:
        """The measures of each class, and the confusion matrix."""
        names, total = list(map(str, self.classes)), math.fsum(self.support)
        expected = self.expected or [None] * len(names)
        by_class = [
            *zip(names, self.precision, self.recall, self.f1, self.support, expected, strict=True),
            ("macro average", *astuple(self.macro), total, None),
            ("weighted average", *astuple(self.weighted), total, None),
        ]
        matrix = [(name, *row) for name, row in zip(names, self.confusion, strict=True)]
        return [
            Table([self.target, "precision", "recall", "F1", "support", "expected"], by_class),
            Table(["actual \\ predicted", *names], matrix),
        ]

    def tables(self) -> list[Table]:
        """Any event against what was expected, the overall measures, and the details."""
        headings = ["event", "actual", "expected", "actual / expected"]
        events = [
            Table(headings, [(str(self.event), actual, expected, _ratio(actual, expected))])
            for k in self._at
            for actual, expected in [(self.support[k], self.expected[k] if self.expected else None)]
        ]
        return [
            *events,
            Table.of([self.overall()], _WEIGHTED * self.class_weighted),
            *self.details(),
        ]

    def main_table(self) -> Table:
        """The measures of each class."""
        return self.details()[0]

    @property
    def _at(self) -> list[int]:
        """The event's place among the classes, if there is an event."""
        return [k for k, each in enumerate(self.classes) if typed(each) == typed(self.event)]


def _ratio(part: float, whole: float | None) -> float | None:
    return part / whole if whole else None


@frozen(repr=False)
class NumberEvaluation(Tabular):
    """The measures for a numeric target. Every row counts by its weight.

    `actual` is the target's mean, and `expected` that of the predictions.
    """

    target: str
    rows: int
    rmse: float
    mae: float
    r2: float
    actual: float
    expected: float

    def overall(self) -> dict[str, Any]:
        """The measures, by their headings."""
        headings = ["rows", "RMSE", "MAE", "R²", "actual mean", "expected mean"]
        return dict(zip(headings, astuple(self)[1:], strict=True))

    in_brief = overall

    def details(self) -> list[Table]:
        """There are none."""
        return []

    def tables(self) -> list[Table]:
        """One row."""
        return [Table.of([{"target": self.target, **self.overall()}])]


@frozen(repr=False)
class JointEvaluation(Tabular):
    """The measures for several targets: one of `parts` for each, and their `score` together."""

    parts: tuple[ClassEvaluation | NumberEvaluation, ...]
    score: float

    def tables(self) -> list[Table]:
        """The overall measures of every target, and then the details of each."""
        overall = Table.of([{"target": part.target, **part.overall()} for part in self.parts])
        return [overall, *(table for part in self.parts for table in part.details())]


Evaluation: TypeAlias = ClassEvaluation | NumberEvaluation | JointEvaluation


@frozen(repr=False)
class GroupEvaluation(Tabular, Mapping[Any, Evaluation]):
    """A mapping from each group, in order, to its evaluation. None, for no group, is last."""

    by: str
    groups: dict[Any, Evaluation]

    def __getitem__(self, group: Any) -> Evaluation:
        return self.groups[group]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.groups)

    def __len__(self) -> int:
        return len(self.groups)

    def tables(self) -> list[Table]:
        """A line for each group, and for each target if there are several."""
        lines = [
            {"": "missing" if group is None else group}
            | ({"target": part.target} if part is not found else {})
            | part.in_brief()
            for group, found in self.groups.items()
            for part in (found.parts if isinstance(found, JointEvaluation) else [found])
        ]
        table = Table.of(lines)
        return [Table([self.by, *table.headings[1:]], table.rows)]
