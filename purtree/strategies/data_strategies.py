"""Strategies for datasets, and for rows to score."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st

from purtree.data.dataset import Dataset
from purtree.model.column import Column
from purtree.model.derivation import raw, work_out_lines
from purtree.model.nodes import Split, is_listed, walk
from purtree.model.schema import Schema
from purtree.model.tests import Threshold
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.strategies.schema_strategy import distinct, given_or_drawn, palettes, sometimes
from purtree.support.errors import check_choice, check_number

Cell: TypeAlias = Value | date | None

_WEIGHTS = st.sampled_from([1.0, 2.0, 3.0, 0.5, 0.1, 7.25])


def datasets(
    schema: Schema | st.SearchStrategy[Schema] | None = None,
    *,
    min_rows: int = 1,
    max_rows: int = 30,
    missing: bool = True,
    weighted: bool | None = None,
    extreme: bool = True,
    **options: Any,
) -> st.SearchStrategy[Dataset]:
    """Datasets with many ties. Some of the schema's categories and classes may have no row.

    Args:
        schema: a schema, or a strategy for one. Without it, `options` go to `schemas`.
        min_rows: the fewest rows.
        max_rows: the most rows.
        missing: leave gaps in inputs that are not required.
        weighted: whether rows have weights other than 1.
        extreme: include any float among the inputs: tiny, huge and infinite ones too.
    """
    check_number("min_rows", min_rows, 1, whole=True)
    check_number("max_rows", max_rows, min_rows, whole=True)
    check_choice("weighted", weighted, (None, True, False))
    all_schemas = given_or_drawn(schema, options)

    @st.composite
    def dataset(draw: st.DrawFn) -> Dataset:
        def cells(column: Column, *, gaps: bool, extreme: bool) -> st.SearchStrategy[float]:
            known = draw(st.sampled_from(palettes(column, extreme=extreme)))
            return _with_gaps(known) if gaps and draw(st.booleans()) else known

        schema = draw(all_schemas)
        x = [cells(c, gaps=missing and not c.required, extreme=extreme) for c in schema.inputs]
        y = [cells(c, gaps=False, extreme=False) for c in schema.targets]
        weight = _WEIGHTS if draw(sometimes(weighted)) else st.just(1.0)
        least = draw(st.integers(min_rows, max_rows))  # Lists are otherwise nearly always short.
        table = np.array(
            draw(st.lists(st.tuples(*x, *y, weight), min_size=least, max_size=max_rows))
        )
        work_out_lines(schema, table.T[: len(x)])
        return Dataset(schema, table.T[: len(x)], table.T[len(x) : -1], table.T[-1])

    return dataset()


def rows(
    tree: Tree, *others: Tree, missing: bool = True, unseen: bool = True
) -> st.SearchStrategy[dict[str, Cell]]:
    """Mappings of each input to a value, often a threshold or the nearest value on either side.

    Args:
        tree: the tree whose inputs and thresholds to use.
        others: more trees over the same inputs, whose thresholds are used too.
        missing: include None and, for numbers, NaN, in inputs that are not required.
        unseen: include categories that the tree does not know, in inputs that are not required.
            Scoring warns of each.
    """
    cuts: dict[str, set[float]] = {column.name: set() for column in tree.schema.inputs}
    for node in (node for each in (tree, *others) for node in walk(each.root)):
        if isinstance(node, Split) and isinstance(node.test, Threshold):
            cuts.get(node.test.column, set()).add(node.test.value)
        for each in (
            node.test.condition.comparisons() if isinstance(node, Split) and is_listed(node) else ()
        ):
            cuts.get(each.column.name, set()).update(
                c.value for c in getattr(each.domain, "cuts", ())
            )
    return st.fixed_dictionaries(
        {c.name: _cells(c, sorted(cuts[c.name]), missing, unseen) for c in raw(tree.schema.inputs)}
    )


def _with_gaps(known: st.SearchStrategy[float]) -> st.SearchStrategy[float]:
    return st.tuples(st.integers(0, 3), known).map(lambda p: math.nan if p[0] == 3 else p[1])


def _cells(
    column: Column, cuts: Sequence[float], missing: bool, unseen: bool
) -> st.SearchStrategy[Cell]:
    odd: list[Cell] = []
    if missing and not column.required:
        odd += [None, math.nan] if column.kind == "number" else [None]
    if unseen and column.categorical and not column.required:
        odd += _strangers(column.levels)
    if column.categorical:
        return st.sampled_from([*column.levels, *odd])
    near = [column.value(code) for at in cuts for code in _beside(column, at)]
    anywhere = st.one_of(palettes(column)).map(column.value)
    if not near + odd:
        return anywhere
    chosen = st.sampled_from(near + odd * (1 + len(near) // 6))
    return st.integers(0, 3).flatmap(lambda n: anywhere if n == 0 else chosen)


def _beside(column: Column, at: float) -> list[float]:
    if column.kind == "number":
        return [at, math.nextafter(at, -math.inf), math.nextafter(at, math.inf)]
    return [math.floor(at) + step for step in (0.0, -1.0, 1.0)] if math.isfinite(at) else []


def _strangers(levels: Sequence[Value]) -> list[Value]:
    """A value of the levels' own type that is none of them, if there is one."""
    if levels and all(isinstance(level, bool) for level in levels):
        return [flag for flag in (False, True) if flag not in levels]
    numbers = [level for level in levels if not isinstance(level, str) and math.isfinite(level)]
    if numbers:
        return [max(numbers) + 1]
    return [distinct("unseen", set(map(str, levels)))]
