"""Dividing one node: search, choose, partition, summarize."""

import math

import numpy as np

from purtree.kernels.binning import index_column
from purtree.kernels.jit import inline, kernel, prefetch, step
from purtree.kernels.layout import (
    AHEAD,
    CHOOSE,
    HALF,
    INDEX,
    LOW,
    MISSING,
    NONE,
    PARTITION,
    SCALE,
    SEARCH,
    STOP,
    SUMMARIZE,
    WEIGHT,
    Arrays,
    Choice,
    Scratch,
    Span,
    U,
)
from purtree.kernels.lines import append
from purtree.kernels.midpoint import threshold
from purtree.kernels.search import choose_column, search
from purtree.kernels.summarize import summarize_span
from purtree.model.summaries import TOLERANCE
from purtree.support.arrays import Array, Floats


@kernel
def work(
    a: Arrays,
    s: Scratch,
    columns: Array,
    phases: int,
    start: int,
    stop: int,
    weight: float,
    bounds: tuple[float, float],
) -> Choice:
    """Run some of the phases on some columns. A small node runs them all in one call."""
    node = Span(start, stop, weight / a.plan.unit, bounds[0], bounds[1])
    chosen, at, missing, heaviest, shared, children = NONE, math.nan, NONE, 0, False, 0
    if phases & INDEX:
        for c in columns:
            index_column(a, s, c)
    if phases & SEARCH:
        search(a, s, columns, node)
    if phases & CHOOSE:
        chosen = choose_column(a, columns, node)
        if chosen < 0:
            return chosen, at, missing, heaviest, shared, children
        at, missing, children = (
            _cut_at(a, chosen),
            a.columns[chosen].missing,
            a.columns[chosen].children,
        )
        _assign(a, s, chosen, at, start, stop)
        shared = a.branches[children - 1, STOP] < stop
        for c in range(len(a.x), len(a.lines)):
            _partition(a.lines[c], a.moves, a.branches, start, stop, s.starts, s.line)
    impure = True
    if phases & SUMMARIZE:
        heaviest, impure = _summarize(a, s, start, max(children, 1))
    if phases & PARTITION and impure and not shared:
        for c in columns:
            if not a.bin_counts[c]:
                _partition(a.lines[c], a.moves, a.branches, start, stop, s.starts, s.line)
    return chosen, at, missing, heaviest, shared, children


@inline
def _cut_at(a: Arrays, c: int) -> float:
    """The threshold of a column's best cut: infinity, if that parts the missing from the rest."""
    best = a.columns[c]
    if best.levels or best.high == MISSING:
        return math.inf
    return threshold(a.x[c, best.low], a.x[c, best.high], best.kind)


@step
def _summarize(a: Arrays, s: Scratch, start: int, branches: int) -> tuple[int, bool]:
    """Summarize each branch, and give the first of the heaviest, and whether any is impure."""
    heaviest, impure = 0, False
    for child in range(branches):
        out = a.branches[child]
        out[WEIGHT] = out[SCALE] = 0.0
        if out[STOP] > start:
            summarize_span(a, s, start, int(out[STOP]), out)
        if out[WEIGHT] > a.branches[heaviest, WEIGHT] * (1 + TOLERANCE):
            heaviest = child
        start, impure = int(out[STOP]), impure or out[SCALE] > 0
    return heaviest, impure


@step
def _assign(a: Arrays, s: Scratch, c: int, cut: float, start: int, stop: int) -> None:
    """Send each row to its child under column c's best split.

    Rows that the children share are put after those of the last.
    """
    best, next_free = a.columns[c], s.starts
    children, levels, offset = best.children, best.levels, best.offset
    missing = children if a.plan.share else best.missing
    for child in range(children + 1):
        next_free[child] = 0
    for at in range(start, stop):
        value = a.x[c, a.rows[U(at)]]
        if np.isnan(value):
            child = missing
        elif levels:
            child = a.sides[offset + int(value)]
        else:
            child = int(value > cut)
        a.moves[U(at)] = child
        next_free[U(child)] += 1
    end = start
    for child in range(children + 1):
        next_free[child], end = end, end + next_free[child]
        a.branches[child, STOP] = end
    for at in range(start, stop):
        to = a.moves[U(at)]
        place = next_free[to]
        next_free[to] = place + 1
        a.moves[U(at)], s.line[U(place - start)] = to << HALF | U(place), a.rows[U(at)]
    for at in range(start, stop):
        a.rows[U(at)] = s.line[U(at - start)]


@step
def _partition(
    line: Array, moves: Array, branches: Floats, start: int, stop: int, starts: Array, spare: Array
) -> None:
    """Group a node's entries by child, each group still in order, under their new positions."""
    starts[0], child = 0, 0
    while branches[child, STOP] < stop:
        starts[child + 1] = int(branches[child, STOP]) - start
        child += 1
    for at in range(start, stop):
        prefetch(moves.ctypes.data + U(8) * (line[U(min(at + AHEAD, stop - 1))] & LOW))
        entry = line[U(at)]
        move = moves[entry & LOW]
        place = starts[move >> HALF]
        starts[move >> HALF] = place + 1
        spare[U(place)] = entry & ~LOW | move & LOW
    append(line, start, spare[: stop - start])
