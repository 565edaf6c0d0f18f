"""A short linear outcome for each rule, with round numbers and bounds."""

import math

import numpy as np
from attrs import evolve

from purtree.autofit.linear import among, design_of, errors_of, forwards, gram_of, rounded, solve
from purtree.autofit.targets import standardized, tamed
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
_PULL, _SCORE_GAIN = 0.05, 0.02
_MARGIN = 5
"""On held-out rows, a formula must beat the mean by so many rows' errors."""


def suits_lines(rows: Dataset) -> bool:
    """Whether the target is one number, whose mean a few outliers do not carry away.

    A line is fitted without their pull, but must give the true mean, and would be off for all.
    """
    if rows.schema.task != "regression" or len(rows.y) > 1:
        return False
    tame = _tame(rows)
    return bool(abs(mean(rows.y[0] - tame, rows.weights)) <= _PULL * tame.std())


def _tame(rows: Dataset) -> Floats:
    median = np.median(rows.y)
    return np.asarray(median + tamed(rows.y[0] - median))


def with_lines(tree: Tree, rows: Dataset, operands: list[int]) -> Tree:
    """Give a formula to each rule whose held-out rows bear one out."""
    leaves, tame = find_leaves(tree, rows.x), _tame(rows)
    rows = rows.reweighted(standardized(rows).weights)
    places = {id(leaf): place for place, leaf in enumerate(tree.leaves)}

    def line(leaf: Leaf) -> Leaf:
        at = leaves == places[id(leaf)]
        own = rows.take(at)
        factors = _factors(own, tame[at], operands) if len(own) else {}
        return evolve(leaf, outcome=_bounded(own, factors)) if factors else leaf

    return map_leaves(tree, line)


def _factors(rows: Dataset, y: Floats, operands: list[int]) -> dict[str, float]:
    """Each term's factor. A formula among the terms is harder to read, so it must do better."""
    inputs, weights = rows.schema.inputs, rows.weights
    plain = [place for place in operands if inputs[place].formula is None] or operands
    error, pays = tried(design_of(rows.x[plain], y)[0], weights)
    if plain != operands:
        error_with_all, pays_with_all = tried(design_of(rows.x[operands], y)[0], weights)
        if error_with_all < (1 - _SCORE_GAIN) * error:
            pays = pays_with_all
        else:
            operands = plain
    design, scales = design_of(rows.x[operands], y)
    chosen = forwards(gram := gram_of(design, weights), TERM_PRICE)
    if not (chosen[1:] and pays):
        return {}
    gram, terms = among(gram, chosen), np.array(chosen[1:]) - 1
    factors = rounded(gram, scales[terms], float(errors_of(gram, solve(gram))) / 200)
    return {inputs[operands[term]].name: each for term, each in zip(terms, factors, strict=True)}


def _bounded(rows: Dataset, factors: dict[str, float]) -> Bounded:
    """Round bounds that hold all the outcomes, and the constant with which it gives their mean."""
    y, weights, schema = rows.y[0], rows.weights, rows.schema
    coarse = 10.0 ** math.floor(math.log10(np.ptp(y)) - 1)
    low, high, usual = (
        significant(way(each / coarse) * coarse, 12)
        for way, each in (
            (math.floor, y.min()),
            (math.ceil, y.max()),
            (round, float(mean(y, weights))),
        )
    )
    sums = np.dot([*factors.values()], rows.x[list(map(schema.index, factors))])
    constant = float(mean(y - sums, weights))
    for _ in range(10):  # The bounds take something off.
        constant += float(mean(errors := y - (constant + sums).clip(low, high), weights))
    error = max(math.sqrt(mean(errors**2, weights) / len(y)), np.ptp(y) / 1e4)
    step = 10.0 ** math.floor(math.log10(error))
    formula = weighted_sum(significant(round(constant / step) * step, 12), factors)
    return Bounded(formula, low, high, usual if any(schema[n].formula for n in factors) else None)


def tried(design: Floats, weights: Floats) -> tuple[float, bool]:
    """The held-out squared error of a formula or of the mean, and whether the formula is better."""
    grams = [gram_of(design[:, f::_FOLDS], weights[f::_FOLDS]) for f in range(_FOLDS)]
    errors, whole = np.zeros(2), np.sum(grams, axis=0)
    for held in grams if len(weights) >= 2 * _FOLDS else ():
        for i, chosen in enumerate([[0], forwards(whole - held, TERM_PRICE)]):
            errors[i] += errors_of(among(held, chosen), solve(among(whole - held, chosen)))
    pays = errors[1] * (1 + _MARGIN / len(weights)) < errors[0]
    return float(errors[int(pays)] if errors.any() else whole[-1, -1]), bool(pays)
