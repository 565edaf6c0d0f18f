"""Rows on their way down a tree that is changing, whole or in parts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from purtree.comparing.node_table import tested
from purtree.data.dataset import Dataset
from purtree.data.encoding import conform
from purtree.growing.preparation import settle, weigh_classes
from purtree.growing.recipe import cart
from purtree.growing.summarizing import summarize
from purtree.model.nodes import Split
from purtree.model.summaries import Loss, Summary
from purtree.model.tree import Tree
from purtree.prediction.routing import route
from purtree.support.arrays import Floats, Ints
from purtree.support.errors import DataError


class Flow(NamedTuple):
    """The places in a dataset of the rows that reach a node, and how much of each does."""

    places: Ints
    weights: Floats


def labelled(
    tree: Tree, rows: Any, *, new_classes: bool = False, class_weight: Any = None
) -> Dataset:
    """Rows with known outcomes, of which only the columns that the tree tests are needed."""
    data = conform(tree.schema, rows, needed=tested(tree), new_classes=new_classes)
    if not len(data):
        raise DataError("There are no rows.")
    if class_weight is None:
        return data
    return weigh_classes(data, settle(cart(class_weight=class_weight), data))


def whole(data: Dataset) -> Flow:
    """All the rows, at their own weights."""
    return Flow(np.arange(len(data)), data.weights)


def divide(split: Split, data: Dataset, flow: Flow, shares: Sequence[float] = ()) -> list[Flow]:
    """The flow to each child.

    Where the split blends, a row with a gap goes to them all: by `shares`, as in scoring, or
    else by their shares of the other rows' weight, as in training.
    """
    (places, weights), size = flow, len(split.children)
    at = data.schema.index(split.test.column)
    sides = route(split, data.schema.inputs[at], data.x[at][places])
    if split.missing is not None or not (gaps := sides < 0).any():
        parts = ((sides == side).nonzero()[0] for side in range(size))
        return [Flow(places[part], weights[part]) for part in parts]
    if not shares:
        known = np.bincount(sides + 1, weights, size + 1)[1:]
        shares = (known / known.sum()).tolist() if known.any() else [1 / size] * size
    flows = []
    for side, share in enumerate(shares):
        scaled = weights * np.where(gaps, share, sides == side)
        part = scaled.nonzero()[0]
        flows.append(Flow(places[part], scaled[part]))
    return flows


def summary_of(data: Dataset, flow: Flow, loss: Loss, parent: Summary | None) -> Summary:
    """The evidence of a flow. One without rows borrows its parent's."""
    if parent is not None and not len(flow.places):
        return parent.vacated()
    return summarize(data.schema, data.y[:, flow.places], flow.weights, loss)
