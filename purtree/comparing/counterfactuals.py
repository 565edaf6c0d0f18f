"""`counterfactuals`: the fewest changes to a row that would give it another outcome."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from purtree.comparing.counterexample import leaves_keeping, stated_claim
from purtree.comparing.nearest import nearest
from purtree.comparing.ways import Counterfactual, Counterfactuals
from purtree.data.encoding import read_row
from purtree.model.claims import Claim
from purtree.model.domains import Domain, Intervals
from purtree.model.examples import example_code, nearest_code
from purtree.model.nodes import Split
from purtree.model.regions import leaf_regions
from purtree.model.schema import Column
from purtree.model.solver import TooHardError
from purtree.model.summaries import Outcome
from purtree.model.tree import Tree, check_tree
from purtree.model.values import Value
from purtree.model.wording import say_condition
from purtree.prediction.one_row import follow
from purtree.support.errors import PurtreeError, check_number, warn
from purtree.support.numbers import counted

LIMIT = 10
"""The most ways that are given, unless more are asked for."""


def counterfactuals(
    tree: Tree,
    row: Mapping[str, Any],
    outcome: Outcome | Collection[Outcome] | None = None,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    label: Value | None = None,
    fixed: str | Iterable[str] = (),
    limit: int | None = LIMIT,
) -> Counterfactuals:
    """The smallest changes to a row that would give an outcome: fewest inputs, then least distance.

    Args:
        outcome: an outcome, or a set or a list of them. Without it or bounds, any other outcome.
        at_least, at_most: bounds on a number or, for classes, on the probability of the event.
        label: the class whose probability is bounded, in place of the event.
        fixed: inputs that may not change.
        limit: the most ways to give, or None for all.

    >>> tree = pt.from_rules('''purtree 2
    ...     target loan in {no, yes}
    ...     input income number required
    ...     input savings number required
    ...     if income < 20000 and savings <= 5000 then no
    ...     else yes''')
    >>> [way.changes for way in counterfactuals(tree, {"income": 19000, "savings": 80}, "yes")]
    [{'income': 20000.0}, {'savings': 5001.0}]
    """
    check_tree(tree)
    bounded = at_least is not None or at_most is not None
    if outcome is not None and bounded:
        raise PurtreeError("Ask for an outcome, or for at_least= or at_most=, but not for both.")
    if label is not None and not bounded:
        raise PurtreeError("A label goes with bounds on its probability: at_least= or at_most=.")
    if limit is not None:
        check_number("limit", limit, 1, whole=True)
    asked = bounded or outcome is not None
    goal = stated_claim(tree, (), outcome, at_least, at_most, label) if asked else None
    if not isinstance(fixed, Iterable):
        raise PurtreeError(f"fixed must be the name of an input, or a list of them, not {fixed!r}.")
    return ways_to(tree, row, goal, [fixed] if isinstance(fixed, str) else fixed, limit)


def ways_to(
    tree: Tree, row: Mapping[str, Any], goal: Claim | None, fixed: Iterable[str], limit: int | None
) -> Counterfactuals:
    """`counterfactuals`, for what a claim gives or, without one, for any other outcome."""
    held = tuple(dict.fromkeys(tree.schema[name].name for name in fixed))
    values = read_row(tree.table.tested, row)
    codes = {column.name: column.encode(values[column.name]) for column in tree.table.tested}
    _refuse_blends(tree, codes)
    own = bisect_left(tree.table.leaf_places, follow(tree, values)[0])
    keeping = leaves_keeping(tree, goal or Claim((), (tree.leaves[own].outcome,)))
    regions = {
        leaf: region
        for leaf, region in enumerate(leaf_regions(tree.table))
        if keeping[leaf] == bool(goal) and region
    }
    leaves, ways = list(regions), list[Counterfactual]()
    try:
        for place, domains in islice(nearest(list(regions.values()), codes, held), limit):
            ways.append(_way(tree, row, codes, leaves[place], domains))
    except TooHardError:
        cure = "as too many rules fit this row in too many ways. Hold more inputs fixed."
        if not ways:
            raise TooHardError(f"The search for the fewest changes was given up, {cure}") from None
        warn(f"The search was given up after the first {counted(len(ways), 'way')}, {cure}")
        limit = len(ways)
    return Counterfactuals(tuple(ways), len(ways) != limit, tree, codes, own, goal, held)


def _refuse_blends(tree: Tree, codes: Mapping[str, float]) -> None:
    for node in tree.table.nodes if tree.blends else ():
        if isinstance(node, Split) and node.missing is None and math.isnan(codes[node.test.column]):
            raise PurtreeError(
                f"The row has no value for {node.test.column!r}, and the tree blends its branches "
                "for such a row, so no one rule decides it. Give a value, or use pin_missing(tree)."
            )


def _way(
    tree: Tree,
    row: Mapping[str, Any],
    codes: Mapping[str, float],
    leaf: int,
    domains: Mapping[str, Domain],
) -> Counterfactual:
    columns = [column for column in tree.table.tested if column.name in domains]
    changes = {c.name: c.value(_new_code(c, domains[c.name], codes[c.name])) for c in columns}
    conditions = {c.name: say_condition(c, domains[c.name]) for c in columns}
    outcome, rule = tree.leaves[leaf].outcome, tree.rule_names[leaf]
    return Counterfactual(changes, conditions, {**row, **changes}, outcome, rule, leaf)


def _new_code(column: Column, domain: Domain, origin: float) -> float:
    if math.isnan(origin) or not domain.size or column.kind == "category":
        return example_code(column, domain)
    if isinstance(domain, Intervals):
        return nearest_code(column, domain, origin)
    return min(domain.codes, key=lambda code: abs(code - origin))
