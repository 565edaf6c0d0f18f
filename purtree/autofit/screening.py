"""Setting aside inputs with many categories that say nothing about the target.

Some subset of 200 random categories always seems to help. So such an input must first pass an
analysis of variance, in which its categories are credited with what they explain beyond chance.
"""

import math

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset, assemble
from purtree.growing.grow import grow
from purtree.growing.recipe import Recipe
from purtree.pruning.cost_complexity import cost
from purtree.pruning.truncate import truncate

_MANY = 20
_DEVIATIONS = 3.5
_STUMP = Recipe(categorical="multiway", max_depth=1)


def screen(rows: Dataset) -> Dataset:
    """The rows, with such inputs missing throughout."""
    idle = [
        place
        for place, column in enumerate(rows.schema.inputs)
        if column.kind == "category" and len(column.levels) > _MANY and _is_idle(rows, place)
    ]
    if not idle:
        return rows
    x = rows.x.copy()
    x[idle] = np.nan
    return assemble(rows.schema, x, rows.y, rows.weights)


def _is_idle(rows: Dataset, place: int) -> bool:
    column = rows.schema.inputs[place]
    codes = np.nan_to_num(rows.x[place], nan=len(column.levels))  # A gap is one more category.
    groups = evolve(column, levels=range(len(column.levels) + 1))
    evenly = np.ones(len(rows))  # Chance works on rows. Weights by class would pass for a signal.
    alone = assemble(evolve(rows.schema, inputs=[groups]), codes[None], rows.y, evenly)
    stump, between = grow(alone, _STUMP, n_jobs=1), len(np.unique(codes)) - 1
    within = len(rows) - between - 1
    if between < _MANY or not within:
        return not within
    left = cost(stump, alpha=0)
    explained = cost(truncate(stump, max_depth=0), alpha=0) - left
    chance = 1 + _DEVIATIONS * math.sqrt(2 / between + 2 / within)
    return explained / between <= chance * left / within
