"""The compiled walk down a tree's `Routes`.

Sixteen rows are on their way at a time, in lanes, and take one step each in turn: no row then
waits for the memory that another needs, and no branch depends on a threshold. After a few rounds,
the rows that have arrived give up their lanes.

Columns are read where they lie, by address and stride. An array of either layout and the separate
columns of a data frame are then one type, and none is copied.
"""

from typing import Any

import numpy as np

from purtree.kernels.intrinsics import float32_at, float64_at, prefetch
from purtree.kernels.jit import kernel, step
from purtree.kernels.layout import unsigned
from purtree.support.arrays import Array, Ints

LANES = 16
_ROUNDS = 8
_AHEAD = 32
_ONE = unsigned(1)

Arrays = tuple[Array, Array, Array, Array, Ints]
"""The steps, missing, starts, pieces and ends of some `Routes`."""


@kernel
def advance(
    routes: Arrays,
    sources: Ints,
    narrow: bool,
    streams: Ints,
    rows: Ints,
    at: Ints,
    lanes: Array,
) -> None:
    """Walk each of `rows` from its node in `at`, and leave there the end that it comes to.

    `sources` holds the address and the stride of each column: of float32 if `narrow`, or else of
    float64. `streams` are like those, to be fetched ahead. `lanes` is scratch, 3 × `LANES`.
    """
    steps, _, _, _, ends = routes
    lane: Any
    fed = busy = fetched = 0
    while busy or fed < len(at):
        while busy < LANES and fed < len(at):
            lane, i = unsigned(busy), unsigned(fed)
            lanes[0, lane], lanes[1, lane], lanes[2, lane] = at[i], rows[i], i
            busy, fed = busy + 1, fed + 1
        while len(streams) and fetched < fed:
            for stream in range(len(streams)):
                prefetch(streams[stream, 0] + (rows[fetched] + _AHEAD) * streams[stream, 1])
            fetched += 8 if streams[0, 1] <= 8 else 1
        for _ in range(_ROUNDS):
            for lane in range(unsigned(busy)):
                node = lanes[0, lane]
                here = steps[node]
                spot = sources[here.column, 0] + np.int64(lanes[1, lane]) * sources[here.column, 1]
                code = float32_at(spot) if narrow else float64_at(spot)
                if code != code or here.limit != here.limit:
                    lanes[0, lane] = _look_up(routes, node, code)
                else:
                    onward = unsigned(-np.int64(code < here.limit))  # All ones, or none.
                    lanes[0, lane] = (node + _ONE) & onward | here.other & ~onward
        kept = 0
        for lane in range(unsigned(busy)):
            node, row, i, to = lanes[0, lane], lanes[1, lane], lanes[2, lane], unsigned(kept)
            lanes[0, to], lanes[1, to], lanes[2, to] = node, row, i
            at[i] = ends[node]
            kept += steps[node].other != node
        busy = kept


@step
def _look_up(routes: Arrays, node: Any, code: float) -> Any:
    """Where a missing value leads, or else the last piece that starts at or below a code."""
    _, missing, starts, pieces, _ = routes
    if code != code:
        return missing[node]
    start, size = starts[node], starts[node + _ONE] - starts[node]
    while size > _ONE:
        half = size >> _ONE
        start += half * unsigned(pieces[start + half].limit <= code)
        size -= half
    return pieces[start].other
