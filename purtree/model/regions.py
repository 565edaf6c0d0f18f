"""Regions of the input space: the rows that reach a node, or that meet a condition."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

import numpy as np
from attrs import evolve, field, frozen

from purtree.model.column import Column
from purtree.model.conditions import Condition, Within, bounds_of, terms
from purtree.model.domains import Domain
from purtree.model.examples import example_value
from purtree.model.node_table import NodeTable
from purtree.model.nodes import Leaf, Node, Split, descend
from purtree.model.schema import Schema
from purtree.model.tests import Compound


@frozen(weakref_slot=False)
class Region:
    """The rows whose values lie in a domain for each column in `bounds`.

    Compound tests add the conditions that the rows have `met`, and those that they have `failed`.
    A region is false if its bounds leave no row. Whether its conditions do, a `Solver` can tell.

    >>> whole = Region(pt.Schema([pt.Column("age")], [pt.Column("y")]))
    >>> young, old = whole.divide(Split(pt.Threshold("age", 17.5), (), missing=1))
    >>> str(old), young.example(), bool(young & old)
    ('age > 17.5 or missing', {'age': 17.0}, False)
    """

    schema: Schema
    bounds: Mapping[str, Domain] = field(factory=dict, hash=False)
    met: tuple[Condition, ...] = ()
    failed: tuple[Condition, ...] = ()

    def __getitem__(self, name: str) -> Domain:
        """The values that a column can have here."""
        bound = self.bounds.get(name)
        return self.schema[name].domain if bound is None else bound

    @property
    def columns(self) -> list[Column]:
        """The inputs that decide whether a row lies here."""
        compared = (c.column.name for each in self.met + self.failed for c in each.comparisons())
        return [self.schema[name] for name in dict.fromkeys([*self.bounds, *compared])]

    def replace(self, name: str, domain: Domain) -> "Region":
        """This region with other values for one column."""
        return Region(self.schema, {**self.bounds, name: domain}, self.met, self.failed)

    def narrow(self, name: str, domain: Domain) -> "Region":
        """The part of this region in which a column lies in `domain`."""
        bound = self.bounds.get(name)
        if bound is None:
            return self.replace(name, domain.with_missing(domain.missing and self[name].missing))
        return self.replace(name, bound & domain)

    def meeting(self, condition: Condition) -> "Region":
        """The part of this region that meets a condition."""
        region = evolve(self, met=(*self.met, condition))
        for each in bounds_of(condition):
            region = region.narrow(each.column.name, each.domain)
        return region

    def divide(self, split: Split, *, blended: bool = False) -> list["Region"]:
        """The part that goes to each child.

        Where the split blends, a row without a value is in none of them or, if `blended`, in all.
        """
        if isinstance(split.test, Compound):
            condition = split.test.condition
            return [self.meeting(condition), evolve(self, failed=(*self.failed, condition))]
        column = self.schema[split.test.column]
        domains = split.domains(column)
        if blended and split.missing is None:
            domains = [domain.with_missing(not column.required) for domain in domains]
        return [self.narrow(column.name, domain) for domain in domains]

    def __and__(self, other: "Region") -> "Region":
        shared = {name: self[name] & other[name] for name in self.bounds.keys() & other.bounds}
        return Region(
            self.schema,
            {**self.bounds, **other.bounds, **shared},
            self.met + other.met,
            self.failed + other.failed,
        )

    def __bool__(self) -> bool:
        return all(self.bounds.values())

    def __contains__(self, codes: Mapping[str, float]) -> bool:
        def holds(condition: Condition) -> bool:
            return bool(condition.holds(lambda name: np.array(codes[name])))

        inside = all(codes[name] in domain for name, domain in self.bounds.items())
        return inside and all(map(holds, self.met)) and not any(map(holds, self.failed))

    def example(self, *, whole: bool = False) -> dict[str, Any]:
        """A row within the bounds, with the bounded and required inputs, or the `whole` row."""
        columns = (c for c in self.schema.inputs if whole or c.required or c.name in self.bounds)
        return {column.name: example_value(column, self[column.name]) for column in columns}

    def conditions(self) -> list[Condition]:
        """What the rows meet: the bounds that leave any value out, and then all the rest."""
        bounds = (Within(self.schema[name], domain) for name, domain in self.bounds.items())
        rest = (term for each in self.met for term in terms(each) if not isinstance(term, Within))
        return [
            *(each for each in bounds if each.domain != each.column.domain),
            *dict.fromkeys(rest),
        ]

    def __str__(self) -> str:
        """In the rule language, after `else` if earlier rules must fail. The whole space is ""."""
        conditions = self.conditions()
        said = " and ".join(each.say(inner=len(conditions) > 1) for each in conditions)
        return f"else if {said}".removesuffix(" if ") if self.failed else said


def regions(table: NodeTable) -> Iterator[tuple[Node, Region]]:
    """Each node, in the order of `walk`, with the region of the rows that reach it."""
    return descend(table.root, Region(table.schema), lambda split, here: here.divide(split))


def leaf_regions(table: NodeTable) -> Iterator[Region]:
    """The region of each leaf."""
    return (region for node, region in regions(table) if isinstance(node, Leaf))


def blended_regions(table: NodeTable) -> list[Region]:
    """The region of each leaf, with the rows that reach it in part, by way of a blend."""
    each = descend(table.root, Region(table.schema), lambda s, here: here.divide(s, blended=True))
    return [region for node, region in each if isinstance(node, Leaf)]


def region_at(table: NodeTable, place: int) -> Region:
    """The region of one node."""
    region, node = Region(table.schema), table.root
    for child in table.path(place):
        region, node = region.divide(cast(Split, node))[child], node.children[child]
    return region


def say_guard(conditions: str) -> str:
    """What stands before the outcome of a rule, given its region in words."""
    if conditions in ("", "else"):
        return conditions or "always"
    return f"{conditions} then" if conditions.startswith("else if ") else f"if {conditions} then"
