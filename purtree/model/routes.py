"""A tree's tests as arrays, for the compiled walk. Nodes keep their places in the node table.

A *step* moves a row on from a node. Without a value, the row goes to `missing[node]`. Otherwise
it goes to the next node if its code is below the step's `limit`, and to the step's `other` if not.
Where the limit is NaN, the test has several, which are `pieces[starts[node] : starts[node + 1]]`.

A step from a leaf leads back to it. So does one from a *halt*: a further node for each split
that blends, where a row without a value waits to be divided. After the halts come the steps of
compound tests, one for each comparison.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, repeat

import numpy as np
from attrs import frozen

from purtree.model.column import Column
from purtree.model.conditions import Condition, Pieces, Within
from purtree.model.nodes import Node, Split
from purtree.model.tests import Compound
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
    pieces: dict[int, list[tuple[float, int, int]]] = {}

    def lay(at: int, name: str, step: Pieces, below: Sequence[int], missing: int) -> None:
        (limits, sides), place, pinned[at] = step, columns[name][0], below[missing]
        if len(limits) == 1 and below[sides[0]] == at + 1:
            steps[at] = limits[0], place, below[sides[1]]
        else:
            steps[at] = math.nan, place, 0 if at else 1
            pieces[at] = list(zip([-math.inf, *limits], repeat(0), [below[side] for side in sides]))

    def ask(at: int, condition: Condition, yes: int, no: int) -> None:
        if isinstance(condition, Within):
            lay(
                at,
                condition.column.name,
                condition.pieces(),
                (yes, no),
                1 - condition.domain.missing,
            )
            return
        for part in condition.parts[:-1]:
            steps.append(steps[0])
            pinned.append(onward := len(pinned))
            ask(at, part, *((yes, onward) if condition.either else (onward, no)))
            at = onward
        ask(at, condition.parts[-1], yes, no)

    for i, split in splits.items():
        if isinstance(test := split.test, Compound):
            ask(i, test.condition, *children[i])
        else:
            lay(i, test.column, test.pieces(columns[test.column][1]), children[i], split.fallback)
    missing, counts = np.array(pinned, np.uint32), np.zeros(len(steps) + 1, np.int64)
    missing[list(halts)] = range(len(nodes), size)
    counts[[at + 1 for at in pieces]] = list(map(len, pieces.values()))
    is_end = np.ones(len(steps), bool)
    is_end[list(splits)] = False
    fans = [[p for p in zip(children[i], halts[i], strict=True) if p[1]] for i in halts]
    return Routes(
        steps=sealed(steps, STEP),
        missing=sealed(missing, np.uint32),
        pinned=sealed(pinned, np.uint32),
        starts=sealed(counts.cumsum(), np.uint64),
        pieces=sealed([piece for at in sorted(pieces) for piece in pieces[at]], STEP),
        ends=sealed(is_end.cumsum() - 1, np.int64),
        fans=sealed(list(accumulate(map(len, fans), initial=0)), np.int64),
        onward=sealed([child for fan in fans for child, _ in fan], np.int64),
        shares=sealed([share for fan in fans for _, share in fan], np.float64),
    )
