"""The choice between a tree of linear outcomes and one of constants."""

import numpy as np
from attrs import evolve

from purtree.autofit.distil import Drafts
from purtree.autofit.model_tree import grow_lines
from purtree.autofit.sampling import thin
from purtree.autofit.screening import without
from purtree.data.dataset import Dataset
from purtree.editing.refit import refit
from purtree.growing.recipe import Recipe
from purtree.model.nodes import summary_of
from purtree.model.tree import Tree
from purtree.pruning.cost_complexity import cost, prune
from purtree.pruning.truncate import truncate

_ROWS = 20_000
_SHARE = 0.008
"""A rule with a formula is long, so it must save this share of the squared error."""
_CHANCE = 12
"""And it must save as much as the errors of so many rows."""
_FLATTERY = 1.15
"""The error of a tree on its own lessons is about so many times too low."""


def lines_if_better(
    found: Drafts,
    rows: Dataset,
    operands: list[int],
    limits: Recipe,
    most: int,
    random: np.random.Generator,
) -> Tree | None:
    """A draft for linear outcomes, if it does better on held-out rows than the others would."""
    if not (found.aim.variance and found.aim.price):
        return None
    screened = np.flatnonzero(np.isnan(found.lessons.x).all(axis=1)).tolist()
    rows = without(thin(rows, _ROWS, random), screened)
    size = float(rows.weights.sum())
    line = grow_lines(rows, operands, evolve(limits, max_depth=0), 0)
    variance = max(min(found.aim.variance, cost(line, alpha=0) / size), 1e-4 * rows.y.var())
    price = variance * max(_SHARE * size, _CHANCE)
    tree = truncate(prune(grow_lines(rows, operands, limits, price), alpha=price), max_leaves=most)
    plain = found.aim.best(found.trees, most)
    rival = (found.noise + cost(plain, alpha=0)) / summary_of(plain.root).weight
    error, constants = cost(tree, alpha=0), cost(refit(tree, rows), alpha=0)
    return tree if error < min(_FLATTERY * rival * size, constants - price) else None
