"""The teacher: small trees, boosted for as long as that helps on rows that they have not seen.

Each of three committees learns without a third of the rows. A tree is grown on what its committee
still gets wrong, and its leaves take one shrunken Newton step on the log loss or the squared error.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from attrs import frozen

from purtree.autofit.targets import residuals_of, totals, truth
from purtree.data.dataset import Dataset, assemble
from purtree.evaluation.folds import Fold, deal
from purtree.evaluation.metrics import mean
from purtree.growing.recipe import Recipe
from purtree.model.column import Column
from purtree.model.schema import Schema
from purtree.model.tree import Tree
from purtree.prediction.find_leaves import find_leaves
from purtree.support import progress
from purtree.support.arrays import Array, Floats, Ints

Learn: TypeAlias = Callable[[Dataset, Recipe], Tree]

_FOLDS = 3
_PATIENCE = 15
_OVERRUN = 1.5
"""The committees' mean overfits later than each does, so it runs this many times as long."""
_WORK = 2.4e6
"""Rounds are fewer, and each goes further, so that about this many answers are worked out."""
_CELLS = 30_000
"""A tree is grown on about this many cells."""
_SHRINKAGE = 3.0
"""A leaf's step is shrunk as if it had so many more rows that were right already."""
_CHANCE = 8.0
"""Below a tree's second level, a split must gain so many times what a random one does."""
_REACH = 18
"""The learning rate times the most rounds."""


class _Member(NamedTuple):
    """A tree on some of the inputs, and what each of its leaves adds to the scores."""

    tree: Tree
    inputs: Ints
    steps: Floats


@frozen(eq=False)
class Teacher:
    """A model that is better than any one tree, and what held-out rows say of it.

    Attributes:
        base: the scores before any tree: means, or the logarithms of the classes' shares.
        residuals: each row's truth, less the answer of the committee that never saw it.
        ordinary: whether each row's is within reason, and did not have to be held back.
        loss: the mean loss of those answers.
        skill: the share of the loss of `base` that they save.
    """

    schema: Schema
    base: Floats
    members: list[_Member]
    residuals: Floats
    ordinary: Array
    loss: float
    skill: float

    def answers(self, x: Floats) -> Floats:
        """Probabilities or numbers for these codes, in the form of `truth`."""
        scores = np.zeros((*self.base.shape[:2], x.shape[1]))
        for tree, inputs, steps in self.members:
            scores += steps.take(find_leaves(tree, [x[c] for c in inputs]), -1)
        return _answers(self.schema, self.base + scores / _FOLDS)


