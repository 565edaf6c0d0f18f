"""Rows imagined between the real ones, and the committee of trees that labels them.

A committee is more accurate than any one tree, and can label as many rows as it is shown. A tree
that is grown on those has more evidence for each split, and so makes fewer chance ones. This is
the idea of Breiman and Shang's born-again trees.
"""

from collections.abc import Callable, Sequence

import numpy as np

from purtree.data.dataset import Dataset, assemble
from purtree.evaluation.folds import resample
from purtree.evaluation.metrics import predicted_codes
from purtree.model.tree import Tree
from purtree.support import progress
from purtree.support.arrays import Floats, Ints

_ROUNDS = 8
_OWN_VOTES = 3
_BANDS = 10


def convene(
    rows: Dataset,
    founders: Sequence[Tree],
    learn: Callable[[Dataset], Tree],
    random: np.random.Generator,
) -> list[Tree]:
    """Add trees grown on resampled rows. Those whose class is often mistaken are drawn more."""

    def mistakes(tree: Tree) -> Floats:
        if rows.schema.task == "regression":
            return np.zeros(len(rows))
        return np.asarray((predicted_codes(tree, rows) != rows.y).mean(axis=0))

    committee, wrong = list(founders), np.sum([mistakes(tree) for tree in founders], axis=0)
    with progress.bar("Forming a committee", _ROUNDS) as advance:
        for _ in range(_ROUNDS):
            odds, worth = rows.weights * (1 + wrong**2), np.full(len(rows), rows.weights.mean())
            committee.append(learn(resample(rows, odds, worth, random)))
            wrong += mistakes(committee[-1])
            advance(1)
    return committee


def imagine(
    rows: Dataset, committee: Sequence[Tree], copies: int, random: np.random.Generator
) -> Dataset:
    """The real rows, and `copies` imagined ones for each, which together weigh as much as it."""
    own = np.tile(np.arange(len(rows)), copies)
    x = _between(rows, own, _mates(rows, own, random), random)
    imagined = assemble(rows.schema, x, rows.y.take(own, 1), rows.weights[own])
    votes = [predicted_codes(tree, imagined) for tree in committee]
    if rows.schema.task == "regression":
        y = votes[0] + np.mean(np.subtract(votes, votes[0]), axis=0)
    else:
        y = _plurality(np.array([imagined.y] * _OWN_VOTES + votes, dtype=np.int32))
    weights = np.concatenate([rows.weights * copies, imagined.weights])
    return assemble(rows.schema, np.hstack([rows.x, x]), np.hstack([rows.y, y]), weights)


def _mates(rows: Dataset, own: Ints, random: np.random.Generator) -> Ints:
    """For each of these rows, a random one of the same class, or the same tenth of the target."""
    kinds = rows.y[0]
    if rows.schema.task == "regression":
        kinds = np.sort(kinds).searchsorted(kinds) * _BANDS // len(rows)
    order = np.argsort(kinds, kind="stable")
    starts, ends = (kinds[order].searchsorted(kinds, side)[own] for side in ("left", "right"))
    return np.asarray(order[random.integers(starts, ends)])


def _between(rows: Dataset, own: Ints, mates: Ints, random: np.random.Generator) -> Floats:
    """A random point on the way from each row to its mate. A category or a gap is either's."""
    along, x = random.random(len(own)), np.empty((len(rows.x), len(own)))
    for column, codes, imagined in zip(rows.schema.inputs, rows.x, x, strict=True):
        codes.take(np.where(random.random(len(own)) < 0.5, mates, own), out=imagined)
        if not column.categorical:
            with np.errstate(all="ignore"):
                blend = codes[own] + along * (codes[mates] - codes[own])
            whole = blend if column.kind == "number" else blend.round()
            np.copyto(imagined, whole, where=np.isfinite(blend))
    return x


def _plurality(votes: Ints) -> Ints:
    """The commonest vote along the first axis; the earliest of those that are level."""
    support = np.array([(votes == vote).sum(axis=0, dtype=np.uint8) for vote in votes])
    return np.asarray(np.take_along_axis(votes, support.argmax(axis=0)[None], axis=0)[0])
