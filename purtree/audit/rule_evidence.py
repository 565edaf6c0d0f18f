"""The report's table of rules: each one's evidence in training and on the new rows."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from purtree.audit.intervals import Estimate, rate
from purtree.audit.record import Rule
from purtree.audit.remarks import Finding
from purtree.audit.review import Outcomes, Review
from purtree.audit.tally import Tally
from purtree.drawing.bars import scales
from purtree.drawing.labels import plain
from purtree.drawing.markup import Markup, tag
from purtree.drawing.palette import ACCENT, LINE, SHADE
from purtree.model.formulas import Bounded
from purtree.model.regions import say_guard
from purtree.model.summaries import per_target
from purtree.model.wording import say_outcome
from purtree.support.numbers import amount, say_rate

_WIDTH, _DOT = 96, 3.5
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)")  # A browser would break it at a hyphen.
_FLAGS = {
    "rule": "outcomes drifted",
    "coverage": "coverage drifted",
    "disagrees": "disagrees with its counts",
    "no counts": "no training counts",
    "thin": "thin in training",
    "few": "few rows here",
}


class _Axis(NamedTuple):
    """How the estimates in one column are written, and the range over which they are drawn."""

    say: Callable[[float], str]
    low: float
    high: float

    def place(self, value: float) -> float:
        extent = self.high - self.low
        return min(max((value - self.low) / extent, 0.0), 1.0) if 0 < extent < math.inf else 0.5


def rule_table(found: Review, remarks: Sequence[Finding]) -> Markup:
    """One group of rows for each rule, in the file's order."""
    flags: dict[str, dict[str, bool]] = {}
    for each in remarks:
        for name in each.subjects if each.kind in _FLAGS else ():
            flags.setdefault(name, {})[_FLAGS[each.kind]] = each.alarm
    quantity, scaled = found.outcomes[0].record.quantity, scales(found.tree)
    measure = quantity.measure.capitalize() + f" of {quantity.subject}" * (len(found.outcomes) == 1)
    head = tag(
        "tr",
        tag("th", "Rule", colspan=2),
        tag("th", "Rows", class_="number"),
        tag("th", "Coverage", colspan=3),
        tag("th", measure, colspan=3),
    )
    sides = [_side(found, "training", LINE), _side(found, "this data", ACCENT)]
    groups = [
        tag(
            "tbody",
            _statement(rule, scaled, flags.get(rule.name, {})),
            *(line for side in sides for line in side(at)),
        )
        for at, rule in enumerate(found.rules)
    ]
    return tag("table", tag("thead", head), *groups, class_="rules")


def _statement(rule: Rule, scaled: Sequence[Any], flags: Mapping[str, bool]) -> Markup:
    parts = _DATE.split(say_guard(rule.condition))
    words = [tag("span", part, class_="date") if i % 2 else part for i, part in enumerate(parts)]
    chips = []
    for scale, outcome in zip(scaled, per_target(rule.outcome), strict=True):
        if isinstance(outcome, Bounded):
            chips += [" ", tag("b", say_outcome(outcome), class_="outcome")]
            continue
        style = "background:{};border-color:{}".format(*scale.colours(outcome))
        chips += [" ", tag("b", scale.say(outcome), class_="outcome", style=style)]
    marks = [
        tag("span", flag, class_=f"flag {'drifted' if alarm else 'thin'}")
        for flag, alarm in flags.items()
    ]
    comment = tag("p", rule.comment, class_="comment") if rule.comment else None
    statement = tag("td", tag("code", *words), *chips, *marks, comment, colspan=8)
    return tag("tr", tag("th", plain(rule.name), scope="rowgroup"), statement)


def _side(found: Review, name: str, colour: str) -> Callable[[int], Iterator[Markup]]:
    """A function that gives a rule's lines, one for each target, in training or on this data."""
    in_training = name == "training"
    covered: Tally = found.training.training if in_training else found.coverage
    shares, size = covered.shares, float(covered.whole().size[0])
    widest = max(found.training.training.shares.max(), found.coverage.shares.max())
    coverage, axes = _Axis(say_rate, 0, min(1.15 * widest, 1)), list(map(_axis, found.outcomes))

    def lines(at: int) -> Iterator[Markup]:
        if in_training and not found.training.counted[at]:
            return
        for t, outcomes in enumerate(found.outcomes):
            quantity, record = outcomes.record.quantity, outcomes.record
            label = tag("i", f" {quantity.subject}") if found.outcomes[1:] else None
            yield tag(
                "tr",
                tag("td"),
                tag("td", name, label, class_="muted"),
                tag("td", None if t else amount(round(covered.rows[at], 1)), class_="number"),
                *_cells(None if t or not size else rate(float(shares[at]), size), coverage, colour),
                *_cells(
                    quantity.estimate(record.training if in_training else record.here, at),
                    axes[t],
                    colour,
                ),
            )

    return lines


def _axis(outcomes: Outcomes) -> _Axis:
    record = outcomes.record
    centres = [x for t in (record.training, record.here) for x in t.centre[t.weight > 0].tolist()]
    low, high = min(centres, default=0), max(centres, default=1)
    if record.quantity.is_rate:
        return _Axis(say_rate, 0, min(1.3 * high, 1) or 1)
    return _Axis(record.quantity.say, low - (high - low) / 10, high + (high - low) / 10)


def _cells(estimate: Estimate | None, axis: _Axis, colour: str) -> list[Markup]:
    """An estimate as a number, as an interval, and as a dot on a line."""
    if estimate is None:
        return [tag("td", colspan=3)]
    value, low, high = estimate
    interval = f"{axis.say(low)} to {axis.say(high)}" if math.isfinite(high - low) else None
    at, start, end = (_DOT + (_WIDTH - 2 * _DOT) * axis.place(x) for x in estimate)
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
