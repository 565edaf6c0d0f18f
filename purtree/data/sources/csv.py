"""Delimited text as Arrow tables of strings.

The first lines tell the separator, the header and the decimal mark. The text then goes to Arrow
in blocks of whole rows, so that memory stays level and an interrupt is heard.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from attrs import frozen

from purtree.data.numerals import find_mark
from purtree.data.sources.arrow import blank_rows
from purtree.data.table import Style
from purtree.support.errors import DataError, warn
from purtree.support.numbers import counted

BLOCK = 2**21
"""The characters in a block. One cell may be up to eight blocks long."""

_SEPARATORS = "\t;,|"
_SAMPLE = 200
_TOTAL = re.compile(r"(grand )?totals?:?|合计|总计", re.IGNORECASE)


@frozen
class _Layout:
    """How a file is laid out. `skip` counts the lines down to the header, itself included."""

    separator: str
    names: list[str]
    skip: int
    decimal: str | None


def read_delimited(
    stream: IO[str] | io.TextIOBase, separator: str | None = None
) -> Iterator[tuple[Any, Style]]:
    """One or more tables of a text's rows, each with the style of the whole."""
    head = (stream.read(BLOCK) + stream.readline()).removeprefix("\ufeff")
    if "\0" in head:
        raise DataError('it is not a table of text. If it is UTF-16, use encoding="utf-16".')
    lines = list(islice(io.StringIO(head[: BLOCK * 2], newline=""), _SAMPLE))
    layout = _find_layout(lines, separator or _SEPARATORS)
    english = (layout.separator, layout.decimal) == (",", ".")  # There, "1,2" is a list.
    style = Style(True, "." if english else None, layout.decimal, layout.separator == ";")
    body = head[sum(map(len, lines[: layout.skip])) :]
    tables = (_parse(*block, layout) for block in _blocks(body, stream, layout))
    for table in _without_tail(tables):
        yield table, style


def _find_layout(lines: Sequence[str], separators: str) -> _Layout:
    if not any(line.strip() for line in lines):
        raise DataError("it is empty, with no header and no rows.")
    splits = {separator: _split(lines, separator) for separator in separators}
    separator = max(splits, key=lambda each: _regularity([row for row, _ in splits[each]]))
    if not _regularity([row for row, _ in splits[separator]])[0]:
        separator = "," if len(separators) == 1 or "," in lines[0] else "\t"
    rows, ends = zip(*splits[separator], strict=True)
    at = _find_header(rows)
    decimal = find_mark(islice(chain.from_iterable(rows[at + 1 :]), 1000))
    return _Layout(separator, rows[at], ends[at], decimal)


