"""The report's table of rules: each one's evidence in training and on the new rows."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from purtree.audit.drift import Evidence, Finding
from purtree.audit.intervals import Estimate
from purtree.drawing.bars import NumberScale, scales
from purtree.drawing.labels import plain
from purtree.drawing.markup import Markup, tag
from purtree.drawing.palette import ACCENT, LINE, SHADE
from purtree.model.regions import say_guard
from purtree.model.tree import Tree
from purtree.support.numbers import amount

_WIDTH, _DOT = 96, 3.5
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)")  # A browser would break it at a hyphen.


class _Axis(NamedTuple):
    """How the estimates in one column are written, and where they are drawn from 0 to 1."""

    say: Callable[[float], str]
    place: Callable[[float], float]


def rule_table(tree: Tree, findings: Sequence[Finding]) -> Markup:
    """One group of rows for each rule."""
    scaled = scales(tree)
    sides = [side for each in findings for side in (each.training, each.here) if side]
    widest = max(side.coverage.high for side in sides)
    axes = [_Axis("{:.1%}".format, lambda share: share / widest), *map(_axis, scaled)]
    centre = "Median" if tree.criterion.medians else "Mean"
    head = tag(
        "tr",
        tag("th", "Rule", colspan=2),
        tag("th", "Rows", class_="number"),
        tag("th", "Coverage", colspan=3),
        tag("th", centre if tree.schema.task == "regression" else "Outcome rate", colspan=3),
    )
    groups = [
        tag("tbody", _statement(each, scaled), *_sides(tree, each, axes)) for each in findings
    ]
    return tag("table", tag("thead", head), *groups, class_="rules")


def _axis(scale: Any) -> _Axis:
    if isinstance(scale, NumberScale):
        return _Axis(scale.figure, scale.place)
    return _Axis("{:.1%}".format, float)


def _statement(finding: Finding, scaled: Sequence[Any]) -> Markup:
    several = len(finding.conditions) > 1
    condition = " or ".join(f"({each})" if several else each for each in finding.conditions)
    parts = _DATE.split(say_guard(condition))
    words = [tag("span", part, class_="date") if i % 2 else part for i, part in enumerate(parts)]
    chips = []
    for scale, outcome in zip(scaled, finding.outcome, strict=True):
        style = "background:{};border-color:{}".format(*scale.colours(outcome))
        chips += [" ", tag("b", scale.say(outcome), class_="outcome", style=style)]
    flags = [tag("span", flag, class_="flag drifted") for flag in finding.drifted]
    flags += [tag("span", flag, class_="flag thin") for flag in finding.doubts]
    statement = tag("td", tag("code", *words), *chips, *flags, colspan=8)
    return tag("tr", tag("th", plain(finding.name), scope="rowgroup"), statement)


def _sides(tree: Tree, finding: Finding, axes: Sequence[_Axis]) -> Iterator[Markup]:
    targets = tree.schema.targets
    sides: list[tuple[str, Evidence | None, str]] = [
        ("training", finding.training, LINE),
        ("this data", finding.here, ACCENT),
    ]
    for t, target in enumerate(targets):
        for name, side, colour in sides:
            if side is not None:
                cells = partial(_cells, colour=colour)
                yield tag(
                    "tr",
                    tag("td"),
                    tag(
                        "td",
                        name,
                        tag("i", f" {plain(target.name)}") if targets[1:] else None,
                        class_="muted",
                    ),
                    tag("td", None if t else amount(round(side.rows, 1)), class_="number"),
                    *cells(None if t else side.coverage, axes[0]),
                    *cells(side.results[t] if side.results else None, axes[1 + t]),
                )


def _cells(estimate: Estimate | None, axis: _Axis, *, colour: str) -> list[Markup]:
    """An estimate as a number, as an interval, and as a dot on a line."""
    if estimate is None:
        return [tag("td", colspan=3)]
    value, low, high, _ = estimate
    interval = f"{axis.say(low)} to {axis.say(high)}" if math.isfinite(high - low) else None
    at, start, end = (_DOT + (_WIDTH - 2 * _DOT) * axis.place(x) for x in (value, low, high))
    line = partial(tag, "line", y1=5, y2=5, stroke_linecap="round")
    drawing = tag(
        "svg",
        line(x1=_DOT, x2=_WIDTH - _DOT, stroke=SHADE, stroke_width=6),
        line(x1=start, x2=end, stroke=colour, stroke_width=2),
        tag("circle", cx=at, cy=5, r=_DOT, fill=colour),
        width=_WIDTH,
        height=10,
    )
    number = tag("td", axis.say(value), class_="number")
    return [number, tag("td", interval, class_="muted"), tag("td", drawing)]
