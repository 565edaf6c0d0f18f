"""The report's two charts: each rule's rate against what was expected, and the gains."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from purtree.audit.review import Outcomes
from purtree.audit.segments import Segment
from purtree.drawing.labels import plain
from purtree.drawing.markup import Markup, tag
from purtree.drawing.palette import ACCENT, ALARM, BORDER, INK, LINE, MUTED, SHADE
from purtree.support.numbers import significant

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 470, 215, 56, 460, 10, 175
_MOST = 40  # With more rules than this, the first chart would be a smear.


def rates_chart(outcomes: Outcomes, drifted: Collection[str]) -> Markup | None:
    """A dot and its interval for each rule that has rows, beside a bar for what was expected."""
    quantity = outcomes.record.quantity
    lines = [each for each in outcomes.segments or () if each.rate is not None]
    marks = [x for each in lines for x in (each.rate, each.expected) if x is not None]
    if not 0 < len(lines) <= _MOST or not all(abs(x) < 1e15 for x in marks):
        return None
    highest = max(0, *marks)  # One rule of few rows must not flatten all the others.
    reach = min(max(each.high or highest for each in lines), 1.6 * highest)
    ticks = _ticks(min(0, *marks), max(highest, reach))
    y, step = _scale(ticks[0], ticks[-1], _BOTTOM, _TOP), (_RIGHT - _LEFT) / len(lines)
    say = (lambda share: f"{share * 100:g}%") if quantity.is_rate else quantity.say
    drawn = _grid(ticks, y, say)
    for place, each in enumerate(lines):
        x, half = _LEFT + step * (place + 0.5), min(step * 0.36, 22)
        if each.expected is not None:
            top, bottom = sorted([y(each.expected), y(0)])
            drawn.append(
                tag("rect", x=x - half, y=top, width=2 * half, height=bottom - top, fill=BORDER)
            )
        drawn += _dot(each, x, y, ALARM if each.rule in drifted else ACCENT)
        name = plain(each.rule)
        if len(name) * 6 < step:
            drawn.append(_text(name, x, _BOTTOM + 15))
        else:
            turn = f"rotate(-40 {x:.1f} {_BOTTOM + 10})"
            drawn.append(
                _text(name[:9] + "…" * (len(name) > 9), x, _BOTTOM + 12, "end", transform=turn)
            )
    notes = " Red ones raise an alarm." * bool(drifted)
    notes += " Grey bars were expected." * any(each.expected is not None for each in lines)
    title = f"{quantity.measure.capitalize()} of {quantity.subject} in each rule."
    return _figure(drawn, title, f"Dots are this data, with 95% intervals.{notes}")


def gains_chart(outcomes: Outcomes) -> Markup | None:
    """The share of the events that is caught, against the share of the rows that is taken."""
    record, lines = outcomes.record, outcomes.segments or ()
    quantity = record.quantity
    if (
        len(lines) < 2
        or any(each.capture is None for each in lines)
        or (quantity.is_rate and quantity.event is None)
    ):
        return None
    pooled = record.here.whole()
    if not quantity.is_rate and pooled.spread[0] < pooled.centre[0]:
        return (
            None  # Where all rows have much the same amount, even a perfect tree looks like chance.
        )
    x, y, ticks = _scale(0, 1, _LEFT, _RIGHT - 10), _scale(0, 1, _BOTTOM, _TOP), _ticks(0, 1)

    def curve(shares: Sequence[float], captures: Sequence[float], **style: object) -> Markup:
        points = " ".join(
            f"{x(a):.1f},{y(b):.1f}" for a, b in zip([0, *shares], [0, *captures], strict=True)
        )
        return tag("polyline", points=points, fill="none", **style)

    drawn = _grid(ticks, y, "{:.0%}".format)
    drawn += [_text(f"{tick:.0%}", x(tick), _BOTTOM + 15) for tick in ticks]
    drawn.append(_text("of the rows, from the highest rule down", x(0.5), _BOTTOM + 31))
    drawn.append(curve([1], [1], stroke=BORDER))
    note = "Blue is this data, and the diagonal is chance."
    parts = record.here.shares * record.expected
    if parts.min() >= 0 < parts.sum():
        order = np.argsort(-record.expected, kind="stable")
        expected = record.here.shares[order].cumsum(), parts[order].cumsum() / parts.sum()
        drawn.append(
            curve(*map(list, expected), stroke=LINE, stroke_width=1.5, stroke_dasharray="5 4")
        )
        note = "Blue is this data, dashed was expected, and the diagonal is chance."
    shares, captures = (
        [each.cumulative_share for each in lines],
        [each.capture or 0 for each in lines],
    )
    drawn.append(curve(shares, captures, stroke=ACCENT, stroke_width=2.5))
    if record.promised is None:
        note += " The rules are ranked by these very rows, which flatters them."
    whole = quantity.subject if quantity.is_rate else f"the total of {quantity.subject}"
    return _figure(drawn, f"Gains: the share of {whole} that is captured.", note)


def _dot(segment: Segment, x: float, y: Callable[[float], float], colour: str) -> list[Markup]:
    dot = tag("circle", cx=x, cy=y(segment.rate or 0), r=4, fill=colour)
    if segment.low is None or segment.high is None:
        return [dot]
    return [
        tag(
            "line", x1=x, x2=x, y1=y(segment.low), y2=y(segment.high), stroke=colour, stroke_width=2
        ),
        dot,
    ]


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that span a range in about five steps."""
    rough = (high - low) / 5 if high - low > 1e-300 else 0.2
    power = 10 ** np.floor(np.log10(rough))
    step = power * next(each for each in (1, 2, 5, 10) if each * power >= rough * (1 - 1e-9))
    first, last = int(np.floor(low / step)), int(np.ceil(high / step - 1e-9))
    return [significant(step * n, 6) for n in range(first, max(last, first + 1) + 1)]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * min(max((value - low) / (high - low), 0.0), 1.0)


def _grid(
    ticks: Sequence[float], y: Callable[[float], float], say: Callable[[float], str]
) -> list[Markup]:
    lines = [
        tag("line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick), stroke=SHADE) for tick in ticks
    ]
    return lines + [_text(say(tick), _LEFT - 6, y(tick) + 4, "end") for tick in ticks]


def _text(text: str, x: float, y: float, anchor: str = "middle", **style: object) -> Markup:
    return tag("text", text, x=x, y=y, text_anchor=anchor, font_size=11, fill=MUTED, **style)


def _figure(drawn: Sequence[Markup], title: str, note: str) -> Markup:
    picture = tag(
        "svg", tag("title", title), *drawn, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", fill=INK
    )
    return tag("figure", tag("figcaption", tag("b", title), " ", note), picture)
