"""The entries of an order, and small measurements along one.

An entry is a key and a position in 64 bits. The position finds the row's record. The key is the
number of some row with the same value, so equal keys mean equal values, and `x[column, key]` is
that value.
"""

from typing import Any

from purtree.kernels.jit import step
from purtree.kernels.layout import Least, unsigned
from purtree.support.arrays import Array, Floats

_POSITION_BITS, _POSITION_MASK = unsigned(32), unsigned(2**32 - 1)
MISSING = _POSITION_MASK
"""The key of a missing value."""
FORWARD, BACKWARD = 1, -1


@step
def entry_of(key: Any, position: Any) -> Any:
    """An entry. Entries sort by their keys, and then by their positions."""
    return unsigned(key) << _POSITION_BITS | unsigned(position)


@step
def key_of(entry: Any) -> Any:
    """An entry's key."""
    return entry >> _POSITION_BITS


@step
def position_of(entry: Any) -> Any:
    """An entry's position."""
    return entry & _POSITION_MASK


@step
def same_key(entry: Any, other: Any) -> Any:
    """Whether two entries have the same value."""
    return entry ^ other <= _POSITION_MASK


@step
def count_known(order: Array) -> int:
    """How many entries come before the missing ones."""
    known = len(order)
    while known and key_of(order[known - 1]) == MISSING:
        known -= 1
    return known


@step
def weigh(order: Array, records: Floats) -> float:
    """The weight of some entries."""
    weight = 0.0
    for entry in order:
        weight += records[position_of(entry), 0]
    return weight


@step
def reach(order: Array, records: Floats, least: Least, stride: int) -> int:
    """How many entries, from one end, make a large enough branch; too many if none do."""
    i, rows, weight = 0 if stride == FORWARD else len(order) - 1, 0.0, 0.0
    for taken in range(1, len(order) + 1):
        at = position_of(order[i])
        weight += records[at, 0]
        rows += records[at, 2] if least.in_cells else 1.0
        if rows >= least.rows and weight >= least.weight:
            return taken
        i += stride
    return len(order) + 1


@step
def find_groups(order: Array, starts: Array) -> int:
    """The number of runs of one key. Run g is `order[starts[g] : starts[g + 1]]`."""
    starts[0], groups = 0, 1
    for i in range(1, len(order)):
        starts[unsigned(groups)] = i
        groups += not same_key(order[i], order[i - 1])
    starts[groups] = len(order)
    return groups


@step
def append(order: Array, size: int, entries: Array) -> int:
    """Copy entries to the end of `order[:size]`, and give its new size."""
    for i in range(len(entries)):
        order[unsigned(size + i)] = entries[i]
    return size + len(entries)
