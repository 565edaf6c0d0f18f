"""Many rows through one split."""

import numpy as np

from purtree.model.nodes import Split
from purtree.model.schema import Column
from purtree.model.tests import Multiway, Subset, Threshold
from purtree.support.arrays import Floats, Ints


def route(split: Split, column: Column, codes: Floats) -> Ints:
    """The index of the child that takes each code; -1 for a gap where the split blends.

    >>> split = Split(Threshold("x", 1.0), (pt.Leaf("a"), pt.Leaf("b")), missing=None)
    >>> route(split, Column("x"), np.array([1.0, 1.5, np.nan]))
    array([ 0,  1, -1])
    """
    test, gaps = split.test, np.isnan(codes)
    if isinstance(test, Threshold):
        children = (codes >= test.value if test.strict else codes > test.value).astype(np.int64)
    else:
        places = np.where(gaps, len(column.levels), codes).astype(np.int64)
        children = np.array([*branches_by_level(test, column), 0], dtype=np.int64)[places]
    children[gaps] = -1 if split.missing is None else split.missing
    return children


def branches_by_level(test: Subset | Multiway, column: Column) -> list[int]:
    """The index of the child that takes each of a column's levels."""
    if isinstance(test, Multiway):
        return list(range(len(column.levels)))
    children = [1] * len(column.levels)
    for category in test.categories:
        children[int(column.code(category))] = 0
    return children
