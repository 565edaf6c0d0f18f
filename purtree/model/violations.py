"""What a monotonic constraint is about, and two rows that break one."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve, frozen
from toolz import keymap

from purtree.model.column import Column
from purtree.model.conditions import renamed
from purtree.model.node_table import NodeTable
from purtree.model.regions import Region
from purtree.model.schema import Schema
from purtree.model.wording import say_cell, say_name, say_outcome
from purtree.support.arrays import Floats
from purtree.support.ties import TOLERANCE

Met: TypeAlias = tuple[dict[str, Any], int, Any]
"""A row, the index of its leaf, and its outcome."""


@frozen(eq=False)
class Violation:
    """Two `rows` that differ only in `column`, the lower first, and the `rules` that they meet.

    `probabilities` are those of the event; a regression tree has none. The two rules read
    only the `tested` inputs, so the others may hold anything. `reason` says it all as a clause.
    """

    column: str
    tested: tuple[str, ...]
    rows: tuple[dict[str, Any], dict[str, Any]]
    rules: tuple[str, str]
    outcomes: tuple[Any, Any]
    probabilities: tuple[float, float] | None
    reason: str


@frozen
class Doubt:
    """A constraint on `column` that was neither proved nor broken, between or within `rules`."""

    column: str
    rules: tuple[str, str]
    reason: str


def answers_of(table: NodeTable) -> Floats:
    """For each leaf, the numbers that must move one way."""
    if table.schema.task == "regression":
        return table.outcomes
    event = event_place(table.schema.targets[0])
    return np.column_stack([table.leaf_codes[0] == event, table.probabilities[0][:, event]])


def event_place(target: Column) -> int:
    """The place of the class whose probability a constraint is about."""
    return 0 if target.event_class is None else target.place(target.event_class)


def slack_of(table: NodeTable) -> float:
    """The rounding error of an answer. A probability is worked out; a number is as written."""
    return TOLERANCE if table.schema.task == "classification" else 0.0


def twins(
    regions: Sequence[Region], names: Iterable[str]
) -> tuple[dict[str, str], list[Region], list[Region]]:
    """Two rows that differ only in some columns are one row with a twin of each of those.

    This gives the twins' names, and each region as the first row meets it, and as the second does.
    """
    schema = regions[0].schema
    mark = "_" * max(len(column.name) for column in schema.inputs + schema.targets)
    twin = {name: name + mark + "_" for name in names}
    added = [evolve(schema[name], name=twin[name]) for name in twin]
    both = Schema([*schema.inputs, *added], schema.targets)

    def new_name(old: str) -> str:
        return twin.get(old, old)

    conditions = {id(each): each for region in regions for each in region.met + region.failed}
    changed = {key: renamed(each, new_name) for key, each in conditions.items()}
    highs = [
        Region(
            both,
            keymap(new_name, r.bounds),
            *(tuple(changed[id(c)] for c in side) for side in (r.met, r.failed)),
        )
        for r in regions
    ]
    return twin, [evolve(region, schema=both) for region in regions], highs


def violation(
    table: NodeTable, name: str, tested: Iterable[str], lower: Met, upper: Met
) -> Violation:
    """Two rows that break a constraint, in words."""
    (first, low, one), (second, high, other) = lower, upper
    outcomes = one, other
    rules = table.rule_names[low], table.rule_names[high]
    what, before, after, chances = "the outcome", *map(say_outcome, outcomes), None
    if table.schema.task == "classification":
        event = event_place(table.schema.targets[0])
        chances = tuple(table.probabilities[0][[low, high], event].tolist())
        if before == after:
            what = f"the probability of {say_outcome(table.schema.targets[0].levels[event])}"
            before, after = (f"{each:.4g}" for each in chances)
    start, stop = (say_cell(table.schema[name], row[name]) for row in (first, second))
    reason = (
        f"as {say_name(name)} alone goes from {start} to {stop}, {what} goes from {before} "
        f"(rule {say_name(rules[0])}) to {after} (rule {say_name(rules[1])})"
    )
    return Violation(name, tuple(tested), (first, second), rules, outcomes, chances, reason)
