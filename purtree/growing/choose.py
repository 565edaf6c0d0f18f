"""Choosing a node's test and dividing its rows, within a recipe's limits."""

import enum
import math
from itertools import accumulate
from typing import Protocol, TypeAlias

import numpy as np

from purtree.data.dataset import Dataset
from purtree.growing.kernel_settings import level_counts
from purtree.growing.recipe import Recipe
from purtree.growing.sample import Sample, reader
from purtree.growing.workspace import Workspace
from purtree.kernels.layout import (
    CHOOSE,
    PARTITION,
    QUINLAN_EPSILON,
    SEARCH,
    STOP,
    SUMMARIZE,
)
from purtree.model.summaries import TOLERANCE
from purtree.model.tests import Multiway, Subset, Test, Threshold
from purtree.support.arrays import Array, Floats

_LAST = SEARCH | CHOOSE | SUMMARIZE  # Children at max_depth need no lines.
_ALL = _LAST | PARTITION


class Stop(enum.Enum):
    """Why a node is a leaf."""

    PURE = "all of its rows have the same outcome"
    DEPTH = "it is at max_depth"
    SMALL = "it has too few rows to split"
    NO_SPLIT = "no column divides its rows, within the recipe's limits"
    WEAK = "its best split gains less than min_impurity_decrease"
    UNORDERED = "its best split would break a monotonic constraint"
    VALIDATION = "its best split does not help on the validation rows"


Division: TypeAlias = tuple[Test, int | None, list[Sample | None]]
"""A test, the branch for missing values, and each branch's rows: None if it has none."""


class Choose(Protocol):
    """Step 3 of TreeGenerate."""

    def __call__(self, d: Sample, attributes: Array, /) -> Division | Stop: ...


class Splitter:
    """Divides samples of one dataset, by a settled recipe."""

    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        self.data, self.recipe = data, recipe
        self.inputs, self.read = data.schema.inputs, reader(data.schema)
        self.max_depth = recipe.max_depth
        self.min_rows = max(recipe.min_samples_split, 2 * recipe.min_samples_leaf)
        self.min_gain = recipe.min_impurity_decrease and (
            recipe.min_impurity_decrease * float(data.weights.sum()) * (1 - TOLERANCE)
        )
        self.quinlan, self.blend = recipe.quinlan, recipe.missing == "blend"
        self.values: dict[int, Floats] = {}
        self.levels = level_counts(data, recipe)
        self.offsets = list(accumulate(self.levels, initial=0))

    def sample(self, space: Workspace, depth: int = 0) -> Sample:
        """All the rows of a workspace."""
        figures, rows = space.summarize(), len(space.arrays.rows)
        return Sample(space, 0, rows, figures, self.read(figures, rows), depth)

    def choose(self, d: Sample, attributes: Array) -> Division | Stop:
        """Divide a sample by the best of the attributes, or say why not."""
        space, start, depth = d.space, d.start, d.depth + 1
        if d.depth == self.max_depth:
            return Stop.DEPTH
        if (d.weight + QUINLAN_EPSILON if self.quinlan else d.stop - start) < self.min_rows:
            return Stop.SMALL
        phases = _LAST if depth == self.max_depth else _ALL
        c, threshold, missing, heaviest, shared, count = space.divide(
            attributes, phases, start, d.stop, d.weight, d.bounds
        )
        if c < 0:
            return Stop.NO_SPLIT
        if self.min_gain and space.gain(c, d.scale) < self.min_gain:
            return Stop.WEAK
        del d.space
        subsets: list[Sample | None] = []
        for figures in space.arrays.branches[:count].tolist():
            stop = int(figures[STOP])
            if stop == start:
                subsets.append(None)
            else:
                summary = self.read(figures, stop - start)
                subsets.append(Sample(space, start, stop, figures, summary, depth))
                start = stop
        if shared:
            subsets = self._share(subsets, space.arrays.rows[start : d.stop])
        if missing < 0:
            missing = heaviest
        column = self.inputs[c]
        test: Test
        if self.levels[c]:
            test, missing = self._categories(space, c, subsets, missing, heaviest)
        elif column.levels:
            test = Subset(column.name, column.levels[: int(min(threshold, len(column.levels))) + 1])
        else:
            test = Threshold(
                column.name, self._in_data(c, threshold) if self.quinlan else threshold
            )
        return test, None if self.blend else missing, subsets

    def _share(self, subsets: list[Sample | None], gaps: Array) -> list[Sample | None]:
        """Give each branch the rows without a value, at its own share of their weight."""
        total = math.fsum(d.weight for d in subsets if d)

        def with_gaps(d: Sample) -> Sample:
            rows = np.concatenate([d.rows, gaps])
            weights = d.space.arrays.weights[rows]
            weights[d.stop - d.start :] *= d.weight / total
            left = weights > 0
            return self.sample(d.space.over(rows[left], weights[left]), d.depth)

        return [d and with_gaps(d) for d in subsets]

    def _in_data(self, c: int, midpoint: float) -> float:
        """C4.5's threshold: the largest value in all the rows that is not above the midpoint."""
        if c not in self.values:
            self.values[c] = np.unique(self.data.x[c])
        below = np.searchsorted(self.values[c], midpoint + QUINLAN_EPSILON, "right")
        return float(self.values[c][below - 1]) if midpoint < math.inf else midpoint

    def _categories(
        self, space: Workspace, c: int, subsets: list[Sample | None], missing: int, heaviest: int
    ) -> tuple[Test, int]:
        """The test on a categorical column, and its branch for gaps. Two subsets may swap."""
        name, levels = self.inputs[c].name, self.inputs[c].levels
        offset = self.offsets[c]
        sides = space.arrays.sides[offset : offset + len(levels)].tolist()
        absent = sides.count(-1)
        if self.recipe.categorical == "multiway" and len(levels) - absent > 1:
            return Multiway(name, levels), missing
        if 0 in sides and 1 in sides:
            # Categories that no row has here join the heavier side, which then comes second.
            first = 1 - heaviest if absent else sides[0]
            levels = tuple(
                [each for each, side in zip(levels, sides, strict=True) if side == first]
            )
        else:
            first = 1 - missing
        if first:
            subsets.reverse()
        return Subset(name, levels), missing ^ first
