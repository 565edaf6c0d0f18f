"""Evidence in square brackets, written and read.

A block's evidence is written only where it is not what its rules add up to.
"""

import math
from collections.abc import Sequence

from purtree.model.nodes import Leaf, Node
from purtree.model.schema import Column
from purtree.model.summaries import Counts, Loss, Moments, Summary, join, pool
from purtree.model.wording import say_number, say_value
from purtree.rules.faults import Fault
from purtree.rules.header import Header
from purtree.rules.literals import read_code, refuse_repeats
from purtree.rules.syntax import Evidence, Part
from purtree.rules.tokens import Token

_HEAVIEST = 1e308


def implied(children: Sequence[Node], loss: Loss) -> Summary | None:
    """The evidence of a block that states none."""
    try:
        summary = pool([child.summary for child in children], loss)
        parts = summary.parts if summary else ()
        figures = (p.weight if isinstance(p, Counts) else p.centre * 0 + p.spread for p in parts)
        return summary if all(map(math.isfinite, figures)) else None
    except (OverflowError, ValueError):  # The sums are beyond the floats.
        return None


def write_evidence(node: Node, header: Header) -> str:
    """A node's brackets, or nothing if they would say what goes without saying."""
    summary, is_leaf = node.summary, isinstance(node, Leaf)
    silent = None if is_leaf else implied(node.children, header.loss)
    if summary is None:
        return "[]" if silent is not None or (is_leaf and header.weighed) else ""
    if silent is not None and (summary, _rows(summary)) == (silent, _rows(silent)):
        return ""
    pairs = zip(summary.parts, header.schema.targets, strict=True)
    return f"[{'; '.join(_write_part(part, target, header.loss) for part, target in pairs)}]"


def _rows(summary: Summary) -> list[int]:
    return [part.rows for part in summary.parts]


def _keys(loss: Loss) -> tuple[str, str, str]:
    return ("n", "median", "deviation") if loss == "absolute_error" else ("n", "mean", "sd")


def _write_part(part: Counts | Moments, target: Column, loss: Loss) -> str:
    if isinstance(part, Moments):
        figures = list(zip(_keys(loss), (part.weight, part.centre, part.spread), strict=True))
    else:
        counts = list(zip(target.levels, part.borrowed or part.weights, strict=True))
        shown = [each for each in counts if each[1] or len(counts) == 2] or counts[:1]
        figures = [(say_value(level), weight) for level, weight in shown]
    text = ", ".join(f"{key}: {say_number(number)}" for key, number in figures)
    if isinstance(part, Counts) and part.borrowed:
        return f"borrowed {text}"
    if part.rows == part.weight:
        return text
    return f"{text} in {part.rows} {'row' if part.rows == 1 else 'rows'}"


def read_evidence(evidence: Evidence, header: Header) -> Summary | None:
    """The summary in a pair of brackets. Empty ones say that there is none."""
    targets = header.schema.targets
    if not evidence.parts:
        return None
    if len(evidence.parts) != len(targets):
        message = f"evidence has one part for each target, with `;` between: {len(targets)} here."
        raise Fault(message, evidence.offset)
    parts = [
        _read_counts(part, target) if target.categorical else _read_moments(part, header.loss)
        for part, target in zip(evidence.parts, targets, strict=True)
    ]
    if len(parts) > 1 and len({part.weight > 0 for part in parts}) > 1:
        message = "the parts count the same rows, so one cannot be empty unless all are."
        raise Fault(message, evidence.offset)
    return join(parts)


def _read_counts(part: Part, target: Column) -> Counts:
    classes, numbers = part.figures[::2], part.figures[1::2]
    refuse_repeats(classes, "the class")
    weights = [0.0] * len(target.levels)
    for key, number in zip(classes, numbers, strict=True):
        weights[int(read_code(key, target))] = _read_amount(number)
    if sum(weights) > _HEAVIEST:
        raise Fault("these counts are too large.", numbers[0].offset)
    if part.borrowed:
        return Counts((0.0,) * len(weights), 0, tuple(weights))
    return Counts(tuple(weights), _read_rows(part, math.fsum(weights)))


def _read_moments(part: Part, loss: Loss) -> Moments:
    if part.borrowed or tuple(key.value for key in part.figures[::2]) != _keys(loss):
        sample = "{}: 20, {}: 3.5, {}: 1.2".format(*_keys(loss))
        raise Fault(f"the evidence for a number reads like [{sample}].", part.figures[0].offset)
    size, centre, spread = part.figures[1::2]
    if math.isinf(centre.value):
        raise Fault("evidence must be finite.", centre.offset)
    weight = _read_amount(size)
    return Moments(weight, float(centre.value), _read_amount(spread), _read_rows(part, weight))


def _read_amount(token: Token) -> float:
    if not 0 <= token.value < math.inf:
        raise Fault("a count or a spread must be finite, and not negative.", token.offset)
    return float(token.value)


def _read_rows(part: Part, weight: float) -> int:
    if part.rows is None:
        return math.ceil(weight)
    if not isinstance(part.rows.value, int) or part.rows.value < 0:
        raise Fault("a number of rows must be whole, and not negative.", part.rows.offset)
    return part.rows.value
