"""The three tests. Each reads one column, and maps a known value to a child's index.

A split on whether a value is missing needs no test of its own: it is a `Threshold` at infinity,
or a `Subset` of every category, whose `Split` sends missing values to the second child.
"""

import math
from typing import TypeAlias

from attrs import field, frozen

from purtree.model.schema import Column, Value, typed


@frozen
class Threshold:
    """Child 0 if `x <= value` (`x < value` when `strict`), and otherwise child 1.

    For a date or a timestamp, `value` is its code: see `Column.value`.

    >>> Threshold("age", 18.0, strict=True).branch(18)
    1
    """

    column: str
    value: float
    strict: bool = False

    def branch(self, value: float) -> int:
        """The index of the child that a value goes to."""
        return int(value >= self.value if self.strict else value > self.value)


@frozen
class Subset:
    """Child 0 for these categories, listed in the column's order, and child 1 for the others.

    A threshold on ordered categories is the subset of the levels up to it.

    >>> Subset("colour", ("blue", "red")).branch("red")
    0
    """

    column: str
    categories: tuple[Value, ...] = field(eq=typed)

    def branch(self, value: Value) -> int:
        """The index of the child that a value goes to."""
        return int(typed(value) not in map(typed, self.categories))


@frozen
class Multiway:
    """One child for each of the column's categories, in the column's order.

    >>> Multiway("colour", ("blue", "green", "red")).branch("red")
    2
    """

    column: str
    categories: tuple[Value, ...] = field(eq=typed)

    def branch(self, value: Value) -> int:
        """The index of the child that a value goes to."""
        return list(map(typed, self.categories)).index(typed(value))


Test: TypeAlias = Threshold | Subset | Multiway


def count_branches(test: Test) -> int:
    """The number of children that a split on this test has."""
    return len(test.categories) if isinstance(test, Multiway) else 2


def suits(test: Test, column: Column) -> bool:
    """Whether a test can be made of a column's values."""
    if isinstance(test, Threshold):
        return not column.categorical and not math.isnan(test.value)
    if isinstance(test, Subset):
        return column.categorical and not math.isnan(sum(map(column.code, test.categories)))
    return column.categorical and test == Multiway(column.name, column.levels)
