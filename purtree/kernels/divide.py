"""Dividing one node: search, choose, partition, summarize."""

import math

import numpy as np

from purtree.kernels.binning import prepare_column
from purtree.kernels.entries import MISSING, append, entry_of, key_of, position_of
from purtree.kernels.intrinsics import prefetch
from purtree.kernels.jit import kernel, step
from purtree.kernels.layout import (
    ABSOLUTE,
    AHEAD,
    CHOOSE,
    PARTITION,
    POISSON,
    SCALE,
    SEARCH,
    SORT,
    SQUARES,
    STOP,
    SUMMARIZE,
    WEIGHT,
    Choice,
    Space,
    Span,
    unsigned,
)
from purtree.kernels.midpoint import threshold_between
from purtree.kernels.search import choose_column, search
from purtree.kernels.summarize import summarize_span
from purtree.support.arrays import Array
from purtree.support.ties import TOLERANCE


@kernel
def divide(
    space: Space,
    columns: Array,
    searched: int,
    phases: int,
    start: int,
    stop: int,
    weight: float,
    bounds: tuple[float, float],
) -> Choice:
    """Run some of the phases on some columns, of which the first `searched` may be chosen.

    A small node runs them all in one call. Without CHOOSE, the node itself is summarized.
    """
    node = Span(start, stop, weight / space.settings.unit, bounds[0], bounds[1])
    chosen, threshold, gain, missing, heaviest, shared, children = -1, 0.0, 0.0, -1, 0, False, 1
    if phases & SORT:
        for c in columns:
            prepare_column(space, c)
    if phases & SEARCH:
        search(space, columns[:searched], node)
    if phases & CHOOSE:
        chosen = choose_column(space, columns[:searched], node)
        if chosen < 0:
            return chosen, threshold, gain, missing, heaviest, shared, children
        best = space.columns[chosen]
        threshold, missing, children = _threshold(space, chosen), best.missing, best.children
        gain = best.gain * space.settings.unit / len(space.y)
        _assign(space, chosen, threshold, start, stop)
        shared = space.branches[children - 1, STOP] < stop
        for c in range(len(space.x), len(space.orders)):
            _partition(space, space.orders[c], start, stop)
    elif phases & SUMMARIZE:
        space.branches[0, STOP] = stop
    impure = True
    if phases & SUMMARIZE:
        heaviest, impure = _summarize(space, start, children)
    if phases & PARTITION and impure and not shared:
        for c in columns:
            if not space.bin_counts[c]:
                _partition(space, space.orders[c], start, stop)
    return chosen, threshold, gain, missing, heaviest, shared, children


@step
def _threshold(space: Space, c: int) -> float:
    """That of a column's best cut: infinity, if it parts the missing values from the rest."""
    best = space.columns[c]
    if best.levels or best.high == MISSING:
        return math.inf
    return threshold_between(space.x[c, best.low], space.x[c, best.high], best.kind)


@step
def _assign(space: Space, c: int, threshold: float, start: int, stop: int) -> None:
    """Send each row to its child under column c's best split.

    Rows that the children share are put after those of the last.
    """
    best, next_free, spare = space.columns[c], space.scratch.starts, space.scratch.order
    values, rows, moves = space.x[c], space.rows, space.moves
    children, levels, offset = best.children, best.levels, best.offset
    missing = children if space.settings.share else best.missing
    for child in range(children + 1):
        next_free[child] = 0
    for at in range(start, stop):
        value = values[rows[unsigned(at)]]
        if np.isnan(value):
            child = missing
        elif levels:
            child = space.sides[offset + int(value)]
        else:
            child = 1 if value > threshold else 0
        moves[unsigned(at)] = child
        next_free[unsigned(child)] += 1
    end = start
    for child in range(children + 1):
        next_free[child], end = end, end + next_free[child]
        space.branches[child, STOP] = end
    for at in range(start, stop):
        to = moves[unsigned(at)]
        place = next_free[to]
        next_free[to] = place + 1
        moves[unsigned(at)] = entry_of(to, unsigned(place))
        spare[unsigned(place - start)] = rows[unsigned(at)]
    for at in range(start, stop):
        rows[unsigned(at)] = spare[unsigned(at - start)]


@step
def _partition(space: Space, order: Array, start: int, stop: int) -> None:
    """Group a node's entries by child, each group still in order, under their new positions."""
    moves, starts, spare = space.moves, space.scratch.starts, space.scratch.order
    starts[0], child = 0, 0
    while space.branches[child, STOP] < stop:
        starts[child + 1] = int(space.branches[child, STOP]) - start
        child += 1
    for at in range(start, stop):
        later = position_of(order[unsigned(min(at + AHEAD, stop - 1))])
        prefetch(moves.ctypes.data + unsigned(8) * later)
        entry = order[unsigned(at)]
        move = moves[position_of(entry)]
        place = starts[key_of(move)]
        starts[key_of(move)] = place + 1
        spare[unsigned(place)] = entry_of(key_of(entry), position_of(move))
    append(order, start, spare[: stop - start])


@step
def _summarize(space: Space, start: int, branches: int) -> tuple[int, bool]:
    """Summarize each branch, and give the first of the heaviest, and whether any is impure."""
    heaviest, impure = 0, False
    for child in range(branches):
        figures = space.branches[child]
        stop = int(figures[STOP])
        figures[WEIGHT] = figures[SCALE] = 0.0
        if stop > start:
            rows, orders = space.rows[start:stop], space.orders[len(space.x) :]
            centres, tallies = space.scratch.direction, space.scratch.tallies
            records, factor = space.records[start:stop], 1 / space.settings.unit
            for i in range(len(rows)):
                records[i, 0] = space.weights[rows[i]] * factor
            table = space.x, space.y, rows, space.records, orders
            summarize_span(space.settings, table, start, centres, tallies, figures)
            _standardize(space, start, stop, figures[SCALE])
        if figures[WEIGHT] > space.branches[heaviest, WEIGHT] * (1 + TOLERANCE):
            heaviest = child
        start, impure = stop, impure or figures[SCALE] > 0
    return heaviest, impure


@step
def _standardize(space: Space, start: int, stop: int, scale: float) -> None:
    """Leave numeric targets in the records centred and scaled, as the search will read them."""
    records, method, targets = space.records, space.settings.method, len(space.y)
    if not scale or method < SQUARES:
        return
    for t in range(targets):
        centre, field = 0.0 if method == POISSON else space.scratch.direction[t], unsigned(1 + t)
        for at in range(start, stop):
            records[unsigned(at), field] = (records[unsigned(at), field] - centre) / scale
        if method == ABSOLUTE:
            order, ranked = space.orders[len(space.x) + t, start:stop], space.ranked[t, start:stop]
            for rank in range(len(order)):
                place = position_of(order[rank])
                ranked[rank, 0], ranked[rank, 1] = records[place, 0], records[place, field]
                records[place, 1 + targets + t] = rank
