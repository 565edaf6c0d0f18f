"""How an exported module works formulas out. `to_python` copies this source where there are any."""

from datetime import datetime


def _number(value: float | None, default: float | None = None) -> float:
    """An operand. One that is missing takes its default, or else is NaN, as is all made of it."""
    return value if value is not None else float("nan") if default is None else default


def _day(moment: str | None, default: str | None = None) -> float:
    """A date or a timestamp as an operand: the days since 1970."""
    if not (text := moment or default):
        return float("nan")
    microseconds = (datetime.fromisoformat(text) - datetime(1970, 1, 1)) // datetime.resolution
    return float(microseconds) / 86_400_000_000


def _divide(a: float, b: float) -> float:
    return a / b if b else float("nan")


def _min(a: float, b: float) -> float:
    return a if a < b or a != a else b


def _max(a: float, b: float) -> float:
    return a if a > b or a != a else b


def _known(value: float, otherwise: float | None = None) -> float | None:
    return value if value == value else otherwise
