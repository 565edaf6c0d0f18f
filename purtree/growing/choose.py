"""Choosing a node's test and dividing its rows: the bridge from values to the kernels."""

import math
from concurrent.futures import Executor

import numpy as np

from purtree.data.dataset import Dataset
from purtree.data.figures import figures_of, reader
from purtree.data.weighted_rows import WeightedRows
from purtree.growing.callback import Callback
from purtree.growing.kernel_settings import columns_of, settings_of
from purtree.growing.recipe import Recipe
from purtree.growing.sample import Attributes, Division, Sample, Stop
from purtree.growing.workspace import Common, Workspace
from purtree.kernels import layout
from purtree.kernels.layout import QUINLAN_EPSILON, SCALE, STOP, UNIFORM, WEIGHT
from purtree.model.criteria import Criterion
from purtree.model.schema import Schema
from purtree.model.tests import ColumnTest, IsMissing, Multiway, Subset, Threshold
from purtree.support.arrays import Array, Floats

_LAST = layout.SEARCH | layout.CHOOSE | layout.SUMMARIZE  # Children at max_depth need no orders.
_ALL = _LAST | layout.PARTITION
_UNGUARDED = tuple(Sample._field_defaults.values())


class Splitter:
    """Divides samples of one dataset by one recipe. The same sample always divides the same way."""

    def __init__(
        self,
        data: Dataset,
        recipe: Recipe,
        criterion: Criterion,
        pool: Executor | None = None,
        threads: int = 1,
    ) -> None:
        self.data, self.recipe, self.inputs = data, recipe, data.schema.inputs
        settings, columns = settings_of(data, recipe, criterion), columns_of(data, recipe)
        self.common = Common(data.y.shape, settings, columns, pool, threads)
        self.callback = None
        if criterion.impurity:
            self.callback = Callback(
                criterion.impurity, data.schema.targets, self.common.scratches[0]
            )
            self.common.settings = settings._replace(callback=self.callback.address)
        self.read = reader(data.schema, settings)
        self.min_rows = max(recipe.min_samples_split, 2 * recipe.min_samples_leaf)
        self.levels, self.offsets = columns["levels"].tolist(), columns["offset"].tolist()
        # From the search's gain to the fall in N·H. Gini on two classes is twice the squared error.
        self.power = 2 if settings.method == layout.SQUARES else 1
        self.factor = 2.0 if self.power == 2 and settings.classes else 1.0
        self.places: dict[Attributes, Array] = {}
        self.values: dict[int, Floats] = {}

    def everything(self) -> Sample:
        """All the rows, as TreeGenerate takes them."""
        space = Workspace(WeightedRows.of(self.data), self.common)
        return self._sample(self.common.branches[0].tolist(), 0, space, 0, len(self.data))

    def _loose(self, rows: WeightedRows, depth: int) -> Sample:
        """Some rows that get a workspace only if they are divided, so that few exist at once."""
        figures = figures_of(rows.data, rows.places, rows.weights, self.common.settings)
        return self._sample(figures, depth, rows, 0, len(rows))

    def _sample(
        self,
        figures: list[float],
        depth: int,
        source: Workspace | WeightedRows,
        start: int,
        stop: int,
    ) -> Sample:
        summary, scale = self.read(figures, stop - start), figures[SCALE]
        agree = figures[UNIFORM] > 0
        fields = summary, figures[WEIGHT], scale, not scale, agree, depth, source, start, stop
        return tuple.__new__(Sample, fields + _UNGUARDED)  # In half the time of `Sample(...)`.

    def choose(
        self, d: Sample, attributes: Attributes, among: Attributes | None = None
    ) -> Division | Stop:
        """Divide a sample by the best attribute, or the best `among` some; or say why not."""
        recipe, space, start, stop, depth = self.recipe, d.source, d.start, d.stop, d.depth
        if depth == recipe.max_depth:
            return Stop.DEPTH
        if (d.weight + QUINLAN_EPSILON if recipe.quinlan else stop - start) < self.min_rows:
            return Stop.SMALL
        if not isinstance(space, Workspace) or space.divided.get(start, stop + 1) <= stop:
            space, start, stop = Workspace(d.rows, self.common), 0, stop - start
        if among is None:
            if (columns := self.places.get(attributes)) is None:
                columns = self.places[attributes] = _places(self.data.schema, attributes)
        else:
            schema = self.data.schema
            columns = np.concatenate([_places(schema, among), _places(schema, attributes - among)])
        phases = _LAST if depth + 1 == recipe.max_depth else _ALL
        c, threshold, gain, missing, heaviest, shared, count = space.divide(
            columns, len(among or attributes), phases, start, stop, d.weight, d.bounds
        )
        if c >= 0:
            space.divided[start] = stop
        if self.callback:
            self.callback.check()
        if c < 0:
            return Stop.NO_SPLIT

        subsets: list[Sample | None] = []
        for figures in self.common.branches[:count].tolist():
            end = int(figures[STOP])
            subsets.append(
                self._sample(figures, depth + 1, space, start, end) if end > start else None
            )
            start = end
        if shared:
            subsets = self._share(subsets, space.rows_at(start, stop))
        test, missing, swapped = self._test(
            c, threshold, heaviest if missing < 0 else missing, heaviest
        )
        return Division(
            test,
            None if recipe.missing == "blend" else missing,
            tuple(subsets[::-1] if swapped else subsets),
            gain * self.factor * d.scale**self.power,
        )

    def _share(self, subsets: list[Sample | None], missing: WeightedRows) -> list[Sample | None]:
        """Give each branch the rows without a value, at its own share of their weight."""
        total = math.fsum(d.weight for d in subsets if d)
        return [
            d and self._loose(d.rows.joined(missing, d.weight / total), d.depth) for d in subsets
        ]

    def _test(
        self, c: int, threshold: float, missing: int, heaviest: int
    ) -> tuple[ColumnTest, int, bool]:
        """The test that was found, its branch for missing values, and whether the sides swap."""
        column = self.inputs[c]
        if not self.levels[c]:
            if threshold == math.inf:
                return IsMissing(column.name), 1, False
            if column.levels:
                return Subset(column.name, column.levels[: int(threshold) + 1]), missing, False
            value = self._in_data(c, threshold) if self.recipe.quinlan else threshold
            return Threshold(column.name, value), missing, False
        sides = self.common.sides[self.offsets[c] : self.offsets[c] + self.levels[c]].tolist()
        absent = sides.count(-1)
        if self.recipe.categorical == "multiway" and len(sides) - absent > 1:
            return Multiway(column.name, column.levels), missing, False
        if 0 not in sides or 1 not in sides:
            return IsMissing(column.name), 1, missing == 0
        # Categories that no row has here join the heavier side, which then comes second.
        first = 1 - heaviest if absent else sides[0]
        listed = [each for each, side in zip(column.levels, sides, strict=True) if side == first]
        return Subset(column.name, listed), missing ^ first, first == 1

    def _in_data(self, c: int, midpoint: float) -> float:
        """C4.5's threshold: the largest value in all the rows that is not above the midpoint."""
        if c not in self.values:
            self.values[c] = np.unique(self.data.x[c])
        below = np.searchsorted(self.values[c], midpoint + QUINLAN_EPSILON, "right")
        return float(self.values[c][below - 1]) + 0.0


def _places(schema: Schema, attributes: Attributes) -> Array:
    return np.array(sorted(map(schema.index, attributes)), np.int64)
