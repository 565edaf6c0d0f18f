"""Two trees' columns brought under one schema, each tree still reading a row in its own way."""

import math
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from purtree.comparing.node_table import tested
from purtree.comparing.overlaps import Divide
from purtree.data.cells import from_objects
from purtree.data.conversion import read_levels
from purtree.data.table import Series
from purtree.model.domains import (
    BOTTOM,
    TOP,
    Categories,
    Cut,
    Domain,
    Intervals,
    between,
    cut,
    everything,
    union,
)
from purtree.model.nodes import Split
from purtree.model.regions import branches
from purtree.model.schema import EPOCH, MICROSECONDS_A_DAY, Column, Value, typed
from purtree.model.tree import Tree
from purtree.support.errors import PurtreeError

_LAST_DAY = (datetime.max - EPOCH).days


def joint_columns(a: Tree, b: Tree) -> dict[str, Column]:
    """The columns that either tree tests, with every value that both trees accept."""
    joint = tested(a)
    for name, column in tested(b).items():
        joint[name] = _join(joint.get(name, column), column)
    return joint


def _join(one: Column, other: Column) -> Column:
    if one == other:
        return one
    required = one.required or other.required
    if one.categorical and other.categorical:
        levels = list({typed(level): level for level in one.levels + other.levels}.values())
        for strict in (column for column in (one, other) if column.required):
            levels = [level for level in levels if _code(strict, level) >= 0]
        same = one.kind == other.kind and one.levels == other.levels
        return Column(one.name, one.kind if same else "category", tuple(levels), required)
    kinds = {"number" if _numbered(column) else column.kind for column in (one, other)}
    if len(kinds) > 1 and kinds != {"date", "timestamp"}:
        raise PurtreeError(
            f"The trees cannot read the same rows: {one.name!r} has the kind {one.kind} in one "
            f"and {other.kind} in the other."
        )
    return Column(one.name, max(kinds), required=required)  # Timestamps rather than dates.


def _numbered(column: Column) -> bool:
    return column.categorical and all(type(level) in (int, float) for level in column.levels)


def _code(column: Column, level: Value) -> float:
    """What scoring makes of another column's category: 7 may be this one's "7"."""
    if (code := column.code(level)) >= 0:
        return code
    return float(read_levels(column, *Series(column.name, from_objects([level])).labelled())[0][0])


def divider(tree: Tree, joint: dict[str, Column]) -> Divide:
    """The branches of a tree's splits, as domains of the joint columns."""
    translators = cache(lambda name: translator(tree.schema[name], joint[name]))

    def divide(split: Split) -> list[Domain]:
        return list(map(translators(split.test.column), branches(split, tree.schema)))

    return divide


def translator(own: Column, joint: Column) -> Callable[[Any], Domain]:
    """From a domain of one column to the values of another that are read as lying in it."""
    if own == joint:
        return lambda domain: domain
    whole: Any = everything(joint)
    if not own.categorical:
        return lambda domain: whole & (domain if own.kind == joint.kind else _days(domain, joint))
    known: list[Any]
    if joint.categorical:
        codes: list[set[int]] = [set() for _ in own.levels]
        for place, level in enumerate(joint.levels):
            if (code := _code(own, level)) >= 0:
                codes[int(code)].add(place)
        known = [Categories(frozenset(each)) for each in codes]
    else:
        ends = [[cut(joint, float(level), strict=s) for s in (True, False)] for level in own.levels]
        known = [between(low, high) for low, high in ends]
    nothing = whole - whole
    unseen = whole - union([nothing, *known])
    return lambda domain: union(
        [unseen if domain.missing else nothing, *(known[code] for code in domain.codes)]
    )


def _days(domain: Intervals, joint: Column) -> Domain:
    """The timestamps on these dates."""

    def midnight(at: Cut) -> Cut:
        day = at.value + (not at.strict)
        if math.isinf(day) or day > _LAST_DAY:
            return TOP if day > 0 else BOTTOM
        return cut(joint, day * MICROSECONDS_A_DAY, strict=True)

    spans = [between(midnight(low), midnight(high)) for low, high in domain.spans]
    days: Domain = union([Intervals((), domain.missing), *spans])
    return days
