"""How the answers of several leaves are blended, for a row that is shared among them."""

import numpy as np

from purtree.model.tree import Tree
from purtree.prediction.find_leaves import Pieces
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.ties import TOLERANCE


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
        return blend(tree.table.outcomes, pieces)
    columns = []
    for target, votes in zip(tree.schema.targets, tree.table.votes, strict=True):
        classes = np.array(target.levels, dtype=tree.table.outcomes.dtype)
        columns.append(classes[most_voted(blend(votes, pieces))])
    return np.column_stack(columns)


def most_voted(totals: Floats) -> Ints:
    """For each row of votes, the code of the class with most, or the first of those that tie."""
    level = totals >= totals.max(axis=1, keepdims=True) * (1 - TOLERANCE)
    return np.asarray(level.argmax(axis=1), dtype=np.int64)
