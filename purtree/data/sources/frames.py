"""Anything that holds rows, as a `Table`."""

import os
from collections.abc import Container, Iterable, Mapping, Sequence
from io import IOBase
from typing import Any

import numpy as np

from purtree.data.cells import (
    Cells,
    Labels,
    Numbers,
    from_array,
    from_objects,
    plain,
)
from purtree.data.dataset import Dataset
from purtree.data.sources.files import check_style, read_table
from purtree.data.table import Style, Table
from purtree.model.column import Column
from purtree.support.arrays import Array, Floats
from purtree.support.errors import DataError

_ONE_ROW = "To score a single row, use predict_one."


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike | IOBase)


def open_table(
    source: Any,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    sheet: str | None = None,
) -> Table:
    """`table_of`, with the options of `read_table`."""
    check_style(decimal, date_format)
    if _is_file(source):
        source = read_table(source, encoding=encoding, sheet=sheet)
    return table_of(source).styled(decimal, date_format)


def table_of(source: Any) -> Table:
    """A file, a data frame, a mapping of columns, a list of rows, an array or a `Dataset`."""
    if isinstance(source, np.ndarray):
        return _from_matrix(source)
    if isinstance(source, Table):
        return source
    if isinstance(source, Dataset):
        columns, codes = source.schema.inputs + source.schema.targets, [*source.x, *source.y]
        names = [column.name for column in columns]
        return Table(names, lambda i: decoded(columns[i], codes[i]), range(len(source)))
    if _is_file(source):
        return read_table(source)
    if isinstance(source, Mapping):
        return _from_columns(list(source), list(source.values()))
    if isinstance(source, list | tuple):
        return _from_rows(source)
    return _from_frame(source)


def cells_of(values: Any) -> Cells:
    """The cells of a list, an array, or a pandas, Polars or Arrow column."""
    if isinstance(values, np.ndarray):
        if values.ndim != 1:
            raise DataError(f"it must have one dimension, not the shape {values.shape}.")
        return from_array(values)
    library = _library(values.__class__)
    if library == "pandas":
        return _from_pandas(values)
    if library == "polars":
        return _from_polars(values)
    if library == "pyarrow":
        from purtree.data.sources.arrow import from_arrow

        return from_arrow(values)
    return from_objects(list(values))


def _from_pandas(values: Any) -> Cells:
    if isinstance(values.dtype, np.dtype):
        return from_array(values.values if hasattr(values, "values") else values.to_numpy())
    array = getattr(values, "array", values)
    if values.dtype.name == "category":
        levels = [plain(_interval_as_text(level)) for level in array.categories.tolist()]
        return Labels(levels, array.codes.astype(np.int32), True, bool(array.ordered))
    if values.dtype.name.startswith("period"):
        return from_array(array.to_timestamp().to_numpy())
    return cells_of(array.__arrow_array__() if hasattr(array, "__arrow_array__") else list(array))


def _from_polars(series: Any) -> Cells:
    import polars

    kind = type(series.dtype).__name__
    if kind in ("Float64", "Float32", "Int64") and not series.has_nulls():
        return Numbers(series.to_numpy())
    if kind == "Enum":
        index = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return Labels(series.dtype.categories.to_list(), index, listed=True, ordered=True)
    if kind in ("Object", "Int128", "UInt128"):  # Arrow has no such types.
        return from_objects(series.to_list())
    return cells_of(series.to_arrow(compat_level=polars.CompatLevel.newest()))


def _interval_as_text(level: Any) -> Any:
    return str(level) if type(level).__name__ in ("Interval", "Period") else level


def _library(kind: type) -> str:
    """The frame library that a type is from, told without importing any."""
    modules = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return next(iter(modules & {"pandas", "polars", "pyarrow"}), "")


