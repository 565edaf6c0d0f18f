"""What a node remembers of the training rows that reached it: its evidence.

`rows` counts those rows whatever their weights, for limits such as `min_samples_split`. It takes
no part in equality, so that a row of weight 2 and two copies of it give equal trees.
"""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias, cast

from attrs import field, frozen

from purtree.model.schema import Column, Task, Value

Loss: TypeAlias = Literal["gini", "entropy", "misclassification", "squared_error", "absolute_error"]
Outcome: TypeAlias = Value | tuple[Value, ...]

LOSSES: dict[Task, tuple[Loss, ...]] = {
    "classification": ("gini", "entropy", "misclassification"),
    "regression": ("squared_error", "absolute_error"),
}
"""The losses that suit each task, with its default first."""

TOLERANCE = 1e-10
"""Two scores tie if they differ by less than this share of their size."""


def per_target(outcome: Outcome) -> tuple[Value, ...]:
    """An outcome as one value for each target, however many there are."""
    return outcome if isinstance(outcome, tuple) else (outcome,)


@frozen
class Counts:
    """The weight of each class. An empty branch has none, and has `borrowed` its parent's.

    >>> Counts((1.0, 3.0), rows=4).shares
    (0.25, 0.75)
    """

    weights: tuple[float, ...]
    rows: int = field(eq=False)
    borrowed: tuple[float, ...] = ()

    @property
    def weight(self) -> float:
        """The weight of all the rows."""
        return math.fsum(self.weights)

    @property
    def shares(self) -> tuple[float, ...]:
        """The probability of each class; nothing if there is no evidence, own or borrowed."""
        weights = self.borrowed or self.weights
        total = math.fsum(weights)
        return tuple(weight / total for weight in weights) if total else ()

    @property
    def parts(self) -> tuple["Counts"]:
        """One summary for each target."""
        return (self,)

    def outcome(self, targets: Sequence[Column]) -> Value:
        """The heaviest class, or the first of those that are level."""
        weights = self.borrowed or self.weights
        enough = max(weights) * (1 - TOLERANCE)
        place = 0
        while weights[place] < enough:
            place += 1
        return targets[0].levels[place]

    def vacated(self) -> "Counts":
        """The summary of an empty branch below this node."""
        return Counts((0.0,) * len(self.weights), 0, self.borrowed or self.weights)


@frozen
class Moments:
    """The weight of the rows, the centre of their target, and its spread.

    These are the mean and the standard deviation or, in a tree whose loss is absolute error,
    the median and the mean absolute deviation from it.
    """

    weight: float
    centre: float
    spread: float
    rows: int = field(eq=False)

    @property
    def parts(self) -> tuple["Moments"]:
        """One summary for each target."""
        return (self,)

    def outcome(self, targets: Sequence[Column]) -> Value:
        """The centre."""
        return self.centre

    def vacated(self) -> "Moments":
        """The summary of an empty branch below this node."""
        return Moments(0.0, self.centre, 0.0, 0)


@frozen
class Joint:
    """The summaries of several targets over the same rows."""

    parts: tuple[Counts | Moments, ...]

    @property
    def weight(self) -> float:
        """The weight of all the rows."""
        return self.parts[0].weight

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self.parts[0].rows

    def outcome(self, targets: Sequence[Column]) -> tuple[Value, ...]:
        """One outcome for each target."""
        return tuple(part.outcome([each]) for part, each in zip(self.parts, targets, strict=True))

    def vacated(self) -> "Joint":
        """The summary of an empty branch below this node."""
        return Joint(tuple(part.vacated() for part in self.parts))


Summary: TypeAlias = Counts | Moments | Joint


def join(parts: Sequence[Counts | Moments]) -> Summary:
    """The summary that has these `parts`."""
    return parts[0] if len(parts) == 1 else Joint(tuple(parts))


def pool(summaries: Sequence[Summary | None], loss: Loss) -> Summary | None:
    """The summary of these groups of rows taken together, or None if one of them has none.

    Medians cannot be pooled exactly, so under absolute error the result is an estimate.

    >>> pool([Counts((1.0, 0.0), 1), Counts((2.0, 5.0), 7)], "gini")
    Counts(weights=(3.0, 5.0), rows=8, borrowed=())
    """
    known = [summary for summary in summaries if summary is not None]
    if len(known) < len(summaries):
        return None
    filled = [summary for summary in known if summary.weight]
    if len(filled) < 2:
        return (filled or known)[0]
    return join([_pool(parts, loss) for parts in zip(*(s.parts for s in filled), strict=True)])


def _pool(parts: Sequence[Counts | Moments], loss: Loss) -> Counts | Moments:
    rows = sum(part.rows for part in parts)
    if isinstance(parts[0], Counts):
        by_class = zip(*(part.weights for part in cast(Sequence[Counts], parts)), strict=True)
        return Counts(tuple(map(math.fsum, by_class)), rows)
    weight = math.fsum(part.weight for part in parts)
    shared = [(part.weight / weight, part) for part in cast(Sequence[Moments], parts)]
    first = parts[0].centre
    centre = first + math.fsum(share * (part.centre - first) for share, part in shared)
    apart = [(share, math.hypot(part.spread, part.centre - centre)) for share, part in shared]
    if loss == "absolute_error":
        return Moments(weight, centre, math.fsum(share * far for share, far in apart), rows)
    return Moments(weight, centre, math.hypot(*(share**0.5 * far for share, far in apart)), rows)
