"""Scores to test: short weighted sums of inputs that tell two classes apart, or rank a number."""

from collections.abc import Iterator
from itertools import count, islice, product

import numpy as np
from attrs import frozen

from purtree.autofit.linear import MOST_TERMS, design_of, forwards, gram_of, solve
from purtree.autofit.sampling import thin
from purtree.autofit.teacher import Learn
from purtree.data.dataset import Dataset
from purtree.data.derived import derived
from purtree.evaluation.folds import deal, parts
from purtree.evaluation.metrics import predicted_codes
from purtree.evaluation.subtrees import errors_at
from purtree.growing.recipe import Recipe
from purtree.model.formulas import Term, weighted_sum
from purtree.support.arrays import Array, Floats
from purtree.support.numbers import significant

_MOST_SCORES = 10
_CELLS, _LEAVES = 200_000, 3000
"""Scores are learned and tried on a sample of this size, with trees of about this many leaves."""
_FEWEST = 15
_TERM_PRICE = 3.0
_FOLDS = 3
_SHRINKAGE = 4.0


def scores_for(
    rows: Dataset, operands: list[int], learn: Learn, random: np.random.Generator
) -> dict[str, Term]:
    """A few named scores; or none, unless they make a better tree for held-out rows."""
    if not operands[1:] or len(rows) < _FEWEST:
        return {}
    rows = thin(rows, max(2000, _CELLS // len(rows.x)), random)
    numbers = rows.schema.task == "regression"
    recipe = Recipe(
        criterion=None if numbers else "entropy", min_samples_leaf=2 + len(rows) // _LEAVES
    )
    prices = (rows.y.var() if numbers else 1) * 2.0 ** np.arange(-12 * numbers, 7)
    errors = np.zeros((2, len(prices)))
    for known, held in zip(*parts(rows, deal(rows, _FOLDS, random)), strict=True):
        for total, scores in zip(errors, [{}, _scores(known, operands, learn)], strict=True):
            tree = learn(derived(known, scores), recipe)
            total += errors_at(
                tree, None, prices, derived(held, scores), "rmse" if numbers else "brier"
            )[0]
    plain, scored = errors.min(axis=1)
    return _scores(rows, operands, learn) if scored < plain else {}


def _scores(rows: Dataset, operands: list[int], learn: Learn) -> dict[str, Term]:
    schema, x = rows.schema, rows.x[operands]
    taken = {column.name for column in schema.inputs + schema.targets} | {schema.weight}
    names = (name for n in count(1) if (name := f"score{n}") not in taken)
    inputs, numbers = [schema.inputs[place].name for place in operands], schema.task == "regression"
    found = (
        _Task(x[:, at], y, rows.weights[at], numbers).score()
        for at, y in islice(_targets(rows, learn), _MOST_SCORES)
    )
    return {
        next(names): weighted_sum(0, {inputs[term]: factor for term, factor in score.items()})
        for score in found
        if len(score) > 1
    }


def _targets(rows: Dataset, learn: Learn) -> Iterator[tuple[Array, Floats]]:
    """Some rows, and what to fit there. Of many classes, the pairs that a tree confuses most."""
    target, y, everyone = rows.schema.targets[0], rows.y[0], np.arange(len(rows))
    if (size := len(target.levels)) <= 2:
        yield everyone, 1.0 * (y == target.code(target.event_class)) if size else y
        return
    tree = learn(rows.take(everyone[::2]), Recipe(criterion="entropy", min_samples_leaf=3))
    pairs = np.sort([y, predicted_codes(tree, rows)[0]], axis=0).astype(np.intp)
    mistakes = np.bincount(pairs[0] * size + pairs[1], rows.weights * (pairs[0] != pairs[1]))
    for pair in np.argsort(-mistakes, kind="stable")[: np.count_nonzero(mistakes)]:
        at = np.flatnonzero(np.isin(y, divmod(pair, size)))
        yield at, 1.0 * (y[at] == pair % size)


@frozen(eq=False)
class _Task:
    """A number to fit by least squares, or else 0 and 1 to fit by logistic regression."""

    x: Floats
    y: Floats
    weights: Floats
    numbers: bool

    def score(self) -> dict[int, float]:
        """Each term's factor, to 2 digits. A few terms that part the classes exactly may have 3."""
        design, scales = design_of(self.x, self.y)
        design[-1] = self.y
        chosen = forwards(gram_of(design, self.weights), _TERM_PRICE)

        def short(lines: list[int], digits: int, *, sharp: bool = False) -> dict[int, float]:
            terms = np.array(lines[1:], np.intp) - 1
            factors = self._fitted(design[[*lines, -1]], sharp=sharp)[1:] / scales[terms]
            return _readable(dict(zip(terms.tolist(), factors.tolist(), strict=True)), digits)

        if not self.numbers:  # The terms are chosen again, by how they help near the border.
            logits = self._fitted(design[[*chosen, -1]]) @ design[chosen]
            gram = _newton(design, logits, self.weights)
            first, chosen = chosen, forwards(gram, _TERM_PRICE, MOST_TERMS, self.weights.sum())
            if self._errors(logits) < 0.05:
                for n, digits in product((3, 4), (2, 3)):
                    each = short(first[:n], digits, sharp=True)
                    if each and not self._errors(np.dot([*each.values()], self.x[list(each)])):
                        return each
        return short(chosen, 2)

    def _fitted(self, design: Floats, *, sharp: bool = False) -> Floats:
        if self.numbers:
            return solve(gram_of(design, self.weights))
        factors = np.zeros(len(design) - 1)
        ridge = (1e-4 if sharp else _SHRINKAGE) * np.diag(np.arange(len(design)) > 0)
        for _ in range(25 if sharp else 6):
            factors = solve(_newton(design, factors @ design[:-1], self.weights) + ridge)
        return factors

    def _errors(self, scores: Floats) -> float:
        """The least share of the rows that a threshold on these scores gets wrong."""
        y = self.y[np.argsort(scores, kind="stable")]
        wrong = (1 - y).sum() + np.append(0, (2 * y - 1).cumsum())
        return float(min(wrong.min(), len(y) - wrong.max()) / len(y))


def _newton(design: Floats, logits: Floats, weights: Floats) -> Floats:
    """The Gram matrix whose least squares take Newton's step on the log loss."""
    chances = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    curvatures = (chances * (1 - chances)).clip(1e-9)
    working = np.vstack([design[:-1], logits + (design[-1] - chances) / curvatures])
    return gram_of(working, weights * curvatures)


def _readable(factors: dict[int, float], digits: int) -> dict[int, float]:
    """The same direction, scaled so that the first term is a plain input. The pluses come first."""
    lead = next((each for each in factors.values() if each > 0), None) or min(
        factors.values(), default=1
    )
    scaled = {term: significant(each / lead, digits) for term, each in factors.items() if each}
    return dict(sorted(scaled.items(), key=lambda pair: pair[1] < 0))