def _from_frame(frame: Any) -> Table:
    library = _library(frame.__class__)
    if library == "pandas" and hasattr(frame, "columns"):
        names, labels = [str(name) for name in frame.columns], list(frame.columns)
        return Table(names, lambda i: cells_of(frame[labels[i]]), range(len(frame)))
    if library == "polars" and hasattr(frame, "collect"):
        frame = frame.collect()
    if library == "polars" and hasattr(frame, "columns"):
        return Table(frame.columns, lambda i: cells_of(frame.to_series(i)), range(len(frame)))
    if hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema" if library else "columns"):
        import pyarrow

        from purtree.data.sources.arrow import column_places

        table = pyarrow.table(frame)
        table = table.select(column_places(table.schema))
        return _from_columns(table.column_names, table.columns)
    if library == "pandas":
        raise DataError(f"Rows must be a data frame, not a {type(frame).__name__}. {_ONE_ROW}")
    if hasattr(frame, "__array__"):
        return _from_matrix(np.asarray(frame))
    cure = " Call its toarray() first." if hasattr(frame, "toarray") else ""
    raise DataError(
        "Rows must be a path, a data frame, a mapping of columns or a 2-D array, "
        f"not {type(frame).__name__}.{cure}"
    )


def _from_columns(keys: Iterable[object], columns: Sequence[Any]) -> Table:
    names = [str(key) for key in keys]
    for name, column in zip(names, columns, strict=True):
        if not is_column(column):
            raise DataError(
                f"Column {name!r} must hold a value for each row, not {column!r:.60}. {_ONE_ROW}"
            )
        if len(column) != len(columns[0]):
            raise DataError(
                f"Column {name!r} has {len(column)} rows, but {names[0]!r} has {len(columns[0])}."
            )
    return Table(names, lambda i: cells_of(columns[i]), range(len(columns[0]) if columns else 0))


def is_column(values: Any) -> bool:
    """Whether something is a run of values, and not a single one."""
    single = isinstance(values, str | bytes | Mapping | set) or getattr(values, "ndim", 1) == 0
    return hasattr(values, "__len__") and not single


def _from_rows(rows: Sequence[Any]) -> Table:
    if all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        names = [str(key) for key in keys]
        return Table(names, lambda i: cells_of([r.get(keys[i]) for r in rows]), range(len(rows)))
    if not all(is_column(row) and len(row) == len(rows[0]) for row in rows):
        raise DataError("A list of rows must hold mappings, or lists that are all of one length.")
    numbered = array_names(len(rows[0]))
    return Table(numbered, lambda i: cells_of([row[i] for row in rows]), range(len(rows)))


def _from_matrix(matrix: Array) -> Table:
    if matrix.dtype.names:
        return _from_columns(matrix.dtype.names, [matrix[name] for name in matrix.dtype.names])
    if matrix.ndim != 2:
        raise DataError(
            f"An array of rows must have two dimensions, not the shape {matrix.shape}. "
            "Use reshape(-1, 1) for one column, or reshape(1, -1) for one row."
        )
    columns = (np.asarray(matrix) if isinstance(matrix, np.matrix) else matrix).T
    style = Style(untyped=matrix.dtype.kind == "U")  # NumPy has made text of any numbers.
    names = array_names(len(columns))
    return Table(names, lambda i: from_array(columns[i]), range(len(matrix)), style)


def array_names(width: int) -> tuple[str, ...]:
    """What the columns of a bare array are called."""
    return tuple([f"x{i}" for i in range(width)])


def name_targets(own: Sequence[object], size: int, taken: Container[str]) -> list[str]:
    """The targets' `own` names if all are usable and free, and otherwise y, or y0, y1, ….

    >>> name_targets(["won"], 1, ["x"]), name_targets([], 2, ["x"]), name_targets([], 1, ["y"])
    (['won'], ['y0', 'y1'], ['target'])
    """
    names, stem = [name for name in own if isinstance(name, str) and name], "y"
    while len(names) != size or any(name in taken for name in names):
        names = [stem] if size == 1 else [f"{stem}{i}" for i in range(size)]
        stem = "target" if stem == "y" else f"{stem}_"
    return names


def decoded(column: Column, codes: Floats) -> Cells:
    """The cells that a column's codes stand for."""
    values = column.values(codes)
    if column.categorical:
        return Labels(column.levels, values, listed=True, ordered=column.kind == "ordered")
    return from_array(values)
