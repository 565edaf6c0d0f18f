"""Show the working: the candidates at one node, from the code that grows the tree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from attrs import evolve, frozen

from purtree.data.dataset import Dataset
from purtree.growing.grow import CART, all_of, growing
from purtree.growing.preparation import loss_of
from purtree.growing.recipe import Recipe
from purtree.model.criteria import total_loss
from purtree.model.nodes import Split
from purtree.model.regions import branches
from purtree.model.summaries import TOLERANCE, Loss, Summary
from purtree.model.tests import Test
from purtree.model.wording import say_condition
from purtree.support.display import Table, Tabular
from purtree.support.errors import PurtreeError

if TYPE_CHECKING:
    from purtree.growing.choose import Splitter
    from purtree.growing.sample import Sample

_UNLIMITED: dict[str, Any] = {"max_depth": None, "min_samples_split": 2, "min_impurity_decrease": 0}


@frozen
class Branch:
    """One branch of a candidate: its condition, its rows' weight, and their impurity."""

    condition: str
    weight: float
    impurity: float


@frozen
class Candidate:
    """A column's best split. `gain` is the fall in impurity, less any penalty.

    `gini_index` is None for numeric targets. `ties` names the columns that score the same.
    """

    test: Test
    gain: float
    intrinsic_value: float
    gini_index: float | None
    branches: tuple[Branch, ...]
    ties: tuple[str, ...] = ()

    @property
    def column(self) -> str:
        """The column that is tested."""
        return self.test.column

    @property
    def gain_ratio(self) -> float:
        """The gain over the intrinsic value."""
        return self.gain / self.intrinsic_value


@frozen(repr=False)
class Working(Tabular):
    """A node's candidates, best first, and either the test `chosen` or why growth `stopped`."""

    loss: Loss
    weight: float
    impurity: float
    candidates: tuple[Candidate, ...]
    chosen: Test | None
    stopped: str | None

    def tables(self) -> Sequence[Table]:
        """The candidates, and then their branches."""
        verdict = f"Split on {self.chosen.column}" if self.chosen else f"A leaf: {self.stopped}"
        title = f"{verdict}. Weight {self.weight:g}, {self.loss} {self.impurity:.4g}."
        ranked = [
            (c.column, c.gain, c.intrinsic_value, c.gain_ratio, c.gini_index, ", ".join(c.ties))
            for c in self.candidates
        ]
        each = [(b.condition, b.weight, b.impurity) for c in self.candidates for b in c.branches]
        headings = "column", "gain", "IV", "gain ratio", "Gini index", "ties with"
        tables = Table(headings, ranked, title), Table(("branch", "weight", self.loss), each)
        return tables if each else tables[:1]


def working(
    data: Dataset, recipe: Recipe = CART, path: Sequence[int] = (), *, validation: Any = None
) -> Working:
    """The numbers behind one node of `grow(data, recipe)`. `path` lists the branches down to it.

    >>> data = pt.dataset({"a": list("xxyy"), "b": list("pqpp"), "c": list("nnmm")}, target="c")
    >>> [(each.column, round(each.gain, 3)) for each in pt.working(data, pt.id3()).candidates]
    [('a', 1.0), ('b', 0.311)]
    >>> pt.working(data, pt.id3(), path=[0]).stopped
    'all of its rows have the same outcome'
    """
    from purtree.growing.choose import Splitter, Stop
    from purtree.growing.tree_generate import without

    with growing(data, recipe, validation, 1) as (splitter, choose, root):
        loss, attributes = loss_of(splitter.recipe), all_of(data)
        d: Sample | None = root
        for depth, step in enumerate(path):
            best = choose(d, attributes) if d and d.scale else Stop.PURE
            if isinstance(best, Stop) or step not in range(len(best[2])):
                raise PurtreeError(f"The node at {tuple(path[:depth])} has no branch {step!r}.")
            d, attributes = best[2][step], without(attributes, best[0], data.schema)
        if d is None:
            return Working(loss, 0.0, 0.0, (), None, "no training row reaches it")
        eager = Splitter(splitter.data, evolve(splitter.recipe, **_UNLIMITED))
        found = [_candidate(eager, d, c) for c in attributes.tolist() if d.scale]
        best = choose(d, attributes) if d.scale else Stop.PURE
    chosen, stopped = (None, best.value) if isinstance(best, Stop) else (best[0], None)
    ranked = _ranked([each for each in found if each], splitter.recipe, chosen)
    return Working(loss, d.weight, _impurity(d.summary, loss), tuple(ranked), chosen, stopped)


def _candidate(splitter: "Splitter", d: "Sample", c: int) -> Candidate | None:
    """Divide a copy of the node by one column."""
    schema, loss = splitter.data.schema, loss_of(splitter.recipe)
    space = d.space.over(d.rows, d.space.arrays.weights[d.rows])
    space.measure_everything()
    copy = splitter.sample(space)
    copy.bounds = d.bounds
    division = splitter.choose(copy, np.array([c]))
    if not isinstance(division, tuple):
        return None
    test, missing, subsets = division
    summaries = [d_v.summary if d_v else d.summary.vacated() for d_v in subsets]
    stump = Split(test, (), missing=missing if splitter.recipe.missing == "learn" else None)
    conditions = [say_condition(schema[test.column], each) for each in branches(stump, schema)]
    gini = sum(total_loss(summary, "gini") for summary in summaries) / d.weight
    return Candidate(
        test,
        gain=space.gain(c, copy.scale) / d.weight,
        intrinsic_value=space.information(c) / d.weight,
        gini_index=gini if schema.task == "classification" else None,
        branches=tuple(
            Branch(condition, summary.weight, _impurity(summary, loss))
            for condition, summary in zip(conditions, summaries, strict=True)
        ),
    )


def _ranked(candidates: list[Candidate], recipe: Recipe, chosen: Test | None) -> list[Candidate]:
    """The chosen one first, and the others by their scores, with ties in the columns' order."""
    by_ratio = recipe.criterion == "gain_ratio"
    scores = {c.column: c.gain_ratio if by_ratio else c.gain for c in candidates}
    margin = TOLERANCE * max(scores.values(), default=0.0)
    level = {
        column: [other for other in scores if abs(scores[other] - score) <= margin]
        for column, score in scores.items()
    }
    tied = [evolve(c, ties=tuple(o for o in level[c.column] if o != c.column)) for c in candidates]
    winner = chosen and chosen.column
    return sorted(tied, key=lambda c: (c.column != winner, -scores[level[c.column][0]]))


def _impurity(summary: Summary, loss: Loss) -> float:
    return total_loss(summary, loss) / summary.weight if summary.weight else 0.0
