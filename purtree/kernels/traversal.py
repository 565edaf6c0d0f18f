"""The compiled walk down a `Plan`.

Sixteen rows are on their way at a time, in lanes, and take one step each in turn: no row then
waits for the memory that another needs, and no branch depends on a threshold. After a few rounds,
the rows that have arrived give up their lanes.

Columns are read where they lie, by address and stride. An array of either layout and the separate
columns of a data frame are then one type, and none is copied. Indices are unsigned, which spares
the check for negative ones.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from purtree.kernels.jit import kernel, prefetch
from purtree.support.arrays import Array, Ints

LANES = 16
_ROUNDS = 8
_AHEAD = 32


def _reader(kind: Any) -> Any:
    """A function, for kernels, that reads the float of this kind at an address."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(types.CPointer(kind)))
        return context.cast(builder, builder.load(pointer, align=1), kind, types.float64)

    return intrinsic(lambda context, address: (types.float64(types.int64), emit))


_float64_at, _float32_at = _reader(types.float64), _reader(types.float32)


@kernel
def advance(
    steps: Array,
    links: Array,
    ends: Ints,
    sources: Ints,
    narrow: bool,
    streams: int,
    rows: Ints,
    at: Ints,
    lanes: Array,
) -> None:
    """Walk each of `rows` from its node in `at`, and leave there the end that it comes to.

    `sources` holds the address and the stride of each column: of float32 if `narrow`, or else of
    float64. The first `streams` of them are fetched ahead. `lanes` is scratch, 3 × `LANES`.
    """
    lane: Any
    fed = busy = fetched = 0
    while busy or fed < len(at):
        while busy < LANES and fed < len(at):
            lane, i = np.uint64(busy), np.uint64(fed)
            lanes[0, lane], lanes[1, lane], lanes[2, lane] = at[i], rows[i], i
            busy, fed = busy + 1, fed + 1
        while fetched < fed:
            for column in range(streams):
                prefetch(sources[column, 0] + (rows[fetched] + _AHEAD) * sources[column, 1])
            fetched += 8
        for _ in range(_ROUNDS):
            for lane in range(np.uint64(busy)):
                node = lanes[0, lane]
                step = steps[node]
                spot = sources[step.column, 0] + np.int64(lanes[1, lane]) * sources[step.column, 1]
                code = _float32_at(spot) if narrow else _float64_at(spot)
                if code != code or step.limit != step.limit:
                    lanes[0, lane] = links[node if code != code else step.first + np.uint64(code)]
                else:
                    lanes[0, lane] = step.first + np.uint32(code > step.limit)
        kept = 0
        for lane in range(np.uint64(busy)):
            node, row, i, to = lanes[0, lane], lanes[1, lane], lanes[2, lane], np.uint64(kept)
            lanes[0, to], lanes[1, to], lanes[2, to] = node, row, i
            at[i] = ends[node]
            kept += steps[node].first != node
        busy = kept
