"""A dataset laid out for the kernels, and the threads that work on it."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from attrs import define
from numba import typeof

from purtree.data.dataset import Dataset
from purtree.growing.kernel_settings import columns_of, plan_of
from purtree.growing.recipe import Recipe
from purtree.kernels import divide as division
from purtree.kernels import layout
from purtree.kernels.layout import (
    CHOOSE,
    INDEX,
    PARTITION,
    SEARCH,
    SUMMARIZE,
    Arrays,
    Choice,
    Plan,
    Scratch,
)
from purtree.support.arrays import Array, Floats

LARGE = 60_000
"""A node of this many cells is worth sharing among threads."""

Bounds = tuple[float, float]
UNBOUNDED = -np.inf, np.inf

_compiled: list[Callable[..., Choice]] = []


@define
class Workspace:
    """Everything that growing writes to. It belongs to one call, and nobody else sees it."""

    arrays: Arrays
    scratches: list[Scratch]
    pool: Executor | None
    work: Callable[..., Choice]
    indexed: bool = False

    def over(self, rows: Array, weights: Floats) -> "Workspace":
        """A workspace for some of these rows, under other weights."""
        a = self.arrays
        own = _own_arrays(a.plan, a.x.take(rows, 1), a.y.take(rows, 1), weights)
        return Workspace(Arrays(*own, *a[len(own) :]), self.scratches, self.pool, self.work)

    def summarize(self) -> list[float]:
        """The figures of all the rows, as a row of `branches`."""
        a = self.arrays
        a.branches[0, layout.STOP] = len(a.rows)
        ranked = np.arange(len(a.x), len(a.lines))
        self.work(a, self.scratches[0], ranked, INDEX | SUMMARIZE, 0, len(a.rows), 0.0, UNBOUNDED)
        return a.branches[0].tolist()  # type: ignore[no-any-return]

    def divide(
        self, columns: Array, phases: int, start: int, stop: int, weight: float, bounds: Bounds
    ) -> Choice:
        """Run the phases on a node. A large one has its columns shared among the threads."""
        a, s = self.arrays, self.scratches[0]
        if not self.indexed:
            phases, self.indexed = phases | INDEX, True
        if (stop - start) * len(columns) < LARGE:
            return self.work(a, s, columns, phases, start, stop, weight, bounds)
        span = start, stop, weight, bounds
        self._share_out(columns, phases & (INDEX | SEARCH), span)
        choice = column, *_, shared, _ = self.work(a, s, columns, CHOOSE | SUMMARIZE, *span)
        if phases & PARTITION and column >= 0 and not shared:
            self._share_out(columns, PARTITION, span)
        return choice

    def _share_out(self, columns: Array, phases: int, span: tuple[Any, ...]) -> None:
        """Each thread, this one included, takes a few columns at a time until none is left."""
        few = max(1, LARGE // 2 // (span[1] - span[0]))
        tasks = iter([columns[i : i + few] for i in range(0, len(columns), few)])

        def drain(scratch: Scratch) -> None:
            for some in tasks:
                self.work(self.arrays, scratch, some, phases, *span)

        mine, *theirs = self.scratches
        others = [self.pool.submit(drain, scratch) for scratch in theirs if self.pool]
        try:
            drain(mine)
        finally:
            list(tasks)  # After Ctrl-C, this leaves the other threads nothing more to do.
        for other in others:
            other.result()

    def measure_everything(self) -> None:
        """Have the search find intrinsic values, and let any column win when it stands alone."""
        a, columns = self.arrays, self.arrays.columns.copy()
        columns["averaged"] = True
        self.arrays = a._replace(plan=a.plan._replace(ratio=True), columns=columns)

    def gain(self, c: int, scale: float) -> float:
        """How far column c's best split lowers N·H at the last node, whose scale is given."""
        a = self.arrays
        gain = float(a.columns["gain"][c]) * a.plan.unit / len(a.y) * scale
        if a.plan.method == layout.SQUARES:
            return gain * scale * (2 if a.plan.classes else 1)
        return gain

    def information(self, c: int) -> float:
        """The last node's weight times the intrinsic value of column c's best split."""
        return float(self.arrays.columns["information"][c]) * self.arrays.plan.unit


def workspace(
    data: Dataset, recipe: Recipe, pool: Executor | None = None, threads: int = 1
) -> Workspace:
    """A workspace for all of a dataset's rows. The pool has one thread fewer than `threads`."""
    plan, columns = plan_of(data, recipe), columns_of(data, recipe)
    levels = columns["levels"].tolist()
    figures = layout.FIGURES + len(data.y) * max(plan.classes, 2)
    sides, moves = np.empty(sum(levels), np.int64), np.empty(len(data), np.uint64)
    branches = np.zeros((max([2, *levels]) + 1, figures))
    own = _own_arrays(plan, data.x, data.y, data.weights)
    a = Arrays._make([*own, plan, columns, sides, moves, branches])
    scratches = [_scratch(a) for _ in range(threads)]
    if not _compiled:
        # Calling the compiled function itself spares each node Numba's dispatch on types.
        example = a, scratches[0], np.arange(0), 0, 0, 0, 0.0, UNBOUNDED
        _compiled.append(division.work.compile(tuple(map(typeof, example))))  # type: ignore[attr-defined]
    return Workspace(a, scratches, pool, _compiled[0])


def _own_arrays(plan: Plan, x: Floats, y: Floats, weights: Floats) -> tuple[Any, ...]:
    """The first fields of `Arrays`. Memory that a column has no use for is never touched."""
    rows, ranked = len(weights), len(y) if plan.method == layout.ABSOLUTE else 0
    lines = len(x) + ranked
    return (
        x,
        y,
        weights,
        np.arange(rows, dtype=np.uint32),
        np.empty((rows, 1 + len(y) + ranked)),
        np.empty((lines, rows), np.uint64),
        np.empty((len(x), rows), np.uint8),
        np.empty((len(x), min(rows, plan.most_bins)), np.uint64),
        np.empty(lines, np.int64),
        np.empty((ranked, rows, 2)),
        _xlogx(weights / plan.unit) if plan.method == layout.ENTROPY else np.empty(0),
    )


def _xlogx(weights: Floats) -> Floats:
    """A table of every value that sums of these weights can take, if that is a small one."""
    total = weights.sum()
    if total > 4 * len(weights) or (weights != np.floor(weights)).any():
        return np.empty(0)
    table = np.arange(total + 1)
    table[1:] *= np.log2(table[1:])
    return table


def _scratch(a: Arrays) -> Scratch:
    entries, groups = len(a.rows) + layout.MAX_CELLS, len(a.branches) + 2
    by_class = a.plan.method in (layout.GINI, layout.ENTROPY)
    return Scratch(
        gathered=np.empty((2, entries)),
        losses=np.empty(entries),
        line=np.empty(entries, np.uint64),
        cells=np.empty((layout.MAX_CELLS, 3)),
        cell_line=np.empty(layout.MAX_CELLS + 1, np.uint64),
        tallies=np.empty((2, max(a.plan.classes, 2))),
        present=np.zeros(len(a.rows) // 64 + 1, np.uint64),
        starts=np.empty(groups, np.int64),
        ranking=np.empty(groups, np.uint64),
        scores=np.empty(groups),
        direction=np.empty(len(a.y) * (a.plan.classes if by_class else 1)),
        slots=np.empty(2 * layout.SLOTS, np.uint64),
    )
