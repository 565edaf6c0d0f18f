"""What one card says and how it is coloured, and the key that explains the cards."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from purtree.drawing.bars import Gauge, RateScale, typical
from purtree.drawing.labels import plain
from purtree.drawing.palette import BORDER, MUTED, PAPER, SHADE, class_colour
from purtree.model.nodes import Leaf, Node, Split, is_listed
from purtree.model.summaries import per_target
from purtree.model.tree import Tree
from purtree.model.wording import say_definition, say_outcome
from purtree.support.numbers import say_number

_LEGEND = 24
_NOTE = 80


class Face(NamedTuple):
    """What a node says. `title` is the column that it tests, its outcome, or what it hides."""

    title: str
    gauges: list[Gauge]
    detail: str
    fill: str
    stroke: str


def face_of(node: Node, scaled: Sequence[Any]) -> Face:
    """A node's face, given a scale for each target."""
    given = per_target(node.outcome) if isinstance(node, Leaf) else [None] * len(scaled)
    gauges, details = [], []
    for scale, outcome, part in zip(
        scaled, given, node.summary.parts if node.summary else (), strict=False
    ):
        named = f"{plain(scale.target.name)}: " * (len(scaled) > 1)
        restate = named and not scale.target.categorical  # So that each line stands alone.
        gauge = scale.gauge(part, None if restate else outcome)
        gauges.append(Gauge(gauge.spans, named + gauge.words) if named else gauge)
        details.append(named + scale.detail(part))
    if isinstance(node, Split):
        title = "the first that fits" if is_listed(node) else plain(node.test.column)
        return Face(title, gauges, "\n".join(details), PAPER, BORDER)
    title = ", ".join(scale.say(outcome) for scale, outcome in zip(scaled, given, strict=True))
    fill, stroke = scaled[0].colours(typical(node)[0]) if len(scaled) == 1 else (SHADE, MUTED)
    if len(scaled) == 1 and isinstance(scaled[0], RateScale):
        counts: Any = node.summary
        fill = scaled[0].shade(scaled[0].rate(counts)) if counts and counts.weight else SHADE
    return Face(title, gauges, "\n".join([say_outcome(node.outcome), *details]), fill, stroke)


def legend_of(scaled: Sequence[Any]) -> list[tuple[str, str]]:
    """Each class with its colour, or the two ends of an event's shading."""
    named = []
    for scale in scaled:
        start = f"{plain(scale.target.name)}: " * (len(scaled) > 1)
        if isinstance(scale, RateScale):
            ends = (scale.top,) if start else (0, scale.top)
            named += [(f"{start}{end * 100:g}% {scale.named}", scale.shade(end)) for end in ends]
        else:
            named += [
                (start + plain(c), class_colour(k)) for k, c in enumerate(scale.target.levels)
            ]
    if len(named) > _LEGEND:
        named[_LEGEND - 1 :] = [(f"and {len(named) - _LEGEND + 1:,} more", PAPER)]
    return named


def notes_on(tree: Tree, shown: Tree, scaled: Sequence[Any]) -> list[str]:
    """What a reader needs to know of a tree, and of the one with real counts that is `shown`."""
    wrapper = textwrap.TextWrapper(_NOTE, subsequent_indent="    ", break_on_hyphens=False)
    notes = [
        line for each in tree.table.lets for line in wrapper.wrap(f"let {say_definition(each)}")
    ]
    for scale in scaled:
        if isinstance(scale, RateScale) and scale.top < 1:
            notes.append(f"A full bar is {scale.top * 100:g}% {scale.named}.")
    if tree.decision.cutoff:
        notes.append(say_cutoff(tree))
    if tree.class_weight and not shown.class_weight:
        notes.append("Counts are real. Outcomes and probabilities are weighted by class.")
    if tree.blends:
        notes.append("A row without a value is shared among the branches.")
    if tree.schema.task == "regression" and tree.root.summary:
        words = "median ± mean" if tree.criterion.medians else "mean ± standard"
        notes.append(f"Bars show the {words} deviation.")
    return notes


def say_cutoff(tree: Tree) -> str:
    """A tree's cut-off in a sentence, or nothing."""
    if not (cutoff := tree.decision.cutoff):
        return ""
    probability = "class-weighted " * bool(tree.class_weight) + "probability"
    return (
        f"Cut-off: {plain(cutoff[0])} where its {probability} is {say_number(cutoff[1])} or more."
    )
