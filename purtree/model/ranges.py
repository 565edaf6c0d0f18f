"""What a formula can give in a region, and which way it moves with an input.

Rounding keeps the order of numbers, and each operator is monotonic while its operands keep their
signs. So it is enough to work it out at the ends of their ranges, and around zero and infinity.
An input that a formula reads twice is taken for two, which can only widen the range.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from purtree.model.conditions import bounds_of
from purtree.model.derivation import behind
from purtree.model.domains import Domain, Intervals, between, cut
from purtree.model.formulas import Bounded, Formula, Term, names_in, work_out
from purtree.model.regions import Region
from purtree.model.schema import Schema

Way: TypeAlias = int | None
"""+1 for rising or level, -1 for falling or level, 0 for constant, and None for not known."""

_LANDMARKS = (-sys.float_info.max, -math.ulp(0), 0.0, math.ulp(0), sys.float_info.max)


class Range(NamedTuple):
    """The numbers from `low` to `high`, which may be none; and perhaps the missing value."""

    low: float
    high: float
    missing: bool = False

    @classmethod
    def of(cls, domain: Domain) -> "Range":
        """The least range that holds a number's or a date's domain."""
        if not (isinstance(domain, Intervals) and domain.cuts):
            return cls(math.inf, -math.inf, domain.missing)
        top = domain.cuts[-1]
        high = math.nextafter(top.value, -math.inf) if top.strict else top.value
        return cls(domain.limits[0], high, domain.missing)

    @property
    def domain(self) -> Intervals:
        """The same as a domain."""
        ends = cut(self.low, strict=True), cut(self.high, strict=False)
        return between(*ends, missing=self.missing)

    @property
    def sign(self) -> Way:
        """That of all its numbers, if none has the other."""
        return 1 if self.low >= 0 else -1 if self.high <= 0 else None

    @property
    def landmarks(self) -> list[float]:
        """Its ends, and the values within it at which an operator can turn or fail."""
        known = [x for x in (self.low, *_LANDMARKS, self.high) if self.low <= x <= self.high]
        return known + [math.nan] * self.missing


def range_of(term: Term, region: Region) -> Range:
    """A range that holds all of a term's values in a region."""
    if not isinstance(term, Formula):
        return Range.of(region[term]) if isinstance(term, str) else Range(term, term)
    grid = np.meshgrid(*(range_of(each, region).landmarks for each in term.operands))
    found = work_out(
        Formula(term.operator, map(str, range(len(grid)))),
        lambda place: grid[int(place)],
        lambda place: region.schema.per_day(str(term.operands[int(place)])),
    )
    known = found[~np.isnan(found)].tolist()
    ends = min(known, default=math.inf), max(known, default=-math.inf)
    return Range(*ends, missing=len(known) < found.size)


def outcome_range(outcome: Bounded, region: Region) -> Range:
    """The same for an outcome, which is held within its bounds and is never missing."""
    found = range_of(outcome.formula, tightened(region, names_in(outcome.formula)))
    ends = [min(max(x, outcome.low), outcome.high) for x in found[:2] if found.low <= found.high]
    ends += [outcome.instead] * found.missing
    return Range(min(ends, default=math.inf), max(ends, default=-math.inf))


def tightened(region: Region, names: Iterable[str] = ()) -> Region:
    """The same rows, with each formula that the region or `names` depend on held to its range."""
    for condition in region.failed:
        for each in bounds_of(condition, holds=False):
            region = region.narrow(each.column.name, each.domain)
    for column in behind(region.schema, [*names, *(each.name for each in region.columns)]):
        if column.formula is not None:
            region = region.narrow(column.name, range_of(column.formula, region).domain)
    return region


def ways_with(name: str, region: Region) -> dict[str, Way]:
    """An input, and each formula that depends on it, with the way it moves as the input rises.

    One that has a way is missing all along, or not at all, unless it meets an infinite number.
    """
    schema = region.schema
    region = tightened(region, (each.name for each in schema.inputs if each.formula is not None))
    ways: dict[str, Way] = {name: 1}
    for column in schema.inputs[schema.index(name) + 1 :]:
        if column.formula is not None and (way := way_of(column.formula, ways, region)) != 0:
            ways[column.name] = way
    return ways


def way_of(term: Term, ways: Mapping[str, Way], region: Region) -> Way:
    """The way that a term moves in a region, given those of the columns that move."""
    if not isinstance(term, Formula):
        return ways.get(term, 0) if isinstance(term, str) else 0
    moves = [way_of(each, ways, region) for each in term.operands]
    if None in moves or not any(moves):
        return None if None in moves else 0
    slopes = _slopes(term, region, bool(moves[-1]))
    pulls = {slope and slope * move for slope, move in zip(slopes, moves, strict=True) if move}
    return pulls.pop() if len(pulls) == 1 else None


def _slopes(formula: Formula, region: Region, last_moves: bool) -> tuple[Way, ...]:
    """The way that an operator moves with each of its operands."""
    fixed = {"-": (1, -1), "days": (-1, 1), "negative": (-1,)}
    if formula.operator not in ("*", "/", "abs"):
        return fixed.get(formula.operator, (1, 1))
    first, last = (range_of(formula.operands[place], region) for place in (0, -1))
    if formula.operator == "abs":
        return (first.sign,)
    if formula.operator == "*":
        return last.sign, first.sign
    if last_moves and last.low <= 0 <= last.high:
        return None, None
    return last.sign, first.sign and -first.sign


def implied(schema: Schema, signs: Mapping[str, int]) -> dict[str, Way]:
    """Monotonic constraints, with the way in which an answer must then move with each formula.

    It is None for a formula that cannot safely be tested at all.
    """
    found: dict[str, Way] = {}
    for name, sign in signs.items():
        for moved, way in ways_with(name, Region(schema)).items():
            wanted = way and way * sign
            found[moved] = wanted if found.get(moved, wanted) == wanted else None
    return found
