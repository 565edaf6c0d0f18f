"""Searching a grid of settings, growing once for all those that are cuts of one tree."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any, TypeAlias

from attrs import evolve, frozen
from toolz import groupby

from purtree.data.dataset import Dataset
from purtree.evaluation.folds import Folds, on_each_fold
from purtree.evaluation.subtrees import Cutting, try_cuttings
from purtree.growing.grow import grow
from purtree.growing.recipe import OPTIONS, Recipe, criterion_for
from purtree.model.tree import Tree
from purtree.selection.cross_validate import CrossValidation, scorable_folds
from purtree.support.display import Table, Tabular
from purtree.support.errors import PurtreeError, check_number, suggest
from purtree.support.ties import TOLERANCE

Grid: TypeAlias = Mapping[str, Iterable[Any]]
Setting: TypeAlias = dict[str, Any]

_PRICES = ("alpha", "ccp_alpha")
_SHOWN = 10


@frozen(repr=False)
class Tuning(Tabular):
    """The `results` of each of the `settings`, in the grid's order, and the winner.

    `best` is the setting with the highest mean `score`; among those that tie, the one with the
    fewest leaves, and then the first. `tree` is made with it from all the rows.
    """

    settings: tuple[Setting, ...]
    results: tuple[CrossValidation, ...]
    best: Setting
    score: float
    tree: Tree

    def tables(self) -> list[Table]:
        """The ten best settings."""
        headings, rows = self._ranked()
        title = f"The best {_SHOWN} of {len(rows)} settings" if len(rows) > _SHOWN else ""
        return [Table(headings, rows[:_SHOWN], title)]

    def to_frame(self) -> Any:
        """Every setting, the best first, as a pandas data frame."""
        import pandas

        headings, rows = self._ranked()
        return pandas.DataFrame(rows, columns=headings)

    def _ranked(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        names = list(dict.fromkeys(name for setting in self.settings for name in setting))
        ranked = [(self.settings[i], self.results[i]) for i in _ranking(self.results)]
        return [*names, "score", "standard error", "leaves"], [
            (*map(setting.get, names), found.mean, found.standard_error, fmean(found.n_leaves))
            for setting, found in ranked
        ]


def tune(
    data: Dataset,
    recipe: Recipe,
    grid: Grid | Sequence[Grid],
    *,
    cv: Folds = 5,
    seed: int = 0,
    executor: Executor | None = None,
    n_jobs: int | None = None,
) -> Tuning:
    """Cross-validate every combination of the values in `grid`, or in each of several grids.

    Its keys are options of the recipe, and `alpha` or `ccp_alpha` (α for each unit of training
    weight) to `prune` at. Settings that differ only in `max_depth`, `min_samples_split` and α
    share one tree on each fold, and get exactly the scores that growing each would give.
    `cv`, `seed` and `executor` are as in `cross_validate`, and `n_jobs` as in `grow`.

    >>> data = pt.dataset({"x": range(30)}, y=list("a" * 10 + "b" * 10 + "a" * 10))
    >>> tuned = tune(data, pt.cart(), {"max_depth": [1, 2, 3], "alpha": [0, 100]})
    >>> tuned.best, tuned.tree
    ({'max_depth': 2, 'alpha': 0}, <Tree for y: 3 leaves, depth 2>)
    """
    folds, settings = scorable_folds(data, cv, seed), _settings(grid)
    criterion_for(recipe, data.schema)
    plans = [_plan(recipe, setting) for setting in settings]
    by_fold = on_each_fold(partial(_try, plans, n_jobs), data, folds, executor)
    results = [CrossValidation(*zip(*each, strict=True)) for each in zip(*by_fold, strict=True)]
    best = _ranking(results)[0]
    whole, cut = plans[best]
    tree = cut(grow(data, _just_enough(whole, [cut]), n_jobs=n_jobs))
    return Tuning(tuple(settings), tuple(results), settings[best], results[best].mean, tree)


def _settings(grid: Grid | Sequence[Grid]) -> list[Setting]:
    grids = list(grid) if isinstance(grid, Sequence) else [grid]
    if not grids or not all(isinstance(each, Mapping) for each in grids):
        raise PurtreeError("grid must map options to lists of values: {'max_depth': [3, 5]}.")
    return [
        dict(zip(each, values, strict=True))
        for each in grids
        for values in product(*map(_choices, each, each.values()))
    ]


def _choices(name: str, values: Any) -> list[Any]:
    known = [*OPTIONS, *_PRICES]
    if name not in known:
        raise PurtreeError(f"There is no option {name!r} to tune.{suggest(name, known)}")
    listed = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    if not (listed and (choices := list(values))):
        raise PurtreeError(f"grid[{name!r}] must be a list of values to try, not {values!r}.")
    return choices


def _plan(recipe: Recipe, setting: Setting) -> tuple[Recipe, Cutting]:
    """A setting as a tree to grow and a way to cut it."""
    prices = {name: value for name, value in setting.items() if name in _PRICES}
    if len(prices) > 1:
        raise PurtreeError("A grid takes alpha or ccp_alpha, not both.")
    for name, value in prices.items():
        check_number(name, value, 0)
    recipe = evolve(recipe, **{name: setting[name] for name in setting.keys() - prices.keys()})
    if recipe.quinlan:  # C4.5 collapses a tree by what lies below each node.
        return recipe, Cutting(**prices)
    cut = Cutting(recipe.max_depth, recipe.min_samples_split, **prices)
    return evolve(recipe, max_depth=None, min_samples_split=2), cut


def _just_enough(recipe: Recipe, cuts: Sequence[Cutting]) -> Recipe:
    """A recipe that grows no further than the loosest of the cuts needs."""
    if recipe.quinlan:
        return recipe
    depths = [cut.max_depth for cut in cuts if cut.max_depth is not None]
    deepest = max(depths) if len(depths) == len(cuts) else None
    return evolve(
        recipe, max_depth=deepest, min_samples_split=min(c.min_samples_split for c in cuts)
    )


def _try(
    plans: Sequence[tuple[Recipe, Cutting]], n_jobs: int | None, train: Dataset, test: Dataset
) -> list[tuple[float, int]]:
    results = {}
    for recipe, sharing in groupby(0, plans).items():
        cuts = [cut for _, cut in sharing]
        tree = grow(train, _just_enough(recipe, cuts), n_jobs=n_jobs)
        results[recipe] = try_cuttings(tree, cuts, test)
    return [results[recipe][cut] for recipe, cut in plans]


def _ranking(results: Sequence[CrossValidation]) -> list[int]:
    top = max(result.mean for result in results)

    def standing(place: int) -> tuple[float, int]:
        behind = top - results[place].mean
        return behind * (behind > TOLERANCE * abs(top)), sum(results[place].n_leaves)

    return sorted(range(len(results)), key=standing)
