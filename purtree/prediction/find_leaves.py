"""Rows of codes find their leaves."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from attrs import field, frozen

from purtree.model.node_table import NodeTable
from purtree.model.tree import Tree
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.threads import thread_count

_CHUNK = 2**15
_MOST_PIECES = 2**22
_MOST_STREAMS = 64
_CACHE, _CACHE_LINE, _WIDEST_ROW = 2**23, 64, 256  # In bytes.


def _one_width(columns: Sequence[Array]) -> Sequence[Array]:
    """The columns as they are if all are float32, and otherwise as float64."""
    if all(column.dtype == np.float32 for column in columns):
        return columns
    return [column.astype(np.float64, copy=False) for column in columns]


@frozen(eq=False)
class Codes:
    """An array, of any stride, for each tested column; and their length."""

    columns: Sequence[Array] = field(converter=_one_width)
    n_rows: int


@frozen(eq=False)
class Pieces:
    """Rows that were divided among leaves: piece i is `shares[i]` of row `owners[i]`."""

    owners: Ints
    leaves: Ints
    shares: Floats


def find_leaves(tree: Tree, x: Floats | Sequence[Floats]) -> Ints:
    """What `apply` gives, for the codes of every input, such as `Dataset.x`."""
    columns = [x[tree.schema.index(column.name)] for column in tree.table.tested]
    return find_ends(
        tree.table, Codes(columns, len(x[0]) if len(x) else np.shape(x)[1]), pinned=True, n_jobs=1
    )


def find_ends(table: NodeTable, codes: Codes, *, pinned: bool, n_jobs: int | None) -> Ints:
    """Where each row's walk ends: at a leaf or, unless blends are `pinned`, at a halt."""
    ends = np.empty(codes.n_rows, dtype=np.int64)
    advance = _walker(table, codes, pinned=pinned)

    def walk_chunk(start: int) -> None:
        at = ends[start : start + _CHUNK]
        at[:] = 0
        advance(np.arange(start, start + len(at)), at)

    _run(walk_chunk, range(0, codes.n_rows, _CHUNK), n_jobs)
    return ends


def share_out(table: NodeTable, codes: Codes, rows: Ints) -> Iterator[tuple[Ints, Pieces]]:
    """Share rows among the leaves, as C4.5 does: a few at a time, since each may reach them all.

    The owners of the pieces are places among the rows that come with them.
    """
    routes, n_leaves = table.routes, len(table.leaves)
    size = max(1, _MOST_PIECES // n_leaves)
    for start in range(0, len(rows), size):
        some, advance = rows[start : start + size], _walker(table, codes, pinned=False)
        owners, shares = np.arange(len(some)), np.ones(len(some))
        at, landed = np.zeros(len(some), dtype=np.int64), []
        while len(owners):
            ends = advance(some[owners], at)
            done = ends < n_leaves
            landed.append((owners[done], ends[done], shares[done]))
            halts = ends[~done] - n_leaves
            sizes = routes.fans[halts + 1] - routes.fans[halts]
            onward = np.arange(sizes.sum()) + (routes.fans[halts + 1] - sizes.cumsum()).repeat(
                sizes
            )
            owners, at = owners[~done].repeat(sizes), routes.onward[onward]
            shares = shares[~done].repeat(sizes) * routes.shares[onward]
        yield some, Pieces(*map(np.concatenate, zip(*landed, strict=True)))


def _walker(table: NodeTable, codes: Codes, *, pinned: bool) -> Callable[[Ints, Ints], Ints]:
    """The kernel, bound to `codes`. It reads them by address, so the caller must keep them."""
    if not table.tested:  # The root is leaf 0.
        return lambda rows, at: at
    from purtree.kernels.traversal import LANES, advance

    if [each.shape for each in codes.columns] != [(codes.n_rows,)] * len(table.tested):
        raise TypeError("Each tested column must have one code for each row.")
    spots = [(each.ctypes.data, each.strides[0]) for each in codes.columns]
    sources, width = np.array(spots, dtype=np.int64), codes.columns[0].itemsize
    streams = _streams(sources, width, codes.n_rows)

    routes = table.routes
    missing = routes.pinned if pinned else routes.missing
    arrays = routes.steps, missing, routes.starts, routes.pieces, routes.ends

    def walk(rows: Ints, at: Ints) -> Ints:
        lanes = np.empty((3, LANES), dtype=np.uint64)
        advance(arrays, sources, width == 4, streams, rows, at, lanes)
        return at

    return walk


def _streams(sources: Ints, width: int, n_rows: int) -> Ints:
    """What is worth fetching ahead: separate columns, or the start of each row of a large block."""
    start, stride = sources[0].tolist()
    if stride == width:
        return sources if len(sources) <= _MOST_STREAMS else sources[:0]
    offsets = range(0, min(stride, _WIDEST_ROW), _CACHE_LINE) if n_rows * stride > _CACHE else ()
    return np.array([(start + offset, stride) for offset in offsets], np.int64).reshape(-1, 2)


def _run(task: Callable[[int], None], starts: range, n_jobs: int | None) -> None:
    small = len(starts) < 4
    threads = 1 if small and n_jobs is None else thread_count(n_jobs)
    if small or threads == 1:
        for start in starts:
            task(start)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(task, starts))
