"""A sheet of an .xlsx workbook as delimited text, so that it is read as any other file is."""

import csv
import io
import warnings
from typing import IO, Any

from purtree.data.numerals import is_ambiguous
from purtree.support.errors import DataError, suggest


def sheet_as_text(stream: IO[bytes], name: str | None) -> IO[str]:
    """The named sheet, or the only one with anything in it. Formulas give their saved values."""
    sheets = _read_sheets(stream)
    filled = [title for title, rows in sheets.items() if rows] or list(sheets)[:1]
    if name is None and len(filled) != 1:
        listed = ", ".join(map(repr, filled))
        raise DataError(f'it has the sheets {listed}. Choose one, as in sheet="{filled[0]}".')
    if name is not None and name not in sheets:
        raise DataError(f"it has no sheet {name!r}.{suggest(name, sheets)}")
    rows = sheets[filled[0] if name is None else name]
    width = max(map(len, rows), default=0)
    text = io.StringIO(newline="")
    csv.writer(text).writerows([*map(_spelt, row), *[None] * (width - len(row))] for row in rows)
    text.seek(0)
    return text


def _spelt(cell: Any) -> Any:
    """A cell, with a further zero if it is a number such as 1.234, lest that be read as 1234."""
    return f"{cell}0" if isinstance(cell, float) and is_ambiguous(str(cell)) else cell


def _read_sheets(stream: IO[bytes]) -> dict[str, list[Any]]:
    try:
        import openpyxl
    except ImportError as error:
        raise DataError("a workbook needs purtree's xlsx extra: pip install openpyxl") from error
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, not cells.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return {s.title: _rows(s) for s in book.worksheets if s.sheet_state == "visible"}
    except Exception as error:  # openpyxl lets out whatever its ZIP and XML readers raise.
        raise DataError(f"it is a ZIP file, but no sound .xlsx workbook ({error}).") from error


def _rows(sheet: Any) -> list[Any]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut off rows.
    rows = list(sheet.values)
    while rows and all(cell is None for cell in rows[-1]):
        rows.pop()
    return rows
