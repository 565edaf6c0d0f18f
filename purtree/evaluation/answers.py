"""What a tree answers for some rows, and the totals from which every measure of classes comes."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from purtree.data.dataset import Dataset
from purtree.evaluation.metrics import predicted_codes
from purtree.model.row_errors import brier_errors, log_errors, widened
from purtree.model.tree import Tree
from purtree.prediction.batch import predict_proba
from purtree.prediction.inputs import Inputs
from purtree.support.arrays import Array, Floats, Ints


@frozen(eq=False)
class ClassTotals:
    """For each answer (a line): the class `given`, its `chances`, and its rows' `weights`."""

    given: Ints
    chances: Floats
    weights: Floats

    @property
    def confusion(self) -> Floats:
        """The weight of each class (a line) that was given each class."""
        size = self.weights.shape[1]
        return np.array([np.bincount(self.given, each, size) for each in self.weights.T])

    @property
    def expected(self) -> Floats:
        """The weight that each class would have if the probabilities were right."""
        return np.asarray(self.weights.sum(axis=1) @ self.chances)

    @property
    def brier(self) -> float:
        """The mean squared error of the probabilities."""
        return self._mean(brier_errors)

    @property
    def log_loss(self) -> float:
        """In natural units."""
        return self._mean(log_errors)

    @property
    def auc(self) -> float | None:
        """The mean of each class against the rest; None if only one occurs."""
        found = map(self._ranked, range(self.weights.shape[1]))
        areas = [area_under_curve(*sides) for sides in found if sides]
        return math.fsum(areas) / len(areas) if areas else None

    def ks(self, code: int) -> float | None:
        """The widest gap between the distributions of one class's probability, in and out of it."""
        sides = self._ranked(code)
        return sides and float(np.abs(sides[0].cumsum() - sides[1].cumsum()).max())

    def _ranked(self, code: int) -> tuple[Floats, Floats] | None:
        rest = np.delete(self.weights, code, axis=1).sum(axis=1)
        return ranked(self.chances[:, code], self.weights[:, code], rest)

    def _mean(self, errors: Callable[[Floats], Floats]) -> float:
        return float((errors(self.chances) * (self.weights / self.weights.sum())).sum())


def ranked(ranking: Floats, ups: Floats, downs: Floats) -> tuple[Floats, Floats] | None:
    """How two kinds of row are shared among the ranks, the lowest first; None if one is absent."""
    if not (ups.any() and downs.any()):
        return None
    ranks = np.unique(ranking).searchsorted(ranking)
    return np.bincount(ranks, ups) / ups.sum(), np.bincount(ranks, downs) / downs.sum()


def area_under_curve(ups: Floats, downs: Floats) -> float:
    """The chance that a row of the first kind outranks one of the second, given `ranked`.

    >>> area_under_curve(np.array([0.0, 1.0]), np.array([0.5, 0.5]))
    0.75
    """
    return float((ups * (downs.cumsum() - downs / 2)).sum())


@frozen(eq=False)
class Answers:
    """Row i gets answer `index[i]`: its rule's or, with blends or formula outcomes, its own.

    For each target, `codes` has each answer's outcome, and `chances` any probabilities.
    """

    index: Ints
    codes: Floats
    chances: Sequence[Floats] = ()

    @classmethod
    def of(cls, tree: Tree, data: Dataset) -> "Answers":
        """For rows that have the tree's inputs."""
        classes = tree.schema.task == "classification"
        if not (tree.blends or tree.table.formulas):
            chances = tree.table.probabilities if classes else ()
            return cls(Inputs.among(tree.table, data).ends(), tree.table.leaf_codes, chances)
        found = predict_proba(tree, data) if classes else []
        chances = tuple(found) if isinstance(found, list) else (found,)
        return cls(np.arange(len(data)), predicted_codes(tree, data), chances)

    @property
    def predicted(self) -> Floats:
        """Each row's outcomes, in the form of `Dataset.y`."""
        return self.codes.take(self.index, 1)

    def take(self, rows: Ints) -> "Answers":
        """Those of some of the rows, without the answers that none of them gets."""
        kept, index = np.unique(self.index[rows], return_inverse=True)
        return Answers(index, self.codes[:, kept], [each[kept] for each in self.chances])

    def totals(self, data: Dataset) -> list[ClassTotals]:
        """For each target of classes. The rows' schema may list more classes than the tree's."""
        found = []
        for target, given, chances, truth in zip(
            data.schema.targets, self.codes, self.chances, data.y, strict=True
        ):
            size = len(target.levels)
            cells = self.index * size + truth.astype(np.intp)
            weights: Array = np.bincount(cells, data.weights, len(given) * size).reshape(-1, size)
            at = weights.any(axis=1)  # So that equal trees give equal sums, however they were cut.
            found.append(
                ClassTotals(given[at].astype(np.intp), widened(chances[at], size), weights[at])
            )
        return found
