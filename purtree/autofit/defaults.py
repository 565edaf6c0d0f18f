"""Defaults for the inputs that were never missing, in place of branches that no row supports."""

from typing import Any

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset
from purtree.data.weighted_rows import WeightedRows
from purtree.model.column import Column
from purtree.model.tree import Tree


def with_defaults(tree: Tree, data: Dataset, sample: Dataset) -> Tree:
    """Give each tested input that is complete in `data` its median, or its commonest category.

    Those are taken from the `sample`, which stands for the same rows.
    """
    rows, tested = WeightedRows.of(sample), {column.name for column in tree.table.needed}

    def completed(column: Column) -> Column:
        if column.name not in tested or not column.domain.missing:
            return column
        if np.isnan(data.x[data.schema.index(column.name)]).any():
            return column
        codes = rows.codes(column.name)
        if column.kind == "category":
            usual: Any = np.bincount(codes.astype(np.intp), rows.weights).argmax()
        else:
            usual = np.quantile(codes, 0.5, weights=rows.weights, method="inverted_cdf")
        return evolve(column, default=column.value(float(usual)))

    return evolve(tree, schema=evolve(tree.schema, inputs=map(completed, tree.schema.inputs)))
