"""Putting flat rules back into the blocks that they came from, in one pass."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve
from toolz import groupby

from purtree.model.conditions import Within
from purtree.model.domains import Intervals
from purtree.model.schema import Schema
from purtree.rules.blocks import Rule, box_of, conditions_of
from purtree.rules.header import Header
from purtree.rules.limits import Budget
from purtree.support.recursion import Call, run

_CODES_PER_STEP = 16


class _Group:
    """Neighbouring rules that fill one `box`, as slices of it along one `column`."""

    def __init__(self, rule: Rule, box: dict[str, Any]) -> None:
        self.box = box
        self.column: str | None = None
        self.rules = [rule]

    def as_rule(self, conditions: Sequence[Within]) -> Rule:
        """The group as one rule. A rule on its own is the same rule, with fewer conditions."""
        if self.column is None:
            self.rules[0].conditions = conditions
            return self.rules[0]
        return Rule(self.rules[0].offset, conditions, block=self.rules)


def nest(rules: Sequence[Rule], header: Header, budget: Budget) -> Sequence[Rule]:
    """The rules of one block, nested further where they have several conditions."""
    if all(len(rule.conditions) < 2 for rule in rules) or any(rule.compound for rule in rules):
        return rules
    if header.blends:
        return run(_nest_paths(rules, 0))
    return _nest_neighbours(rules, header.schema, budget)


def _nest_neighbours(rules: Sequence[Rule], schema: Schema, budget: Budget) -> Sequence[Rule]:
    """Factor out what neighbouring rules share, if that makes one block of them all.

    Two rules that differ in one column only, and meet there, are two branches of one test. In
    the order of a tree's leaves, joining such pairs again and again rebuilds the tree.
    """
    groups: list[_Group] = []
    for rule in rules:
        group = _Group(evolve(rule), box_of(rule))
        while groups and (name := _seam(groups[-1].box, group.box)) is not None:
            group = _join(groups.pop(), group, name, schema)
            budget.spend(
                group.box.get(name, schema[name].domain).size // _CODES_PER_STEP, rule.offset
            )
        groups.append(group)
    return [groups[0].as_rule(conditions_of(groups[0].box, schema))] if len(groups) == 1 else rules


def _seam(left: dict[str, Any], right: dict[str, Any]) -> str | None:
    """The one column in which two boxes differ, if they meet there without overlapping."""
    if left.keys() != right.keys():
        return None
    differing = (name for name in reversed(left) if left[name] != right[name])
    name = next(differing, None)
    if name is None or next(differing, None) is not None or left[name] & right[name]:
        return None
    apart = isinstance(left[name], Intervals) and len((left[name] | right[name]).cuts) > 2
    return None if apart else name


def _join(left: _Group, right: _Group, name: str, schema: Schema) -> _Group:
    def slices(group: _Group) -> list[Rule]:
        if group.column == name:
            return group.rules
        return [group.as_rule([Within(schema[name], group.box[name])])]

    left.rules = slices(left)
    left.rules += slices(right)
    left.column = name
    left.box[name] |= right.box[name]
    if left.box[name] == schema[name].domain:
        del left.box[name]
    return left


def _nest_paths(rules: Sequence[Rule], depth: int) -> Call[list[Rule]]:
    """Read each rule's conditions as a path from the root, as a file that blends asks for."""

    def key_of(rule: Rule) -> object:
        if len(rule.conditions) <= depth + 1:
            return rule
        return rule.conditions[depth].column.name, rule.conditions[depth].domain

    nested = []
    for key, members in groupby(key_of, rules).items():
        first, step = members[0], members[0].conditions[depth : depth + 1]
        if key is first:
            nested.append(evolve(first, conditions=step))
        else:
            block = yield _nest_paths(members, depth + 1)
            dormant = all(member.dormant for member in members)
            nested.append(
                Rule(first.offset, step, block=block, dormant=dormant, braced=first.braced)
            )
    return nested
