"""Inputs with many categories must earn their place.

Some subset of 200 random categories always seems to help, and a name that only repeats what other
inputs say invites a tree to learn its rows by heart. So a teacher is first trained without such
inputs. One is let in if it explains that teacher's held-out mistakes: beyond chance, and by enough
to be worth reading its lists.
"""

import math

import numpy as np

from purtree.autofit.targets import totals
from purtree.data.dataset import Dataset, assemble
from purtree.evaluation.metrics import mean
from purtree.support.arrays import Floats

_MANY = 20
_DEVIATIONS = 3.5
_NAMES_TO_A_RULE = 4


def wide_inputs(rows: Dataset) -> list[int]:
    """The places of the inputs that have many categories in these rows."""
    return [
        place
        for place, column in enumerate(rows.schema.inputs)
        if column.kind == "category" and len(np.unique(rows.x[place])) > _MANY
    ]


def without(rows: Dataset, places: list[int]) -> Dataset:
    """The rows, with these inputs missing throughout."""
    if not places:
        return rows
    x = rows.x.copy()
    x[places] = np.nan
    return assemble(rows.schema, x, rows.y, rows.weights)


def explains(codes: Floats, residuals: Floats, weights: Floats, price: float) -> bool:
    """Whether the rows of a category share their residuals. `price` is a rule's, in nats.

    The measure is the sum of products over pairs of rows in a category. By chance it is about 0.
    """
    groups = np.unique(codes, return_inverse=True)[1]
    sizes = np.bincount(groups, weights)
    errors = (residuals - mean(residuals, weights)[..., None]) * weights
    own, squares = (totals(each, groups, len(sizes)) for each in (errors, errors**2))
    shared = ((own**2 - squares) / sizes).sum()
    lengths = (errors**2).sum(axis=(0, 1))
    pairs = np.bincount(groups, lengths) ** 2 - np.bincount(groups, lengths**2)
    chance = math.sqrt(2 * max((pairs / sizes**2).sum(), 0))
    worth = 2 * price * lengths.sum() / weights.sum() * len(sizes) / _NAMES_TO_A_RULE
    return bool(shared > max(_DEVIATIONS * chance, worth))
