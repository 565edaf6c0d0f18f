"""Rows laid out for the kernels, and the threads that work on them."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from purtree.data.figures import width_of
from purtree.data.weighted_rows import WeightedRows
from purtree.kernels import layout
from purtree.kernels.divide import divide
from purtree.kernels.jit import entry_point
from purtree.kernels.layout import (
    CHOOSE,
    PARTITION,
    SEARCH,
    SORT,
    SUMMARIZE,
    Choice,
    Scratch,
    Settings,
    Space,
)
from purtree.kernels.references import by_reference
from purtree.support.arrays import Array, Floats

LARGE = 60_000
"""A node of this many cells is worth sharing among threads."""


class Common:
    """The arrays and the threads that serve every workspace of one tree."""

    def __init__(
        self,
        shape: tuple[int, int],
        settings: Settings,
        columns: Array,
        pool: Executor | None,
        threads: int,
    ) -> None:
        (targets, rows), levels = shape, columns["levels"].tolist()
        self.settings, self.columns, self.pool = settings, columns, pool
        self.sides, self.moves = np.empty(sum(levels), np.int64), np.empty(rows, np.uint64)
        figures = layout.TARGETS + targets * width_of(settings)
        self.branches = np.zeros((max([2, *levels]) + 1, figures))
        self.scratches = [self._scratch(targets, rows) for _ in range(threads)]

    def _scratch(self, targets: int, rows: int) -> Scratch:
        entries, groups = rows + layout.MAX_CELLS, len(self.branches) + 2
        axes = self.settings.classes if self.settings.method < layout.SQUARES else 1
        return Scratch(
            gathered=np.empty((2, entries)),
            losses=np.empty(entries),
            order=np.empty(entries, np.uint64),
            cells=np.empty((layout.MAX_CELLS, 3)),
            cell_order=np.empty(layout.MAX_CELLS + 1, np.uint64),
            tallies=np.empty((2, width_of(self.settings))),
            present=np.zeros(rows // 64 + 1, np.uint64),
            starts=np.empty(groups, np.int64),
            ranking=np.empty(groups, np.uint64),
            scores=np.empty(groups),
            direction=np.empty(targets * axes),
            slots=np.empty(2 * layout.SLOTS, np.uint64),
        )


class Workspace:
    """Some rows, with each column sorted. A node is a range of positions.

    Dividing a node moves its rows about within its range, so that each child is a range too. The
    node still holds the same rows, but no longer in order: `divided` has the latest such range to
    begin at each position.
    """

    def __init__(self, rows: WeightedRows, common: Common) -> None:
        data, settings = rows.to_dataset(), common.settings
        size, ranked = len(data), len(data.y) if settings.method == layout.ABSOLUTE else 0
        columns = len(data.x) + ranked
        self.rows, self.positions, self.pool = rows, np.arange(size, dtype=np.uint32), common.pool
        self.divided: dict[int, int] = {}
        self.is_sorted = False
        # Memory that a column has no use for is never touched.
        space = Space(
            x=data.x,
            y=data.y,
            weights=data.weights,
            rows=self.positions,
            records=np.empty((size, 1 + len(data.y) + ranked)),
            orders=np.empty((columns, size), np.uint64),
            bins=np.empty((len(data.x), size), np.uint8),
            bin_orders=np.empty((len(data.x), min(size, settings.most_bins)), np.uint64),
            bin_counts=np.empty(columns, np.int64),
            ranked=np.empty((ranked, size, 2)),
            xlogx=_xlogx(data.weights, settings),
            settings=settings,
            columns=common.columns,
            sides=common.sides,
            moves=common.moves,
            branches=common.branches,
            scratch=common.scratches[0],
        )
        others = [space._replace(scratch=each) for each in common.scratches[1:]]
        self.space, *self.others = map(by_reference, [space, *others])
        first = (
            self.space,
            np.arange(len(data.x), columns),
            0,
            SORT | SUMMARIZE,
            0,
            size,
            0.0,
            (0.0, 0.0),
        )
        self.run = entry_point(divide, *first)
        self.run(*first)  # This leaves the figures of all the rows in `common.branches[0]`.

    def rows_at(self, start: int, stop: int) -> WeightedRows:
        """The rows in a range of positions."""
        return self.rows.take(self.positions[start:stop])

    def divide(
        self,
        columns: Array,
        searched: int,
        phases: int,
        start: int,
        stop: int,
        weight: float,
        bounds: tuple[float, float],
    ) -> Choice:
        """The kernel `divide`. A large node has its columns shared among the threads."""
        if not self.is_sorted:
            phases, self.is_sorted = phases | SORT, True
        if (stop - start) * len(columns) < LARGE:
            return self.run(self.space, columns, searched, phases, start, stop, weight, bounds)
        node = start, stop, weight, bounds
        if phases & SORT:
            self._share_out(columns, SORT, node)
        self._share_out(columns[:searched], SEARCH, node)
        choice = column, *_, shared, _ = self.run(
            self.space, columns, searched, CHOOSE | SUMMARIZE, *node
        )
        if phases & PARTITION and column >= 0 and not shared:
            self._share_out(columns, PARTITION, node)
        return choice

    def _share_out(self, columns: Array, phases: int, node: tuple[Any, ...]) -> None:
        """Each thread, this one included, takes a few columns at a time until none is left."""
        few = max(1, LARGE // 2 // (node[1] - node[0]))
        tasks = iter([columns[i : i + few] for i in range(0, len(columns), few)])

        def drain(space: Space) -> None:
            for some in tasks:
                self.run(space, some, len(some), phases, *node)

        helpers = self.others if len(columns) > few else []
        running = [self.pool.submit(drain, space) for space in helpers if self.pool]
        try:
            drain(self.space)
        finally:
            list(tasks)  # After Ctrl-C, this leaves the other threads nothing more to do.
        for other in running:
            other.result()


def _xlogx(weights: Floats, settings: Settings) -> Floats:
    """For entropy, a table of every value that sums of these weights can take, if it is small."""
    if settings.method != layout.ENTROPY or settings.unit != 1:
        return np.empty(0)
    total = weights.sum()
    if total > 4 * len(weights) or (weights != np.floor(weights)).any():
        return np.empty(0)
    table = np.arange(total + 1)
    table[1:] *= np.log2(table[1:])
    return table
