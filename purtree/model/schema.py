"""What a tree knows about its columns.

Inside purtree every cell is one float, its *code*: a number is itself, a category is its place
among the column's levels, a date counts days from 1970 and a timestamp microseconds. A missing
cell is NaN.
"""

import math
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal, TypeAlias, get_args

from attrs import field, frozen

from purtree.support.errors import DataError, check_choice, suggest
from purtree.support.memo import once_each

Value: TypeAlias = str | int | float | bool
Kind: TypeAlias = Literal["number", "category", "ordered", "date", "timestamp"]
Task: TypeAlias = Literal["classification", "regression"]

KINDS = get_args(Kind)
EPOCH = datetime(1970, 1, 1)
MICROSECONDS_A_DAY = 86_400_000_000


def typed(value: object) -> object:
    """A key that keeps `True` apart from `1`, which Python takes for equal.

    >>> typed((1, "a")) == typed((True, "a"))
    False
    """
    if isinstance(value, tuple):
        return tuple(map(typed, value))
    return (bool, value) if isinstance(value, bool) else value


def _levels(levels: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(levels)


@frozen
class Column:
    """One input or target.

    A "category" or "ordered" column lists its `levels`. A `required` input may never be missing.

    >>> Column("size", "ordered", ("S", "M", "L")).code("M")
    1.0
    """

    name: str
    kind: Kind = "number"
    levels: tuple[Value, ...] = field(default=(), converter=_levels, eq=typed)
    required: bool = False

    def __attrs_post_init__(self) -> None:
        check_choice("kind", self.kind, KINDS)
        if self.levels and len(set(map(typed, self.levels))) < len(self.levels):
            raise DataError(f"Column {self.name!r} lists one of its categories twice.")

    @property
    def categorical(self) -> bool:
        """Whether the values are levels, ordered or not."""
        return self.kind in ("category", "ordered")

    def code(self, level: object) -> float:
        """The place of a category among the levels, or NaN if it is not one of them."""
        return _codes(self).get(typed(level), math.nan)

    def value(self, code: float) -> Value | date | None:
        """What a code stands for."""
        if math.isnan(code):
            return None
        if self.categorical:
            return self.levels[int(code)]
        if self.kind == "date":
            return EPOCH.date() + timedelta(days=code)
        return EPOCH + timedelta(microseconds=code) if self.kind == "timestamp" else code


def _columns(columns: Iterable[Column]) -> tuple[Column, ...]:
    return tuple(columns)


@frozen
class Schema:
    """The inputs that a tree may test and the targets that it predicts.

    >>> schema = Schema([Column("age")], [Column("ok", "category", (False, True))])
    >>> schema.task, schema["age"].kind
    ('classification', 'number')
    """

    inputs: tuple[Column, ...] = field(converter=_columns)
    targets: tuple[Column, ...] = field(converter=_columns)

    def __attrs_post_init__(self) -> None:
        names = [column.name for column in self.inputs + self.targets]
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise DataError(f"The column name {repeated!r} is used more than once.")
        if {target.kind for target in self.targets} not in ({"category"}, {"number"}):
            raise DataError(
                "There must be a target, and several must be all classes or all numbers."
            )

    @property
    def task(self) -> Task:
        """Classification if the targets are classes, and regression if they are numbers."""
        return "classification" if self.targets[0].categorical else "regression"

    def index(self, name: str) -> int:
        """The place of an input."""
        places = _places(self)
        if name not in places:
            raise DataError(f"There is no input {name!r}.{suggest(name, places)}")
        return places[name]

    def __getitem__(self, name: str) -> Column:
        return self.inputs[self.index(name)]


@once_each
def _codes(column: Column) -> dict[object, float]:
    return {typed(level): float(i) for i, level in enumerate(column.levels)}


@once_each
def _places(schema: Schema) -> dict[str, int]:
    return {column.name: i for i, column in enumerate(schema.inputs)}
