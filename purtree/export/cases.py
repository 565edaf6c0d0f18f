"""A tree as chains of "if this, then that; otherwise go on", for the exports that run.

Python and SQL engines limit how deeply conditions nest, but not how many follow one another. At
each split the child that would nest deepest goes last, where it needs no condition and carries
the chain on. A tree then nests n levels only if it has 2ⁿ leaves or more, however deep it is.
"""

from typing import TypeAlias

from attrs import frozen

from purtree.model.column import Column
from purtree.model.conditions import Condition, Joined, Within, joined
from purtree.model.domains import BOTTOM, TOP, Cut, Intervals, between
from purtree.model.nodes import Split, is_listed
from purtree.model.tree import Tree, check_tree
from purtree.rules.expectations import check_kept
from purtree.support.errors import PurtreeError


@frozen
class Chain:
    """The first case whose condition a row meets decides it; if it meets none, this leaf does."""

    cases: tuple[tuple[Condition, "Answer"], ...]
    otherwise: int
    nesting: int


Answer: TypeAlias = Chain | int


def chain(tree: Tree) -> Answer:
    """The whole tree as a chain, or as a leaf's index. A tree that blends is refused."""
    check_tree(tree)
    check_kept(tree)
    table = tree.table
    splits = {i: node for i, node in enumerate(table.nodes) if isinstance(node, Split)}
    if any(s.missing is None and not tree.schema[s.test.column].required for s in splits.values()):
        raise PurtreeError(
            "This tree blends its branches for a missing value, which an export cannot do. "
            "Send missing values down one branch first, with pin_missing(tree)."
        )
    leaves = {place: leaf for leaf, place in enumerate(table.leaf_places)}
    nesting = [0] * len(table.nodes)
    for i in reversed(splits):
        *_, second, deepest = -1, *sorted(nesting[child] for child in table.children[i])
        if is_listed(splits[i]):  # An ordered list is a chain as it stands.
            second, deepest = (nesting[child] for child in table.children[i])
        nesting[i] = max(deepest, second + 1)

    def answer(start: int) -> Answer:
        node, cases = start, []
        while split := splits.get(node):
            below = table.children[node]
            if is_listed(split):
                cases.append((split.test.condition, answer(below[0])))
                node = below[1]
                continue
            column = tree.schema[split.test.column]
            node = max(reversed(below), key=nesting.__getitem__)
            branches = zip(split.domains(column), below, strict=True)
            cases += [
                (Within(column, domain), answer(child))
                for domain, child in branches
                if child != node
            ]
        return Chain(tuple(cases), leaves[node], nesting[start]) if cases else leaves[node]

    return answer(0)


def one_sided(column: Column, domain: Intervals) -> Condition | None:
    """Intervals with two ends as comparisons with one end each; None if that is what they are."""
    if domain.size == 0 or (domain.size == 2 and (BOTTOM in domain.cuts or TOP in domain.cuts)):
        return None

    def span(low: Cut, high: Cut) -> Condition:
        sides = (
            between(low, TOP, missing=domain.missing),
            between(BOTTOM, high, missing=domain.missing),
        )
        return joined([Within(column, side) for side in sides if side.comparison], either=False)

    spans = [span(low, high) for low, high in domain.spans]
    return Joined(tuple(spans), either=True) if spans[1:] else spans[0]
