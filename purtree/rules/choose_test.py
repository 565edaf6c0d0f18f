"""Choosing a test for rules that spell none: the one that cuts the fewest rules in two.

Of those, it is the one that leaves the fewest on its fuller side.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from purtree.model.column import Column
from purtree.model.domains import BOTTOM, TOP, Categories, Intervals, between, place_of
from purtree.model.schema import Schema
from purtree.model.tests import ColumnTest, Subset, Threshold
from purtree.rules.blocks import Rule

_MISSING = -1
_TRIES = 8


class Piece(NamedTuple):
    """The part of a rule that lies in a region. `bounds` has the columns where it is narrower."""

    rule: Rule
    bounds: dict[str, Any]


class Proposal(NamedTuple):
    """How well a test divides some pieces (less is better), the test, and its first branch."""

    cost: tuple[int, int]
    test: ColumnTest
    first: Any


def by_span(piece: Piece) -> Iterator[Piece]:
    """A piece for each interval of a column that has several, so that tests can balance them."""
    for name, domain in piece.bounds.items():
        if isinstance(domain, Intervals) and len(domain.cuts) > 2:
            return (
                Piece(piece.rule, {**piece.bounds, name: Intervals(span, domain.missing and not i)})
                for i, span in enumerate(domain.spans)
            )
    return iter([piece])


def clip(piece: Piece, name: str, held: Any) -> Piece | None:
    """What is left of a piece once a column is narrowed to `held`."""
    if name not in piece.bounds:
        return piece
    left = piece.bounds[name] & held
    if not left:
        return None
    bounds = {**piece.bounds, name: left}
    if left == held:
        del bounds[name]
    return Piece(piece.rule, bounds)


def choose(pieces: Sequence[Piece], schema: Schema, held: Callable[[str], Any]) -> Proposal:
    """The best test for a region, in which each column is `held` to a domain."""
    by_column: defaultdict[str, list[Any]] = defaultdict(list)
    for piece in pieces:
        for name, domain in piece.bounds.items():
            by_column[name].append(domain)
    found: list[Proposal] = []
    fewest = len(pieces)
    for name, domains in sorted(by_column.items(), key=lambda each: -len(each[1])):
        silent = len(pieces) - len(domains)  # Any test of this column cuts all of these.
        if fewest <= silent:
            break
        search = _subsets if schema[name].categorical else _thresholds
        best = min(search(schema[name], held(name), domains), key=lambda each: each.cost)
        found.append(best._replace(cost=(best.cost[0] + silent, best.cost[1] + silent)))
        fewest = min(fewest, best.cost[0] + silent)
    return min(found, key=lambda each: each.cost)


def _cost(first: int, second: int, total: int) -> tuple[int, int]:
    return first + second - total, max(first, second)


def _thresholds(
    column: Column, held: Intervals, domains: Sequence[Intervals]
) -> Iterator[Proposal]:
    """The best threshold for each side that missing values could take."""
    cuts = {each.place: each for domain in reversed(domains) for each in domain.cuts}
    low, high = held.cuts[0].place, held.cuts[-1].place
    inner = [cuts[place] for place in sorted(cuts) if low < place < high]
    if held.missing and not any(domain.missing for domain in domains):
        domains = [*domains, _leftover(held, domains)]
    for side in (0, 1) if held.missing else (0,):
        lows = sorted(
            -math.inf if d.missing and side == 0 else d.cuts[0].place if d.cuts else math.inf
            for d in domains
        )
        highs = sorted(
            math.inf if d.missing and side == 1 else d.cuts[-1].place if d.cuts else -math.inf
            for d in domains
        )
        options = [*inner, TOP] if side else inner
        n = len(domains)
        costs = [
            _cost(bisect_left(lows, at.place), n - bisect_right(highs, at.place), n)
            for at in options
        ]
        if costs:
            at = options[costs.index(min(costs))]
            test = Threshold(column.name, at.value, at.strict)
            yield Proposal(min(costs), test, between(BOTTOM, at, missing=side == 0))


def _leftover(held: Intervals, domains: Sequence[Intervals]) -> Intervals:
    """The missing value with the first span that no domain covers, which `else` takes together."""
    ends = [held.cuts[0], *sorted((domain.cuts[-1] for domain in domains), key=place_of)]
    starts = [*sorted((domain.cuts[0] for domain in domains), key=place_of), held.cuts[-1]]
    holes = (span for span in zip(ends, starts, strict=True) if span[0].place < span[1].place)
    return Intervals(next(holes, ()), True)


def _subsets(column: Column, held: Categories, domains: Sequence[Categories]) -> Iterator[Proposal]:
    """A subset that cuts no rule if there is one, and otherwise those that the first rules name."""
    counts = Counter(
        domain.codes | {_MISSING} if domain.missing else domain.codes for domain in domains
    )
    clusters = _cluster(counts)
    if len(clusters) > 1:
        totals = list(accumulate(size for _, size in clusters))
        last = min(range(len(totals) - 1), key=lambda i: abs(2 * totals[i] - totals[-1]))
        sides = [frozenset(chain.from_iterable(codes for codes, _ in clusters[: last + 1]))]
    elif len(clusters[0][0]) < len(held.codes) + held.missing:
        sides = [frozenset(clusters[0][0])]
    else:
        sides = list(islice(counts, _TRIES))
    for side in sides:
        first = sum(count for codes, count in counts.items() if not codes.isdisjoint(side))
        second = sum(count for codes, count in counts.items() if not codes <= side)
        known = side - {_MISSING}
        chosen = Categories(known, _MISSING in side) if known else Categories(held.codes)
        yield Proposal(_cost(first, second, len(domains)), Subset.of(column, chosen.codes), chosen)


def _cluster(counts: Counter[frozenset[int]]) -> list[tuple[set[int], int]]:
    """The codes that overlapping sets tie together, and how many sets do, in the order given."""
    holders: dict[int, list[frozenset[int]]] = {}
    for codes in counts:
        for code in codes:
            holders.setdefault(code, []).append(codes)
    clusters, seen = [], set()
    for start in counts:
        tied: set[int] = set()
        size, waiting = 0, [start]
        while waiting:
            if (codes := waiting.pop()) not in seen:
                seen.add(codes)
                tied |= codes
                size += counts[codes]
                waiting += chain.from_iterable(holders.pop(code, ()) for code in codes)
        if size:
            clusters.append((tied, size))
    return clusters
