"""Each column's best split at a node, and the best of those."""

import math

import numpy as np

from purtree.kernels.binning import order_at
from purtree.kernels.category_orders import arrange, count_orders
from purtree.kernels.cuts import best_cut, count_cuts, tolerance_of
from purtree.kernels.entries import (
    BACKWARD,
    FORWARD,
    MISSING,
    append,
    count_known,
    find_groups,
    key_of,
    reach,
    same_key,
    weigh,
)
from purtree.kernels.jit import step
from purtree.kernels.layout import (
    ABSOLUTE,
    CALLBACK,
    POISSON,
    QUINLAN_EPSILON,
    Least,
    Space,
    Span,
)
from purtree.kernels.losses import ONE_WAY, add_losses
from purtree.support.arrays import Array, Floats


@step
def search(space: Space, columns: Array, node: Span) -> None:
    """Leave each column's best split in its record. By plain gain, nothing beats a perfect one."""
    settings, settled = space.settings, False
    adjusted = settings.ratio or settings.penalty > 0 or settings.share or settings.quinlan
    plain = not adjusted and settings.method != POISSON and settings.method != CALLBACK
    for c in columns:
        best = space.columns[c]
        best.gain, best.perfect, best.missing, best.children = -math.inf, False, -1, 2
        if not settled:
            _search_column(space, c, node)
            settled = plain and best.perfect


@step
def _search_column(space: Space, c: int, node: Span) -> None:
    best, settings = space.columns[c], space.settings
    order, records = order_at(space, c, node)
    known, shared_weight = count_known(order), 0.0
    if settings.share:
        order, shared_weight = order[:known], weigh(order[known:], records)
    if known == 0 or same_key(order[0], order[len(order) - 1]):
        return
    least = _least(space, c, order, records)
    groups = find_groups(order, space.scratch.starts) if best.levels else 0
    if settings.multiway and groups - (known < len(order)) > 1:
        _split_all_ways(space, c, node, order, records, known, groups, least)
        bits = groups - 2.0
    else:
        bits = _split_in_two(space, c, node, order, records, known, groups, least)
    best.information += _information(shared_weight, node.weight)
    # C4.5 charges thresholds alone, and counts rows by their weights.
    if settings.quinlan and not groups:
        best.gain -= bits * len(space.y)
    elif settings.penalty:
        best.gain -= settings.penalty * bits * len(space.y) * node.weight / (node.stop - node.start)
    else:
        return
    if best.gain <= best.tolerance:
        best.gain = -math.inf


@step
def _split_in_two(
    space: Space,
    c: int,
    node: Span,
    entries: Array,
    records: Floats,
    known: int,
    groups: int,
    least: Least,
) -> float:
    """Try each order of the entries. The result is the number of bits that name a cut."""
    best, settings, scratch, bits = space.columns[c], space.settings, space.scratch, 0.0
    missing = len(entries) - known
    trials = count_orders(groups, len(scratch.direction)) if groups else 1 + (missing > 0)
    for trial in range(trials):
        order = scratch.order[: len(entries)] if groups or trial else entries
        if groups:
            arrange(space, entries, records, groups, trial)
        elif trial:
            append(order, append(order, 0, entries[known:]), entries[:known])
        first = reach(order, records, least, FORWARD)
        if trial and not groups:  # The first trial has parted the missing rows from the others.
            first = max(first, missing + 1)
        last = len(order) - reach(order, records, least, BACKWARD)
        cut, gain, loss, best.tolerance = best_cut(space, c, node, order, records, first, last)
        if cut and _improves(space, c, order, cut, gain, groups):
            _note_cut(space, c, order, cut, known, groups, trial)
            best.gain, best.perfect = gain, loss <= 1e-3 * best.tolerance and not least.in_cells
            if settings.ratio:
                best.information = _information(weigh(order[:cut], records), node.weight)
                best.information += _information(weigh(order[cut:], records), node.weight)
            if groups and settings.penalty:
                bits = groups - 1 + math.log2(1 - math.pow(2.0, 1.0 - groups))  # All subsets.
            elif settings.quinlan or settings.penalty:
                bits = math.log2(count_cuts(scratch.losses, first, last))
        if groups and not trial and _means_suffice(space, order, first, last):
            break
    return bits


@step
def _least(space: Space, c: int, order: Array, records: Floats) -> Least:
    """C4.5 counts weight rather than rows, and asks more of a threshold in a large node."""
    settings = space.settings
    rows, weight = settings.least_rows, settings.least_weight
    if settings.quinlan:
        tenth = 0.0 if space.columns[c].levels else 0.1 * weigh(order, records) / settings.classes
        rows, weight = 0.0, max(weight, max(rows, min(tenth, 25.0)) - QUINLAN_EPSILON)
    return Least(rows, weight, space.bin_counts[c] > 0)


