"""The strategy for trees. They are drawn node by node, and never grown."""

import math
from typing import Any

from attrs import define, evolve, field
from hypothesis import strategies as st

from purtree.model.column import Column
from purtree.model.criteria import CRITERIA, Loss, losses_for
from purtree.model.domains import Categories, Intervals
from purtree.model.nodes import Leaf, Node, Split, walk
from purtree.model.regions import Region
from purtree.model.schema import Schema
from purtree.model.summaries import (
    Counts,
    FormulaMoments,
    Moments,
    Outcome,
    Summary,
    as_outcome,
    join,
)
from purtree.model.tests import IsMissing, Multiway, Subset, Test, Threshold
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.strategies.formula_strategy import bounded, with_lets
from purtree.strategies.schema_strategy import distinct, given_or_drawn, palettes, words
from purtree.support.errors import check_choice, check_number


def trees(
    schema: Schema | st.SearchStrategy[Schema] | None = None,
    *,
    max_leaves: int = 10,
    blending: bool | None = None,
    evidence: bool | None = None,
    empty: bool = True,
    edited: bool = True,
    named: bool = True,
    formulas: bool = False,
    **options: Any,
) -> st.SearchStrategy[Tree]:
    """Trees with every kind of test, in which some row can reach each branch.

    Args:
        schema: a schema, or a strategy for one. Without it, `options` go to `schemas`.
        max_leaves: the most leaves.
        blending: whether a split blends its branches for a missing value, as C4.5's do.
        evidence: whether a leaf has a summary. A split's is the pool of its children's.
        empty: include leaves that no training row reached.
        edited: include leaves whose outcome is not the one that their evidence gives.
        named: include rules and blocks that have names.
        formulas: add `let` columns to the schema, and include outcomes that are formulas.
    """
    check_number("max_leaves", max_leaves, 1, whole=True)
    check_choice("blending", blending, (None, True, False))
    check_choice("evidence", evidence, (None, True, False))
    all_schemas = given_or_drawn(schema, options)
    blendings = st.sampled_from([False, False, False, True, True, None])
    evidences = st.sampled_from([True, True, True, False, False, None])

    @st.composite
    def tree(draw: st.DrawFn) -> Tree:
        schema = draw(all_schemas.flatmap(with_lets) if formulas else all_schemas)
        # A Poisson tree would refuse the negative targets that `datasets` draws.
        losses = [loss for loss in losses_for(schema.task) if loss != "poisson"]
        choices = _Choices(
            draw,
            schema,
            loss=draw(st.sampled_from(losses)),
            blending=draw(blendings) if blending is None else blending,
            evidence=draw(evidences) if evidence is None else evidence,
            empty=empty and draw(st.booleans()),
            edited=edited and draw(st.booleans()),
            named=named and draw(st.booleans()),
            awkward=options.get("awkward", True),
        )
        is_one_mean = len(schema.targets) == 1 and choices.loss == "squared_error"
        choices.formulas = formulas and is_one_mean and choices.blending is False
        return Tree(schema, choices.node(Region(schema), max_leaves), choices.loss)

    return tree()


