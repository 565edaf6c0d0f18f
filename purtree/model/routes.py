"""A tree's tests as arrays, for the compiled walk. Nodes keep their places in the node table.

A *step* moves a row on from a node. Without a value, the row goes to `missing[node]`. Otherwise
it goes to the next node if its code is below the step's `limit`, and to the step's `other` if not.
Where the limit is NaN, the test has several, which are `pieces[starts[node] : starts[node + 1]]`.

A step from a leaf leads back to it. So does one from a *halt*: a further node for each split
that blends, where a row without a value waits to be divided.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, repeat

import numpy as np
from attrs import frozen

from purtree.model.nodes import Node, Split
from purtree.model.schema import Column
from purtree.support.arrays import Array, Floats, Ints, sealed

STEP = np.dtype([("limit", np.float64), ("column", np.uint32), ("other", np.uint32)], align=True)


@frozen(eq=False, kw_only=True)
class Routes:
    """The arrays for a walk.

    Attributes:
        pinned: as `missing`, but down the heaviest branch where the split would blend.
        ends: for a leaf, its index among the leaves; for a halt, `n_leaves` plus its number.
        fans: halt h sends its rows on to `onward[fans[h] : fans[h + 1]]`, in those `shares`.
    """

    steps: Array
    missing: Array
    pinned: Array
    starts: Array
    pieces: Array
    ends: Ints
    fans: Ints
    onward: Ints
    shares: Floats


def lay_routes(
    nodes: Sequence[Node], children: Sequence[Sequence[int]], tested: Sequence[Column]
) -> Routes:
    """The routes through some nodes, given each one's children's places and the tested columns."""
    columns = {column.name: (place, column) for place, column in enumerate(tested)}
    splits = {i: node for i, node in enumerate(nodes) if isinstance(node, Split)}
    halts = {i: split.shares for i, split in splits.items() if split.missing is None}
    size = len(nodes) + len(halts)
    steps, pinned = [(-math.inf, 0, i) for i in range(size)], list(range(size))
    pieces: list[tuple[float, int, int]] = []
    counts = [0] * size
    for i, split in splits.items():
        place, column = columns[split.test.column]
        (limits, sides), below = split.test.pieces(column), children[i]
        pinned[i] = below[split.fallback]
        if len(limits) == 1 and sides[0] == 0:
            steps[i] = limits[0], place, below[sides[1]]
        else:
            steps[i], counts[i] = (math.nan, place, 0 if i else 1), len(sides)
            pieces += zip([-math.inf, *limits], repeat(0), [below[side] for side in sides])
    missing = np.array(pinned, np.uint32)
    missing[list(halts)] = range(len(nodes), size)
    is_end = np.ones(size, bool)
    is_end[list(splits)] = False
    fans = [[p for p in zip(children[i], halts[i], strict=True) if p[1]] for i in halts]
    return Routes(
        steps=sealed(steps, STEP),
        missing=sealed(missing, np.uint32),
        pinned=sealed(pinned, np.uint32),
        starts=sealed(list(accumulate(counts, initial=0)), np.uint64),
        pieces=sealed(pieces, STEP),
        ends=sealed(is_end.cumsum() - 1, np.int64),
        fans=sealed(list(accumulate(map(len, fans), initial=0)), np.int64),
        onward=sealed([child for fan in fans for child, _ in fan], np.int64),
        shares=sealed([share for fan in fans for _, share in fan], np.float64),
    )