@step
def _means_suffice(space: Space, order: Array, first: int, last: int) -> bool:
    """Whether the order of the means must hold the best subset: no limit may bar a cut of it."""
    settings = space.settings
    if len(space.y) > 1 or settings.classes > 2 or settings.monotonic or first > last:
        return False
    if settings.method == ABSOLUTE or settings.method == POISSON or settings.method == CALLBACK:
        return False
    ends_free = same_key(order[0], order[first - 1]) and same_key(order[last], order[-1])
    return bool(ends_free)


@step
def _improves(space: Space, c: int, order: Array, cut: int, gain: float, groups: int) -> bool:
    """Whether a cut beats the best so far, or ties with it at a lower threshold."""
    best = space.columns[c]
    if gain > best.gain + best.tolerance:
        return True
    tied = not groups and best.gain > -math.inf and gain >= best.gain - best.tolerance
    return bool(tied and space.x[c, key_of(order[cut - 1])] < space.x[c, best.low])


@step
def _note_cut(
    space: Space, c: int, order: Array, cut: int, known: int, groups: int, trial: int
) -> None:
    best, scratch = space.columns[c], space.scratch
    if not groups:
        best.low, best.high = key_of(order[cut - 1]), key_of(order[cut])
        best.missing = -1 if known == len(order) else 1 - trial
        return
    for level in range(best.levels):
        space.sides[best.offset + level] = -1
    at = 0
    for place in range(groups):
        key, g = key_of(order[at]), np.int64(scratch.ranking[place])
        if key == MISSING:
            best.missing = at >= cut
        else:
            space.sides[best.offset + int(space.x[c, key])] = at >= cut
        at += scratch.starts[g + 1] - scratch.starts[g]


@step
def _split_all_ways(
    space: Space,
    c: int,
    node: Span,
    order: Array,
    records: Floats,
    known: int,
    groups: int,
    least: Least,
) -> None:
    """A branch for each category. Missing rows, unless they are shared, try each in turn."""
    best, categories = space.columns[c], groups - (known < len(order))
    starts, losses, spare = space.scratch.starts, space.scratch.scores, space.scratch.order
    gain = add_losses(space, order, records, node.start, ONE_WAY)
    best.tolerance = tolerance_of(space, node, gain)
    best.information, best.children = 0.0, best.levels
    for level in range(best.levels):
        space.sides[best.offset + level] = level
    small = last_small = 0
    for g in range(categories):
        group = order[starts[g] : starts[g + 1]]
        losses[g] = add_losses(space, group, records, node.start, ONE_WAY)
        barred = losses[g] == math.inf
        losses[g] = 0.0 if barred else losses[g]
        gain -= losses[g]
        best.information += _information(weigh(group, records), node.weight)
        if barred or reach(group, records, least, FORWARD) > len(group):
            small, last_small = small + 1, g
    may_be_small = categories - 2 if space.settings.quinlan else 0
    if categories == groups:
        best.gain = gain if small <= may_be_small else -math.inf
        return
    information = best.information
    for g in range(categories):
        group = order[starts[g] : starts[g + 1]]
        host = spare[: append(spare, append(spare, 0, group), order[known:])]
        filled = g == last_small and reach(host, records, least, FORWARD) <= len(host)
        hosted = gain + losses[g] - add_losses(space, host, records, node.start, ONE_WAY)
        if small - filled <= may_be_small and hosted > best.gain + best.tolerance:
            best.gain, best.missing = hosted, int(space.x[c, key_of(group[0])])
            best.information = information - _information(weigh(group, records), node.weight)
            best.information += _information(weigh(host, records), node.weight)


@step
def _information(weight: float, total: float) -> float:
    return weight * math.log2(total / weight) if weight else 0.0


@step
def choose_column(space: Space, columns: Array, node: Span) -> int:
    """The first column of the best score, or -1 if none can be split."""
    ratio, quinlan = space.settings.ratio, space.settings.quinlan
    total = counted = 0.0
    for c in columns:
        if space.columns[c].gain > -math.inf and space.columns[c].averaged:
            total, counted = total + space.columns[c].gain, counted + 1
    floor = total / counted - (1e-3 * node.weight if quinlan else 0.0)
    winner, to_beat = -1, QUINLAN_EPSILON if quinlan else -math.inf
    for c in columns:
        best = space.columns[c]
        if best.gain > -math.inf and (not ratio or best.gain >= floor - best.tolerance):
            divisor = best.information if ratio else node.weight
            if best.gain / divisor > to_beat:
                margin = QUINLAN_EPSILON if quinlan else best.tolerance / divisor
                winner, to_beat = c, best.gain / divisor + margin
    return winner
