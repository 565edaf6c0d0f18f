"""One input, as seen from a row: what it costs to move to each of the `Solver`'s atoms."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from purtree.model.column import Column
from purtree.model.domains import Cut, place_of
from purtree.model.epoch import CALENDAR, MICROSECONDS_A_DAY

_FARTHEST = 1 << 40
_ONE_CHANGE = 1 << 80
"""Costs are whole, so that they add up exactly. One more change outweighs any distance."""


class Axis:
    """A column cut into atoms, of which `own` holds the row's value, `code`.

    `usable` has the atoms that a row can have: no date lies beyond the calendar. The axis is
    `ordered` if some values lie further from the row's than others do.
    """

    def __init__(self, column: Column, cuts: Sequence[Cut], code: float) -> None:
        self.column, self.code, self._cuts = column, code, cuts
        self.ordered = column.kind != "category" and not math.isnan(code)
        self.missing = 1 << (len(column.levels) if column.categorical else len(cuts) - 1)
        self.own, self.usable = self._atom(code), -1
        marks = [code, *(cut.value for cut in cuts)]
        if column.categorical:
            marks = [0, len(column.levels) - 1]
        elif column.kind == "number":
            marks.append(0)
        else:
            marks.append(code + 365 * MICROSECONDS_A_DAY / column.unit)
            first, last = (self._atom(float(end // column.unit)) for end in CALENDAR)
            self.usable = (2 * last - first) | self.missing
        finite = list(filter(math.isfinite, marks))
        self._range = max(finite, default=0) - min(finite, default=0)

    def nearest(self, atoms: int) -> tuple[int, int]:
        """The least cost of a value among some atoms, and its atom. The missing value is last."""
        if atoms & self.own:
            return 0, self.own
        if not (known := atoms & ~self.missing):
            return _ONE_CHANGE + 2 * _FARTHEST, self.missing
        if not self.ordered:
            return _ONE_CHANGE + _FARTHEST, known & -known
        above, below = known & -self.own, known & self.own - 1
        sides = above & -above, 1 << below.bit_length() >> 1
        return min((self._cost(atom), atom) for atom in sides if atom)

    def towards(self, atom: int) -> int:
        """The atoms that make the same sort of change as this one: on its side, and no nearer."""
        if atom == self.missing:
            return atom
        if not self.ordered:
            return self.missing - 1 & ~self.own
        return self.missing - atom if atom > self.own else 2 * atom - 1

    def past(self, atom: int, alike: int) -> int:
        """The atoms that are no smaller a change than this one, or than those `alike` with it."""
        return ((self.towards(atom) if self.ordered else alike) | self.missing) & ~self.own

    def _atom(self, code: float) -> int:
        if math.isnan(code):
            return self.missing
        if self.column.categorical:
            return 1 << int(code)
        place = self.column.cut(code, strict=True).place
        return 1 << bisect_right(self._cuts, place, key=place_of) - 1

    def _cost(self, atom: int) -> int:
        """The distance is a share of the range. Each atom on the way adds a little to it."""
        place, own = atom.bit_length() - 1, self.own.bit_length() - 1
        edge = place if self.column.categorical else self._cuts[place + (place < own)].value
        gap = abs(edge - self.code)
        share = gap / self._range if gap < self._range else 1
        return _ONE_CHANGE + int(share * _FARTHEST) + abs(place - own)
