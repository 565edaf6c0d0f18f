"""A tree's leaves gathered into rules, and each one's record on a quantity."""

from collections.abc import Hashable, Iterable

import numpy as np
from attrs import evolve, frozen

from purtree.audit.quantity import Quantity
from purtree.audit.tally import Tally
from purtree.model.formulas import Bounded
from purtree.model.nodes import join_comments
from purtree.model.regions import leaf_regions
from purtree.model.summaries import Outcome, per_target
from purtree.model.tree import Tree
from purtree.model.values import typed
from purtree.support.arrays import Array, Floats, Ints


@frozen
class Rule:
    """The leaves that share a name and an outcome, with the conditions of each."""

    name: str
    outcome: Outcome | Bounded
    conditions: tuple[str, ...]
    comment: str | None

    @property
    def condition(self) -> str:
        """Where the rule applies. That is empty if it is everywhere."""
        several = len(self.conditions) > 1
        return " or ".join(f"({each})" if several else each for each in self.conditions)


def rules_of(tree: Tree) -> tuple[list[Rule], Ints]:
    """The rules, and the place of each leaf's among them."""
    outcomes = (tuple(map(typed, per_target(leaf.outcome))) for leaf in tree.leaves)
    homes = homes_of(zip(tree.rule_names, outcomes, strict=True))
    members: list[list[int]] = [[] for _ in range(homes.max() + 1)]
    for place, home in enumerate(homes.tolist()):
        members[home].append(place)
    conditions = list(map(str, leaf_regions(tree.table)))
    rules = [
        Rule(
            tree.rule_names[places[0]],
            tree.leaves[places[0]].outcome,
            tuple(conditions[place] for place in places),
            join_comments(tree.leaves[place].comment for place in places),
        )
        for places in members
    ]
    return rules, homes


def homes_of(keys: Iterable[Hashable]) -> Ints:
    """Each key's place among the distinct ones."""
    places: dict[Hashable, int] = {}
    return np.array([places.setdefault(key, len(places)) for key in keys], np.int64)


@frozen(eq=False)
class Record:
    """How each leaf, or each group of leaves, did in `training` and does `here`.

    `promised` is what the tree gives there, if the quantity is of its own target. Where it has
    counts of real rows behind that, the group is `counted`, and only then has training rows.
    In a tree whose outcomes are formulas, each leaf has its `misses`: the target less the outcome.
    """

    quantity: Quantity
    training: Tally
    here: Tally
    promised: Floats | None
    counted: Array
    misses: Tally | None = None

    @classmethod
    def of(
        cls, real: Tree, quantity: Quantity, here: Tally | None, misses: Tally | None = None
    ) -> "Record":
        """For each leaf of a tree whose class weights were taken out, if they could be."""
        nothing = Tally(*np.zeros((5, real.n_leaves)))
        own = quantity.place is not None and _knows(real, quantity)
        usable = own and real.class_weight is None
        counted = np.array([usable and leaf.summary is not None for leaf in real.leaves])
        training = quantity.counted(real) if usable else nothing
        promised = quantity.promised(real) if own else None
        if promised is not None and here and misses:
            worked = np.isnan(real.table.leaf_codes[0]) & (here.weight > 0)
            promised = np.where(worked, here.centre - misses.centre, promised)
        return cls(quantity, training, here or nothing, promised, counted, misses)

    def net_of_formulas(self, tree: Tree) -> "Record":
        """What is tested. A formula's rows are held to what it gives them, within its own error."""
        if self.misses is None or self.promised is None:
            return self
        worked = np.isnan(tree.table.leaf_codes[0])
        pairs = zip(tree.leaves, self.training.spread, strict=True)
        training = evolve(
            self.training,
            centre=np.where(
                worked & (self.training.weight > 0), self.promised, self.training.centre
            ),
            spread=np.array([getattr(leaf.summary, "rmse", spread) for leaf, spread in pairs]),
        )
        return evolve(self, training=training, here=evolve(self.here, spread=self.misses.spread))

    @property
    def expected(self) -> Floats:
        """What was promised where there are counts behind it, and otherwise NaN."""
        return np.where(self.counted, np.nan if self.promised is None else self.promised, np.nan)

    @property
    def repeats_training(self) -> bool:
        """Whether the rows here are, to all appearances, those that were counted."""
        here, training = self.here, self.training
        close = (
            np.abs(here.centre / 2 - training.centre / 2)
            <= training.spread / np.sqrt(training.size + 1) / 4
        )
        return bool(np.allclose(here.rows, training.rows) and close.all())

    def pooled(self, homes: Ints) -> "Record":
        """The record of larger groups."""
        count = int(homes.max()) + 1
        promised = self.promised
        if promised is not None:  # Its mean over the rows here, or else over the leaves.
            reached = np.bincount(homes, self.here.weight, count)[homes] > 0
            weights, ones = np.where(reached, self.here.weight, 1.0), np.ones(len(homes))
            promised = Tally.of_rows(promised, weights, ones).pooled(homes, count).centre
        counted = np.bincount(homes, ~self.counted, count) == 0
        training = evolve(self.training, weight=self.training.weight * counted[homes])
        tallies = training.pooled(homes, count), self.here.pooled(homes, count)
        return Record(self.quantity, *tallies, promised, counted)


def _knows(tree: Tree, quantity: Quantity) -> bool:
    """Whether any event is among the tree's own classes."""
    target = tree.schema.targets[quantity.place or 0]
    return quantity.event is None or not np.isnan(target.code(quantity.event))
