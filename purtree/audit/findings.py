"""The report's findings, for a program: a verdict, the alarms and notices, and the figures."""

import json
import math
import os
from typing import Any, Literal, TypeAlias

from attrs import asdict, frozen

from purtree.audit.remarks import Finding, remarks, say_total
from purtree.audit.review import Input, Outcomes, Review, review
from purtree.audit.segments import Segment
from purtree.audit.significance import FALSE_ALARMS
from purtree.model.formulas import Bounded
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.model.wording import say_outcome
from purtree.support.display import Table, Tabular
from purtree.support.numbers import significant

Status: TypeAlias = Literal["alarm", "clear", "untested"]

_FAINT = 1.5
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

    status: Status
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
    summary = " ".join(say_total(each) for each in found.outcomes if each.total) or _instead(found)
    figures = {
        "false_alarm_rate": round(sum(FALSE_ALARMS.values()), 9),
        "rows": len(found.observed),
        "psi": found.psi,
        "files": {
            role: {"name": source.name, "sha256": source.sha256}
            for role, source in found.sources.items()
        },
        "targets": [_target(each) for each in found.outcomes],
        "inputs": list(map(_input, found.inputs)),
    }
    status: Status
    status, headline = ("alarm", _alarm(found, alarms[0])) if alarms else _no_alarm(found)
    return Findings(status, headline, summary, alarms, notices, figures)


def _alarm(found: Review, gravest: Finding) -> str:
    for each in found.outcomes:
        if each.total and each.total.alarm:
            quantity = each.record.quantity
            side = "above" if each.total.actual > each.total.expected else "below"
            return (
                f"Alarm: the {quantity.measure} of {quantity.subject} is {side} what was expected"
            )
    return _HEADLINES[gravest.kind]


def _no_alarm(found: Review) -> tuple[Status, str]:
    """No alarm is good news only where a change could have been seen."""
    first = found.outcomes[0]
    totals = [t for each in found.outcomes if (t := each.total) and not math.isnan(t.p_value)]
    if first.record.quantity.place is None:
        return "untested", f"Back-test against {first.record.quantity.subject}"
    if not totals:
        mix = any(not math.isnan(shift.p_value) for shift in found.shifts) and found.inputs
        return "untested", "Outcomes are not tested" + ". No drift was found in the inputs" * bool(
            mix
        )
    if all(each.record.repeats_training for each in found.outcomes):
        return (
            "untested",
            "These rows give just the training counts, so they are no test of the rules",
        )
    expected, high = totals[0].expected, totals[0].high
    if first.record.quantity.is_rate and high > _FAINT * expected > 0:
        return (
            "clear",
            f"No alarm, but on so few rows a rise of {high / expected - 1:.0%} would raise none",
        )
    return "clear", "No alarm: outcomes are as expected"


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
        "segments": list(map(_segment, outcomes.segments or ())),
    }


def _segment(each: Segment) -> dict[str, Any]:
    said = {"outcome": say_outcome(each.outcome)} if isinstance(each.outcome, Bounded) else {}
    return asdict(each) | said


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
    if isinstance(value, float):  # The last digits are only the noise of the sums.
        return significant(value, 14) if math.isfinite(value) else None
    return value
