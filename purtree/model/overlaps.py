"""Which of some regions share a row with each leaf of a tree.

The regions go down the tree together, and each branch keeps those that meet it. So the work grows
with the number of overlaps, and not of pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from purtree.model.domains import Categories, Domain
from purtree.model.nodes import Leaf, Node, Split, descend
from purtree.model.regions import Region
from purtree.support.arrays import Ints

Divide: TypeAlias = Callable[[Split, Region], Sequence[Region]]
"""The part of a region that goes to each of a split's children."""
_Filter: TypeAlias = Callable[[Ints, Any], Ints]
"""Of some places among the regions, those whose domain meets a given one."""


def overlaps(regions: Sequence[Region], root: Node, divide: Divide) -> Iterator[Ints]:
    """For each leaf under `root`, in order, the places of the `regions` whose bounds meet it."""
    whole = Region(regions[0].schema)

    @cache
    def filter_by(name: str) -> _Filter:
        domains = [region[name] for region in regions]
        return _by_bits(domains) if whole.schema[name].categorical else _by_extents(domains)

    def hand_down(split: Split, state: tuple[Region, Ints]) -> Iterator[tuple[Region, Ints]]:
        region, alive = state
        for part in divide(split, region):
            left = alive
            for name in split.test.columns:
                if part.bounds.get(name) is not region.bounds.get(name):
                    left = filter_by(name)(left, part[name])
            yield part, left

    reached = descend(root, (whole, np.flatnonzero(list(map(bool, regions)))), hand_down)
    return (alive for node, (_, alive) in reached if isinstance(node, Leaf))


def _by_bits(domains: Sequence[Any]) -> _Filter:
    @cache
    def bits_of(domain: Categories) -> int:
        return domain.missing + sum(2 << code for code in domain.codes)

    bits = np.array(list(map(bits_of, domains)), dtype=object)
    return lambda alive, domain: alive[(bits[alive] & bits_of(domain)).astype(bool)]


def _by_extents(domains: Sequence[Domain]) -> _Filter:
    firsts, lasts = np.array([domain.extent for domain in domains]).T.copy()
    missing = np.array([domain.missing for domain in domains])
    has_holes = any(domain.size > 2 for domain in domains)

    def meeting(alive: Ints, domain: Domain) -> Any:
        first, last = domain.extent
        meets = (firsts[alive] <= last) & (lasts[alive] >= first)
        alive = alive[meets | missing[alive] if domain.missing else meets]
        if has_holes or domain.size > 2:
            return alive[np.array([bool(domains[i] & domain) for i in alive], bool)]
        return alive

    return meeting
