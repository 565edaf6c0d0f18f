"""Each column's best split at a node, and the best of those."""

import math

import numpy as np

from purtree.kernels.category_orders import arrange, count_orders
from purtree.kernels.cuts import best_cut, count_cuts, tolerance_of
from purtree.kernels.jit import inline, step
from purtree.kernels.layout import (
    ABSOLUTE,
    BACKWARD,
    EMPTY,
    FORWARD,
    HALF,
    LOW,
    MISSING,
    ONE_WAY,
    QUINLAN_EPSILON,
    Arrays,
    Least,
    Scratch,
    Span,
)
from purtree.kernels.lines import append, count_known, find_groups, line_of, reach, weigh
from purtree.kernels.losses import add_losses
from purtree.support.arrays import Array, Floats


@inline
def search(a: Arrays, s: Scratch, columns: Array, node: Span) -> None:
    """Leave each column's best split in its record. By plain gain, nothing beats a perfect one."""
    plain, settled = not (a.plan.ratio or a.plan.penalty or a.plan.share or a.plan.quinlan), False
    for c in columns:
        best = a.columns[c]
        best.gain, best.perfect, best.missing, best.children = -math.inf, False, -1, 2
        if not settled:
            _search_column(a, s, c, node)
            settled = plain and best.perfect


@inline
def _search_column(a: Arrays, s: Scratch, c: int, node: Span) -> None:
    best = a.columns[c]
    line, records = line_of(a, s, c, node)
    known = count_known(line)
    gap_weight = 0.0
    if a.plan.share:
        line, gap_weight = line[:known], weigh(line[known:], records)
    if known == 0 or line[0] ^ line[len(line) - 1] <= LOW:
        return
    least = _least(a, c, line, records)
    groups = find_groups(line, s.starts) if best.levels else 0
    if a.plan.multiway and groups - (known < len(line)) > 1:
        _split_all_ways(a, s, c, node, line, records, known, groups, least)
        bits = groups - 2.0
    else:
        bits = _split_in_two(a, s, c, node, line, records, known, groups, least)
    best.information += _information(gap_weight, node.weight)
    # C4.5 charges thresholds alone, and counts rows by their weights.
    if a.plan.quinlan and not groups:
        best.gain -= bits * len(a.y)
    elif a.plan.penalty:
        best.gain -= a.plan.penalty * bits * len(a.y) * node.weight / (node.stop - node.start)
    else:
        return
    if best.gain <= best.tolerance:
        best.gain = -math.inf


@inline
def _split_in_two(
    a: Arrays,
    s: Scratch,
    c: int,
    node: Span,
    line: Array,
    records: Floats,
    known: int,
    groups: int,
    least: Least,
) -> float:
    """Try each order of the line. The result is the number of bits that it takes to name a cut."""
    best, bits = a.columns[c], 0.0
    gaps = len(line) - known
    for trial in range(count_orders(groups, len(s.direction)) if groups else 1 + (gaps > 0)):
        order = s.line[: len(line)] if groups or trial else line
        if groups:
            arrange(a, s, line, records, groups, trial)
        elif trial:
            append(order, append(order, EMPTY, line[known:]), line[:known])
        first = reach(order, records, least, FORWARD)
        if trial and not groups:  # The first trial has parted the missing rows from the others.
            first = max(first, gaps + 1)
        last = len(order) - reach(order, records, least, BACKWARD)
        cut, gain, loss, best.tolerance = best_cut(a, s, c, node, order, records, first, last)
        if cut and _improves(a, c, order, cut, gain, groups):
            _note_cut(a, s, c, order, cut, known, groups, trial)
            best.gain, best.perfect = gain, loss <= 1e-3 * best.tolerance and not least.in_cells
            if a.plan.ratio:
                best.information = _information(weigh(order[:cut], records), node.weight)
                best.information += _information(weigh(order[cut:], records), node.weight)
            if a.plan.quinlan or a.plan.penalty:
                bits = (
                    _subset_bits(groups) if groups else math.log2(count_cuts(s.losses, first, last))
                )
        if groups and not trial and _means_suffice(a, order, first, last):
            break
    return bits


@inline
def _least(a: Arrays, c: int, line: Array, records: Floats) -> Least:
    """C4.5 counts weight rather than rows, and asks more of a threshold in a large node."""
    rows, weight = a.plan.least_rows, a.plan.least_weight
    if a.plan.quinlan:
        tenth = 0.0 if a.columns[c].levels else 0.1 * weigh(line, records) / a.plan.classes
        rows, weight = 0.0, max(weight, max(rows, min(tenth, 25.0)) - QUINLAN_EPSILON)
    return Least(rows, weight, a.bin_counts[c] > 0)


