"""A proof that a tree's answer never moves against an input, or two rows that show that it does.

Two rows that differ in one input lie in leaves whose regions overlap in all the others. Every
such pair of leaves is checked, unless each split on that input has all its lower answers on one
side, as in a tree that was grown under the constraint.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import evolve, frozen

from purtree.comparing.overlaps import leaf_regions, overlaps
from purtree.model.domains import Categories, Domain, everything, size_of
from purtree.model.examples import example_value
from purtree.model.nodes import Leaf, Node, Split, fold
from purtree.model.regions import Region, branches, narrow
from purtree.model.schema import Column
from purtree.model.summaries import TOLERANCE
from purtree.model.tree import Directions, Tree, check_tree, directions
from purtree.model.wording import say_cell, say_name, say_outcome
from purtree.prediction.blending import leaf_outcomes, leaf_probabilities
from purtree.support.arrays import Floats
from purtree.support.display import Table, Tabular
from purtree.support.errors import PurtreeError

WAYS = {+1: "rising", -1: "falling"}


@frozen(eq=False)
class Violation:
    """Two `rows` that differ only in `column`, the lower first, and the `rules` that they meet.

    `probabilities` are those of the second class; a regression tree has none. The two rules read
    only the `tested` inputs, so the others may hold anything.
    """

    column: str
    tested: tuple[str, ...]
    rows: tuple[dict[str, Any], dict[str, Any]]
    rules: tuple[str, str]
    outcomes: tuple[Any, Any]
    probabilities: tuple[float, float] | None


@frozen(eq=False, repr=False)
class Monotonicity(Tabular):
    """True if the constraints hold. Otherwise `violations` has one for each column that fails."""

    directions: Directions
    violations: tuple[Violation, ...]
    notes: tuple[str, ...]

    @property
    def rows(self) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The two rows of the first violation, if there is one."""
        return self.violations[0].rows if self.violations else None

    def __bool__(self) -> bool:
        return not self.violations

    def tables(self) -> list[Table]:
        """The verdict on each column, and then each violation's rows."""
        failed = {each.column for each in self.violations}
        verdicts = [
            (name, WAYS[sign], "fails" if name in failed else "proved")
            for name, sign in self.directions
        ]
        main = Table(["column", "direction", "verdict"], verdicts, "\n".join(self.notes))
        return [main, *map(_show, self.violations)]


def _show(found: Violation) -> Table:
    low, high = found.rows
    lines: list[tuple[object, ...]] = [(found.column, low[found.column], high[found.column])]
    lines += [("rule", *found.rules), ("outcome", *map(say_outcome, found.outcomes))]
    if found.probabilities:
        lines.append(("probability", *found.probabilities))
    cells = {name: "missing" if low[name] is None else low[name] for name in found.tested}
    lines += [(name, cell, cell) for name, cell in cells.items() if name != found.column]
    title = f"Two rows that differ only in {found.column}"
    return Table(["", "lower", "higher"], lines, title, exact=True)


def check_monotonic(tree: Tree, monotonic: Mapping[str, int] | None = None) -> Monotonicity:
    """Prove that the answer only rises (+1) or only falls (-1) with each of these inputs.

    They default to `tree.monotonic`. For two classes the answer is both the probability of the
    second and the outcome. Other inputs may hold anything, gaps included, except where the tree
    blends its branches for them.

    >>> tree = pt.grow(pt.dataset({"x": [1, 3, 5]}, y=[1.5, 4.5, 2.5]))
    >>> check_monotonic(tree, {"x": +1}).rows
    ({'x': 3.0}, {'x': 5.0})
    >>> bool(check_monotonic(pt.truncate(tree, max_depth=1), {"x": +1}))
    True
    """
    check_tree(tree)
    wanted = tree.monotonic if monotonic is None else directions(tree.schema, monotonic)
    if not wanted:
        raise PurtreeError('There is nothing to prove. Give an input a direction: {"age": +1}.')
    notes = ["Rows with gaps are not covered where the tree blends its branches."] * tree.blends
    return Monotonicity(wanted, violations(tree, wanted), tuple(notes))


def violations(tree: Tree, wanted: Directions) -> tuple[Violation, ...]:
    """Two rows for each of these constraints that a tree breaks."""
    if not (doubtful := in_doubt(tree, wanted)):
        return ()
    regions = leaf_regions(tree.root, lambda split: branches(split, tree.schema))
    return tuple(
        _violation(tree, regions, name, *pair)
        for name, sign in doubtful
        if (pair := next(_reversals(tree, regions, tree.schema[name], sign), None))
    )


