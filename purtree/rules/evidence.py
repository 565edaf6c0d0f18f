"""Evidence in square brackets, written and read.

A block's evidence is written only where it is not what its rules add up to.
"""

import math
from collections.abc import Sequence

from purtree.model.criteria import Criterion
from purtree.model.nodes import Leaf, Node
from purtree.model.schema import Column
from purtree.model.summaries import Counts, Moments, Part, PoissonMoments, Summary, join
from purtree.model.wording import say_value
from purtree.rules.faults import Fault
from purtree.rules.header import Header
from purtree.rules.literals import read_code, refuse_repeats
from purtree.rules.tokens import Syntax, Token
from purtree.support.numbers import say_number

_HEAVIEST = 1e308


def implied(children: Sequence[Node], criterion: Criterion) -> Summary | None:
    """The evidence of a block that states none."""
    try:
        summary = criterion.pool([child.summary for child in children])
        parts = summary.parts if summary else ()
        figures = (p.weight if isinstance(p, Counts) else p.centre * 0 + p.spread for p in parts)
        return summary if all(map(math.isfinite, figures)) else None
    except (ArithmeticError, ValueError):  # The sums are beyond the floats.
        return None


def write_evidence(node: Node, header: Header) -> str:
    """A node's brackets, or nothing if they would say what goes without saying."""
    summary, is_leaf = node.summary, isinstance(node, Leaf)
    silent = None if is_leaf else implied(node.children, header.criterion)
    if summary is None:
        return "[]" if silent is not None or (is_leaf and header.weighed) else ""
    if summary == silent:
        return ""
    pairs = zip(summary.parts, header.schema.targets, strict=True)
    return f"[{'; '.join(_write_part(part, target, header.criterion) for part, target in pairs)}]"


def _write_part(part: Part, target: Column, criterion: Criterion) -> str:
    if isinstance(part, Moments):
        figures = [(word, getattr(part, field)) for field, word in criterion.figures]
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


def read_evidence(evidence: Syntax, header: Header) -> Summary | None:
    """The summary in a pair of brackets. Empty ones say that there is none."""
    targets, offset = header.schema.targets, evidence.children[0].start_pos
    if not (written := evidence.children[1:-1:2]):
        return None
    if len(written) != len(targets):
        message = f"evidence has one part for each target, with `;` between: {len(targets)} here."
        raise Fault(message, offset)
    parts = [
        _read_counts(part, target) if target.categorical else _read_moments(part, header.criterion)
        for part, target in zip(written, targets, strict=True)
    ]
    if len(parts) > 1 and len({part.weight > 0 for part in parts}) > 1:
        message = "the parts count the same rows, so one cannot be empty unless all are."
        raise Fault(message, offset)
    return join(parts)


def _read_counts(part: Syntax, target: Column) -> Counts:
    classes, numbers = part.children[:-1:2], part.children[1::2]
    refuse_repeats(classes, "the class")
    weights = [0.0] * len(target.levels)
    for key, number in zip(classes, numbers, strict=True):
        weights[int(read_code(key, target))] = _read_amount(number)
    if sum(weights) > _HEAVIEST:
        raise Fault("these counts are too large.", numbers[0].start_pos)
    if part.data == "borrowed":
        return Counts((0.0,) * len(weights), 0, tuple(weights))
    return Counts(tuple(weights), _read_rows(part, math.fsum(weights)))


def _read_moments(part: Syntax, criterion: Criterion) -> Moments:
    words, keys = [word for _, word in criterion.figures], part.children[:-1:2]
    if part.data == "borrowed" or [key.value for key in keys] != words:
        sample = ", ".join(map("{}: {}".format, words, (20, 3.5, 1.2, 0.4)))
        raise Fault(f"the evidence for a number reads like [{sample}].", keys[0].start_pos)
    size, centre, *spreads = part.children[1::2]
    if math.isinf(centre.value):
        raise Fault("evidence must be finite.", centre.start_pos)
    weight, (spread, *deviance) = _read_amount(size), map(_read_amount, spreads)
    if deviance:
        return PoissonMoments(
            weight, _read_amount(centre), spread, _read_rows(part, weight), *deviance
        )
    return Moments(weight, float(centre.value), spread, _read_rows(part, weight))


def _read_amount(token: Token) -> float:
    if not 0 <= token.value < math.inf:
        raise Fault("a count or a spread must be finite, and not negative.", token.start_pos)
    return float(token.value)


def _read_rows(part: Syntax, weight: float) -> int:
    if (rows := part.children[-1]) is None:
        return math.ceil(weight)
    if not isinstance(rows.value, int) or rows.value < 0:
        raise Fault("a number of rows must be whole, and not negative.", rows.start_pos)
    return rows.value
