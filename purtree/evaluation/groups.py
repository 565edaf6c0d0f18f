"""Rows in groups: by the values of a column, or by the period that its dates fall in."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from purtree.data.inference import infer
from purtree.data.sources.frames import is_column, table_of
from purtree.data.table import Series, Table
from purtree.model.column import Column
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.errors import DataError, check_choice

Period: TypeAlias = Literal["day", "month", "quarter", "year"]
PERIODS = get_args(Period)

_MOST = 10_000


def grouping_column(by: Any, table: Table) -> Series:
    """The column that `by` names, or whose values it is."""
    if not is_column(by):
        return table[str(by)]
    name = str(getattr(by, "name", None) or "group")
    if len(given := table_of({name: by})) != len(table):
        raise DataError(f"by has {len(given)} values for {len(table)} rows.")
    return given[name]


def groups_of(series: Series, period: Period | None) -> dict[Any, Ints]:
    """The positions of each group's rows, in the groups' order. Rows without a value are last."""
    check_choice("period", period, (None, *PERIODS))
    column, codes = infer(series)
    dated = column.kind in ("date", "timestamp")
    if period and not dated:
        raise DataError(f"A period needs dates, and {series.name!r} is a {column.kind}.")
    keys = _starts(column, codes, period) if period else codes
    distinct, places, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    if len(distinct) > _MOST:
        cure = 'Give a period, such as period="month".' if dated else "Put them in bands first."
        raise DataError(
            f"{series.name!r} has {len(distinct):,} values, too many for groups. {cure}"
        )
    names = [_say(key, period) if period else _value(column, float(key)) for key in distinct]
    return dict(
        zip(names, np.split(places.argsort(kind="stable"), sizes.cumsum()[:-1]), strict=True)
    )


def _starts(column: Column, codes: Floats, period: Period) -> Array:
    unit = {"day": "D", "year": "Y"}.get(period, "M")
    starts = column.values(codes).astype(f"datetime64[{unit}]")
    return (
        starts - starts.view(np.int64) % 3 * np.timedelta64(1, "M")
        if period == "quarter"
        else starts
    )


def _say(start: np.datetime64, period: Period) -> str | None:
    if np.isnat(start):
        return None
    year, _, month = str(start).rpartition("-")
    return f"{year}-Q{int(month) // 3 + 1}" if period == "quarter" else str(start)


def _value(column: Column, code: float) -> Any:
    return int(code) if column.kind == "number" and code.is_integer() else column.value(code)
