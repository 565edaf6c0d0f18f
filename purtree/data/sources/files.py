"""Files of rows, whole or a batch at a time."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, TypeAlias

from purtree.data.table import Style, Table
from purtree.support.errors import DataError, PurtreeError, check_choice

File: TypeAlias = str | os.PathLike[str] | IO[Any]


def read_table(
    file: File,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    sheet: str | None = None,
) -> Table:
    """A file's rows, to pass to `predict` or `evaluate` when reading them needs an option.

    Args:
        file: a path, an open file, or "-" for standard input. It holds delimited text, gzipped
            or not, or Parquet, or an .xlsx workbook.
        encoding: of the text, if it is not UTF-8, such as "cp1252" or "gbk".
        decimal: the decimal mark, "." or ",", where the file leaves it in doubt.
        date_format: a `strptime` format such as "%d/%m/%Y", where the file leaves it in doubt.
        sheet: the name of a workbook's sheet, if it has several.
    """
    import pyarrow

    check_style(decimal, date_format)
    parts, styles = zip(*_parts(file, encoding, sheet), strict=True)
    return _table(pyarrow.concat_tables(parts), styles[0], 0).styled(decimal, date_format)


def read_batches(
    file: File,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    sheet: str | None = None,
) -> Iterator[Table]:
    """The same rows as `read_table`, in one or more tables of bounded size."""
    check_style(decimal, date_format)
    start = 0
    for part, style in _parts(file, encoding, sheet):
        yield _table(part, style, start).styled(decimal, date_format)
        start += part.num_rows


def check_style(decimal: str | None, date_format: str | None) -> None:
    """Refuse options that could read no number or no date."""
    check_choice("decimal", decimal, (None, ".", ","))
    if date_format is not None and "%" not in str(date_format):
        raise PurtreeError(f'date_format must be like "%d/%m/%Y", not {date_format!r}.')


def _table(part: Any, style: Style, start: int) -> Table:
    from purtree.data.sources.arrow import Text, blank_rows, from_arrow

    rows = range(start, start + part.num_rows)
    if not style.untyped:
        return Table(part.column_names, lambda i: from_arrow(part.column(i)), rows, style)
    blank = blank_rows(part)
    marked = blank if blank.any() else None
    return Table(part.column_names, lambda i: Text(part.column(i)), rows, style, marked)


def _parts(file: File, encoding: str | None, sheet: str | None) -> Iterator[tuple[Any, Style]]:
    """The file as Arrow tables. Its first bytes tell its format, whatever its name."""
    from purtree.data.sources.csv import read_delimited

    with _explained(file), ExitStack() as stack:
        stream: Any = sys.stdin.buffer if file == "-" else file
        if isinstance(stream, str | os.PathLike):
            stream = stack.enter_context(open(os.path.expanduser(stream), "rb"))  # noqa: PTH111, PTH123
        if isinstance(stream, io.TextIOBase):
            yield from read_delimited(stream)
            return
        if not hasattr(stream, "peek"):
            stream = io.BufferedReader(io.BytesIO(stream.read()))
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))
        magic = stream.peek(4)[:4]
        if magic in (b"PAR1", b"PK\x03\x04") and not stream.seekable():
            stream = io.BytesIO(stream.read())
        if magic == b"PAR1":
            yield from _read_parquet(stream)
        elif magic == b"PK\x03\x04":
            from purtree.data.sources.excel import sheet_as_text

            yield from read_delimited(sheet_as_text(stream, sheet), ",")
        elif magic == b"\xd0\xcf\x11\xe0":
            raise DataError("it is an old or a locked Excel file. Save it as .xlsx or as CSV.")
        else:
            text = io.TextIOWrapper(stream, encoding or "utf-8", newline="")
            stack.callback(text.detach)
            yield from read_delimited(text)


def _read_parquet(stream: IO[bytes]) -> Iterator[tuple[Any, Style]]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    from purtree.data.sources.arrow import column_places

    parquet = ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
    schema = parquet.schema_arrow
    places = column_places(schema)
    if not parquet.metadata.num_rows:
        yield schema.empty_table().select(places), Style()
    for batch in parquet.iter_batches(use_threads=False):
        batch.validate(full=True)
        yield pyarrow.Table.from_batches([batch]).select(places), Style()


@contextmanager
def _explained(file: File) -> Iterator[None]:
    """Turn whatever goes wrong in reading into a refusal that names the file."""
    import pyarrow

    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "the file")
    start = f"Cannot read {'standard input' if name == '-' else name}:"
    try:
        yield
    except UnicodeError as error:
        codec = getattr(error, "encoding", "such").upper()
        raise DataError(
            f'{start} it is not {codec} text. Give its encoding, such as encoding="cp1252" '
            '(Western Windows), encoding="gbk" (Chinese) or encoding="utf-16".'
        ) from error
    except OSError as error:
        raise DataError(f"{start} {str(error.strerror or error).rstrip('.')}.") from error
    except (ValueError, LookupError, EOFError, zlib.error, pyarrow.ArrowException) as error:
        raise DataError(f"{start} {str(error).rstrip('.')}.") from error
