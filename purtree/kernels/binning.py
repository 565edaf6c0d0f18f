"""Each column is made ready once: binned if it has few values, and sorted if not."""

from typing import Any

import numpy as np

from purtree.kernels.jit import step
from purtree.kernels.layout import HALF, LOW, MISSING, SLOTS, Arrays, Scratch, U
from purtree.kernels.sorting import sort_column, sortable
from purtree.support.arrays import Array, Floats

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@step
def index_column(a: Arrays, s: Scratch, c: int) -> None:
    """Prepare input c or, past the inputs, a target."""
    is_input = c < len(a.x)
    values = a.x[c] if is_input else a.y[c - len(a.x)]
    room = min(a.plan.most_bins, len(values) // 8) if is_input else 0
    a.bin_counts[c] = _bin(values, a.bins[c], a.bin_lines[c, :room], s.slots) if room else 0
    if not a.bin_counts[c]:
        sort_column(values, a.lines[c], s.line, s.slots)


@step
def _bin(values: Floats, bins: Array, bin_line: Array, slots: Array) -> int:
    """Give each distinct value a bin. The number of bins, or 0 if `bin_line` is too short."""
    size = min(SLOTS, 16 * len(bin_line))
    for i in range(size):
        slots[i] = 0
    used = 0
    for row in range(len(values)):
        word = sortable(values[row])
        slot = np.int64(((word ^ word >> HALF) * GOLDEN >> HALF) * U(size) >> HALF)
        while slots[U(slot)] != word:
            if slots[slot]:
                slot = (slot + 1) % size
            elif used == len(bin_line):
                return 0
            else:
                slots[slot], slots[SLOTS + slot] = word, used
                bin_line[used] = (MISSING if np.isnan(values[row]) else U(row)) << HALF | U(used)
                used += 1
        bins[row] = slots[U(SLOTS + slot)]
    for end in range(1, used):
        entry, place = bin_line[end], end
        while place and _word(values, bin_line[place - 1]) > _word(values, entry):
            bin_line[place] = bin_line[place - 1]
            place -= 1
        bin_line[place] = entry
    return used


@step
def _word(values: Floats, entry: Any) -> Any:
    return sortable(np.nan if entry >> HALF == MISSING else values[entry >> HALF & LOW])
