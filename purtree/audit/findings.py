"""The report's findings, for a program: a verdict, the alarms and notices, and the figures."""

import json
import math
import os
from typing import Any, Literal

from attrs import asdict, frozen

from purtree.audit.remarks import Finding, remarks, say_total
from purtree.audit.review import Input, Outcomes, Review, review
from purtree.audit.significance import FALSE_ALARMS
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.support.display import Table, Tabular

_HEADLINES = {
    "ranking": "Alarm: the rules rank less well than they did",
    "rule": "Alarm: some rules do not turn out as they did",
    "input": "Alarm: the rows are not like the training rows",
    "coverage": "Alarm: the rows are not like the training rows",
}


@frozen(repr=False)
class Findings(Tabular):
    """What `findings` gives.

    Attributes:
        status: "alarm" if any test has found a change; "untested" if none has, but outcomes could
            not be held against training; and otherwise "clear".
        headline, summary: the verdict, and actual against expected.
        figures: the numbers behind them, as plain values.
    """

    status: Literal["alarm", "clear", "untested"]
    headline: str
    summary: str
    alarms: tuple[Finding, ...]
    notices: tuple[Finding, ...]
    figures: dict[str, Any]

    def tables(self) -> list[Table]:
        """The findings, under the verdict."""
        rows = [
            ("alarm" if each.alarm else "notice", each.kind, each.message)
            for each in self.alarms + self.notices
        ]
        title = f"{self.headline}. {self.summary}".strip()
        return [Table(("level", "kind", "finding") if rows else (), rows, title)]

    def to_json(self) -> str:
        """All of this, as JSON. A figure that cannot be had is null."""
        whole = asdict(self)
        figures = whole.pop("figures")
        return json.dumps(_finite(whole | figures), indent=2, allow_nan=False) + "\n"


def findings(
    rules: Tree | str | os.PathLike[str],
    data: Any,
    *,
    target: str | None = None,
    event: Value | None = None,
    **reading: Any,
) -> Findings:
    """What `report` finds, without the page. Unchanged data raises an alarm about 1 time in 20.

    Args:
        rules: a tree, or the path of a rule file.
        data: a file, a table or a `Dataset`. Without the target, only the mix of rows is tested.
        target, event: another column to measure, or another class, as in `segments`.
        reading: the options of `read_table`.

    >>> tree = pt.from_rules('''purtree 2
    ...     target loan in {good, bad} event bad
    ...     always good [bad: 50 of 1000]''')
    >>> found = findings(tree, {"loan": ["bad"] * 40 + ["good"] * 360})
    >>> found.status, found.summary
    ('alarm', '40 had loan = bad, where 20 were expected: 100% more. From ... no alarm.')
    """
    return findings_of(review(rules, data, target=target, event=event, **reading))


def findings_of(found: Review) -> Findings:
    """The findings of a review."""
    listed = remarks(found)
    alarms, notices = (
        tuple(each for each in listed if each.alarm is side) for side in (True, False)
    )
    totals = [each for each in found.outcomes if each.total]
    tested = any(each.total and not math.isnan(each.total.p_value) for each in totals)
    summary = " ".join(map(say_total, totals)) or _instead(found)
    figures = {
        "false_alarm_rate": round(sum(FALSE_ALARMS.values()), 9),
        "rows": len(found.observed),
        "psi": found.psi,
        "files": {role: source._asdict() for role, source in found.sources.items()},
        "targets": [_target(each) for each in found.outcomes],
        "inputs": list(map(_input, found.inputs)),
    }
    if alarms:
        return Findings("alarm", _headline(found, alarms[0]), summary, alarms, notices, figures)
    if tested:
        return Findings(
            "clear", "No alarm: the rules hold on these rows", summary, (), notices, figures
        )
    headline = (
        "No drift in the inputs, but outcomes are not tested"
        if found.shifts
        else "Not tested for drift"
    )
    return Findings("untested", headline, summary, (), notices, figures)


def _headline(found: Review, gravest: Finding) -> str:
    for each in found.outcomes:
        if each.total and each.total.alarm:
            quantity = each.record.quantity
            side = "above" if each.total.actual > each.total.expected else "below"
            return (
                f"Alarm: the {quantity.measure} of {quantity.subject} is {side} what was expected"
            )
    return _HEADLINES[gravest.kind]


def _instead(found: Review) -> str:
    """What can be said where nothing was expected: how each outcome's rows turned out."""
    said = []
    for each in found.outcomes:
        if each.segments:
            say = each.record.quantity.say
            known = [line for line in each.segments.outcomes if line.rate is not None]
            rates = [f"{say(line.rate or 0)} where the rules give {line.outcome}" for line in known]
            by_outcome = f" It is {'; '.join(rates)}." if 1 < len(rates) <= 5 else ""
            said.append(f"{each.segments.title}.{by_outcome}")
    return " ".join(said)


def _target(outcomes: Outcomes) -> dict[str, Any]:
    quantity, total, ranking = outcomes.record.quantity, outcomes.total, outcomes.ranking
    figures = {"target": quantity.column.name, "event": quantity.event, "measure": quantity.measure}
    return figures | {
        "total": total and total._asdict(),
        "gini": ranking and ranking._asdict(),
        "segments": [asdict(each) for each in outcomes.segments or ()],
    }


def _input(each: Input) -> dict[str, Any]:
    unseen = [{"category": str(value), "rows": rows} for value, rows in each.unseen]
    drift = each.drift and {
        "branch": each.drift.branch,
        "among": each.drift.among,
        **each.drift.shift._asdict(),
    }
    return {"input": each.column.name, "missing": each.missing, "unseen": unseen, "drift": drift}


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
