"""The textbook's D: the rows that reach one node."""

from collections.abc import Callable
from typing import Any

from purtree.growing.workspace import UNBOUNDED, Workspace
from purtree.kernels.layout import FIGURES, SCALE, WEIGHT
from purtree.model.schema import Schema
from purtree.model.summaries import Counts, Joint, Moments, Summary
from purtree.support.arrays import Array

Reader = Callable[[list[float], int], Summary]


class Sample:
    """A range of a workspace's positions. Dividing a sample uses it up."""

    __slots__ = ("bounds", "depth", "held", "scale", "space", "start", "stop", "summary", "weight")

    def __init__(
        self,
        space: Workspace,
        start: int,
        stop: int,
        figures: list[float],
        summary: Summary,
        depth: int,
    ) -> None:
        self.space = space
        self.start = start
        self.stop = stop
        self.weight = figures[WEIGHT]
        self.scale = figures[SCALE]  # 0 if all the rows have one outcome.
        self.summary = summary
        self.depth = depth
        self.bounds = UNBOUNDED  # What monotonic constraints allow its mean to be.
        self.held: Any = None  # The validation rows that reach it.

    @property
    def rows(self) -> Array:
        """Its rows' numbers in its workspace."""
        return self.space.arrays.rows[self.start : self.stop]


def reader(schema: Schema) -> Reader:
    """A function from a kernel's figures, and a number of rows, to their summary."""
    sizes = [len(target.levels) for target in schema.targets]
    width = max(2, *sizes)
    parts = [_part_reader(FIGURES + t * width, size) for t, size in enumerate(sizes)]
    if len(parts) == 1:
        return parts[0]
    return lambda figures, rows: Joint(tuple([part(figures, rows) for part in parts]))


def _part_reader(at: int, classes: int) -> Callable[[list[float], int], Counts | Moments]:
    if classes:
        return lambda figures, rows: Counts(tuple(figures[at : at + classes]), rows)
    return lambda figures, rows: Moments(figures[WEIGHT], figures[at], figures[at + 1], rows)
