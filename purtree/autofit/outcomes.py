"""A short linear outcome for each rule, with round numbers and bounds."""

import math

import numpy as np
from attrs import evolve

from purtree.autofit.linear import among, design_of, errors_of, forwards, gram_of, rounded, solve
from purtree.autofit.scores import standardized, tamed
from purtree.data.dataset import Dataset
from purtree.editing.mapping import map_leaves
from purtree.evaluation.metrics import mean
from purtree.model.formulas import Bounded, weighted_sum
from purtree.model.nodes import Leaf
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.support.arrays import Floats
from purtree.support.numbers import significant

TERM_PRICE = 2.0
"""A term must save so many rows' errors, as by Akaike's criterion."""
_FOLDS = 3
_MARGIN = 5
"""On held-out rows, a formula must beat the mean by so many rows' errors."""


def with_lines(tree: Tree, rows: Dataset, operands: list[int]) -> Tree:
    """Give a formula to each rule whose held-out rows bear one out."""
    leaves, median = find_leaves(tree, rows.x), np.median(rows.y)
    rows = evolve(rows, y=median + tamed(rows.y - median), weights=standardized(rows).weights)
    places = {id(leaf): place for place, leaf in enumerate(tree.leaves)}

    def line(leaf: Leaf) -> Leaf:
        own = rows.take(leaves == places[id(leaf)])
        outcome = _line(own, operands) if len(own) else None
        return leaf if outcome is None else evolve(leaf, outcome=outcome)

    return map_leaves(tree, line)


def _line(rows: Dataset, operands: list[int]) -> Bounded | None:
    x, y, weights = rows.x[operands], rows.y[0], rows.weights
    design, scales = design_of(x, y)
    chosen = forwards(gram := gram_of(design, weights), TERM_PRICE)
    if not (chosen[1:] and tried(design, weights)[1]):
        return None
    gram, terms = among(gram, chosen), np.array(chosen[1:]) - 1
    factors = rounded(gram, scales[terms], float(errors_of(gram, solve(gram))) / 200)
    rest = y - factors @ x[terms]
    constant = float(mean(rest, weights))
    error = max(math.sqrt(mean((rest - constant) ** 2, weights)) / 10, np.ptp(y) / 1e4)
    step = 10.0 ** math.floor(math.log10(error))
    names = [rows.schema.inputs[operands[term]].name for term in terms]
    coarse = 10.0 ** math.floor(math.log10(np.ptp(y)) - 1)
    low, high = math.floor(y.min() / coarse) * coarse, math.ceil(y.max() / coarse) * coarse
    formula = weighted_sum(
        significant(round(constant / step) * step, 12), dict(zip(names, factors, strict=True))
    )
    usual = significant(round(float(mean(y, weights)) / coarse) * coarse, 12)
    may_be_missing = any(rows.schema[name].formula for name in names)
    bounds = significant(low, 12), significant(high, 12)
    return Bounded(formula, *bounds, usual if may_be_missing else None)


def tried(design: Floats, weights: Floats) -> tuple[float, bool]:
    """The held-out squared error of a formula or of the mean, and whether the formula is better."""
    grams = [gram_of(design[:, f::_FOLDS], weights[f::_FOLDS]) for f in range(_FOLDS)]
    errors, whole = np.zeros(2), np.sum(grams, axis=0)
    for held in grams if len(weights) >= 2 * _FOLDS else ():
        for i, chosen in enumerate([[0], forwards(whole - held, TERM_PRICE)]):
            errors[i] += errors_of(among(held, chosen), solve(among(whole - held, chosen)))
    pays = errors[1] * (1 + _MARGIN / len(weights)) < errors[0]
    return float(errors[int(pays)] if errors.any() else whole[-1, -1]), bool(pays)
