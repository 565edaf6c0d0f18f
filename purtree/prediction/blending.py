"""What each leaf answers, as arrays, and how the answers of several leaves are blended."""

from collections.abc import Callable, Sequence

import numpy as np

from purtree.model.nodes import Leaf
from purtree.model.schema import Column, Value
from purtree.model.summaries import TOLERANCE, Counts, Moments, per_target
from purtree.model.tree import Tree, check_tree
from purtree.prediction.find_leaves import Pieces
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.errors import PurtreeError
from purtree.support.memo import once_each


def check_classifier(tree: Tree) -> None:
    """Refuse a tree that has no probabilities."""
    check_tree(tree)
    if tree.schema.task != "classification":
        raise PurtreeError(
            "A regression tree gives numbers, not probabilities. If its target is a class, "
            'fit it with task="classification".'
        )


@once_each
def leaf_outcomes(tree: Tree) -> Array:
    """The outcome of each leaf (a row) for each target (a column), in the classes' own type."""
    outcomes = [leaf.outcome for leaf in tree.leaves]
    return np.array(outcomes, dtype=_dtype(tree.schema.targets)).reshape(len(outcomes), -1)


@once_each
def leaf_probabilities(tree: Tree) -> tuple[Floats, ...]:
    """For each target, the probability at each leaf (a row) of each class (a column)."""
    check_classifier(tree)
    return _tabulate(tree, probabilities_at)


def probabilities_at(leaf: Leaf, place: int, target: Column) -> Sequence[float]:
    """The shares of a leaf's evidence on one target. Without any, its outcome is certain."""
    part = leaf.summary.parts[place] if leaf.summary else None
    return (isinstance(part, Counts) and part.shares) or _certainty(leaf, place, target)


def blend(table: Floats, pieces: Pieces) -> Floats:
    """For each divided row, the mean of its leaves' rows of `table`, weighted by their shares.

    The mean is kept within what it averages, so leaves that agree give exactly their answer.
    """
    columns = []
    for values in table.T:
        reached = values[pieces.leaves]
        mean = np.bincount(pieces.owners, reached * pieces.shares)
        least, most = np.full(len(mean), np.inf), np.full(len(mean), -np.inf)
        np.minimum.at(least, pieces.owners, reached)
        np.maximum.at(most, pieces.owners, reached)
        columns.append(mean.clip(least, most))
    return np.column_stack(columns)


def blend_outcomes(tree: Tree, pieces: Pieces) -> Array:
    """For each divided row and target: the blended number, or the class with most votes."""
    if tree.schema.task == "regression":
        return blend(leaf_outcomes(tree), pieces)
    columns = []
    for target, votes in zip(tree.schema.targets, _leaf_votes(tree), strict=True):
        classes = np.array(target.levels, dtype=leaf_outcomes(tree).dtype)
        columns.append(classes[most_voted(blend(votes, pieces))])
    return np.column_stack(columns)


def votes_at(leaf: Leaf, place: int, target: Column) -> Sequence[float]:
    """A leaf's probabilities; but where it was set against its evidence, its outcome stands."""
    shares = probabilities_at(leaf, place, target)
    likeliest = Counts(tuple(shares), 0).outcome([target])
    agrees = target.code(likeliest) == target.code(per_target(leaf.outcome)[place])
    return shares if agrees else _certainty(leaf, place, target)


def is_contrary(target: Column, evidence: Counts | Moments, outcome: Value) -> bool:
    """Whether the evidence makes another class likelier than this outcome."""
    shares = evidence.shares if isinstance(evidence, Counts) else ()
    return bool(shares) and shares[int(target.code(outcome))] < max(shares) * (1 - TOLERANCE)


def most_voted(totals: Floats) -> Ints:
    """For each row of votes, the code of the class with most, or the first that is level."""
    level = totals >= totals.max(axis=1, keepdims=True) * (1 - TOLERANCE)
    return np.asarray(level.argmax(axis=1), dtype=np.int64)


@once_each
def _leaf_votes(tree: Tree) -> tuple[Floats, ...]:
    return _tabulate(tree, votes_at)


def _tabulate(
    tree: Tree, answer: Callable[[Leaf, int, Column], Sequence[float]]
) -> tuple[Floats, ...]:
    return tuple(
        np.array([answer(leaf, place, target) for leaf in tree.leaves])
        for place, target in enumerate(tree.schema.targets)
    )


def _certainty(leaf: Leaf, place: int, target: Column) -> list[float]:
    chosen = target.code(per_target(leaf.outcome)[place])
    return [float(code == chosen) for code in range(len(target.levels))]


def _dtype(targets: Sequence[Column]) -> type:
    """The one type of all the classes if NumPy has it, and otherwise `object`."""
    levels = [level for target in targets for level in target.levels]
    kinds = set(map(type, levels)) or {float}
    huge = any(isinstance(level, int) and level.bit_length() > 63 for level in levels)
    return kinds.pop() if kinds in ({bool}, {int}, {float}) and not huge else object
