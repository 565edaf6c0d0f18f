"""A tree as chains of "if this, then that; otherwise go on", for the exports that run.

Python and SQL engines limit how deeply conditions nest, but not how many follow one another. At
each split the child that would nest deepest goes last, where it needs no condition and carries
the chain on. A tree then nests n levels only if it has 2ⁿ leaves or more, however deep it is.
"""

import math
from itertools import pairwise, starmap
from typing import TypeAlias, cast

from attrs import frozen

from purtree.model.nodes import Split
from purtree.model.schema import Column, Value
from purtree.model.tests import Multiway, Subset, Threshold
from purtree.model.tree import Tree
from purtree.prediction.routes import plan_of
from purtree.prediction.routing import branches_by_level
from purtree.support.errors import PurtreeError


@frozen
class Branch:
    """The rows that go to one child of a split."""

    split: Split
    column: Column
    child: int

    @property
    def takes_missing(self) -> bool:
        """Whether rows without a value are among them."""
        return self.split.missing == self.child and not self.column.required

    @property
    def asks_presence(self) -> bool:
        """Whether the test is `x <= inf`, which every known value passes."""
        return self.split.test == Threshold(self.column.name, math.inf)

    def operator(self, *, strict: bool) -> str:
        """How this side of a threshold compares with it."""
        return (("<=", "<"), (">", ">="))[self.child][strict]

    def levels(self, *, inside: bool) -> list[Value]:
        """The categories that go to this child or, unless `inside`, to the others."""
        test, levels = cast(Subset | Multiway, self.split.test), self.column.levels
        if isinstance(test, Multiway) and inside:
            return [levels[self.child]]
        children = zip(levels, branches_by_level(test, self.column), strict=True)
        return [level for level, child in children if (child == self.child) == inside]


@frozen
class Chain:
    """The first branch that fits a row decides it, and if none does, the leaf of this index."""

    cases: tuple[tuple[Branch, "Decision"], ...]
    otherwise: int
    nesting: int


Decision: TypeAlias = Chain | int


def chain(tree: Tree) -> Decision:
    """The whole tree as a chain, or as a leaf's index. A tree that blends is refused."""
    plan = plan_of(tree)
    splits = {i: node for i, node in enumerate(plan.nodes) if isinstance(node, Split)}
    if any(s.missing is None and not tree.schema[s.test.column].required for s in splits.values()):
        raise PurtreeError(
            "This tree blends its branches for a missing value, which an export cannot do. "
            "Send missing values down one branch first, with pin_missing(tree)."
        )
    children = list(starmap(range, pairwise(plan.firsts.tolist())))
    nesting = [0] * len(plan.nodes)
    for i in reversed(splits):
        *_, second, deepest = -1, *sorted(nesting[child] for child in children[i])
        nesting[i] = max(deepest, second + 1)

    def decide(start: int) -> Decision:
        node, cases = start, []
        while split := splits.get(node):
            column, below = tree.schema[split.test.column], children[node]
            node = max(reversed(below), key=nesting.__getitem__)
            cases += [
                (Branch(split, column, i), decide(child))
                for i, child in enumerate(below)
                if child != node
            ]
        leaf = int(plan.ends[node])
        return Chain(tuple(cases), leaf, nesting[start]) if cases else leaf

    return decide(0)
