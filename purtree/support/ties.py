"""When two floats count as equal."""

from collections.abc import Sequence

TOLERANCE = 1e-10
"""Two scores tie if they differ by less than this share of their size."""


def first_largest(values: Sequence[float]) -> int:
    """The place of the largest value, or of the first of those that tie with it.

    >>> first_largest([0.1, 0.3, 0.1 + 0.2])
    1
    """
    largest, place = max(values), 0
    enough = largest * (1 - TOLERANCE if largest > 0 else 1 + TOLERANCE)
    while values[place] < enough:
        place += 1
    return place
