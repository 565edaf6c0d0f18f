"""Scoring one row, with no array made and no compiled code loaded unless the row is blended."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from purtree.data.encoding import encode_cell
from purtree.model.schema import Column
from purtree.model.summaries import Outcome
from purtree.model.tree import Tree
from purtree.prediction.blending import blend_outcomes, leaf_outcomes
from purtree.prediction.find_leaves import Codes, Pieces, divide
from purtree.prediction.routes import plan_of
from purtree.support.arrays import Array
from purtree.support.errors import DataError, suggest
from purtree.support.memo import once_each


def predict_one(tree: Tree, row: Mapping[str, Any]) -> Outcome:
    """What `predict` gives for one mapping of column to value; a tuple for several targets.

    >>> tree = pt.from_rules('''purtree 1
    ...     target adult in {no, yes}
    ...     input age number required
    ...     if age < 18 then no
    ...     else yes''')
    >>> predict_one(tree, {"age": 18})
    'yes'
    """
    lists = _as_lists(tree)
    codes = encode_row(lists.columns, row)
    end = lists.follow(lists.links, codes)
    if end < len(lists.outcomes):
        return lists.outcomes[end]
    return as_outcomes(blend_outcomes(tree, divide_one(tree, codes)))[0]


def encode_row(columns: Sequence[Column], row: Mapping[str, Any]) -> list[float]:
    """The codes of one row's cells in these columns."""
    try:
        return [encode_cell(column, row[column.name]) for column in columns]
    except (LookupError, TypeError):
        if not hasattr(row, "keys"):
            kind = type(row).__name__
            raise DataError(f"A row is a mapping of column to value, not {kind}.") from None
        if absent := [column.name for column in columns if column.name not in row]:
            raise DataError(
                f"The row has no column {', '.join(map(repr, absent))}, which the tree tests. "
                f"Give None for a missing value.{suggest(absent[0], row.keys())}"
            ) from None
        raise


def find_leaf(tree: Tree, codes: Sequence[float]) -> int:
    """What `apply` gives for one row."""
    lists = _as_lists(tree)
    return lists.follow(lists.pinned, codes)


def divide_one(tree: Tree, codes: Sequence[float]) -> Pieces:
    """The leaves that one row reaches, with their shares."""
    plan, lists = plan_of(tree), _as_lists(tree)
    end, first = lists.follow(lists.links, codes), np.zeros(1, dtype=np.int64)
    if end < plan.n_leaves:
        return Pieces(first, first + end, np.ones(1))
    columns = list(np.array(codes, dtype=np.float64).reshape(-1, 1))
    return next(divide(plan, Codes(columns, 1), first))[1]


def as_outcomes(table: Array) -> list[Outcome]:
    """Each row of a table with a column for each target, as plain values."""
    return [tuple(row) if len(row) > 1 else row[0] for row in table.tolist()]


@frozen(eq=False)
class _Lists:
    """A plan and its outcomes in lists, which Python reads faster than arrays."""

    columns: Sequence[Column]
    steps: list[tuple[float, int, int]]
    links: list[int]
    pinned: list[int]
    ends: list[int]
    outcomes: list[Outcome]

    def follow(self, links: list[int], codes: Sequence[float]) -> int:
        """Where a row's walk along `links` ends."""
        node, steps = 0, self.steps
        while True:
            limit, column, first = steps[node]
            if first == node:
                return self.ends[node]
            code = codes[column]
            if code <= limit:
                node = first
            elif code > limit:
                node = first + 1
            else:
                node = links[first + int(code) if code == code else node]


@once_each
def _as_lists(tree: Tree) -> _Lists:
    plan = plan_of(tree)
    steps, links, pinned, ends = (
        array.tolist() for array in (plan.steps, plan.links, plan.pinned, plan.ends)
    )
    return _Lists(plan.columns, steps, links, pinned, ends, as_outcomes(leaf_outcomes(tree)))
