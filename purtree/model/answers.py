"""What a leaf answers for one target: its probabilities, and its vote in a blend."""

from collections.abc import Sequence

from purtree.model.column import Column
from purtree.model.decisions import Decision
from purtree.model.nodes import Leaf
from purtree.model.summaries import Counts, Part, per_target
from purtree.model.values import Value
from purtree.support.ties import TOLERANCE, first_largest


def probabilities_at(leaf: Leaf, place: int, target: Column, decision: Decision) -> Sequence[float]:
    """The shares of a leaf's counts on one target. Without any, its outcome is certain."""
    part = leaf.summary.parts[place] if leaf.summary else None
    return (isinstance(part, Counts) and decision.probabilities(part)) or _certainty(
        leaf, place, target
    )


def votes_at(leaf: Leaf, place: int, target: Column, decision: Decision) -> Sequence[float]:
    """A leaf's probabilities; but where it was set against its counts, its outcome stands."""
    shares = probabilities_at(leaf, place, target, decision)
    agrees = first_largest(shares) == target.code(per_target(leaf.outcome)[place])
    return shares if agrees else _certainty(leaf, place, target)


def is_contrary(target: Column, part: Part, outcome: Value) -> bool:
    """Whether the counts make another class likelier than this outcome."""
    shares = part.shares if isinstance(part, Counts) else ()
    return bool(shares) and shares[target.place(outcome)] < max(shares) * (1 - TOLERANCE)


def outcome_type(targets: Sequence[Column]) -> type:
    """The one type of all the outcomes if NumPy has it, and otherwise `object`."""
    levels = [level for target in targets for level in target.levels]
    kinds = set(map(type, levels)) or {float}
    huge = any(isinstance(level, int) and level.bit_length() > 63 for level in levels)
    return kinds.pop() if kinds in ({bool}, {int}, {float}) and not huge else object


def _certainty(leaf: Leaf, place: int, target: Column) -> list[float]:
    chosen = target.code(per_target(leaf.outcome)[place])
    return [float(code == chosen) for code in range(len(target.levels))]