def train(rows: Dataset, effort: float, learn: Learn, random: np.random.Generator) -> Teacher:
    """Boost until the held-out loss stops falling. A fall that chance explains counts for none.

    `effort` is the share of the usual work that it is worth.
    """
    known, folds = truth(rows), deal(rows, _FOLDS, random)
    base = mean(known, rows.weights)[..., None]
    base = np.log(base + 1e-30) if rows.schema.task == "classification" else base
    rounds = int(np.clip(effort * _WORK / (known.size + 15_000), 15, 120))
    committees = [
        _boost(rows, base, fold, min(0.5, _REACH / rounds), learn, random) for fold in folds
    ]

    def held_out(parts: list[Floats]) -> tuple[Floats, Floats]:
        answers = np.empty(known.shape)
        for (_, test), part in zip(folds, parts, strict=True):
            answers[..., test] = part
        return answers, _losses(
            rows.schema, residuals_of(rows.schema, known, answers)
        ) * rows.weights

    guess = best = held_out([_answers(rows.schema, base)] * _FOLDS)
    members: list[_Member] = []
    kept = 0
    with progress.bar("Training a teacher", rounds) as advance:
        for results in islice(zip(*committees, strict=True), rounds):
            members += [member for member, _ in results]
            if (latest := held_out([part for _, part in results]))[1].sum() < best[1].sum():
                best, kept = latest, len(members)
            advance(1)
            if len(members) - kept >= _FOLDS * _PATIENCE:
                break
        advance(rounds - len(members) // _FOLDS)
    if (saved := guess[1] - best[1]).sum() <= saved.std() * math.sqrt(len(rows)):
        best, kept = guess, 0
    members = members[: _FOLDS * round(_OVERRUN * kept / _FOLDS)]
    residuals, loss = residuals_of(rows.schema, known, best[0]), best[1].sum() / rows.weights.sum()
    ordinary = (residuals == known - best[0]).all(axis=(0, 1))
    skill = 1 - best[1].sum() / guess[1].sum() if kept else 0.0
    return Teacher(rows.schema, base, members, residuals, ordinary, loss, skill)


def _boost(
    rows: Dataset, base: Floats, fold: Fold, rate: float, learn: Learn, random: np.random.Generator
) -> Iterator[tuple[_Member, Floats]]:
    """Each next tree of a committee, with the committee's answers for its held-out rows."""
    seen, x = rows.take(fold[0]), rows.x.take(np.concatenate(fold), 1)
    scores, size, known = base + np.zeros(len(rows)), len(seen), truth(seen)
    answers = _answers(rows.schema, scores)
    while True:
        residuals = residuals_of(rows.schema, known, answers[..., :size])
        inputs = np.sort(random.permutation(len(x))[: max(2, (len(x) + 1) // 2)])
        tree = learn(*_mistakes(seen, inputs, residuals, random))
        leaves = find_leaves(tree, [x[c] for c in inputs])
        push, resistance = (
            totals(each * seen.weights, leaves[:size], tree.n_leaves)
            for each in (residuals, _curvatures(rows.schema, answers[..., :size]))
        )
        steps = rate * (push / (resistance + _SHRINKAGE / (1 + (len(push[0]) > 2)))).clip(-2, 2)
        scores += steps.take(leaves, -1)
        answers = _answers(rows.schema, scores)
        yield _Member(tree, inputs, steps), answers[..., size:]


def _mistakes(
    rows: Dataset, inputs: Ints, residuals: Floats, random: np.random.Generator
) -> tuple[Dataset, Recipe]:
    """What the next tree learns, and how: residuals, or classes weighted by how wrong they are."""
    classes = rows.schema.task == "classification"
    weights = rows.weights * (residuals.max(axis=1).mean(axis=0) + 1e-6 if classes else 1)
    chances = np.minimum(1, weights * (max(1000, _CELLS / len(inputs)) / weights.sum()))
    at = np.flatnonzero(random.random(len(rows)) < chances)
    weights, y = weights[at] / chances[at], (rows.y if classes else residuals[:, 0]).take(at, 1)
    noise = float(mean(weights * (0.5 if classes else (y**2).mean(axis=0)), weights))
    columns = (rows.schema.inputs[c] for c in inputs)  # A formula may lack its operands here.
    schema = Schema([Column(c.name) if c.formula else c for c in columns], rows.schema.targets)
    recipe = Recipe(
        max_depth=8,
        min_samples_leaf=3,
        stop=lambda node: node.depth > 1 and node.gain * node.summary.weight < _CHANCE * noise,
    )
    return assemble(schema, np.array([rows.x[c].take(at) for c in inputs]), y, weights), recipe


def _answers(schema: Schema, scores: Floats) -> Floats:
    if schema.task == "regression":
        return scores
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _curvatures(schema: Schema, answers: Floats) -> Floats:
    """The loss's second derivatives. Two classes move against each other, so each counts twice."""
    if schema.task == "regression":
        return np.ones_like(answers)
    return answers * (1 - answers) * (2 if answers.shape[1] == 2 else 1)


def _losses(schema: Schema, residuals: Floats) -> Floats:
    """Each row's squared error or log loss, averaged over the targets."""
    if schema.task == "regression":
        return np.asarray((residuals**2).mean(axis=(0, 1)))
    return np.asarray(-np.log((1 - residuals.max(axis=1)).clip(1e-12)).mean(axis=0))