def _split(lines: Sequence[str], separator: str) -> list[tuple[list[str], int]]:
    """Each row's cells, and the number of its last line."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            rows.append(([cell.strip() for cell in row], reader.line_num))
    except csv.Error as error:
        if not rows:
            raise DataError(f"its first line is no header ({error}).") from error
    return rows


def _width(rows: Sequence[list[str]]) -> int:
    """The usual number of cells in a row. Later rows, which are no titles, settle a tie."""
    widths = Counter(len(row) for row in reversed(rows) if any(row))
    return max(widths, key=widths.__getitem__, default=1)


def _regularity(rows: Sequence[list[str]]) -> tuple[int, bool]:
    """How many rows a separator cuts alike, and whether it is more than a decimal comma."""
    filled = [row for row in rows if any(row)]
    width = _width(filled)
    alike = [row for row in filled if len(row) == width]
    headed = bool(alike) and not any(cell.lstrip("-").isdecimal() for cell in alike[0][1:2])
    if width == 1 or (width == 2 and not headed and len(filled[0]) == 1):
        return 0, False
    return len(alike), headed


def _find_header(rows: Sequence[list[str]]) -> int:
    """The first row that names most of the columns. Titles and notes above it name few."""
    width = _width(rows)
    used = {place for row in rows if len(row) == width for place, cell in enumerate(row) if cell}
    for at, row in enumerate(rows):
        named = sum(map(bool, row)) + (len(row) > 1 and not row[0] and all(row[1:]))
        apart = at + 1 < len(rows) and not any(rows[at + 1])
        title = len(row) != width and (apart or len(row) < width - 1)
        if 2 * named > len(used) and not title:
            return at
    return next((at for at, row in enumerate(rows) if any(row)), 0)


def _blocks(text: str, stream: Any, layout: _Layout) -> Iterator[tuple[str, int]]:
    """Runs of whole rows, each with the number of its first line."""
    gap = re.escape(layout.separator)
    quoted = rf'(?:"[^"]*+")++(?= *(?:[{gap}\r\n]|\Z))|(?:"[^"\r\n]*+")++(?!")'
    start = rf"(?<![^{gap}\r\n])"
    closed = re.compile(rf'(?:[^"]*+(?:{start}(?:{quoted})|(?!{start})"))*+[^"]*+')
    padded = re.compile(rf"{start} *+({quoted})")
    line = layout.skip + 1
    while True:
        more = stream.read(BLOCK) + stream.readline()
        if '"' in text:
            if f'{layout.separator} "' in text or '  "' in text or '\n "' in f"\n{text}":
                text = padded.sub(r"\1", text)
            end = closed.match(text).end()  # type: ignore[union-attr]
            if end < len(text):
                if not more or len(text) - end > 8 * BLOCK:
                    at = line + _count_lines(text[:end])
                    raise DataError(f"line {at} has a quotation mark that is never closed.")
                text += more
                continue
        yield text, line
        if not more:
            return
        text, line = more, line + _count_lines(text)


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _parse(text: str, line: int, layout: _Layout) -> Any:
    width, faults = len(layout.names), []

    def judge(row: Any) -> str:
        if not row.text.replace(layout.separator, "").strip():
            return "skip"
        faults.append(row)
        return "error"

    places = [str(place) for place in range(width)]
    if not text:
        return pa.table([pa.nulls(0, pa.string())] * width, names=layout.names)
    data = text.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(data) + 1, column_names=places
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator,
                newlines_in_values=True,
                ignore_empty_lines=width > 1,  # In a single column, that is a missing cell.
                invalid_row_handler=judge,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(places, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowInvalid as error:
        if not faults:
            raise
        row = faults[0]
        found = re.search(rf"(?<![^\r\n]){re.escape(row.text)}(?![^\r\n])", text)
        at = line + _count_lines(text[: found.start() if found else 0])
        raise DataError(
            f"the header has {width} cells, but line {at} has {row.actual_columns}: "
            f"{row.text!r:.80}. A cell with {layout.separator!r} in it needs quotation marks, "
            "and notes below the table must be removed."
        ) from error
    return table.rename_columns(layout.names)


def _without_tail(tables: Iterator[Any]) -> Iterator[Any]:
    """Leave out the empty rows that a spreadsheet saves below its data, and refuse a total."""
    waiting: list[Any] = []
    last = None
    for table in tables:
        filled = np.flatnonzero(~blank_rows(table))
        end = int(filled[-1]) + 1 if len(filled) else 0
        if end:
            yield from filter(len, waiting)
            last, waiting = table.slice(0, end), []
            yield last
        waiting.append(table.slice(end))
    if last is None:
        yield waiting[0].slice(0, 0)
    else:
        _check_total(last)
    if empty := sum(map(len, waiting)):
        warn(f"Left out {counted(empty, 'empty row')} at the end of the file.")


def _check_total(table: Any) -> None:
    for column in table.columns[:1]:
        label = column[-1].as_py() or ""
        if _TOTAL.fullmatch(label.strip()) and column.to_pylist().count(label) == 1 < len(column):
            raise DataError(f"its last row, {label!r}, is a total and not a case. Remove it.")
