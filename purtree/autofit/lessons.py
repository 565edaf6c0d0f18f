"""What the tree learns from: real rows and rows imagined between them, with a teacher's answers.

An answer has far less noise than an outcome, and a teacher can answer for any number of rows. So
even deep in the tree, a test is chosen on good evidence. This is the idea of Breiman and Shang's
born-again trees.
"""

import numpy as np

from purtree.autofit.targets import residuals_of, truth
from purtree.autofit.teacher import Teacher
from purtree.data.dataset import Dataset, assemble
from purtree.support.arrays import Floats, Ints

_MOST_COPIES = 8
_MOST_IMAGINED = 16_000
_MOST_CELLS = 700_000
_MATE_TRUST = 0.3
_BANDS = 10
_DRAWS = 10


def lessons(rows: Dataset, teacher: Teacher, trust: float, random: np.random.Generator) -> Dataset:
    """Real and imagined rows, which weigh half each, and together as much as `rows`.

    A real row's answer is moved towards its outcome by the share `trust`, and those imagined from
    it a little less.
    """
    known = truth(rows)
    room = min(_MOST_IMAGINED, _MOST_CELLS / (len(rows.x) + known[..., 0].size))
    copies = min(_MOST_COPIES, round(room / len(rows)))
    own = np.tile(np.arange(len(rows)), copies)
    x = np.hstack([rows.x, _between(rows, own, _mates(rows, own, random), random)])
    answers = teacher.answers(x)
    real, imagined = answers[..., : len(rows)], answers[..., len(rows) :]
    if rows.schema.task == "classification":
        imagined += _MATE_TRUST * trust * (known[..., own] - imagined)
    real += trust * residuals_of(rows.schema, known, real)
    weights = np.append(rows.weights, rows.weights[own] / (copies or 1)) / (1 + bool(copies))
    if rows.schema.task == "regression":
        return assemble(rows.schema, x, answers[:, 0], weights)
    at, y, shares = _as_classes(answers, random)
    return assemble(rows.schema, x.take(at, 1), y, weights[at] * shares)


def _as_classes(chances: Floats, random: np.random.Generator) -> tuple[Ints, Floats, Floats]:
    """Divide each row among the classes, in tenths: each part's row, classes and share."""
    bounds, offsets = chances.cumsum(axis=1)[:, :-1], random.random(chances.shape[-1])
    draws = np.stack([(bounds <= (i + offsets) / _DRAWS).sum(axis=1) for i in range(_DRAWS)], -1)
    starts = np.flatnonzero(np.diff(draws, prepend=-1).any(axis=0))
    classes = draws.reshape(len(draws), -1)[:, starts].astype(np.float64)
    return starts // _DRAWS, classes, np.diff(starts, append=draws[0].size) / _DRAWS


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
