"""One column's values shared out among subtrees, and the splits that do the sharing."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from attrs import evolve

from purtree.comparing.constraints import edited
from purtree.comparing.node_table import over
from purtree.model.domains import Domain, size_of, start, union
from purtree.model.nodes import Node, Split
from purtree.model.regions import Region, branches, narrow
from purtree.model.schema import Column
from purtree.model.summaries import pool
from purtree.model.tests import Subset, Test, Threshold
from purtree.model.tree import Tree
from purtree.support.recursion import Call, run

Piece: TypeAlias = tuple[Domain, Node]


def pieces_of(split: Split, region: Region, tree: Tree) -> list[Piece]:
    """Each child, with the values that can reach it from within a region."""
    name = split.test.column
    held = {name: region[name]} if name in region else {}
    domains = [narrow(held, name, domain)[name] for domain in branches(split, tree.schema)]
    return list(zip(domains, split.children, strict=True))


def assemble(pieces: Sequence[Piece], like: Split, tree: Tree) -> Node:
    """Splits that send each domain to its subtree, in the place of the split `like`.

    The domains are disjoint, and each of a number's is one interval at most.
    """
    column = tree.schema[like.test.column]

    def halve(part: Sequence[Piece]) -> Node:
        if len(part) == 1:
            return part[0][1]
        middle = len(part) // 2 if size_of(part[-1][0]) else len(part) - 1
        sides = part[:middle], part[middle:]
        children = tuple(map(halve, sides))
        first, second = (union([domain for domain, _ in side]) for side in sides)
        summary = pool([child.summary for child in children], tree.loss)
        missing = None if like.missing is None else int(second.missing)
        return Split(_between(column, first, second), children, summary, missing)

    node = halve(sorted(pieces, key=lambda piece: start(piece[0])))
    return node if len(pieces) == 1 else evolve(node, summary=like.summary, name=like.name)


def _between(column: Column, first: Any, second: Any) -> Test:
    only_missing = not size_of(second)
    if column.categorical:
        codes = range(len(column.levels)) if only_missing else sorted(first.codes)
        return Subset(column.name, tuple(column.levels[code] for code in codes))
    if only_missing:
        return Threshold(column.name, math.inf)
    return Threshold(column.name, second.cuts[0].value, second.cuts[0].strict)


def drop_unreachable(tree: Tree) -> Tree:
    """Remove the branches that no row can take, given the tests above them."""

    def visit(node: Node, region: Region) -> Call[Node]:
        if not isinstance(node, Split):
            return node
        live = []
        for domain, child in pieces_of(node, region, tree):
            if domain:
                live.append((domain, (yield visit(child, {**region, node.test.column: domain}))))
        if not live:  # A split that blends, on a column that is always missing here.
            heaviest: Node = yield visit(node.children[node.fallback], region)
            return heaviest
        split = over(node, [child for _, child in live], tree.loss)
        return split if len(live) == len(node.children) > 1 else assemble(live, split, tree)

    return edited(tree, run(visit(tree.root, {})))