def say_violation(tree: Tree, found: Violation) -> str:
    """How the answer moves against an input, as a clause."""
    column = tree.schema[found.column]
    low, high = (say_cell(column, row[column.name]) for row in found.rows)
    what, before, after = "the outcome", *map(say_outcome, found.outcomes)
    if found.probabilities and before == after:
        what = f"the probability of {say_outcome(tree.schema.targets[0].levels[-1])}"
        before, after = (f"{each:.4g}" for each in found.probabilities)
    return (
        f"as {say_name(column.name)} alone goes from {low} to {high}, {what} goes from {before} "
        f"(rule {say_name(found.rules[0])}) to {after} (rule {say_name(found.rules[1])})"
    )


def in_doubt(tree: Tree, wanted: Directions) -> Directions:
    """The constraints for which some split has a higher answer on its lower side.

    That breaks one only if the two leaves meet. The others hold: two rows part at such a split.
    """
    if not wanted:
        return ()
    signs, doubtful, slack = dict(wanted), set(), _slack(tree)
    answers = _answers(tree).tolist()

    def extremes(node: Node, below: list[Any]) -> tuple[list[float], list[float]]:
        if isinstance(node, Leaf):  # A fold meets the last leaf first.
            return (answer := answers.pop()), answer
        if sign := signs.get(node.test.column):
            pairs = zip(branches(node, tree.schema), below, strict=True)
            sides = sorted((_span(domain), ends) for domain, ends in pairs if size_of(domain))
            for (first, lower), (second, upper) in pairwise(sides):
                (_, most), (least, _) = (lower, upper)[::sign]
                crossed = any(a > b + slack for a, b in zip(most, least, strict=True))
                if crossed or first[1] > second[0]:  # The second: their categories interleave.
                    doubtful.add(node.test.column)
        lows, highs = zip(*below, strict=True)
        return list(map(min, zip(*lows, strict=True))), list(map(max, zip(*highs, strict=True)))

    fold(tree.root, extremes)
    return tuple(each for each in wanted if each[0] in doubtful)


def _answers(tree: Tree) -> Floats:
    """For each leaf, the numbers that must move one way."""
    if tree.schema.task == "regression":
        return leaf_outcomes(tree)
    chosen = [tree.schema.targets[0].code(leaf.outcome) for leaf in tree.leaves]
    return np.column_stack([chosen, leaf_probabilities(tree)[0][:, -1]])


def _slack(tree: Tree) -> float:
    """The rounding error of an answer. A probability is worked out; a number is as written."""
    return TOLERANCE if tree.schema.task == "classification" else 0.0


def _reversals(
    tree: Tree, regions: list[Region], column: Column, sign: int
) -> Iterator[tuple[int, int]]:
    """Pairs of leaves where raising the column alone leads from a higher answer to a lower."""
    whole, answers, slack = everything(column), sign * _answers(tree), _slack(tree)
    domains = [region.get(column.name, whole) for region in regions]
    known = np.array([size_of(domain) > 0 for domain in domains])
    firsts, lasts = np.array([_span(d) if size_of(d) else (0, 0) for d in domains]).T

    def divide(split: Split) -> list[Domain]:
        if split.test.column == column.name:
            return [whole] * len(split.children)
        return branches(split, tree.schema)

    for low, others in enumerate(overlaps(regions, tree.root, divide)):
        if known[low]:
            above = others[known[others] & (lasts[others] > firsts[low])]
            for high in above[(answers[above] + slack < answers[low]).any(axis=1)][:1]:
                yield low, int(high)


def _span(domain: Domain) -> tuple[int, int]:
    """The places of the first and the last known value."""
    if isinstance(domain, Categories):
        return min(domain.codes), max(domain.codes)
    return domain.cuts[0].place, domain.cuts[-1].place - 1


def _violation(tree: Tree, regions: list[Region], name: str, low: int, high: int) -> Violation:
    shared, upper = regions[low], regions[high][name]
    for column, domain in regions[high].items():
        shared = narrow(shared, column, domain)
    if isinstance(upper, Categories):
        upper = evolve(upper, codes=frozenset([max(upper.codes)]))

    def row(own: Domain) -> dict[str, Any]:
        region = {**shared, name: own}
        return {
            each.name: example_value(each, region.get(each.name, everything(each)))
            for each in tree.schema.inputs
        }

    chances = None
    if tree.schema.task == "classification":
        chances = tuple(leaf_probabilities(tree)[0][[low, high], -1].tolist())
    return Violation(
        name,
        tuple(shared),
        (row(regions[low][name]), row(upper)),
        (tree.rule_names[low], tree.rule_names[high]),
        (tree.leaves[low].outcome, tree.leaves[high].outcome),
        chances,
    )
