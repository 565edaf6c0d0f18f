"""The tree that a user who chooses nothing should get.

1. Three trial trees, each grown without a third of the rows, say what a leaf must save.
2. With a few more trees they form a committee, which labels rows imagined between the real ones.
3. Drafts are grown on the real and the imagined rows together and pruned, and the best is kept.
4. Its thresholds are set between real values, and its evidence is counted on the real rows.
5. Inputs that were never missing get defaults, and figures lose the digits that mean nothing.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve
from toolz import pipe

from purtree.autofit.committee import convene, imagine
from purtree.autofit.defaults import with_defaults
from purtree.autofit.leaf_price import FEW, Learn, Trials, run_trials
from purtree.autofit.rounding import tidy
from purtree.autofit.screening import screen
from purtree.autofit.trim import choose, mistakes, trim
from purtree.data.class_weights import weigh_classes
from purtree.data.dataset import Dataset, check_data
from purtree.editing.digits import round_evidence
from purtree.editing.redecide import redecide
from purtree.editing.refit import refit
from purtree.evaluation.folds import generator, on_each
from purtree.growing.grow import grow
from purtree.growing.recipe import Recipe
from purtree.model.factors import ClassWeight
from purtree.model.tree import Tree
from purtree.support.errors import check_number

_TIGHT = 16
"""Within so few leaves, a draft by Gini, which is quicker to save errors, often wins."""

_DRAFT_PENALTY = 0.35
"""Imagined rows steady the choice of a test, so a draft needs only this share of the penalty."""

_IMAGINED_ROWS = 24_000
"""About as many rows are imagined at most. A table of twice the size speaks for itself."""


def fit(
    data: Dataset,
    *,
    max_leaves: int | None = None,
    class_weight: ClassWeight = None,
    monotonic: Mapping[str, int] | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Tree:
    """A small and accurate tree, with nothing to tune.

    Every row meets one rule, and each rule's counts are those of the rows of `data`.

    Args:
        max_leaves: the most rules that the tree may have.
        class_weight: "balanced", or a factor for each class. The counts are then weighted.
        monotonic: +1 or -1 for each input with which the outcome may only rise, or only fall.
        seed: the same rows and seed always give the same tree.
        n_jobs: the number of threads, as in `grow`.

    >>> data = pt.dataset({"age": [9, 12, 16.2, 19.5, 30, 41]}, y=["no"] * 3 + ["yes"] * 3)
    >>> fit(data).root.test
    Threshold(column='age', value=18.0, strict=False)
    """
    check_data(data)
    if max_leaves is not None:
        check_number("max_leaves", max_leaves, 1, whole=True)
    real = weigh_classes(data, class_weight)
    rows, learn, random = screen(_effective(real)), partial(grow, n_jobs=n_jobs), generator(seed)
    trials = run_trials(rows, _first_recipe(rows, monotonic), learn, random)
    drafts, size = _draft(rows, trials, max_leaves, learn, random), float(rows.weights.sum())
    return pipe(  # type: ignore[no-any-return]
        choose(drafts, trials.alpha, size, max_leaves),
        partial(tidy, data=real),
        partial(refit, data=data, class_weight=class_weight),
        redecide,
        partial(trim, alpha=0, size=size),
        partial(with_defaults, data=data),
        round_evidence,
    )


def _effective(data: Dataset) -> Dataset:
    """Scale the weights to add up to Kish's effective number of rows: fewer, if they are uneven."""
    relative = data.weights / data.weights.max()
    return data.reweighted(relative * (relative.sum() / (relative**2).sum()))


def _draft(
    rows: Dataset, trials: Trials, max_leaves: int | None, learn: Learn, random: np.random.Generator
) -> list[Tree]:
    """Unpruned trees to choose among."""
    # Counting a tree afresh could undo its constraints, so such a tree sees only the real rows.
    copies, lessons = 0 if trials.recipe.monotonic else _copies(len(rows)), rows
    if copies:
        member = _stopping(trials, rows, 0)
        committee = convene(rows, trials.trees, lambda sample: learn(sample, member), random)
        lessons = imagine(rows, committee, copies, random)
    recipes = _last_recipes(trials, rows, copies)
    if max_leaves and max_leaves <= _TIGHT and rows.schema.task == "classification":
        recipes.append(evolve(recipes[0], criterion="gini", penalty=0, max_depth=max_leaves - 1))
    drafts = on_each("Drafting", len(recipes), None, partial(learn, lessons), recipes)
    size = rows.weights.sum()
    if recipes[0].penalty and all(trials.beat(mistakes(draft, size)) for draft in drafts):
        drafts.append(learn(lessons, evolve(recipes[0], penalty=0)))  # The penalty stopped them.
    return drafts


def _copies(n_rows: int) -> int:
    """How many rows to imagine for each real one: six, or enough to make 2,400, within the cap."""
    return min(round(_IMAGINED_ROWS / n_rows), max(6, 2400 // n_rows)) if n_rows >= FEW else 0


def _first_recipe(rows: Dataset, monotonic: Any) -> Recipe:
    """How the trial trees and the committee grow."""
    if rows.schema.task == "regression":
        return Recipe(min_samples_leaf=2 if len(rows) >= FEW else 1, monotonic=monotonic)
    return Recipe(criterion="gain_ratio", penalty=1.0, monotonic=monotonic)


def _last_recipes(trials: Trials, rows: Dataset, copies: int) -> list[Recipe]:
    """How the drafts grow. Each real row then comes with its `copies`, and weighs as they do."""
    recipe = _stopping(trials, rows, copies)
    if rows.schema.task == "regression":
        return [evolve(recipe, min_samples_leaf=max(recipe.min_samples_leaf, copies + 1))]
    recipe = evolve(recipe, penalty=recipe.penalty * (_DRAFT_PENALTY * copies or 1))
    return [recipe, evolve(recipe, criterion="entropy")]


def _stopping(trials: Trials, rows: Dataset, copies: int) -> Recipe:
    """The trials' recipe, but leaving whole the nodes that are too light to pay for a leaf."""
    if rows.schema.task == "regression":
        return trials.recipe
    fewest = int(2 * trials.alpha * (copies + 1) / rows.weights.max())
    return evolve(trials.recipe, min_samples_split=max(2, fewest))
