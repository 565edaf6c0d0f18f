"""How much each input matters to a tree."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, cast

import numpy as np
from attrs import frozen

from purtree.data.dataset import assemble
from purtree.data.weighted_rows import labelled
from purtree.evaluation.folds import generator
from purtree.evaluation.metrics import predicted_codes, score_of, standard_error
from purtree.model.nodes import Split
from purtree.model.tree import Tree
from purtree.pruning.gains import PruningLoss, gains, node_losses
from purtree.support.display import Table, Tabular
from purtree.support.errors import check_number


@frozen(repr=False)
class Importances(Tabular, Mapping[str, float]):
    """A mapping from each input, in the schema's order, to its importance.

    `errors` has the standard errors of importances that were estimated by sampling.
    """

    columns: tuple[str, ...]
    amounts: tuple[float, ...]
    errors: tuple[float, ...] | None = None

    def __getitem__(self, column: str) -> float:
        if column not in self.columns:
            raise KeyError(column)
        return self.amounts[self.columns.index(column)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def tables(self) -> list[Table]:
        """The inputs, the most important first."""
        lists = [self.columns, self.amounts, *filter(None, [self.errors])]
        rows = sorted(zip(*lists, strict=True), key=lambda row: -row[1])
        return [Table(["input", "importance", "standard error"][: len(lists)], rows)]


def importances(tree: Tree, *, loss: PruningLoss = None) -> Importances:
    """Each input's share of the impurity that the tree's splits remove from the training rows.

    >>> data = pt.dataset({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, y=[0.0, 1.5, 3.0, 4.5])
    >>> importances(pt.grow(data))
    input  importance
    a             0.8
    b             0.2
    """
    losses = node_losses(tree, loss)
    removed = {column.name: 0.0 for column in tree.schema.inputs}
    for node, gain in zip(tree.table.nodes, gains(tree.table, losses), strict=True):
        for name in node.test.columns if isinstance(node, Split) else ():
            removed[name] += gain / len(cast(Split, node).test.columns)
    total = math.fsum(removed.values()) or 1.0
    return Importances(tuple(removed), tuple(gain / total for gain in removed.values()))


def permutation_importances(
    tree: Tree, data: Any, *, repeats: int = 5, seed: int = 0
) -> Importances:
    """How far `score` falls on `data` when one input's values are shuffled among the rows.

    Give it rows that the tree has not seen, and it credits only what holds on new data.

    >>> data = pt.dataset({"a": range(40), "b": [7] * 40}, y=["low"] * 20 + ["high"] * 20)
    >>> found = permutation_importances(pt.grow(data), data)
    >>> found["a"] > 0.3, found["b"]
    (True, 0.0)
    """
    check_number("repeats", repeats, 1, whole=True)
    rows, random = labelled(tree, data, new_classes=True), generator(seed)
    before = score_of(predicted_codes(tree, rows), rows)
    falls = np.zeros((len(rows.x), repeats))
    scratch = rows.x.copy()
    shuffled = assemble(rows.schema, scratch, rows.y, rows.weights)  # A view of `scratch`.
    for place in [tree.schema.index(column.name) for column in tree.table.tested]:
        for repeat in range(repeats):
            random.shuffle(scratch[place])
            after = score_of(predicted_codes(tree, shuffled), rows)
            falls[place, repeat] = before - after
        scratch[place] = rows.x[place]
    names = tuple(column.name for column in tree.schema.inputs)
    return Importances(names, tuple(falls.mean(axis=1).tolist()), tuple(map(standard_error, falls)))
