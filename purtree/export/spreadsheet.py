"""Cells of a CSV file that a spreadsheet may open."""

import re
from typing import Any

from purtree.model.schema import Schema
from purtree.model.wording import say_value

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_PARTING = frozenset('",;\t\r\n')  # `csv` quotes no ; or tab, at which a spreadsheet may split.


def csv_cell(value: Any) -> str:
    """A value as it stands between commas. Text that would run gets an apostrophe in front.

    >>> print(*map(csv_cell, ["=1+1", "-3.5", -2, True, "a;b"]))
    '=1+1 -3.5 -2 true "a;b"
    """
    if not isinstance(value, str):
        return "" if value is None else say_value(value)
    text = "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return text if text and _PARTING.isdisjoint(text) else '"' + text.replace('"', '""') + '"'


def probability_headings(schema: Schema, place: int) -> list[str]:
    """The heading of each class's probability, which names the target if there are several."""
    target = schema.targets[place]
    start = f"{target.name} = " if schema.targets[1:] else ""
    return [f"P({start}{v if isinstance(v, str) else say_value(v)})" for v in target.levels]
