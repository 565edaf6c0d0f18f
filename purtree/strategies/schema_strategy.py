"""Strategies for names, columns, the codes in them, and schemas."""

import math
import sys
from collections.abc import Collection
from functools import cache
from typing import Any, TypeAlias

from attrs import evolve
from hypothesis import strategies as st

from purtree.model.column import KINDS, Column, Kind
from purtree.model.schema import Schema, Task
from purtree.model.values import Value
from purtree.support.errors import PurtreeError, check_choice, check_number

Booleans: TypeAlias = st.SearchStrategy[bool]

_TARGETS: dict[Task, Kind] = {"classification": "category", "regression": "number"}
_AWKWARD = (
    *("a b", "a,b", "3 speed", "O'Neil", "if", "missing", "else", "true", "select", "NA", "None"),
    *('"', "a\nb", "a\tb", "\\", "\\'", "`", "#", "--", "%s", "${x}", "{0}", "a.b", "a|b", "[1]"),
    *("1", "02134", "-1", "=1+1", "R&D <5", "</svg>", "R1", "é", "e\u0301", "年龄", "नमस्ते", "🌳"),
)
_EXTREMES = (5e-324, 1e-9, 1 + 2**-52, 2.0**53, 1e22, 1e23, sys.float_info.max, math.inf)

_WHOLE = st.integers(-5, 5).map(float)
_DECIMALS = st.integers(-9999, 9999).map(lambda thousandths: thousandths / 1000)
_ANY_FLOAT = st.one_of(
    st.floats(allow_nan=False).map(lambda number: number + 0.0),  # No negative zero.
    st.sampled_from([sign * number for number in _EXTREMES for sign in (1, -1)]),
)
_DAYS = st.integers(-25_000, 45_000).map(float)
_MICROSECONDS = st.integers(-2 * 10**15, 4 * 10**15).map(float)


def sometimes(option: bool | None) -> Booleans:
    """The option's value, or either if it is None."""
    return st.booleans() if option is None else st.just(option)


@cache
def words(plain: str, awkward: bool) -> st.SearchStrategy[str]:
    """Texts that shrink to one of the letters of `plain`."""
    letters = st.sampled_from(plain)
    return letters | st.sampled_from(_AWKWARD) if awkward else letters


def palettes(column: Column, *, extreme: bool = True) -> list[st.SearchStrategy[float]]:
    """Kinds of known code for a column, the plainest first."""
    if column.categorical:
        return [st.sampled_from([float(i) for i in range(len(column.levels))] or [math.nan])]
    if column.kind == "number":
        return [_WHOLE, _DECIMALS, _ANY_FLOAT] if extreme else [_WHOLE, _DECIMALS]
    return [_WHOLE, _DAYS if column.kind == "date" else _MICROSECONDS]


def schemas(
    *,
    task: Task | None = None,
    kinds: Collection[Kind] = KINDS,
    max_inputs: int = 4,
    max_targets: int = 2,
    max_levels: int = 4,
    required: bool | None = None,
    awkward: bool = True,
) -> st.SearchStrategy[Schema]:
    """Schemas. The levels of one column are all text, whole numbers, decimals or booleans.

    Args:
        task: "classification", "regression", or None for either.
        kinds: the kinds of input, among "number", "category", "ordered", "date" and "timestamp".
        max_inputs: the most inputs. There is at least one.
        max_targets: the most targets. There is at least one.
        max_levels: the most categories or classes in a column. There are at least two.
        required: whether an input may never be missing.
        awkward: include names and categories with quotes, line breaks, keywords and other scripts.
    """
    check_choice("task", task, (None, "classification", "regression"))
    check_choice("required", required, (None, True, False))
    check_number("max_inputs", max_inputs, 1, whole=True)
    check_number("max_targets", max_targets, 1, whole=True)
    check_number("max_levels", max_levels, 2, whole=True)
    check_number("the number of kinds", len(kinds), 1)
    for kind in kinds:
        check_choice("each of kinds", kind, KINDS)
    needs = st.sampled_from([False, False, True]) if required is None else st.just(required)
    levels = _levels(max_levels, awkward)

    def columns(plain: str, kind: Kind, needs: Booleans) -> st.SearchStrategy[Column]:
        own = levels if kind in ("category", "ordered") else st.just(())
        return st.builds(Column, words(plain, awkward), st.just(kind), own, needs)

    def targets(kind: Kind) -> st.SearchStrategy[list[Column]]:
        each = columns("y", kind, st.just(False))
        one = st.lists(each, min_size=1, max_size=1)
        return one | st.lists(each, min_size=1, max_size=max_targets)

    inputs = st.one_of([columns("x", kind, needs) for kind in KINDS if kind in kinds])
    return st.builds(
        _schema,
        st.lists(inputs, min_size=1, max_size=max_inputs),
        st.one_of([targets(kind) for each, kind in _TARGETS.items() if task in (None, each)]),
    )


def given_or_drawn(
    schema: Schema | st.SearchStrategy[Schema] | None, options: dict[str, Any]
) -> st.SearchStrategy[Schema]:
    """The schemas that `datasets` or `trees` was asked for."""
    if schema is None:
        return schemas(**options)
    if options:
        raise PurtreeError(f"Give either a schema or {', '.join(options)}, but not both.")
    return st.just(schema) if isinstance(schema, Schema) else schema


def distinct(word: str, taken: set[str]) -> str:
    """The word, numbered if it is taken. It is then taken."""
    spellings = (f"{word}{n}" if n > 1 else word for n in range(1, len(taken) + 2))
    fresh = next(each for each in spellings if each not in taken)
    taken.add(fresh)
    return fresh


def _schema(inputs: list[Column], targets: list[Column]) -> Schema:
    taken: set[str] = set()
    named = [evolve(column, name=distinct(column.name, taken)) for column in inputs + targets]
    return Schema(named[: len(inputs)], named[len(inputs) :])


def _levels(most: int, awkward: bool) -> st.SearchStrategy[tuple[Value, ...]]:
    def told_apart(texts: list[str]) -> tuple[Value, ...]:
        taken: set[str] = set()
        return tuple(distinct(text, taken) for text in texts)

    def others(sort: type, first: int, size: int) -> tuple[Value, ...]:
        whole = range(first, first + size)
        return (False, True) if sort is bool else tuple(n if sort is int else n / 10 for n in whole)

    sorts = st.sampled_from([int, bool, float])
    texts = st.lists(words("abcdA", awkward), min_size=2, max_size=most).map(told_apart)
    return texts | st.builds(others, sorts, st.integers(-2, 2), st.integers(2, most))
