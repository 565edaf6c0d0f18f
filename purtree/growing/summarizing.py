"""The summary of some rows, exactly as growing would make it."""

import numpy as np

from purtree.data.dataset import assemble
from purtree.growing.recipe import Recipe
from purtree.model.schema import Schema
from purtree.model.summaries import Loss, Summary
from purtree.support.arrays import Floats

_RECIPES = {
    "squared_error": Recipe(criterion="squared_error"),
    "absolute_error": Recipe(criterion="absolute_error"),
    "gini": Recipe(criterion="gini"),
}


def summarize(schema: Schema, y: Floats, weights: Floats, loss: Loss) -> Summary:
    """The summary of one or more rows, with targets `y[t]` and weights above zero."""
    from purtree.growing.sample import reader
    from purtree.growing.workspace import workspace

    rows = assemble(Schema((), schema.targets), np.empty((0, len(weights))), y, weights)
    space = workspace(rows, _RECIPES.get(loss, _RECIPES["gini"]))
    return reader(schema)(space.summarize(), len(weights))
