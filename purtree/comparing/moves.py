"""How far the numbers move from a leaf of one tree to a leaf of another.

The numbers are the outcomes of a regression tree, and otherwise the probabilities.
"""

import sys
from typing import NamedTuple

import numpy as np
from attrs import frozen

from purtree.model.tree import Tree
from purtree.model.values import Value, typed
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.ties import TOLERANCE

_ROUNDING = 8 * sys.float_info.epsilon


class Move(NamedTuple):
    """One number in each of two leaves: a target's own, or the probability of its class `label`."""

    target: str
    label: Value | None
    before: float
    after: float


@frozen(eq=False)
class Moves:
    """For each (target, label) of `subjects`, a line with its number in each leaf of either tree.

    It is false if the trees have no numbers to compare.
    """

    subjects: tuple[tuple[str, Value | None], ...] = ()
    before: tuple[Floats, ...] = ()
    after: tuple[Floats, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.subjects)

    @property
    def of_probabilities(self) -> bool:
        """Whether the numbers are probabilities."""
        return bool(self) and self.subjects[0][1] is not None

    def measure(self, pairs: Ints, tolerance: float) -> tuple[Floats, Array]:
        """For each pair of leaves, the size of its largest move, and whether that counts.

        From 0.3 to 0.31 is no more than 0.01, and 0.1 of 0.3 is the same share as 1 of 3.
        """
        noise = TOLERANCE if self.of_probabilities else _ROUNDING * bool(tolerance)
        sizes, moved = np.zeros(len(pairs)), np.zeros(len(pairs), bool)
        for before, after in zip(self.before, self.after, strict=True):
            old, new = before[pairs[:, 0]], after[pairs[:, 1]]
            with np.errstate(over="ignore"):
                size = np.abs(new - old)
            moved |= size - tolerance > noise * np.maximum(np.abs(old), np.abs(new))
            sizes = np.maximum(sizes, size)
        return sizes, moved

    def largest(self, first: int, second: int) -> Move:
        """The largest move between two leaves. Of two classes, it is always that of the event."""
        moves = [
            Move(*subject, float(before[first]), float(after[second]))
            for subject, before, after in zip(self.subjects, self.before, self.after, strict=True)
        ]
        sizes = [abs(move.after - move.before) for move in moves]
        enough = max(sizes) - _ROUNDING * self.of_probabilities
        return next(move for move, size in zip(moves, sizes, strict=True) if size >= enough)


def moves_between(a: Tree, b: Tree, *, probabilities: bool) -> Moves:
    """The numbers of two trees, with targets matched by their place, and classes by their value.

    Trees without counts are certain, so their probabilities add nothing to their outcomes.
    """
    olds, news = a.schema.targets, b.schema.targets
    if a.schema.task != b.schema.task or len(olds) != len(news):
        return Moves()
    if a.schema.task == "regression":
        subjects = tuple((target.name, None) for target in olds)
        return Moves(subjects, tuple(a.table.leaf_codes), tuple(b.table.leaf_codes))
    if not (probabilities and any(leaf.summary for leaf in a.leaves + b.leaves)):
        return Moves()
    classes = [
        (place, label)
        for place, (old, new) in enumerate(zip(olds, news, strict=True))
        for label in {typed(c): c for c in (old.event_class, *old.levels, *new.levels)}.values()
        if label is not None
    ]
    before, after = (tuple(_chances(tree, *each) for each in classes) for tree in (a, b))
    return Moves(tuple((olds[place].name, label) for place, label in classes), before, after)


def _chances(tree: Tree, place: int, label: Value) -> Floats:
    """The probability of a class in each leaf, which is 0 if the tree does not know the class."""
    code = tree.schema.targets[place].code(label)
    return tree.table.probabilities[place][:, int(code)] if code >= 0 else np.zeros(tree.n_leaves)
