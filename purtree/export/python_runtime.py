"""How an exported module reads a row. `to_python` copies this source, so it uses no purtree."""

import warnings
from collections.abc import Collection, Mapping
from datetime import date, datetime, timezone
from typing import Any


def _read(row: Mapping[str, Any], inputs: Mapping[str, Any], gaps: Collection[str]) -> Any:
    """The value of each input that the rules test, or None where it is missing."""
    values = {}
    for name, (kind, required, categories) in inputs.items():
        if name not in row:
            raise ValueError(f"The row has no column {name!r}. Give None for a missing value.")
        cell = row[name]
        gap = str(cell).strip().lower() in gaps or str(cell) == "NaT"
        try:
            if categories is not None:
                value = _category(name, cell, categories, gap)
            else:
                value = None if gap else float(cell) if kind == "number" else _instant(cell, kind)
        except (TypeError, ValueError):
            raise ValueError(f"Column {name!r}: {cell!r} is not a {kind}.") from None
        if value is None and required:
            raise ValueError(f"Column {name!r} is required, but has {cell!r}.")
        values[name] = value
    return values


def _category(name: str, cell: Any, categories: Mapping[Any, Any], gap: bool) -> Any:
    """The category that a cell is or spells. One that training never saw counts as missing."""
    if gap and not isinstance(cell, str):
        return None
    cell = cell.item() if hasattr(cell, "item") else cell  # NumPy's scalars.
    cell = cell.isoformat() if isinstance(cell, date) else cell
    key = (cell,) if isinstance(cell, bool) else cell  # Python takes True for 1.
    if key in categories:
        return categories[key]
    spelt = categories.get(_spelling(cell)) if isinstance(cell, str) else None
    if spelt is not None and not isinstance(spelt, str):
        return spelt
    if str(cell).strip():
        warnings.warn(f"Column {name!r}: unseen {cell!r} is taken as missing.", stacklevel=5)
    return None


def _spelling(text: str) -> Any:
    """The boolean or number that a text spells. Digits after a zero are a code, not a number."""
    text = text.strip().lower()
    if text in ("true", "false"):
        return (text == "true",)
    if "_" in text or (text.isdecimal() and text[0] == "0" and text != "0"):
        return None
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return None


def _instant(cell: Any, kind: str) -> str:
    """A date or a timestamp as ISO text in UTC, which sorts in the order of time."""
    moment = datetime.fromisoformat(str(cell).strip().replace("Z", "+00:00"))
    if moment.tzinfo:
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)  # noqa: UP017
    return moment.date().isoformat() if kind == "date" else moment.isoformat()