@inline
def _means_suffice(a: Arrays, order: Array, first: int, last: int) -> bool:
    """Whether the order of the means must hold the best subset: no limit may bar a cut of it."""
    one_axis = len(a.y) == 1 and a.plan.classes <= 2 and a.plan.method != ABSOLUTE
    if not one_axis or a.plan.monotonic or first > last:
        return False
    return bool(order[0] ^ order[first - 1] <= LOW and order[last] ^ order[len(order) - 1] <= LOW)


@inline
def _improves(a: Arrays, c: int, order: Array, cut: int, gain: float, groups: int) -> bool:
    """Whether a cut beats the best so far, or ties with it at a lower threshold."""
    best, key = a.columns[c], order[cut - 1] >> HALF
    if gain > best.gain + best.tolerance:
        return True
    tied = gain >= best.gain - best.tolerance
    return bool(tied and not groups and a.x[c, key] < a.x[c, best.low])


@inline
def _note_cut(
    a: Arrays, s: Scratch, c: int, order: Array, cut: int, known: int, groups: int, trial: int
) -> None:
    best = a.columns[c]
    if not groups:
        best.low, best.high = order[cut - 1] >> HALF, order[cut] >> HALF
        best.missing = -1 if known == len(order) else 1 - trial
        return
    for level in range(best.levels):
        a.sides[best.offset + level] = -1
    at = 0
    for place in range(groups):
        key, g = order[at] >> HALF, np.int64(s.ranking[place])
        if key == MISSING:
            best.missing = at >= cut
        else:
            a.sides[best.offset + int(a.x[c, key])] = at >= cut
        at += s.starts[g + 1] - s.starts[g]


@step
def _split_all_ways(
    a: Arrays,
    s: Scratch,
    c: int,
    node: Span,
    line: Array,
    records: Floats,
    known: int,
    groups: int,
    least: Least,
) -> None:
    """A branch for each category. Missing rows, unless they are shared, try each in turn."""
    best, gaps = a.columns[c], int(known < len(line))
    whole = _loss(a, s, line, records, node.start)
    best.tolerance, best.information, best.children = tolerance_of(a, node, whole), 0.0, best.levels
    for level in range(best.levels):
        a.sides[best.offset + level] = level
    gain, small, last_small = whole, 0, 0
    for g in range(groups - gaps):
        group = line[s.starts[g] : s.starts[g + 1]]
        s.scores[g] = _loss(a, s, group, records, node.start)
        gain -= s.scores[g]
        best.information += _information(weigh(group, records), node.weight)
        if reach(group, records, least, FORWARD) > len(group):
            small, last_small = small + 1, g
    spare = groups - gaps - 2 if a.plan.quinlan else 0
    if not gaps:
        best.gain = gain if small <= spare else -math.inf
        return
    information = best.information
    for g in range(groups - 1):
        group = line[s.starts[g] : s.starts[g + 1]]
        host = s.line[: append(s.line, append(s.line, EMPTY, group), line[known:])]
        filled = g == last_small and reach(host, records, least, FORWARD) <= len(host)
        hosted = gain + s.scores[g] - _loss(a, s, host, records, node.start)
        if small - filled <= spare and hosted > best.gain + best.tolerance:
            best.gain, best.missing = hosted, int(a.x[c, group[0] >> HALF])
            best.information = information - _information(weigh(group, records), node.weight)
            best.information += _information(weigh(host, records), node.weight)


@step
def _loss(a: Arrays, s: Scratch, line: Array, records: Floats, start: int) -> float:
    return add_losses(a, s, line, records, start, ONE_WAY)


@step
def _subset_bits(groups: int) -> float:
    """log₂ of the number of ways to part the groups in two."""
    return groups - 1 + math.log2(1 - 2.0 ** (1 - groups))


@step
def _information(weight: float, total: float) -> float:
    return weight * math.log2(total / weight) if weight else 0.0


@inline
def choose_column(a: Arrays, attributes: Array, node: Span) -> int:
    """The first column of the best score, or -1 if none can be split."""
    floor = total = counted = 0.0
    for c in attributes:
        if a.columns[c].gain > -math.inf and a.columns[c].averaged:
            total, counted = total + a.columns[c].gain, counted + 1
    if a.plan.ratio:
        floor = total / counted - (1e-3 * node.weight if a.plan.quinlan else 0.0)
    winner, to_beat = -1, QUINLAN_EPSILON if a.plan.quinlan else -math.inf
    for c in attributes:
        best = a.columns[c]
        if best.gain > -math.inf and (not a.plan.ratio or best.gain >= floor - best.tolerance):
            divisor = best.information if a.plan.ratio else node.weight
            if best.gain / divisor > to_beat:
                margin = QUINLAN_EPSILON if a.plan.quinlan else best.tolerance / divisor
                winner, to_beat = c, best.gain / divisor + margin
    return winner
