"""Blocks that spell out one test, as every block of a nested file does.

The test is taken just as it is written, which is what makes the round trip exact.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from purtree.model.column import Column
from purtree.model.domains import BOTTOM, TOP, Categories, Cut, Domain
from purtree.model.tests import ColumnTest, Multiway, Subset, Threshold
from purtree.rules.blocks import Rule


class Spelled(NamedTuple):
    """A test, the rule for each of its branches, and the one that takes the missing value."""

    test: ColumnTest
    rules: Sequence[Rule]
    missing: int | None


def sole_column(block: Sequence[Rule]) -> Column | None:
    """The column, if each rule has one condition and all are on the same one."""
    if any(len(rule.conditions) != 1 for rule in block):
        return None
    column = block[0].conditions[0].column
    return column if all(rule.conditions[0].column is column for rule in block) else None


def spell(block: Sequence[Rule], column: Column, held: Domain, *, multiway: bool) -> Spelled | None:
    """The test that a block on one column spells, if it divides `held` with nothing left over."""
    test: ColumnTest | None = None
    if isinstance(held, Categories) and _names_each_level(block, column, multiway):
        test = Multiway(column.name, column.levels)
        block = sorted(block, key=lambda rule: min(_domain(rule).codes))
    elif len(block) == 2:
        first, second = map(_domain, block)
        if not isinstance(held, Categories):
            at = _dividing_cut(first.cuts, second.cuts)
            test = Threshold(column.name, at.value, at.strict) if at else None
        elif first.codes.isdisjoint(second.codes) and held.codes <= first.codes | second.codes:
            test = Subset.of(column, first.codes)
    takers = [i for i, rule in enumerate(block) if _domain(rule).missing]
    if test is None or len(takers) > 1 or (held.missing and not takers):
        return None
    return Spelled(test, block, takers[0] if takers else None)


def _domain(rule: Rule) -> Any:
    return rule.conditions[0].domain


def _names_each_level(block: Sequence[Rule], column: Column, multiway: bool) -> bool:
    if len(block) != len(column.levels):
        return False
    if len(block) == 2 and (not multiway or any(rule.braced for rule in block)):
        return False
    codes = {_domain(rule).codes for rule in block}
    return len(codes) == len(block) and all(len(each) == 1 for each in codes)


def _dividing_cut(below: tuple[Cut, ...], above: tuple[Cut, ...]) -> Cut | None:
    places = [each.place for each in (*below, *above)]
    if places == [BOTTOM.place, TOP.place]:
        return TOP if below else BOTTOM
    if len(below) == len(above) == 2 and places == [BOTTOM.place, places[1], places[1], TOP.place]:
        return below[1]
    return None
