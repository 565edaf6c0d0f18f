"""The report's first screen: the verdict, the main figures, the findings and the charts."""

from collections.abc import Iterator, Sequence

from purtree.audit.charts import gains_chart, rates_chart
from purtree.audit.findings import Findings
from purtree.audit.remarks import Finding, figures_of
from purtree.audit.review import Outcomes, Review
from purtree.drawing.faces import say_cutoff
from purtree.drawing.markup import Markup, tag
from purtree.evaluation.evaluations import Evaluation, NumberEvaluation
from purtree.support.display import Table
from purtree.support.numbers import amount, say_rate

_OPEN = 5  # More alarms than this are listed further down, to leave room for the charts.

_Tile = tuple[str, str, str]


def overview(found: Review, verdict: Findings, measures: Evaluation | None) -> list[Markup | None]:
    """The elements, in order."""
    rest = [each for each in verdict.alarms if each.kind != "total"]
    more = tag("li", f"And {len(rest) - _OPEN:,} more, under All alarms.") if rest[_OPEN:] else None
    banner = tag(
        "div",
        tag("h2", verdict.headline),
        tag("p", verdict.summary) if verdict.summary else None,
        tag("ul", *(tag("li", each.message) for each in rest[:_OPEN]), more) if rest else None,
        class_=f"verdict {verdict.status}",
    )
    tiles = [
        tag("div", what, tag("b", figure), tag("small", note))
        for what, figure, note in _tiles(found, measures)
    ]
    drifted = {name for each in verdict.alarms if each.kind == "rule" for name in each.subjects}
    charts = [
        chart
        for each in found.outcomes
        for chart in (rates_chart(each, drifted), gains_chart(each))
    ]
    return [
        banner,
        tag("div", *tiles, class_="tiles"),
        *(_decisions(found, each) for each in found.outcomes),
        listed(verdict.notices),
        tag("div", *charts, class_="charts"),
    ]


def listed(findings: Sequence[Finding]) -> Markup | None:
    """Some findings' messages."""
    return tag("ul", *(tag("li", each.message) for each in findings)) if findings else None


def all_alarms(verdict: Findings) -> Markup | None:
    """Every alarm, if the first screen has no room for them."""
    return (
        listed(verdict.alarms)
        if len([a for a in verdict.alarms if a.kind != "total"]) > _OPEN
        else None
    )


def _tiles(found: Review, measures: Evaluation | None) -> Iterator[_Tile]:
    for each in found.outcomes:
        yield from _totals(each)
        if ranking := each.ranking:
            before = "" if ranking.expected is None else f"{ranking.expected:.2f} expected; "
            yield "Ranking (Gini)", f"{ranking.actual:z.2f}", f"{before}0 is chance"
    if isinstance(measures, NumberEvaluation):
        error = f"off by {amount(measures.mae, 3)} on average"
        yield (
            "Variance explained (R²)",
            f"{measures.r2:z.2f}",
            _fit_in_training(found) + error,
        )
    if found.psi is not None:
        size = "small" if found.psi < 0.1 else "moderate" if found.psi < 0.25 else "large"
        yield "Shift in the rules' shares (PSI)", f"{found.psi:.3f}", f"a {size} shift"


def _fit_in_training(found: Review) -> str:
    record, tree = found.outcomes[0].tested, found.tree
    whole = float(found.outcomes[0].record.training.whole().spread[0])
    measured = all(hasattr(tree.leaves[leaf].summary, "rmse") for leaf in tree.table.formulas)
    if record.quantity.medians or not (whole and measured and record.counted.all()):
        return ""
    return (
        f"{1 - record.training.shares @ (record.training.spread / whole) ** 2:z.2f} in training; "
    )


def _totals(outcomes: Outcomes) -> Iterator[_Tile]:
    quantity, total = outcomes.record.quantity, outcomes.total
    what = quantity.subject if quantity.is_rate else f"{quantity.measure} {quantity.subject}"
    if total:
        actual, expected, _, _ = figures_of(outcomes)
        notes = [
            f"{say_rate(x)} of the rows" if quantity.is_rate else ""
            for x in (total.actual, total.expected)
        ]
        yield f"Actual: {what}", actual, notes[0]
        yield "Expected", expected, notes[1]


def _decisions(found: Review, outcomes: Outcomes) -> Markup | None:
    """What each outcome does: the rows that it takes, and the events among them."""
    segments, quantity = outcomes.segments, outcomes.record.quantity
    if not (segments and 1 < len(segments.outcomes) <= 8 and len(found.outcomes) == 1):
        return None
    whole = sum(each.events or 0 for each in segments.outcomes)
    lines = []
    for each in segments.outcomes:
        cells = segments.line(each)
        line = {
            "the rules give": cells["outcome"],
            "rows": each.rows,
            "share of the rows": each.share,
        }
        if quantity.event is not None:
            line[quantity.subject] = each.events
            line[f"share of all {quantity.subject}"] = (
                quantity.cell((each.events or 0) / whole) if whole else None
            )
        line[
            quantity.measure
            if quantity.event is not None
            else f"{quantity.measure} of {quantity.subject}"
        ] = each.rate
        if each.low is not None and each.high is not None:
            line["95% interval"] = f"{quantity.say(each.low)} to {quantity.say(each.high)}"
        lines.append(line | ({} if each.expected is None else {"expected": each.expected}))
    title = say_cutoff(found.tree)
    return tag("div", Markup(Table.of(lines, title).to_html()), class_="tables decisions")
