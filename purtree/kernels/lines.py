"""A column's line at one node, and small measurements along it."""

import numpy as np

from purtree.kernels.jit import inline, step
from purtree.kernels.layout import (
    HALF,
    LOW,
    MISSING,
    SQUARES,
    Arrays,
    Least,
    Scratch,
    Span,
    U,
)
from purtree.support.arrays import Array, Floats


@inline
def line_of(a: Arrays, s: Scratch, c: int, node: Span) -> tuple[Array, Floats]:
    """The line of column c, and the records that it points to."""
    bins = a.bin_counts[c]
    if not bins:
        return a.lines[c, node.start : node.stop], a.records
    classes = 0 if a.plan.method == SQUARES else a.plan.classes
    rows, records = a.rows[node.start : node.stop], a.records[node.start : node.stop]
    size = _count(a.bins[c], rows, records, classes, a.bin_lines[c, :bins], s.cells, s.cell_line)
    return s.cell_line[:size], s.cells


@step
def _count(
    bins: Array,
    rows: Array,
    records: Floats,
    classes: int,
    bin_line: Array,
    cells: Floats,
    line: Array,
) -> int:
    """Pool rows into a cell for each bin and class, and line up the cells that have any."""
    width = max(classes, 1)
    for cell in range(len(bin_line) * width):
        cells[cell, 0] = cells[cell, 1] = cells[cell, 2] = 0.0
    for i in range(len(rows)):
        w, y = records[i, 0], records[i, 1]
        at = U(bins[rows[i]] * width + (np.int64(y) if classes else 0))
        cells[at, 0] += w
        cells[at, 1] += w * y
        cells[at, 2] += 1.0
    size = 0
    for entry in bin_line:
        for k in range(width):
            at = (entry & LOW) * U(width) + U(k)
            line[U(size)] = entry & ~LOW | at
            cells[at, 1] = k if classes else cells[at, 1] / cells[at, 0]
            size += cells[at, 2] > 0
    return size


@step
def count_known(line: Array) -> int:
    """How many entries come before the missing ones."""
    known = len(line)
    while known and line[known - 1] >> HALF == MISSING:
        known -= 1
    return known


@step
def weigh(line: Array, records: Floats) -> float:
    """The weight of some entries."""
    weight = 0.0
    for entry in line:
        weight += records[entry & LOW, 0]
    return weight


@step
def reach(line: Array, records: Floats, least: Least, stride: int) -> int:
    """How many entries, from one end, make a large enough branch; too many if none do."""
    i, rows, weight = 0 if stride > 0 else len(line) - 1, 0.0, 0.0
    for taken in range(1, len(line) + 1):
        weight += records[line[i] & LOW, 0]
        rows += records[line[i] & LOW, 2] if least.in_cells else 1.0
        if rows >= least.rows and weight >= least.weight:
            return taken
        i += stride
    return len(line) + 1


@step
def find_groups(line: Array, starts: Array) -> int:
    """The number of runs of one key. Run g is `line[starts[g] : starts[g + 1]]`."""
    starts[0], groups = 0, 1
    for i in range(1, len(line)):
        starts[U(groups)] = i
        groups += line[i] >> HALF != line[i - 1] >> HALF
    starts[groups] = len(line)
    return groups


@step
def append(line: Array, size: int, entries: Array) -> int:
    """Copy entries to the end of `line[:size]`, and give its new size."""
    for i in range(len(entries)):
        line[U(size + i)] = entries[i]
    return size + len(entries)
