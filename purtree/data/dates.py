"""Dates and timestamps as people write them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

ISO = "ISO 8601"

_DAYS = (
    *(f"%Y{gap}%m{gap}%d" for gap in "-/."),
    "%Y年%m月%d日",
    *(f"{a}{gap}{b}{gap}%Y" for gap in "/-" for a, b in (("%d", "%m"), ("%m", "%d"))),
    *("%d.%m.%Y", "%d.%m.%y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_SHAPE = re.compile(
    r"\d{1,4}[-/ 年]\w{1,9}[-/ 月]\d|[A-Za-z]{3,9} \d\d?, \d{4}"
    r"|\d{4}\.\d\d?\.\d|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"  # But no version, such as 1.2.10.
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


def looks_like_date(text: str) -> bool:
    """A quick test that every date passes, and little else does."""
    return _SHAPE.match(text.strip()) is not None


def read_date(text: str, layout: str) -> datetime | None:
    """The instant that a text spells in a `strptime` layout or in ISO 8601, or None."""
    text = text.strip()
    try:
        if layout == ISO:
            return datetime.fromisoformat(text) if _ISO.match(text) else None
        return datetime.strptime(text, layout)
    except (ValueError, re.error):
        return None


def find_layouts(texts: Sequence[str]) -> Iterator[str]:
    """The layouts that fit one of the first few texts.

    >>> list(find_layouts(["03/04/2024"]))
    ['%d/%m/%Y', '%m/%d/%Y']
    """
    sample = [text for text in texts[:5] if looks_like_date(text)]
    if sample and all(read_date(text, ISO) for text in sample):
        yield ISO
        return
    for layout in (ISO, *(day + clock for day in _DAYS for clock in _CLOCKS)):
        if any(read_date(text, layout) for text in sample):
            yield layout


def stated_layouts(texts: Sequence[str], stated: str) -> list[str]:
    """The user's layout if it fits one of the first few texts, with a time of day if need be."""
    layouts = (stated + clock for clock in _CLOCKS)
    return [each for each in layouts if any(read_date(text, each) for text in texts[:5])][:1]
