"""One column's values shared out among subtrees, and the splits that do the sharing."""

from collections.abc import Sequence
from typing import TypeAlias, cast

from attrs import evolve

from purtree.model.column import Column
from purtree.model.domains import Categories, Domain, Intervals, union
from purtree.model.nodes import Node, Split, descend, join_comments
from purtree.model.rebuilding import edited, over
from purtree.model.regions import Region
from purtree.model.solver import Solver
from purtree.model.tests import IsMissing, Subset, Test, Threshold
from purtree.model.tree import Tree
from purtree.support.recursion import Call, run

Branch: TypeAlias = tuple[Domain, Node]


def branches_of(split: Split, region: Region) -> list[Branch]:
    """Each child, with the values that can reach it from within a region."""
    domains = [part[split.test.column] for part in region.divide(split)]
    return list(zip(domains, split.children, strict=True))


def can_blend(split: Split, region: Region) -> bool:
    """Whether a row of a region can be blended at a split. Every count below it then matters."""
    return split.missing is None and region[split.test.column].missing


def assemble(branches: Sequence[Branch], like: Split, tree: Tree) -> Node:
    """Splits that send each domain to its subtree, in the place of the split `like`.

    The domains are disjoint, and each of a number's is one interval at most.
    """
    column = tree.schema[like.test.column]

    def halve(part: Sequence[Branch]) -> Node:
        if len(part) == 1:
            return part[0][1]
        middle = len(part) // 2 if part[-1][0].size else len(part) - 1
        sides = part[:middle], part[middle:]
        children = tuple(map(halve, sides))
        first, second = (union([domain for domain, _ in side]) for side in sides)
        summary = tree.criterion.pool([child.summary for child in children])
        missing = None if like.missing is None else int(second.missing)
        return Split(_between(column, first, second), children, summary, missing)

    node = halve(sorted(branches, key=lambda branch: branch[0].extent))
    return (
        node
        if len(branches) == 1
        else evolve(node, summary=like.summary, name=like.name, comment=like.comment)
    )


def in_place_of(old: Node, new: Node, *, name: bool = True) -> Node:
    """A node that takes another's place, with its comment too and, unless it has one, its name."""
    comment = join_comments([old.comment, new.comment])
    wanted = new.name or old.name if name else new.name, comment
    return (
        new if wanted == (new.name, new.comment) else evolve(new, name=wanted[0], comment=comment)
    )


def _between(column: Column, first: Domain, second: Domain) -> Test:
    if not second.size:
        return IsMissing(column.name)
    if isinstance(first, Categories):
        return Subset.of(column, first.codes)
    low = cast(Intervals, second).cuts[0]
    return Threshold(column.name, low.value, low.strict)


def drop_unreachable(
    tree: Tree, within: Region | None = None, *, keep_blends: bool = False
) -> Tree:
    """Remove the branches that no row `within` a region can take, given the tests above them.

    Below a split that blends, that changes the blend, unless `keep_blends` leaves those alone.
    """

    start, solver = within or Region(tree.schema), None
    if tree.table.has_lists or start.met:
        solver = Solver(
            region for _, region in descend(tree.root, start, lambda s, at: at.divide(s))
        )

    def visit(node: Node, region: Region) -> Call[Node]:
        if not isinstance(node, Split) or (keep_blends and can_blend(node, region)):
            return node
        live = []
        for part, child in zip(region.divide(node), node.children, strict=True):
            if part and (solver is None or solver.has_row(part)):
                live.append((part, (yield visit(child, part))))
        if not live:  # A split that blends, on a column that is always missing here.
            heaviest: Node = yield visit(node.children[node.fallback], region)
            return heaviest
        if len(live) == 1:
            return in_place_of(node, live[0][1], name=False)
        split = over(node, [child for _, child in live], tree.criterion)
        if len(live) == len(node.children):
            return split
        return assemble([(part[node.test.column], child) for part, child in live], split, tree)

    return edited(tree, run(visit(tree.root, start)))
