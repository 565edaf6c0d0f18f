"""The arrays that kernels share. An entry of a line is `key << 32 | position`.

The position finds the row's record. The key is the number of some row with the same value, so
equal keys mean equal values, and `x[column, key]` is that value.
"""

from typing import NamedTuple, cast

import numpy as np

from purtree.support.arrays import Array, Floats

U = np.uint64
"""An index of this type spares Numba the check for a negative one."""

ONE, HALF, LOW = U(1), U(32), U(0xFFFFFFFF)
MISSING = LOW
"""The key of a missing value."""

# Numba compiles a function again for each plain integer that it is passed, but not for these.
NONE, EMPTY, FORWARD, BACKWARD, ONE_WAY, BOTH_WAYS = cast(list[int], np.array([-1, 0, 1, -1, 1, 2]))

AHEAD = 48
"""How many entries ahead a scattered read is announced to the processor."""

MAX_BINS = 255
MAX_CELLS = 512
SLOTS = 2048
QUINLAN_EPSILON = 1e-6

# How loss is measured. Gini on two classes is twice the squared error of a 0/1 target.
GINI, ENTROPY, SQUARES, ABSOLUTE = range(4)

# What a column's codes count: anything, levels or days, microseconds.
REAL, WHOLE, TIME = range(3)

# The phases of the work. Threads share out the columns in INDEX, SEARCH and PARTITION.
INDEX, SEARCH, CHOOSE, PARTITION, SUMMARIZE = 1, 2, 4, 8, 16

# A row of `Arrays.branches`. The scale is 0 for a pure node. Each target's figures follow.
STOP, WEIGHT, SCALE, FIGURES = range(4)


class Plan(NamedTuple):
    """A recipe, as the kernels see it."""

    method: int
    classes: int  # The most that any target has; 0 for numbers.
    most_bins: int
    unit: float  # Weights are divided by this power of two, so that nothing overflows.
    least_rows: float  # In a branch.
    least_weight: float
    penalty: float
    ratio: bool
    multiway: bool
    share: bool
    quinlan: bool
    monotonic: bool


COLUMN = np.dtype(
    [
        ("levels", "i8"),  # 0 unless the column holds unordered categories.
        ("offset", "i8"),  # Where those start in `Arrays.sides`.
        ("direction", "i8"),  # The monotonic constraint, or 0.
        ("kind", "i8"),
        ("averaged", "?"),  # Whether its gain counts towards the average.
        # Its best split at the node that was searched last:
        ("gain", "f8"),  # The fall in total loss; -inf if there is no split.
        ("tolerance", "f8"),
        ("perfect", "?"),  # Whether it leaves no loss at all.
        ("information", "f8"),  # The node's weight times the intrinsic value.
        ("low", "u8"),  # The keys on either side of a cut.
        ("high", "u8"),
        ("missing", "i8"),  # The branch learned for missing values, or -1.
        ("children", "i8"),
    ],
    align=True,
)


class Arrays(NamedTuple):
    """One table, as the kernels see it."""

    x: Floats
    y: Floats
    weights: Floats
    rows: Array  # The row at each position.
    records: Floats  # The weight, each target's class or deviation, and perhaps each one's rank.
    lines: Array  # One for each input and, under absolute error, for each target.
    bins: Array  # For columns without a line: each row's bin,
    bin_lines: Array  # the bins in order, as `key << 32 | bin`,
    bin_counts: Array  # and how many there are. 0 for the other columns.
    ranked: Floats  # Under absolute error: each target's weights and deviations, in order.
    xlogx: Floats  # x·log₂ x for each whole x, if every weight is whole.
    # The rest are common to all the tables of one tree.
    plan: Plan
    columns: Array  # A COLUMN record for each input.
    sides: Array  # Each category's branch in its column's best split; -1 if it has no rows.
    moves: Array  # For each position: `child << 32 | new position`.
    branches: Floats  # The children of the node that was divided last.


class Scratch(NamedTuple):
    """One thread's working space."""

    gathered: Floats  # A line's weights and targets.
    losses: Floats
    line: Array
    cells: Floats  # Records with one more field: how many rows each stands for.
    cell_line: Array
    tallies: Floats  # Two running figures for each class.
    present: Array  # A set of ranks, as bits.
    starts: Array  # Where each category, or each child, begins.
    ranking: Array
    scores: Floats
    direction: Floats
    slots: Array  # A hash table of a column's values, or a radix sort's counts.


class Span(NamedTuple):
    """A node: its positions, its weight, and the bounds that monotonic constraints put on it."""

    start: int
    stop: int
    weight: float
    lower: float
    upper: float


class Least(NamedTuple):
    """The smallest branch, and whether its rows are to be counted from cells."""

    rows: float
    weight: float
    in_cells: bool


Choice = tuple[int, float, int, int, bool, int]
"""The chosen column or -1, its threshold, the branch learned for missing values or -1, the
heaviest branch, whether any rows are to be shared, and the number of branches."""
