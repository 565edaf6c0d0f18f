"""Each column is made ready once: binned if it has few values, and sorted if not."""

from typing import Any

import numpy as np

from purtree.kernels.entries import MISSING, entry_of, key_of, position_of
from purtree.kernels.jit import step
from purtree.kernels.layout import SLOTS, SQUARES, Space, Span, unsigned
from purtree.kernels.sorting import sort_column, sortable
from purtree.support.arrays import Array, Floats

_GOLDEN_RATIO, _HALF_A_WORD = unsigned(0x9E3779B97F4A7C15), unsigned(32)


@step
def prepare_column(space: Space, c: int) -> None:
    """Bin or sort input c. Past the inputs, sort a target."""
    is_input, slots = c < len(space.x), space.scratch.slots
    values = space.x[c] if is_input else space.y[c - len(space.x)]
    room = min(space.settings.most_bins, len(values) // 8) if is_input else 0
    bins = _bin(values, space.bins[c], space.bin_orders[c, :room], slots) if room else 0
    space.bin_counts[c] = bins
    if not bins:
        sort_column(values, space.orders[c], space.scratch.order, slots)


@step
def _bin(values: Floats, bins: Array, bin_order: Array, slots: Array) -> int:
    """Give each distinct value a bin. The number of bins, or 0 if `bin_order` is too short."""
    size = min(SLOTS, 16 * len(bin_order))
    for i in range(size):
        slots[i] = 0
    used = 0
    for row in range(len(values)):
        word = sortable(values[row])
        hashed = (word ^ word >> _HALF_A_WORD) * _GOLDEN_RATIO >> _HALF_A_WORD
        slot = np.int64(hashed * unsigned(size) >> _HALF_A_WORD)
        while slots[unsigned(slot)] != word:
            if slots[slot]:
                slot = (slot + 1) % size
            elif used == len(bin_order):
                return 0
            else:
                slots[slot], slots[SLOTS + slot] = word, used
                key = MISSING if np.isnan(values[row]) else unsigned(row)
                bin_order[used] = entry_of(key, unsigned(used))
                used += 1
        bins[row] = slots[unsigned(SLOTS + slot)]
    for end in range(1, used):  # An insertion sort.
        entry, place = bin_order[end], end
        while place and _rank(values, bin_order[place - 1]) > _rank(values, entry):
            bin_order[place] = bin_order[place - 1]
            place -= 1
        bin_order[place] = entry
    return used


@step
def _rank(values: Floats, entry: Any) -> Any:
    return sortable(np.nan if key_of(entry) == MISSING else values[key_of(entry)])


@step
def order_at(space: Space, c: int, node: Span) -> tuple[Array, Floats]:
    """The order of column c at a node, and the records that it points to."""
    bins, scratch = space.bin_counts[c], space.scratch
    if not bins:
        return space.orders[c, node.start : node.stop], space.records
    classes = space.settings.classes if space.settings.method < SQUARES else 0
    width, cells, size = max(classes, 1), scratch.cells, 0
    for cell in range(bins * width):
        cells[cell, 0] = cells[cell, 1] = cells[cell, 2] = 0.0
    rows, records = space.rows[node.start : node.stop], space.records[node.start : node.stop]
    bin_of = space.bins[c]
    for i in range(len(rows)):
        w, y = records[i, 0], records[i, 1]
        at = unsigned(bin_of[rows[i]] * width + (np.int64(y) if classes else 0))
        cells[at, 0] += w
        cells[at, 1] += w * y
        cells[at, 2] += 1.0
    for entry in space.bin_orders[c, :bins]:
        for k in range(width):
            at = position_of(entry) * unsigned(width) + unsigned(k)
            scratch.cell_order[unsigned(size)] = entry_of(key_of(entry), at)
            cells[at, 1] = k if classes else cells[at, 1] / cells[at, 0]
            size += cells[at, 2] > 0
    return scratch.cell_order[:size], cells
