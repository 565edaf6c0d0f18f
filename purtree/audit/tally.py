"""Totals for each of some groups of rows. All that is said about rules on data comes from these."""

import numpy as np
from attrs import astuple, evolve, frozen

from purtree.support.arrays import Array, Floats, Ints


@frozen(eq=False)
class Tally:
    """For each group: its rows, their weight, and the centre and spread of a quantity.

    A rate is the mean of a quantity that is 0 or 1. `size` is the number of equally weighted
    rows that would give the centre as precisely. A group without rows has 0 throughout.
    """

    rows: Floats
    weight: Floats
    centre: Floats
    spread: Floats
    size: Floats

    @classmethod
    def of_rows(cls, values: Floats, weights: Floats, parts: Floats) -> "Tally":
        """A group for each row, or for each of the `parts` into which blending divides one."""
        return cls(parts, weights * parts, values, np.zeros(len(values)), parts)

    def __getitem__(self, at: Array) -> "Tally":
        return Tally(*(each[at] for each in astuple(self, recurse=False)))

    @property
    def shares(self) -> Floats:
        """Each group's share of the weight."""
        return self.weight / (self.weight.sum() or 1.0)

    def whole(self) -> "Tally":
        """All the groups as one."""
        return self.pooled(np.zeros(len(self.rows), np.int64), 1)

    def pooled(self, homes: Ints, count: int) -> "Tally":
        """The totals of `count` larger groups, given the home of each of these.

        >>> rows = Tally.of_rows(np.array([0.0, 1.0, 1.0]), np.ones(3), np.ones(3))
        >>> both = rows.pooled(np.array([0, 0, 1]), 2)
        >>> both.centre, both.size
        (array([0.5, 1. ]), array([2., 1.]))
        """
        if not (filled := self.weight > 0).all():
            return self[filled].pooled(homes[filled], count)

        def total(amounts: Floats) -> Floats:
            return np.bincount(homes, amounts, count).astype(np.float64)

        weight = total(self.weight)
        share = self.weight / weight[homes]
        largest = max(np.abs(self.centre).max(initial=0), self.spread.max(initial=0))
        unit = np.ldexp(0.5, np.frexp(largest)[1])  # In this unit no square overflows.
        values, centre = self.centre / unit, np.zeros(count)
        centre[homes] = values  # Rows that agree then give exactly their own value.
        centre += total(share * (values - centre[homes]))
        squares = (self.spread / unit) ** 2 + (values - centre[homes]) ** 2
        variance, pull = total(share * squares), share**2 / self.size
        noise, even = total(pull * squares), total(pull)
        size = np.divide(1, even, out=np.zeros(count), where=even > 0)
        np.divide(variance, noise, out=size, where=noise > 1e-300)
        return Tally(total(self.rows), weight, centre * unit, np.sqrt(variance) * unit, size)

    def medians(self, homes: Ints, count: int) -> "Tally":
        """`pooled`, for single rows, with each group's median, and its spread by `of_median`."""
        pooled, order = self.pooled(homes, count), np.lexsort([self.centre, homes])
        centre = np.zeros(count)
        for at in np.split(order, np.flatnonzero(np.diff(homes[order])) + 1):
            if len(at):
                below = self.weight[at].cumsum()
                low, high = (below.searchsorted(below[-1] / 2, side) for side in ("left", "right"))
                centre[homes[at[0]]] = (self.centre[at[[low, min(high, len(at) - 1)]]] / 2).sum()
        apart = evolve(self, centre=np.abs(self.centre / 2 - centre[homes] / 2)).pooled(
            homes, count
        )
        return evolve(pooled, centre=centre, spread=of_median(2 * apart.centre))


def of_median(mean_deviation: Floats) -> Floats:
    """The spread with which a mean is as uncertain as the median of normally distributed rows."""
    return np.asarray(mean_deviation.clip(max=1e308) * (np.pi / 2))
