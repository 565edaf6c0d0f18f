"""Regions of the input space: a domain for each column that is narrowed, any value elsewhere."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from purtree.model.domains import BOTTOM, TOP, Categories, Domain, between, cut
from purtree.model.nodes import Node, Split, descend
from purtree.model.schema import Schema
from purtree.model.tests import Multiway, Subset, Threshold
from purtree.model.tree import Tree

Region: TypeAlias = Mapping[str, Domain]


def branches(split: Split, schema: Schema) -> list[Domain]:
    """The values that go to each child. Where a split blends, no child has the missing value."""
    column = schema[split.test.column]
    missing = None if column.required else split.missing
    match split.test:
        case Threshold(value=value, strict=strict):
            at = cut(column, value, strict=strict)
            spans = (BOTTOM, at), (at, TOP)
            return [between(*span, missing=i == missing) for i, span in enumerate(spans)]
        case Subset(categories=categories):
            inside = frozenset(int(column.code(each)) for each in categories)
            groups = [inside, frozenset(range(len(column.levels))) - inside]
        case Multiway(categories=categories):
            groups = [frozenset([int(column.code(each))]) for each in categories]
    return [Categories(group, i == missing) for i, group in enumerate(groups)]


def narrow(region: Region, column: str, domain: Domain) -> Region:
    """The part of a region in which a column lies in `domain`."""
    held: Any = region.get(column)
    return {**region, column: domain if held is None else held & domain}


def is_empty(region: Region) -> bool:
    """Whether no row lies in a region."""
    return not all(region.values())


def regions(tree: Tree) -> Iterator[tuple[Node, Region]]:
    """Each node, in the order of `walk`, with the region of the rows that reach it."""

    def divide(split: Split, region: Region) -> list[Region]:
        return [narrow(region, split.test.column, each) for each in branches(split, tree.schema)]

    whole: Region = {}
    return descend(tree.root, whole, divide)
