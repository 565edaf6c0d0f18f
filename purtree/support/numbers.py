"""Numbers as text: exactly, or rounded for the eye."""

import math
from collections.abc import Sequence

MOST_DIGITS = 8
"""The significant digits of a figure that is meant to be read."""


def say_number(number: float) -> str:
    """The shortest decimal that reads back as this very float.

    >>> say_number(5.0), say_number(0.3815)
    ('5', '0.3815')
    """
    return repr(float(number) + 0.0).removesuffix(".0")


def significant(number: float, digits: int) -> float:
    """A number rounded to so many significant digits.

    >>> significant(18641.39, 3)
    18600.0
    """
    rounded = float(f"{number:.{digits}g}")
    return rounded if math.isfinite(rounded) else number


def amount(number: float, digits: int = 4, *, thousands: str = ",") -> str:
    """A number to a few significant digits, with all of its whole part.

    >>> amount(7043.0), amount(206855.82), amount(2 / 3), amount(3e-9)
    ('7,043', '206,856', '0.6667', '3e-09')
    """
    whole = len(f"{abs(number):.0f}") if abs(number) < 1e15 else 0
    return f"{number:{thousands}.{max(digits, whole)}g}"


def estimate(number: float, scale: float) -> str:
    """A value, in enough digits to tell it from others within `scale`. A rounded one says so.

    >>> estimate(19.99, 0), estimate(23.456789, 30), estimate(1000.0123456, 0.1)
    ('19.99', '≈ 23.46', '≈ 1,000.012')
    """
    finer = math.log10(abs(number) / scale) if 0 < scale < abs(number) < math.inf else 0
    text = amount(number, min(17, max(4, 3 + int(finer))))
    if float(text.replace(",", "")) == number:
        return text
    return exact if len(exact := f"{number:,}") <= len(text) + 2 else f"≈ {text}"


def percent(share: float) -> str:
    """A share, which is 0% or 100% only if it is just that.

    >>> percent(0.561), percent(0.999), percent(1.0)
    ('56%', '>99%', '100%')
    """
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def say_rate(share: float) -> str:
    """A percentage to one decimal, or to two digits of what little it lacks of none or all.

    >>> say_rate(0.561), say_rate(0.00042), say_rate(1.0)
    ('56.1%', '0.042%', '100%')
    """
    size = share * 100
    nearness = max(min(size, 100 - size), 1e-5)
    return f"{size:.{max(1, 1 - math.floor(math.log10(nearness))) if size % 100 else 0}f}%"


def counted(number: int, noun: str) -> str:
    """A number of things.

    >>> counted(1, "rule"), counted(7043, "row")
    ('1 rule', '7,043 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listing(words: Sequence[str], most: int = 12) -> str:
    """Some words, and a count of those that there is no room for.

    >>> listing(["a", "b", "c"], 2)
    'a, b and 1 more'
    """
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)