@define
class _Choices:
    """What has been decided for one tree. Where that is None, each node decides for itself."""

    draw: st.DrawFn
    schema: Schema
    loss: Loss
    blending: bool | None
    evidence: bool | None
    empty: bool
    edited: bool
    named: bool
    awkward: bool
    formulas: bool = False
    names: set[str] = field(factory=set)

    def node(self, region: Region, room: int) -> Node:
        """A subtree of at most `room` leaves, for the rows of a region."""
        # Hypothesis favours the simplest choice. That is a leaf, except at the root.
        wanted = room > 1 and (
            self.draw(st.integers(0, room)) if region.bounds else not self.one_in(20)
        )
        if wanted and self.schema.inputs:
            start = self.draw(st.integers(0, len(self.schema.inputs) - 1))
            for column in self.schema.inputs[start:] + self.schema.inputs[:start]:
                bare = self.bare_split(column, region)
                parts = region.divide(bare)
                if 1 < len(parts) <= room and all(parts):
                    return self.split(bare, parts, room)
        return self.leaf()

    def bare_split(self, column: Column, region: Region) -> Split:
        """A split without children, which is likely to divide the region."""
        domain = region[column.name]
        blends = self.blending
        if blends is None:
            blends = not column.required and self.draw(st.booleans())
        if domain.missing and not blends and self.one_in(8):
            return Split(IsMissing(column.name), (), missing=1)
        if isinstance(domain, Categories):
            test = self.category_test(column, sorted(domain.codes))
        else:
            test = self.threshold(column, domain)
        if blends or column.required:
            return Split(test, (), missing=None if blends else 0)
        return Split(test, (), missing=self.draw(st.integers(0, test.n_branches - 1)))

    def threshold(self, column: Column, domain: Intervals) -> Test:
        value = self.draw(st.one_of(palettes(column)))
        if domain.cuts and value not in domain:
            low, high = domain.cuts[0].value, domain.cuts[-1].value
            value = low + 1 if high == math.inf else max(high - 1, low / 2 + high / 2)
            value = value if column.kind == "number" else value // 1
        return Threshold(column.name, 0.0 if math.isnan(value) else value, self.one_in(4))

    def category_test(self, column: Column, live: list[int]) -> Test:
        if len(live) < 2:
            return Subset(column.name, column.levels[:1])
        if len(live) == len(column.levels) and self.one_in(3):
            return Multiway(column.name, column.levels)
        if column.kind == "ordered":
            return Subset(column.name, column.levels[: self.draw(st.sampled_from(live[1:]))])
        inside, outside, *_ = self.draw(st.permutations(live))
        chosen = [
            level
            for code, level in enumerate(column.levels)
            if code == inside or (code != outside and self.one_in(3))
        ]
        return Subset(column.name, tuple(chosen))

    def split(self, bare: Split, parts: list[Region], room: int) -> Split:
        name = self.name(odds=8)
        vacant = [self.empty and self.one_in(5) for _ in parts]
        vacant[0] &= not all(vacant)
        spare, filled = room - len(parts), []
        for i, part in enumerate(parts):
            if not vacant[i]:
                extra = spare - self.draw(st.integers(0, spare)) if i + 1 < len(parts) else spare
                filled.append(self.node(part, 1 + extra))
                spare -= sum(not node.children for node in walk(filled[-1])) - 1
        summary = CRITERIA[self.loss].pool([child.summary for child in filled])
        children = [self.empty_leaf(summary) if each else filled.pop(0) for each in vacant]
        return Split(bare.test, tuple(children), summary, bare.missing, name)

    def leaf(self) -> Leaf:
        counted = self.draw(st.booleans()) if self.evidence is None else self.evidence
        leaf = self.leaf_of(self.summary() if counted else None)
        if not self.formulas or self.one_in(3):
            return leaf
        if isinstance(own := leaf.summary, Moments):
            own = FormulaMoments(own.weight, own.centre, own.spread, own.rows, own.spread / 2)
        return evolve(leaf, outcome=self.draw(bounded(self.schema)), summary=own)

    def empty_leaf(self, parent: Summary | None) -> Leaf:
        return self.leaf_of(parent.vacated() if parent else None)

    def leaf_of(self, summary: Summary | None) -> Leaf:
        outcome: Outcome
        if summary is None or (self.edited and self.one_in(3)):
            outcome = as_outcome(list(map(self.value, self.schema.targets)))
        else:
            outcome = summary.outcome(self.schema.targets)
        return Leaf(outcome, summary, self.name(odds=2))

    def summary(self) -> Summary:
        rows = self.draw(st.integers(1, 12))
        # Several targets must agree on the weight to the last bit, which tenths would not.
        units = [1.0, 1.0, 1.0, 0.25] + [0.1] * (len(self.schema.targets) == 1)
        unit = self.draw(st.sampled_from(units))
        return join([self.part(target, rows, unit) for target in self.schema.targets])

    def part(self, target: Column, rows: int, unit: float) -> Counts | Moments:
        if not target.categorical:
            spread = self.draw(st.integers(0, 40)) / 10 if rows > 1 else 0.0
            return Moments(rows * unit, float(self.value(target)), spread, rows)
        ends = sorted(self.draw(st.integers(0, rows)) for _ in target.levels[1:])
        counts = (high - low for low, high in zip([0, *ends], [*ends, rows], strict=True))
        return Counts(tuple(count * unit for count in counts)[::-1], rows)

    def value(self, target: Column) -> Value:
        code = self.draw(st.one_of(palettes(target, extreme=False)))
        return target.levels[int(code)] if target.categorical else code

    def name(self, *, odds: int) -> str | None:
        if self.named and self.one_in(odds):
            return distinct(self.draw(words("r", self.awkward)), self.names)
        return None

    def one_in(self, odds: int) -> bool:
        return self.draw(st.integers(1, odds)) == odds
