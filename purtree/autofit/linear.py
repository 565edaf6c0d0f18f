"""Short linear formulas, by weighted least squares.

All of it works on a Gram matrix: the weighted products of a line of ones, the terms and, last, the
target. Gram matrices add up over rows, which makes folds and the sides of a cut cheap.
"""

import math
from collections.abc import Collection

import numpy as np

from purtree.data.dataset import Dataset
from purtree.support.arrays import Floats
from purtree.support.numbers import significant

MOST_TERMS = 6
_RIDGE = 1e-7
_ALIKE = 1e-3
"""A term of which the chosen ones explain all but this share adds nothing that can be read."""


def operands_of(rows: Dataset, excluded: Collection[str] = ()) -> list[int]:
    """The places of the inputs that a formula may use: numbers that vary, and are never missing."""
    return [
        place
        for place, (column, codes) in enumerate(zip(rows.schema.inputs, rows.x, strict=True))
        if column.kind == "number"
        and column.name not in excluded
        and 1e-100 < np.abs(codes).max() < 1e100
        and codes.min() < codes.max()
    ]


def design_of(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The lines of a Gram matrix, centred and with the terms scaled; and the terms' scales."""
    centred = x - x.mean(axis=1, keepdims=True)
    scales = np.sqrt((centred**2).mean(axis=1))
    scales[scales <= 1e-12 * np.abs(x).max(axis=1)] = math.inf
    return np.vstack([np.ones(len(y)), centred / scales[:, None], y - y.mean()]), scales


def gram_of(design: Floats, weights: Floats) -> Floats:
    """That of some rows."""
    return (design * weights) @ design.T


def forwards(gram: Floats, least: float, most: int = MOST_TERMS, size: float = 0) -> list[int]:
    """The line of ones, and then each best term while it saves `least` times a row's error.

    `size` is the number of rows, if that is not their weight.
    """
    chosen, left = [0], gram - np.outer(gram[0], gram[0] / gram[0, 0])
    own, whole, free = left.diagonal()[:-1].copy(), left[-1, -1], (size or gram[0, 0]) - 1
    while len(chosen) <= most:
        novel = left.diagonal()[:-1]
        gains = left[-1, :-1] ** 2 / np.where(novel > _ALIKE * own + 1e-9, novel, math.inf)
        best = int(gains.argmax())
        error = max(left[-1, -1] - gains[best], 1e-9 * whole) / max(free - len(chosen), 1)
        if not gains[best] > max(least * error, 0):
            break
        chosen.append(best)
        left = left - np.outer(left[best], left[best] / left[best, best])
    return chosen


def solve(grams: Floats) -> Floats:
    """The coefficients of all the lines but the last, for one Gram matrix or a stack of them."""
    size = grams.shape[-1] - 1
    ridge = _RIDGE * grams[..., :1, :1] * np.diag(np.arange(size) > 0)
    return np.asarray(np.linalg.solve(grams[..., :-1, :-1] + ridge, grams[..., :-1, -1:])[..., 0])


def errors_of(grams: Floats, coefficients: Floats) -> Floats:
    """The total squared errors of these coefficients."""
    signed = np.concatenate([coefficients, -np.ones_like(coefficients[..., :1])], axis=-1)
    return np.asarray(np.einsum("...i,...ij,...j", signed, grams, signed).clip(0))


def among(gram: Floats, chosen: list[int]) -> Floats:
    """The Gram matrix of the chosen lines and the target."""
    return gram[np.ix_([*chosen, -1], [*chosen, -1])]


def rounded(gram: Floats, scales: Floats, slack: float) -> list[float]:
    """Each term's coefficient in its own unit: of 2 digits, or 3 if that saves `slack` of error.

    The later ones make up for the rounding of each.
    """
    found: list[float] = []
    for scale in scales.tolist():
        exact, size = float(solve(gram)[1]) / scale, len(gram)
        options = []
        for coefficient in significant(exact, 2), significant(exact, 3):
            rest = np.delete(np.eye(size), 1, axis=0)
            rest[-1, 1] = -coefficient * scale
            options.append((coefficient, rest @ gram @ rest.T))
        short, long = (float(errors_of(each, solve(each))) for _, each in options)
        coefficient, gram = options[short > long + slack]
        found.append(coefficient)
    return found
