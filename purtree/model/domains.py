"""Sets of one column's values: intervals or categories, with or without the missing value.

Both kinds have `&`, `|`, `-` and `in` (of a code), and are false when empty. They are exact over
the floats: nothing lies between `x <= 1` and `x >= 1.0000000000000002`.
"""

import math
import struct
from collections.abc import Callable, Sequence
from operator import attrgetter, or_
from typing import Any, TypeAlias

from attrs import field, frozen


@frozen
class Cut:
    """A place between two neighbouring values: just below `value` if `strict`, else just above.

    Cuts are equal by `place` alone, and remember how they were written.
    """

    place: int
    value: float = field(eq=False)
    strict: bool = field(eq=False)


place_of = attrgetter("place")
"""The key that puts cuts in order."""


def cut(value: float, *, strict: bool, whole: bool = False) -> Cut:
    """The cut with `x < value`, or `x <= value`, below it. `whole` values have no fractions."""
    if strict or not whole or math.isinf(value):
        return Cut(_place(value) + (not strict), value, strict)
    return Cut(max(_place(value + 1), _place(value) + 1), value, strict)


def _place(value: float) -> int:
    """Number the floats in order, neighbours one apart."""
    magnitude: int = struct.unpack("q", struct.pack("d", abs(value)))[0]
    return -magnitude if value < 0 else magnitude


BOTTOM, TOP = cut(-math.inf, strict=True), cut(math.inf, strict=False)


@frozen
class Intervals:
    """The numbers from the first cut to the second, from the third to the fourth, and so on."""

    cuts: tuple[Cut, ...]
    missing: bool = False

    @property
    def spans(self) -> list[tuple[Cut, Cut]]:
        """The lower and upper cut of each interval."""
        return list(zip(self.cuts[::2], self.cuts[1::2], strict=True))

    @property
    def comparison(self) -> tuple[str, float] | None:
        """The sign and the code of the one comparison, such as `<= 5`, that gives the values."""
        if len(self.cuts) != 2 or (self.cuts[0] == BOTTOM) == (self.cuts[1] == TOP):
            return None
        low, high = self.cuts
        if high == TOP:
            return ">=" if low.strict else ">", low.value
        return "<" if high.strict else "<=", high.value

    @property
    def limits(self) -> list[float]:
        """The first code of each interval, and the first one after it, unless there is none."""
        cuts = (each for each in self.cuts if each.place != TOP.place)
        return [cut.value if cut.strict else math.nextafter(cut.value, math.inf) for cut in cuts]

    @property
    def size(self) -> int:
        """The number of cuts, which is 0 if there is no known value."""
        return len(self.cuts)

    @property
    def extent(self) -> tuple[int, int]:
        """The places of the first and the last known value. Without any, they sort last."""
        return (self.cuts[0].place, self.cuts[-1].place - 1) if self.cuts else _NOWHERE

    def with_missing(self, missing: bool) -> "Intervals":
        """The same known values, with or without the missing one."""
        return self if missing == self.missing else Intervals(self.cuts, missing)

    def __bool__(self) -> bool:
        return bool(self.cuts) or self.missing

    def __contains__(self, code: float) -> bool:
        if math.isnan(code):
            return self.missing
        place = _place(code)
        return sum(each.place <= place for each in self.cuts) % 2 == 1

    def __and__(self, other: Any) -> "Intervals":
        if len(self.cuts) == len(other.cuts) == 2:  # As at every split of a tree.
            lows, highs = zip(self.cuts, other.cuts, strict=True)
            missing = self.missing and other.missing
            return between(max(lows, key=place_of), min(highs, key=place_of), missing=missing)
        return self._combine(other, lambda a, b: a and b)

    def __or__(self, other: Any) -> "Intervals":
        return self._combine(other, lambda a, b: a or b)

    def __sub__(self, other: Any) -> "Intervals":
        return self._combine(other, lambda a, b: a and not b)

    def _combine(self, other: "Intervals", keep: Callable[[bool, bool], bool]) -> "Intervals":
        mine, theirs = ({each.place: each for each in side.cuts} for side in (self, other))
        cuts: list[Cut] = []
        in_mine = in_theirs = False
        for place, each in sorted((theirs | mine).items()):
            in_mine ^= place in mine
            in_theirs ^= place in theirs
            if keep(in_mine, in_theirs) != len(cuts) % 2:
                cuts.append(each)
        return Intervals(tuple(cuts), keep(self.missing, other.missing))


@frozen
class Categories:
    """Some of a column's levels, by their codes."""

    codes: frozenset[int]
    missing: bool = False

    @property
    def limits(self) -> list[float]:
        """The first code of each run of categories, and the first one after it."""
        return sorted(self.codes ^ {code + 1 for code in self.codes})

    @property
    def size(self) -> int:
        """The number of categories."""
        return len(self.codes)

    @property
    def extent(self) -> tuple[int, int]:
        """The first and the last code. Without any, they sort last."""
        return (min(self.codes), max(self.codes)) if self.codes else _NOWHERE

    def with_missing(self, missing: bool) -> "Categories":
        """The same known values, with or without the missing one."""
        return self if missing == self.missing else Categories(self.codes, missing)

    def __bool__(self) -> bool:
        return bool(self.codes) or self.missing

    def __contains__(self, code: float) -> bool:
        return self.missing if math.isnan(code) else code in self.codes

    def __and__(self, other: Any) -> "Categories":
        return Categories(self.codes & other.codes, self.missing and other.missing)

    def __or__(self, other: Any) -> "Categories":
        return Categories(self.codes | other.codes, self.missing or other.missing)

    def __sub__(self, other: Any) -> "Categories":
        return Categories(self.codes - other.codes, self.missing and not other.missing)


Domain: TypeAlias = Intervals | Categories

_NOWHERE = TOP.place, BOTTOM.place - 1


def between(low: Cut, high: Cut, *, missing: bool = False) -> Intervals:
    """One interval, which may be empty."""
    return Intervals((low, high) if low.place < high.place else (), missing)


def combine(domains: Sequence[Domain], operation: Callable[[Any, Any], Any]) -> Domain:
    """`&` or `|` of several domains, by halves, so that a long list does not cost its square."""
    if len(domains) == 1:
        return domains[0]
    half = len(domains) // 2
    whole: Domain = operation(
        combine(domains[:half], operation), combine(domains[half:], operation)
    )
    return whole


def union(domains: Sequence[Domain]) -> Domain:
    """The values in any of these domains."""
    return combine(domains, or_)
