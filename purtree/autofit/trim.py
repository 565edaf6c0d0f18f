"""Cutting `fit`'s tree down to the rules that decide rows, or that rank them."""

import math
from collections.abc import Sequence

import numpy as np

from purtree.model.criteria import Loss
from purtree.model.nodes import summary_of
from purtree.model.rebuilding import cut_back
from purtree.model.tree import Tree
from purtree.pruning.cost_complexity import cost
from purtree.pruning.gains import gains, node_losses
from purtree.pruning.path import cut_alphas
from purtree.pruning.truncate import truncate
from purtree.support.ties import TOLERANCE

_CHANCE_BITS = 7
_TELLING_SHARE = 0.03


def error_loss(tree: Tree) -> Loss:
    """The loss that counts a tree's errors."""
    return "misclassification" if tree.schema.task == "classification" else tree.loss


def mistakes(tree: Tree, size: float) -> float:
    """A tree's errors on its own rows, if their weight counts as `size` rows."""
    return cost(tree, alpha=0, loss=error_loss(tree)) * size / summary_of(tree.root).weight


def trim(tree: Tree, alpha: float, size: float) -> Tree:
    """Prune by errors at `alpha`, for which the tree's weight counts as `size` rows.

    A rare class may be in the minority everywhere, so that no split saves an error. So a split
    also stays if it tells more about the class than chance would, and a fair share of all that
    the tree tells.
    """
    unit = summary_of(tree.root).weight / size
    cuts = cut_alphas(tree, loss=error_loss(tree)) <= alpha * unit
    if tree.schema.task == "classification":
        chance = unit * (_CHANCE_BITS + math.log2(len(tree.schema.inputs) or 1))
        bits = cut_alphas(tree, loss="entropy")
        told = np.sum(gains(tree.table, node_losses(tree, "entropy")), where=bits > chance)
        cuts &= bits <= max(chance, _TELLING_SHARE * told)
    return cut_back(tree, cuts.tolist())


def choose(drafts: Sequence[Tree], alpha: float, size: float, max_leaves: int | None) -> Tree:
    """Of the trimmed drafts, cut to the limit, the one whose errors and leaves cost least."""
    trees = [trim(draft, alpha, size) for draft in drafts]
    options = [truncate(tree, max_leaves=max_leaves, loss=error_loss(tree)) for tree in trees]
    place = int(np.argmin([mistakes(tree, size) + alpha * tree.n_leaves for tree in options]))
    # Leaves that the limit allows, and that save no errors, can still rank the rows.
    best, ranking = options[place], truncate(trees[place], max_leaves=max_leaves)
    as_good = mistakes(ranking, size) <= mistakes(best, size) * (1 + TOLERANCE)
    return ranking if as_good else best
