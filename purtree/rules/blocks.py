"""Rules with their meaning resolved: what reading gives, and compiling takes."""

from collections.abc import Iterator, Mapping, Sequence
from operator import and_
from typing import Any, NamedTuple

from attrs import define

from purtree.model.domains import Domain, combine
from purtree.model.schema import Column, Schema
from purtree.model.summaries import Outcome, Summary


class Condition(NamedTuple):
    """That a column lies in a domain. It is `listed` if it was written with braces."""

    column: Column
    domain: Domain
    listed: bool = False


@define(eq=False)
class Rule:
    """Conditions, and then an outcome or a block. Rules are told apart by identity.

    An `else` has no conditions, and is a `fallback`. Evidence is `stated` if there are brackets,
    even empty ones. A rule is `dormant` if it is marked `unreachable`.
    """

    offset: int
    conditions: Sequence[Condition]
    outcome: Outcome | None = None
    block: Sequence["Rule"] = ()
    name: str | None = None
    summary: Summary | None = None
    stated: bool = False
    fallback: bool = False
    dormant: bool = False


def box_of(rule: Rule) -> dict[str, Any]:
    """A rule's conditions as a region: those on one column merged."""
    by_column: dict[str, list[Domain]] = {}
    for column, domain, _ in rule.conditions:
        by_column.setdefault(column.name, []).append(domain)
    return {name: combine(domains, and_) for name, domains in by_column.items()}


def conditions_of(box: Mapping[str, Domain], schema: Schema) -> list[Condition]:
    """A region as conditions."""
    return [Condition(schema[name], domain) for name, domain in box.items()]


def to_cover(held: Domain, column: Column, *, blends: bool, takes_missing: bool) -> Domain:
    """What the rules of a block on one column must cover, where `held` is all that gets there.

    Where branches are blended, a missing value may get anywhere. It is then the block itself that
    says whether a rule takes it.
    """
    return held.with_missing(takes_missing and not column.required) if blends else held


def each_rule(block: Sequence[Rule]) -> Iterator[Rule]:
    """The rules of a block and of the blocks within it, in order."""
    stack = list(reversed(block))
    while stack:
        yield (rule := stack.pop())
        stack += reversed(rule.block)
