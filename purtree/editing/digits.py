"""Rounding evidence, and the outcomes that repeat it, to the digits that the data support."""

import math
from contextlib import suppress

from attrs import evolve

from purtree.model.monotonicity import NotMonotonicError
from purtree.model.nodes import Node, Split, fold
from purtree.model.summaries import (
    Counts,
    FormulaMoments,
    Moments,
    Part,
    PoissonMoments,
    as_outcome,
    join,
    per_target,
)
from purtree.model.tree import Tree
from purtree.support.numbers import MOST_DIGITS, significant

_SPREAD_DIGITS, _WEIGHT_DIGITS, _EXACT_DIGITS = 3, 5, 12


def round_evidence(tree: Tree) -> Tree:
    """Round each centre at the first digit of its standard error. Whole counts stay as they are.

    A monotonic tree's centres are all rounded at the finest of those places, which keeps their
    order. If rounded weights would break a constraint, the tree stays exact.
    """
    parts = [part for leaf in tree.leaves if leaf.summary for part in leaf.summary.parts]
    places = (_decimals(part) for part in parts if isinstance(part, Moments))
    finest = max(places, default=0) if tree.monotonic else None

    def visit(node: Node, children: list[Node]) -> Node:
        if isinstance(node, Split):
            if tree.criterion.medians and node.summary:  # These do not add up.
                own = join([_rounded(part, finest) for part in node.summary.parts])
                return evolve(node, children=children, summary=own)
            pooled = tree.criterion.pool([child.summary for child in children])
            return evolve(node, children=children, summary=pooled or node.summary)
        if node.summary is None:
            return node
        rounded = [_rounded(part, finest) for part in node.summary.parts]
        outcomes = [
            new.centre
            if isinstance(new, Moments) and given == getattr(old, "centre", None)
            else given
            for given, old, new in zip(
                per_target(node.outcome), node.summary.parts, rounded, strict=True
            )
        ]
        return evolve(node, outcome=as_outcome(outcomes), summary=join(rounded))

    with suppress(NotMonotonicError):
        return evolve(tree, root=fold(tree, visit))
    return tree


def _rounded(part: Part, decimals: int | None) -> Part:
    if isinstance(part, Counts):
        return Counts(map(_weight, part.weights), part.rows, map(_weight, part.borrowed))
    if isinstance(part, PoissonMoments):
        part = evolve(part, deviance=significant(part.deviance, _SPREAD_DIGITS))
    if isinstance(part, FormulaMoments):
        part = evolve(part, rmse=significant(part.rmse, _SPREAD_DIGITS))
    centre = round(part.centre, _decimals(part) if decimals is None else decimals) + 0.0
    spread = significant(part.spread, _SPREAD_DIGITS)
    return evolve(part, weight=_weight(part.weight), centre=centre, spread=spread)


def _decimals(part: Moments) -> int:
    """Rows that all agree give their own value, less what adding them up has done to it."""
    error = part.spread / math.sqrt(max(part.rows, part.weight, 1))
    error = max(error, abs(part.centre) * 10**-_EXACT_DIGITS) or 1.0
    return max(-math.floor(math.log10(error)), -300)


def _weight(weight: float) -> float:
    digits = min(max(_WEIGHT_DIGITS, len(f"{weight:.0f}")), MOST_DIGITS)
    return significant(weight, digits) if weight % 1 else weight
