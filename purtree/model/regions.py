"""Regions of the input space: the rows that reach a node, or that meet a condition."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from attrs import field, frozen

from purtree.model.domains import Domain
from purtree.model.examples import example_value
from purtree.model.node_table import NodeTable
from purtree.model.nodes import Leaf, Node, Split, descend
from purtree.model.schema import Schema
from purtree.model.wording import say_conditions


@frozen(weakref_slot=False)
class Region:
    """The rows whose values lie in a domain for each column in `bounds`. It is false if none do.

    >>> whole = Region(pt.Schema([pt.Column("age")], [pt.Column("y")]))
    >>> young, old = whole.divide(Split(pt.Threshold("age", 17.5), (), missing=1))
    >>> str(old), young.example(), bool(young & old)
    ('age > 17.5 or missing', {'age': 17.0}, False)
    """

    schema: Schema
    bounds: Mapping[str, Domain] = field(factory=dict, hash=False)

    def __getitem__(self, name: str) -> Domain:
        """The values that a column can have here."""
        bound = self.bounds.get(name)
        return self.schema[name].domain if bound is None else bound

    def replace(self, name: str, domain: Domain) -> "Region":
        """This region with other values for one column."""
        return Region(self.schema, {**self.bounds, name: domain})

    def narrow(self, name: str, domain: Domain) -> "Region":
        """The part of this region in which a column lies in `domain`."""
        bound = self.bounds.get(name)
        return self.replace(name, domain if bound is None else bound & domain)

    def divide(self, split: Split, *, blended: bool = False) -> list["Region"]:
        """The part that goes to each child.

        Where the split blends, a row without a value is in none of them or, if `blended`, in all.
        """
        column = self.schema[split.test.column]
        domains = split.domains(column)
        if blended and split.missing is None:
            domains = [domain.with_missing(not column.required) for domain in domains]
        return [self.narrow(column.name, domain) for domain in domains]

    def __and__(self, other: "Region") -> "Region":
        shared = {name: self[name] & other[name] for name in self.bounds.keys() & other.bounds}
        return Region(self.schema, {**self.bounds, **other.bounds, **shared})

    def __bool__(self) -> bool:
        return all(self.bounds.values())

    def __contains__(self, codes: Mapping[str, float]) -> bool:
        return all(codes[name] in domain for name, domain in self.bounds.items())

    def example(self, *, whole: bool = False) -> dict[str, Any]:
        """A row in the region, with the inputs that are bounded or required, or the `whole` row."""
        columns = (c for c in self.schema.inputs if whole or c.required or c.name in self.bounds)
        return {column.name: example_value(column, self[column.name]) for column in columns}

    def __str__(self) -> str:
        """The bounds in the rule language; nothing for the whole space."""
        return say_conditions((self.schema[name], domain) for name, domain in self.bounds.items())


def regions(table: NodeTable) -> Iterator[tuple[Node, Region]]:
    """Each node, in the order of `walk`, with the region of the rows that reach it."""
    return descend(table.root, Region(table.schema), lambda split, here: here.divide(split))


def leaf_regions(table: NodeTable) -> Iterator[Region]:
    """The region of each leaf."""
    return (region for node, region in regions(table) if isinstance(node, Leaf))


def region_at(table: NodeTable, place: int) -> Region:
    """The region of one node."""
    region, node = Region(table.schema), table.root
    for child in table.path(place):
        region, node = region.divide(cast(Split, node))[child], node.children[child]
    return region
