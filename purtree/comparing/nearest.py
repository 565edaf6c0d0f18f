"""The smallest changes that take a row into any of some regions, in order.

This is an A* search over the `Solver`'s clauses. A state allows each column some atoms, and stands
for the nearest row that it allows. If that row breaks a clause, the state branches on the ways to
mend it. Each answer adds a clause that shuts out the rows which go at least as far.
"""

import heapq
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from purtree.comparing.axis import Axis
from purtree.model.column import Column
from purtree.model.domains import Domain, Intervals
from purtree.model.examples import example_code, nearest_code
from purtree.model.regions import Region
from purtree.model.solver import Clause, Solver, bounded, branches

Way: TypeAlias = tuple[int, dict[str, Domain]]
"""The place of a region, and for each input that changes, the values that it may take."""
_Price: TypeAlias = tuple[float, Collection[int]]
"""A cost, which is whole or infinite, and the columns that it was reckoned on."""


class _State(NamedTuple):
    """No row that it allows costs less than `bound`. Of equal states, the newest goes first."""

    bound: float
    age: int
    region: int
    allowed: list[int]


def nearest(
    regions: Sequence[Region], codes: Mapping[str, float], fixed: Collection[str]
) -> Iterator[Way]:
    """The ways into the regions, by their number of changes and then by their distance.

    A way is left out if it makes all the changes of an earlier one, and goes at least as far.
    """
    return _Search(regions, codes).ways(fixed) if regions else iter(())


class _Search:
    def __init__(self, regions: Sequence[Region], codes: Mapping[str, float]) -> None:
        self._solver = solver = Solver(regions)
        self._axes = axes = [
            Axis(regions[0].schema[n], c, codes[n]) for n, c in solver.cuts.items()
        ]
        self._clauses = list(map(solver.clauses, regions))
        self._found: list[Clause] = []

        @cache
        def closest(column: int, atoms: int) -> tuple[int, int]:
            return axes[column].nearest(atoms) if column < len(axes) else (0, atoms & -atoms)

        self._closest = closest

    def ways(self, fixed: Collection[str]) -> Iterator[Way]:
        start = self._solver.whole[:]
        for column, axis in enumerate(self._axes):
            start[column] &= axis.own if axis.column.name in fixed else axis.usable
        starts = enumerate(bounded(start, clauses) for clauses in self._clauses)
        queue = [_State(0, place, place, allowed) for place, allowed in starts if all(allowed)]
        ages = count(-1, -1)
        while queue:
            state = heapq.heappop(queue)
            clauses = self._clauses[state.region] + self._found
            closest = list(map(self._closest, count(), state.allowed))
            point = [atom for _, atom in closest]
            broken = sorted(_broken(clauses, point, state.allowed), key=len)
            further, _ = self._to_mend(broken, point, state.allowed)
            if (bound := sum(cost for cost, _ in closest) + further) == math.inf:
                continue
            if bound > state.bound:
                heapq.heappush(queue, state._replace(bound=bound))
            elif broken:
                for allowed in reversed(list(branches(state.allowed, broken[0]))):
                    self._solver.spend(len(clauses) + len(allowed))
                    heapq.heappush(queue, _State(state.bound, next(ages), state.region, allowed))
            else:
                yield state.region, self._accept(clauses, point)
                heapq.heappush(queue, state)

    def _to_mend(self, broken: Iterable[Clause], point: list[int], allowed: list[int]) -> _Price:
        """A lower bound on the further cost: that of some clauses which share no column."""
        total: float = 0
        used: set[int] = set()
        for clause in broken:
            prices = [self._to_take(column, atoms, point, allowed) for column, atoms in clause]
            if used.isdisjoint(columns := [each for _, some in prices for each in some]):
                used.update(columns)
                total += min((cost for cost, _ in prices), default=math.inf)
        return total, used

    def _to_take(self, column: int, atoms: int, point: list[int], allowed: list[int]) -> _Price:
        if (clauses := self._solver.chosen.get(column)) is None:
            now, _ = self._closest(column, allowed[column])
            return self._closest(column, atoms)[0] - now, [column]
        point, allowed = ([*each[:column], atoms, *each[column + 1 :]] for each in (point, allowed))
        return self._to_mend(_broken(clauses, point, allowed), point, allowed)

    def _accept(self, clauses: Sequence[Clause], point: Sequence[int]) -> dict[str, Domain]:
        """Widen the changes of a row that breaks no clause, and shut them out from now on."""
        axes = {c: axis for c, axis in enumerate(self._axes) if point[c] != axis.own}
        room = {column: axis.towards(point[column]) & axis.usable for column, axis in axes.items()}
        for clause in clauses:
            holding = [(column, atoms) for column, atoms in clause if point[column] & atoms]
            if all(column in axes for column, _ in holding):
                column, atoms = max(holding, key=lambda each: not room[each[0]] & ~each[1])
                room[column] &= atoms
        self._found.append(tuple((c, ~axis.past(point[c], room[c])) for c, axis in axes.items()))
        names = {column: axis.column.name for column, axis in axes.items()}
        return {name: self._solver.domain(name, room[column]) for column, name in names.items()}


def _broken(
    clauses: Sequence[Clause], point: Sequence[int], allowed: Sequence[int]
) -> Iterator[Clause]:
    """The clauses that a row breaks, each cut down to what is allowed."""
    for clause in clauses:
        for column, atoms in clause:
            if point[column] & atoms:
                break
        else:
            yield tuple((c, allowed[c] & atoms) for c, atoms in clause if allowed[c] & atoms)


def new_code(column: Column, domain: Domain, origin: float) -> float:
    """The code in a domain that is the least change from `origin`."""
    if math.isnan(origin) or not domain.size or column.kind == "category":
        return example_code(column, domain)
    if isinstance(domain, Intervals):
        return nearest_code(column, domain, origin)
    return min(domain.codes, key=lambda code: abs(code - origin))
