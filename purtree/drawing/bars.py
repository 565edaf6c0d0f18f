"""A node's evidence as bars with captions, and its outcome as words and a colour."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

from attrs import frozen

from purtree.drawing.labels import plain, size
from purtree.drawing.palette import ACCENT, INK, PAPER, class_colour, mix
from purtree.model.nodes import Leaf, Node, walk
from purtree.model.schema import Column
from purtree.model.summaries import Counts, Moments, per_target
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.support.numbers import amount, estimate, percent

_TICK = 0.015
_BAND = mix(ACCENT, PAPER, 0.3)


class Span(NamedTuple):
    """A stretch of a bar that runs from 0 to 1. The `main` one stands for the outcome."""

    start: float
    end: float
    colour: str
    main: bool = False


class Gauge(NamedTuple):
    """The evidence on one target: the classes' shares, or a centre within its spread."""

    spans: list[Span]
    caption: str


@frozen
class ClassScale:
    """How a target's classes are shown."""

    target: Column

    def say(self, outcome: Value) -> str:
        return plain(outcome)

    def colours(self, outcome: Value) -> tuple[str, str]:
        colour = class_colour(int(self.target.code(outcome)))
        return mix(colour, PAPER, 0.84), colour

    def gauge(self, counts: Counts, outcome: Value | None) -> Gauge:
        if not counts.weight:
            return Gauge([], size(counts))
        main = None if outcome is None else int(self.target.code(outcome))
        spans = [
            Span(start, end, class_colour(place), place == main)
            for place, (start, end) in enumerate(pairwise(accumulate(counts.shares, initial=0.0)))
            if start < end
        ]
        if main is None:
            return Gauge(spans, size(counts))
        right = f"{amount(counts.weights[main])} of {amount(counts.weight)}"
        return Gauge(spans, f"{right} · {percent(counts.shares[main])}")

    def detail(self, counts: Counts) -> str:
        weighed = zip(self.target.levels, counts.weights, strict=True)
        return ", ".join(f"{plain(level)}: {amount(weight)}" for level, weight in weighed if weight)


@frozen
class NumberScale:
    """How a target's numbers are shown: on one axis, from `low` to `high`, for the whole tree."""

    target: Column
    low: float
    high: float

    def say(self, outcome: Value) -> str:
        return estimate(float(outcome), self.high - self.low)

    def figure(self, value: float) -> str:
        return self.say(value).removeprefix("≈ ")

    def colours(self, outcome: Value) -> tuple[str, str]:
        return mix(PAPER, ACCENT, 0.04 + 0.36 * self.place(float(outcome))), ACCENT

    def gauge(self, moments: Moments, outcome: Value | None) -> Gauge:
        if not moments.weight:
            return Gauge([], size(moments))
        low, at, high = (self.place(moments.centre + k * moments.spread) for k in (-1, 0, 1))
        at = min(max(at, _TICK), 1 - _TICK)
        spans = [Span(low, high, _BAND), Span(at - _TICK, at + _TICK, INK, main=True)]
        centre = "" if outcome == moments.centre else self.figure(moments.centre)
        spread = f"± {amount(moments.spread, 3)}" if moments.spread else ""
        return Gauge(spans, f"{f'{centre} {spread}'.strip()} · {size(moments)}".removeprefix(" · "))

    def detail(self, moments: Moments) -> str:
        return f"{moments.centre!r} ± {amount(moments.spread)}"

    def place(self, value: float) -> float:
        extent = self.high - self.low
        return min(max((value - self.low) / extent, 0.0), 1.0) if 0 < extent < math.inf else 0.5


def scales(tree: Tree) -> list[ClassScale] | list[NumberScale]:
    """A scale for each target."""
    targets = tree.schema.targets
    if tree.schema.task == "classification":
        return [ClassScale(target) for target in targets]
    reached = [
        [x for node in walk(tree.root) for x in _reach(node, t)] for t in range(len(targets))
    ]
    return [NumberScale(t, min(xs), max(xs)) for t, xs in zip(targets, reached, strict=True)]


def _reach(node: Node, target: int) -> list[float]:
    ends = [float(per_target(node.outcome)[target])] if isinstance(node, Leaf) else []
    if node.summary and isinstance(part := node.summary.parts[target], Moments):
        ends += [part.centre - part.spread, part.centre + part.spread]
    return ends
