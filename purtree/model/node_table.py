"""A tree laid flat. Every `Tree` owns one of these, and each part is worked out on first use."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from purtree.model.answers import outcome_type, probabilities_at, votes_at
from purtree.model.column import Column
from purtree.model.decisions import Decision
from purtree.model.derivation import behind, raw
from purtree.model.formulas import Bounded, names_in
from purtree.model.nodes import Leaf, Node, Split, as_leaf, is_listed, walk
from purtree.model.routes import Routes, lay_routes
from purtree.model.schema import Schema
from purtree.model.summaries import Outcome, per_target
from purtree.support.arrays import Array, Floats, sealed
from purtree.support.errors import PurtreeError

Path: TypeAlias = tuple[int, ...]
"""The index of each child on the way from the root to a node."""


@frozen(eq=False, repr=False, slots=False)
class NodeTable:
    """The nodes in the order of `walk`. A node's index among them is its *place*."""

    schema: Schema
    root: Node
    decision: Decision

    def as_leaf(self, node: Node) -> Leaf:
        """The leaf that takes a split's place, decided as the tree decides."""
        return as_leaf(node, self.schema.targets, self.decision)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Every node."""
        return tuple(walk(self.root))

    @cached_property
    def splits(self) -> tuple[int, ...]:
        """The places of the splits, parents before children."""
        return tuple([place for place, node in enumerate(self.nodes) if node.children])

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """The places of each node's children."""
        children: list[tuple[int, ...]] = [()] * len(self.nodes)
        waiting: list[int] = []
        for place in reversed(range(len(self.nodes))):
            if size := len(self.nodes[place].children):
                children[place] = tuple(waiting[: -size - 1 : -1])
                del waiting[-size:]
            waiting.append(place)
        return tuple(children)

    @cached_property
    def parents(self) -> tuple[int, ...]:
        """The place of each node's parent; -1 for the root."""
        parents = [-1] * len(self.nodes)
        for place in self.splits:
            for child in self.children[place]:
                parents[child] = place
        return tuple(parents)

    @cached_property
    def ends(self) -> tuple[int, ...]:
        """Where each subtree ends: that of node i is `nodes[i : ends[i]]`."""
        ends = list(range(1, len(self.nodes) + 1))
        for place in reversed(self.splits):
            ends[place] = ends[self.children[place][-1]]
        return tuple(ends)

    @cached_property
    def depths(self) -> tuple[int, ...]:
        """The number of tests above each node."""
        depths = [0]
        for parent in self.parents[1:]:
            depths.append(depths[parent] + 1)
        return tuple(depths)

    def path(self, place: int) -> Path:
        """The way from the root to a node."""
        steps = []
        while place:
            steps.append(self.children[self.parents[place]].index(place))
            place = self.parents[place]
        return tuple(steps[::-1])

    @cached_property
    def tested(self) -> tuple[Column, ...]:
        """The inputs that the tree tests, in the schema's order."""
        names = {
            name for node in self.nodes if isinstance(node, Split) for name in node.test.columns
        }
        return tuple(self.schema[name] for name in sorted(names, key=self.schema.index))

    @cached_property
    def used(self) -> tuple[Column, ...]:
        """The inputs and formulas that any test or outcome depends on, in the schema's order."""
        read = [name for each in self.formulas.values() for name in names_in(each.formula)]
        return behind(self.schema, [*read, *(column.name for column in self.tested)])

    @cached_property
    def needed(self) -> tuple[Column, ...]:
        """Those that a row must bring, since no formula gives them."""
        return raw(self.used)

    @cached_property
    def lets(self) -> tuple[Column, ...]:
        """And those that are worked out."""
        return tuple(column for column in self.used if column.formula is not None)

    @cached_property
    def formulas(self) -> Mapping[int, Bounded]:
        """Each outcome that is a formula, by the index of its leaf."""
        leaves = enumerate(self.leaves if self.schema.task == "regression" else ())
        return {i: leaf.outcome for i, leaf in leaves if isinstance(leaf.outcome, Bounded)}

    @cached_property
    def operands(self) -> frozenset[str]:
        """The names that any of those formulas read."""
        terms: list[Any] = [each.formula for each in self.lets]
        terms += [each.formula for each in self.formulas.values()]
        return frozenset(name for term in terms for name in names_in(term))

    @cached_property
    def has_formulas(self) -> bool:
        """Whether any test or outcome has to be worked out."""
        return bool(self.lets or self.formulas)

    @cached_property
    def blends(self) -> bool:
        """Whether any split blends its branches for a missing value."""
        return any(isinstance(node, Split) and node.missing is None for node in self.nodes)

    @cached_property
    def has_lists(self) -> bool:
        """Whether any test is compound, as those of an ordered list are."""
        return any(map(is_listed, self.nodes))

    @cached_property
    def routes(self) -> Routes:
        """The arrays for the compiled walk."""
        return lay_routes(self.nodes, self.children, self.tested)

    @cached_property
    def leaf_places(self) -> tuple[int, ...]:
        """The places of the leaves."""
        return tuple([place for place, node in enumerate(self.nodes) if not node.children])

    @cached_property
    def leaves(self) -> tuple[Leaf, ...]:
        """The leaves, in the order of the rules."""
        return tuple([node for node in self.nodes if isinstance(node, Leaf)])

    @cached_property
    def rule_names(self) -> tuple[str, ...]:
        """Each leaf's name: its own, or else R1, R2, … by its place."""
        taken = {leaf.name for leaf in self.leaves}

        def numbered(place: int) -> str:
            spellings = (f"R{place}_{n}" if n > 1 else f"R{place}" for n in count(1))
            return next(name for name in spellings if name not in taken)

        return tuple(leaf.name or numbered(place) for place, leaf in enumerate(self.leaves, 1))

    @cached_property
    def outcomes(self) -> Array:
        """The outcome of each leaf (a row) for each target (a column), in the classes' own type.

        Here and in the codes below, a formula is NaN.
        """
        outcomes = list(map(_constant, self.leaves))
        return sealed(outcomes, outcome_type(self.schema.targets)).reshape(len(outcomes), -1)

    @cached_property
    def leaf_codes(self) -> Floats:
        """The code of each leaf's outcome, in the form of `Dataset.y`."""
        return self._codes(self.leaves)

    @property
    def is_uniform(self) -> bool:
        """Whether every leaf gives the same outcome."""
        return bool((self.leaf_codes == self.leaf_codes[:, :1]).all())

    @cached_property
    def node_codes(self) -> Floats:
        """Likewise for what each node would give as a leaf."""
        return self._codes([self.as_leaf(node) for node in self.nodes])

    @cached_property
    def probabilities(self) -> tuple[Floats, ...]:
        """For each target, the probability at each leaf (a row) of each class (a column)."""
        if self.schema.task != "classification":
            raise PurtreeError(
                "A regression tree gives numbers, not probabilities. If its target is a class, "
                'fit it with task="classification".'
            )
        return self._by_target(probabilities_at)

    @cached_property
    def votes(self) -> tuple[Floats, ...]:
        """Likewise for what each leaf adds to a blend."""
        return self._by_target(votes_at)

    def _codes(self, leaves: Sequence[Leaf]) -> Floats:
        by_target = zip(*[per_target(_constant(leaf)) for leaf in leaves], strict=True)
        pairs = zip(self.schema.targets, by_target, strict=True)
        codes = [list(map(t.code, values)) if t.categorical else values for t, values in pairs]
        return sealed(codes, np.float64)

    def _by_target(
        self, answer: Callable[[Leaf, int, Column, Decision], Sequence[float]]
    ) -> tuple[Floats, ...]:
        return tuple(
            sealed([answer(leaf, place, target, self.decision) for leaf in self.leaves], np.float64)
            for place, target in enumerate(self.schema.targets)
        )


def _constant(leaf: Leaf) -> Outcome:
    return np.nan if isinstance(leaf.outcome, Bounded) else leaf.outcome
