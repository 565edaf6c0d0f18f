"""From rows to a kernel's figures, and from those to a summary."""

import math
from collections.abc import Callable

import numpy as np

from purtree.data.dataset import Dataset
from purtree.kernels.layout import ABSOLUTE, POISSON, TARGETS, WEIGHT, Settings
from purtree.model.criteria import Criterion
from purtree.model.schema import Schema
from purtree.model.summaries import Counts, Joint, Moments, Part, PoissonMoments, Summary
from purtree.support.arrays import Floats, Ints
from purtree.support.errors import DataError

Reader = Callable[[list[float], int], Summary]
"""From figures, and the number of their rows, to a summary."""


def check_targets(data: Dataset, criterion: Criterion) -> None:
    """Refuse numbers that a criterion cannot measure."""
    if criterion.task == "regression":
        if max(-(least := data.y.min()), data.y.max()) > 1e140:
            raise DataError("A target above 1e140 in size cannot be squared. Rescale it.")
        if criterion.method == POISSON and (least < 0 or not data.y.any(axis=1).all()):
            raise DataError('"poisson" needs counts or amounts: none below 0, and some above.')


def most_classes(schema: Schema) -> int:
    """The most classes that any target has; 0 for numbers."""
    return max([len(target.levels) for target in schema.targets])


def unit_of(heaviest: float) -> float:
    """1 for ordinary weights, so that whole ones stay whole; else a power of two near them."""
    exponent = math.frexp(heaviest)[1]
    return 1.0 if abs(exponent) < 30 else 2.0 ** max(-1000, exponent - 1)


def width_of(settings: Settings) -> int:
    """The number of figures for each target."""
    return max(settings.classes, 3 if settings.method == POISSON else 2)


def figures_of(data: Dataset, places: Ints, weights: Floats, settings: Settings) -> list[float]:
    """The figures of one or more of a dataset's rows, under these weights."""
    from purtree.kernels.jit import entry_point
    from purtree.kernels.summarize import summarize

    targets, width = len(data.y), width_of(settings)
    records, figures = np.empty((len(places), 1 + targets)), np.empty(TARGETS + targets * width)
    records[:, 0] = weights if settings.unit == 1 else weights / settings.unit
    orders = np.empty((0, 0), np.uint64)
    if settings.method == ABSOLUTE:
        orders = data.y.take(places, 1).argsort().astype(np.uint64)
    table = data.x, data.y, places.astype(np.uint32), records, orders
    arguments = settings, table, np.empty(targets), np.empty((2, width)), figures
    entry_point(summarize, *arguments)(*arguments)
    return figures.tolist()


def reader(schema: Schema, settings: Settings) -> Reader:
    """How to read the figures that these settings give."""
    starts = range(TARGETS, TARGETS + len(schema.targets) * width_of(settings), width_of(settings))
    pairs = zip(starts, schema.targets, strict=True)
    parts = [_part_reader(at, len(target.levels), settings) for at, target in pairs]
    if len(parts) == 1:
        return parts[0]
    return lambda figures, rows: Joint([part(figures, rows) for part in parts])


def _part_reader(at: int, classes: int, settings: Settings) -> Callable[[list[float], int], Part]:
    if classes:
        return lambda row, rows: Counts(row[at : at + classes], rows)
    if settings.method == POISSON:
        return lambda row, rows: PoissonMoments(
            row[WEIGHT], row[at], row[at + 1], rows, row[at + 2]
        )
    return lambda row, rows: Moments(row[WEIGHT], row[at], row[at + 1], rows)
