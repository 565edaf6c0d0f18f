"""How each engine must be told a name, a text or a float, to get exactly that one."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from attrs import frozen

_NAN = "CAST('NaN' AS FLOAT)"  # Each engine has this type, and widens it.


@frozen(kw_only=True)
class Dialect:
    """An engine's spellings. In a template, `{0}` is a quoted column or an ISO timestamp.

    Attributes:
        identity: the part of a column's name by which the engine tells it from others.
        forbidden: what no name may hold.
        number: a column as a float64, and NULL if it is missing. NaN is above every number in
            the engines that have it.
        text: that a column is one of the texts `{1}`, byte for byte, whatever its collation.
        flag: that a column of booleans is one of `{1}`, as `flags` spells them.
        instant: a column of dates or timestamps, to be compared with `moment`.
        day, microseconds: what `instant` gives, as a float64 that counts these from 1970.
        known: a float64, with NULL for NaN.
        least, greatest: of two, and NULL or NaN if either is. LEAST and GREATEST skip a NULL, so
            it is made NaN, which GREATEST keeps.
        clip: a known number, held within `{1}` to `{2}`.
        refusal: where a cast cannot fail, a clause that does: if `{1}`, that the column cannot be
            read, and it is none of the missing markers `{2}`. The error shows the text `{3}`.
        most_nesting: how many CASEs may stand one within another.
    """

    quote_name: Callable[[str], str]
    quote_text: Callable[[str], str]
    write_float: Callable[[float], str]
    identity: Callable[[str], object]
    forbidden: str = "\0|^$"
    number: str
    text: str
    flag: str = "{0} IN ({1})"
    flags: tuple[str, str] = ("FALSE", "TRUE")
    truth: tuple[str, str] = ("FALSE", "TRUE")
    instant: str
    moment: str
    day: str
    microseconds: str
    known: str = "NULLIF({0}, 'NaN')"
    least: str = f"(-GREATEST(COALESCE(-({{0}}), {_NAN}), COALESCE(-({{1}}), {_NAN})))"
    greatest: str = f"GREATEST(COALESCE({{0}}, {_NAN}), COALESCE({{1}}, {_NAN}))"
    clip: str = "LEAST(GREATEST({0}, {1}), {2})"
    refusal: str = ""
    most_nesting: float = math.inf


def _doubling(mark: str) -> Callable[[str], str]:
    return lambda text: mark + text.replace(mark, mark * 2) + mark


_single_quoted = _doubling("'")


def _postgresql_text(text: str) -> str:
    """A backslash means the same in an E-string under any `standard_conforming_strings`."""
    quoted = _single_quoted(text)
    return "E" + quoted.replace("\\", "\\\\") if "\\" in text else quoted


def _spark_text(text: str) -> str:
    """Spark would put its own variables in the place of `${…}`."""
    return "'" + re.sub(r"[\\'\x00-\x1f]|\$(?=\{)", lambda c: f"\\u{ord(c[0]):04x}", text) + "'"


def _exponent_float(number: float) -> str:
    """Without an exponent, DuckDB and Spark read a DECIMAL."""
    if math.isinf(number):
        return f"CAST('{'-' * (number < 0)}Infinity' AS DOUBLE)"
    return repr(number) if "e" in repr(number) else f"{number!r}e0"


def _postgresql_float(number: float) -> str:
    return f"'{repr(number).replace('inf', 'Infinity')}'::float8"


def _sqlite_float(number: float) -> str:
    """SQLite can read a decimal as the float next to the right one, but its arithmetic is exact.

    So a decimal is written only if it is short and nowhere near halfway between two floats.

    >>> _sqlite_float(0.3815), _sqlite_float(1 / 3)
    ('0.3815', '(1.0 * 6004799503160661 / 18014398509481984 /* 0.3333333333333333 */)')
    """
    if math.isinf(number):
        return "9e999" if number > 0 else "-9e999"
    decimal = Decimal(repr(number))
    _, digits, exponent = decimal.as_tuple()
    gap = math.ulp(math.nextafter(number, 0))
    near = abs(Fraction(decimal) - Fraction(number)) <= Fraction(gap) * Fraction(49, 100)
    if near and len(digits) <= 15 and -22 <= int(exponent) <= 0:
        return repr(number)
    whole, divisor = number.as_integer_ratio()
    doublings = max(whole.bit_length() - 53, 0)
    sign, power = ("*", doublings) if doublings else ("/", divisor.bit_length() - 1)
    factors = "".join(f" {sign} {2 ** min(62, left)}" for left in range(power, 0, -62))
    return f"(1.0 * {whole >> doublings}{factors} /* {number!r} */)"


DIALECTS = {
    # SQLite takes a misspelt name in double quotes for text, and TRUE for a column if it can.
    # Any of its columns may hold text, such as the blanks of an imported CSV file.
    "sqlite": Dialect(
        quote_name=_doubling("`"),
        quote_text=_single_quoted,
        write_float=_sqlite_float,
        identity=lambda name: name.encode().lower(),
        number="IIF({0} = CAST({0} AS NUMERIC), CAST({0} AS REAL), NULL)",
        text="CAST({0} AS TEXT) COLLATE BINARY IN ({1})",
        flag="LOWER({0}) IN ({1})",
        flags=("'0', '0.0', 'false'", "'1', '1.0', 'true'"),
        truth=("0", "1"),
        # DATETIME moves a time to UTC, but would lose its microseconds.
        instant="DATETIME(SUBSTR({0}, 1, 19) || LTRIM(SUBSTR({0}, 20), '.0123456789'))"
        " || SUBSTR(PRINTF('%.6f', '0' || SUBSTR({0}, 20)), 2)",
        moment="'{0}'",
        day="(JULIANDAY(SUBSTR({0}, 1, 10)) - 2440587.5)",
        microseconds="CAST(UNIXEPOCH(SUBSTR({0}, 1, 19)) * 1000000 + SUBSTR({0}, 21) AS REAL)",
        known="{0}",
        least="MIN({0}, {1})",
        greatest="MAX({0}, {1})",
        clip="MIN(MAX({0}, {1}), {2})",
        # RAISE is only for triggers, but a bad JSON path is an error that shows the path.
        refusal="WHEN {1} AND LOWER(TRIM({0})) NOT IN ({2}) THEN JSON_EXTRACT('0', {3} || {0})",
        most_nesting=14,
    ),
    # DuckDB reads a CSV column of Yes and No as booleans, which only a bare literal matches.
    "duckdb": Dialect(
        quote_name=_doubling('"'),
        quote_text=_single_quoted,
        write_float=_exponent_float,
        identity=lambda name: name.encode().lower(),
        number="NULLIF(CAST({0} AS DOUBLE), 'NaN')",
        text="({0} IN ({1}) AND (TYPEOF({0}) <> 'VARCHAR'"
        ' OR {0}::VARCHAR COLLATE "binary" IN ({1})))',
        instant="EPOCH_US({0})",
        moment="EPOCH_US(TIMESTAMP '{0}')",
        day="CAST(CAST(MAKE_TIMESTAMP({0}) AS DATE) - DATE '1970-01-01' AS DOUBLE)",
        microseconds="CAST({0} AS DOUBLE)",
    ),
    "postgresql": Dialect(
        quote_name=_doubling('"'),
        quote_text=_postgresql_text,
        write_float=_postgresql_float,
        identity=lambda name: name.encode()[:63].decode(errors="ignore"),
        number="NULLIF({0}::float8, 'NaN')",
        text='{0}::text COLLATE "C" IN ({1})',
        instant="EXTRACT(EPOCH FROM {0})",
        moment="EXTRACT(EPOCH FROM TIMESTAMP '{0}')",
        day="FLOOR(FLOOR({0})::float8 / 86400)",
        microseconds="({0} * 1000000)::float8",
    ),
    "spark": Dialect(
        quote_name=_doubling("`"),
        quote_text=_spark_text,
        write_float=_exponent_float,
        identity=str.lower,
        forbidden=r"\$\{",
        number="NANVL(CAST({0} AS DOUBLE), NULL)",
        text="CAST({0} AS STRING) IN ({1})",
        instant="CAST({0} AS TIMESTAMP_NTZ)",
        moment="TIMESTAMP_NTZ '{0}'",
        day="CAST(UNIX_DATE(CAST({0} AS DATE)) AS DOUBLE)",
        microseconds="CAST(CAST(CAST({0} - TIMESTAMP_NTZ '1970-01-01 00:00:00' AS DECIMAL(18, 6))"
        " * 1000000 AS BIGINT) AS DOUBLE)",
        known="NANVL({0}, NULL)",
    ),
}
