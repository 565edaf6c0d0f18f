"""Which leaves of one tree share a row with which leaves of another.

The first tree's leaves go down the second tree together, so that the work grows with the number
of overlaps and not of pairs. To test many at once, each column is cut into the atoms that the
first tree tells apart, and a domain becomes an integer with a bit for each atom that it touches.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from purtree.model.domains import BOTTOM, TOP, Categories, Domain, Intervals
from purtree.model.nodes import Leaf, Node, Split, descend
from purtree.model.regions import Region, is_empty, narrow
from purtree.support.arrays import Array, Ints

Divide: TypeAlias = Callable[[Split], Sequence[Domain]]
"""The values that go to each of a split's children."""


def leaf_regions(root: Node, divide: Divide) -> list[Region]:
    """The region of each leaf, in order."""

    def hand_down(split: Split, region: Region) -> list[Region]:
        return [narrow(region, split.test.column, domain) for domain in divide(split)]

    whole: Region = {}
    return [region for node, region in descend(root, whole, hand_down) if isinstance(node, Leaf)]


def overlaps(regions: Sequence[Region], root: Node, divide: Divide) -> Iterator[Ints]:
    """For each leaf under `root`, in order, the places of the `regions` that overlap its own."""

    @cache
    def atoms(column: str) -> tuple[list[int], Array]:
        domains = [region.get(column) for region in regions]
        distinct = {id(domain): domain for domain in domains if domain is not None}
        cuts = [each.cuts for each in distinct.values() if isinstance(each, Intervals)]
        places = sorted({cut.place for each in [(BOTTOM, TOP), *cuts] for cut in each})
        bits = {key: _bits(domain, places) for key, domain in distinct.items()}
        return places, np.array([bits.get(id(domain), -1) for domain in domains], dtype=object)

    def hand_down(split: Split, state: tuple[Region, Ints]) -> Iterator[tuple[Region, Ints]]:
        (region, alive), column = state, split.test.column
        places, bits = atoms(column)
        for domain in divide(split):
            inner = narrow(region, column, domain)
            if inner[column] == region.get(column):
                yield region, alive
            else:
                yield inner, alive[(bits[alive] & _bits(inner[column], places)).astype(bool)]

    whole: tuple[Region, Ints] = {}, np.flatnonzero([not is_empty(each) for each in regions])
    return (alive for node, (_, alive) in descend(root, whole, hand_down) if isinstance(node, Leaf))


def _bits(domain: Domain, places: Sequence[int]) -> int:
    """Bit 0 is the missing value; the others are categories, or the gaps between `places`."""
    if isinstance(domain, Categories):
        return domain.missing + sum(2 << code for code in domain.codes)
    bits = int(domain.missing)
    for low, high in domain.spans:
        bits |= (2 << bisect_left(places, high.place)) - (1 << bisect_right(places, low.place))
    return bits
