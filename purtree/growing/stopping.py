"""Ways of choosing that refuse some of another's splits."""

import math
from collections.abc import Callable

from purtree.data.dataset import Dataset
from purtree.growing.choose import Choose, Division, Stop
from purtree.growing.prediction_error import mistakes
from purtree.growing.sample import Sample
from purtree.model.nodes import Leaf, Split
from purtree.model.schema import Schema
from purtree.model.summaries import TOLERANCE, Counts, Loss, Moments
from purtree.model.tests import Test, Threshold
from purtree.prediction.routing import route
from purtree.support.arrays import Array


def validated(choose: Choose, validation: Dataset, loss: Loss) -> Choose:
    """Pre-pruning: split only if the children, as leaves, do better on the validation rows."""
    schema = validation.schema

    def choose_validated(d: Sample, attributes: Array) -> Division | Stop:
        held = validation if d.held is None else d.held
        best = choose(d, attributes)
        if isinstance(best, Stop):
            return best
        test, missing, subsets = best
        summaries = [d_v.summary if d_v else d.summary.vacated() for d_v in subsets]
        leaves = tuple(Leaf(summary.outcome(schema.targets), summary) for summary in summaries)
        stump = Split(test, leaves, d.summary, missing)
        branch = route(stump, schema[test.column], held.x[schema.index(test.column)])
        branch[branch < 0] = stump.fallback
        parts = [held.take(branch == v) for v in range(len(leaves))]
        after = sum(
            mistakes(leaf.outcome, part, loss) for leaf, part in zip(leaves, parts, strict=True)
        )
        if after >= mistakes(d.summary.outcome(schema.targets), held, loss) * (1 - TOLERANCE):
            return Stop.VALIDATION
        for d_v, part in zip(subsets, parts, strict=True):
            if d_v:
                d_v.held = part
        d.held = None
        return best

    return choose_validated


def monotone(choose: Choose, schema: Schema, directions: dict[str, int]) -> Choose:
    """Below a cut on a constrained column, keep each side to its own side of their midpoint.

    The search passes over cuts that break the bounds. Every node then keeps within its own, not
    only the leaves, so the tree stays monotonic however it is pruned.
    """

    def choose_monotone(d: Sample, attributes: Array) -> Division | Stop:
        best = choose(d, attributes)
        if isinstance(best, Stop):
            return best
        test, _, subsets = best
        direction = directions.get(test.column, 0)
        lower, upper = d.bounds
        below, above = [d_v for d_v in subsets if d_v][:: direction or 1]
        low, high = _mean(below), _mean(above)
        ordered = direction and not _parts_missing(test, schema)
        if not (lower <= low <= upper and lower <= high <= upper) or (ordered and low > high):
            return Stop.UNORDERED
        below.bounds = (lower, (low + high) / 2) if ordered else d.bounds
        above.bounds = ((low + high) / 2, upper) if ordered else d.bounds
        return best

    return choose_monotone


def _mean(d: Sample) -> float:
    assert isinstance(d.summary, Counts | Moments)
    return d.summary.centre if isinstance(d.summary, Moments) else d.summary.shares[-1]


def _parts_missing(test: Test, schema: Schema) -> bool:
    if isinstance(test, Threshold):
        return test.value == math.inf
    return len(test.categories) == len(schema[test.column].levels)


def reported(choose: Choose, advance: Callable[[float], object]) -> Choose:
    """Refuse nothing, but report the weight of the rows as they come to rest in leaves."""

    def choose_reported(d: Sample, attributes: Array) -> Division | Stop:
        best = choose(d, attributes)
        resting = (
            [d] if isinstance(best, Stop) else [d_v for d_v in best[2] if d_v and not d_v.scale]
        )
        advance(sum(each.weight for each in resting))
        return best

    return choose_reported
