"""The least change to one input, which formulas read, that gives a row a wanted outcome.

The input is tried at every distance, and the step from a miss to a hit is then narrowed. Every row
is scored, so what is found is real. A narrow range of good values can be passed over.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np
from attrs import frozen

from purtree.model.column import Column
from purtree.model.domains import BOTTOM, TOP, between
from purtree.model.examples import nearest_code
from purtree.model.tree import Tree
from purtree.prediction.inputs import Inputs
from purtree.support.arrays import Array, Floats
from purtree.support.numbers import significant

_DISTANCES = np.geomspace(1e-6, 1e9, 1500)
_ROUNDS, _STEPS, _DIGITS = 6, 64, 6


@frozen(eq=False)
class Aim:
    """What is wanted: one of the `leaves`, or a number that a formula gives and that `fits`.

    `numbers` are some that do.
    """

    tree: Tree
    leaves: Array
    fits: Callable[[float], bool]
    numbers: tuple[float, ...]

    def scored(self, codes: Mapping[str, float | Floats], size: int) -> tuple[Array, Floats]:
        """Whether each of some rows gets it, and its number. A blended row does not."""
        table = self.tree.table
        needed = [np.broadcast_to(codes[each.name], size) for each in table.needed]
        inputs = Inputs.of(table, needed, size)
        ends = inputs.ends(pinned=False)
        leaves = ends.clip(max=len(self.leaves) - 1)
        hits, numbers = self.leaves[leaves] & (ends == leaves), inputs.numbers(leaves)
        worked = np.isin(leaves, list(table.formulas))
        hits[worked] = list(map(self.fits, numbers[worked].tolist()))
        return hits, numbers

    def slide(self, codes: Mapping[str, float], column: Column) -> float | None:
        """The nearest code of one input that gets it, on the same side of zero if one is."""
        origin = codes[column.name] if math.isfinite(codes[column.name]) else 0.0
        is_number = column.kind == "number"

        def usable(xs: Floats) -> Floats:
            xs = xs if is_number else xs.round()
            return np.asarray(xs[np.isfinite(xs) & column.can_write(xs)])

        def tried(xs: Floats) -> tuple[Array, Floats]:
            return self.scored({**codes, column.name: xs}, len(xs))

        with np.errstate(all="ignore"):
            scale = abs(origin) or 1 if is_number else self.tree.schema.per_day(column.name)
            away = _DISTANCES * scale
            xs = np.unique(usable(np.concatenate([origin - away, [origin, 0], origin + away])))
            numbers, grid = tried(xs)[1], xs
            for wanted in self.numbers:  # Between two neighbours, a formula is nearly a line.
                parts = (wanted - numbers[:-1]) / np.diff(numbers)
                xs = np.append(xs, usable(grid[:-1] + parts.clip(0, 1) * np.diff(grid)))
        xs = np.unique(xs)
        hits = np.flatnonzero(tried(xs)[0]).tolist()
        if not hits:
            return None
        crossed = is_number & (np.sign(xs) != np.sign(origin or 1))
        at = min(hits, key=lambda i: (crossed[i], abs(xs[i] - origin)))
        if (hit := float(xs[at])) == origin:
            return hit
        miss = float(xs[at - 1 if hit > origin else at + 1])
        for _ in range(_ROUNDS):
            steps = usable(np.linspace(miss, hit, _STEPS))
            first = int(tried(steps)[0].argmax())
            miss, hit = float(steps[max(first - 1, 0)]), float(steps[first])
        guesses = np.array([*_round_codes(column, hit, origin), hit])
        return float(guesses[tried(guesses)[0].argmax()])


def _round_codes(column: Column, edge: float, origin: float) -> list[float]:
    """Round codes at an edge, and just past it."""
    edge = significant(edge, _DIGITS) if column.kind == "number" else edge
    cuts = [column.cut(edge, strict=strict) for strict in (edge > origin, edge <= origin)]
    beyond = (between(at, TOP) if edge > origin else between(BOTTOM, at) for at in cuts)
    return [*(nearest_code(column, each, origin) for each in beyond if origin not in each), edge]
