"""The arrays and constants that the kernels share with their callers. It imports no Numba."""

from typing import NamedTuple

import numpy as np

from purtree.support.arrays import Array, Floats

unsigned = np.uint64
"""An index of this type spares Numba the check for a negative one."""

AHEAD = 48
"""How many entries ahead a scattered read is announced to the processor."""
MAX_BINS = 255
MAX_CELLS = 512
SLOTS = 2048
QUINLAN_EPSILON = 1e-6

# How loss is measured: the first four by class. Gini on two classes is twice the squared error of
# a 0/1 target, and is searched as that.
GINI, ENTROPY, MISCLASSIFICATION, CALLBACK, SQUARES, ABSOLUTE, POISSON = range(7)

# What a column's codes count: anything, levels or days, microseconds.
REAL, WHOLE, TIME = range(3)

# The phases of dividing a node. Threads share out the columns in SORT, SEARCH and PARTITION.
SORT, SEARCH, CHOOSE, PARTITION, SUMMARIZE = 1, 2, 4, 8, 16

# The figures of some rows: where their positions stop, their weight, the scale of their targets
# (0 if they all have one outcome), and whether they agree on every input. Each target's follow.
STOP, WEIGHT, SCALE, UNIFORM, TARGETS = range(5)


class Settings(NamedTuple):
    """A recipe, as the kernels see it."""

    method: int
    classes: int  # The most that any target has; 0 for numbers.
    unit: float  # Weights are divided by this power of two, so that nothing overflows.
    most_bins: int = 0
    least_rows: float = 0.0  # In a branch.
    least_weight: float = 0.0
    penalty: float = 0.0
    ratio: bool = False
    multiway: bool = False
    share: bool = False
    quinlan: bool = False
    monotonic: bool = False
    callback: int = 0  # The address of a user's criterion.


COLUMN = np.dtype(
    [
        ("levels", "i8"),  # 0 unless the column holds unordered categories.
        ("offset", "i8"),  # Where those start in `Space.sides`.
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


class Scratch(NamedTuple):
    """One thread's working space."""

    gathered: Floats  # An order's weights and targets.
    losses: Floats
    order: Array
    cells: Floats  # Records with one more field: how many rows each stands for.
    cell_order: Array
    tallies: Floats  # Two running figures for each class.
    present: Array  # A set of ranks, as bits.
    starts: Array  # Where each category, or each child, begins.
    ranking: Array
    scores: Floats
    direction: Floats
    slots: Array  # A hash table of a column's values, or a radix sort's counts.


class Space(NamedTuple):
    """Some rows, laid out for one thread's search."""

    x: Floats
    y: Floats
    weights: Floats
    rows: Array  # The row at each position.
    records: Floats  # The weight, each target's class or deviation, and perhaps each one's rank.
    orders: Array  # One for each input and, under absolute error, for each target.
    bins: Array  # For columns without an order: each row's bin,
    bin_orders: Array  # an entry for each bin, in order,
    bin_counts: Array  # and how many bins there are. 0 for the other columns.
    ranked: Floats  # Under absolute error: each target's weights and deviations, in order.
    xlogx: Floats  # x·log₂ x for each whole x, if every weight is whole.
    # The rest are common to all the spaces of one tree.
    settings: Settings
    columns: Array  # A COLUMN record for each input.
    sides: Array  # Each category's branch in its column's best split; -1 if it has no rows.
    moves: Array  # For each position: an entry of its child and its new position.
    branches: Floats  # The figures of each child of the node that was divided last.
    scratch: Scratch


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


Choice = tuple[int, float, float, int, int, bool, int]
"""The chosen column or -1, its threshold, its gain, the branch learned for missing values or -1,
the heaviest branch, whether any rows are to be shared, and the number of branches."""
