"""Forcing a split, and growing the tree again below it."""

from typing import Any

import numpy as np
from attrs import evolve

from purtree.comparing.constraints import refuse_broken
from purtree.data.dataset import Dataset
from purtree.data.encoding import conform
from purtree.editing.addresses import Address, Path, given_name, paths_to, replace_at, trail
from purtree.editing.branches import drop_unreachable
from purtree.editing.checks import checked_test
from purtree.growing.grow import grow
from purtree.growing.preparation import settle, weigh_classes
from purtree.growing.recipe import Recipe, cart
from purtree.model.criteria import total_loss
from purtree.model.nodes import Leaf, Node, Split
from purtree.model.schema import Schema
from purtree.model.summaries import TOLERANCE, Counts
from purtree.model.tests import Multiway, Subset, Test, Threshold, count_branches
from purtree.model.tree import Tree, check_tree
from purtree.pruning.weighted_rows import Flow, divide, summary_of, whole
from purtree.support.errors import DataError, PurtreeError


def force_split(
    tree: Tree, at: Address, test: Test | str, data: Any, recipe: Recipe | None = None
) -> Tree:
    """Split the node at a path, or with a name, by `test`, and grow each branch from `data`.

    A column's name in place of a test stands for that column's best split. The limits of
    `recipe`, which is CART with the tree's own loss unless given, count for the whole tree.

    >>> data = pt.dataset({"x": range(6)}, y=list("aaabbb"))
    >>> tree = force_split(pt.grow(data), (), pt.Threshold("x", 1), data)
    >>> tree.root.test.value, tree.n_leaves
    (1.0, 3)
    """
    check_tree(tree)
    if not isinstance(test, str | Threshold | Subset | Multiway):
        raise PurtreeError(f"Give a Threshold, Subset, Multiway or column's name, not {test!r}.")
    rows = conform(tree.schema, data)
    recipe = _settled(recipe, tree, rows)
    if recipe.class_weight is None:
        _check_unweighted(tree, rows)
    rows = weigh_classes(rows, recipe)

    def regrow(old: Node, path: Path) -> Node:
        flow = _arriving(tree, path, rows)
        chosen = _best_on(test, rows, flow, recipe) if isinstance(test, str) else test
        split, parts = _bare(checked_test(chosen, tree.schema), tree, rows, flow, recipe)
        summary = summary_of(rows, flow, tree.loss, None)
        empty = Leaf(summary.outcome(tree.schema.targets), summary.vacated())
        children = tuple(
            _grown(rows, part, recipe, len(path) + 1) if len(part.places) else empty
            for part in parts
        )
        return evolve(split, children=children, summary=summary, name=given_name(old))

    paths = paths_to(tree, at)
    if not recipe.monotonic:
        return drop_unreachable(replace_at(tree, paths, regrow))
    forced = drop_unreachable(replace_at(evolve(tree, monotonic=()), paths, regrow))
    constrained = evolve(forced, monotonic=tree.monotonic + recipe.monotonic)
    return refuse_broken(constrained, "Force another split, or use a recipe without `monotonic`.")


def _settled(recipe: Recipe | None, tree: Tree, rows: Dataset) -> Recipe:
    """The recipe, with the tree's own loss for a criterion if it names none."""
    recipe = cart() if recipe is None else recipe
    if isinstance(recipe, Recipe) and not recipe.criterion and tree.loss != "misclassification":
        recipe = evolve(recipe, criterion=tree.loss)
    recipe = settle(recipe, rows)
    if tree.schema.task == "regression" and recipe.criterion != tree.loss:
        raise PurtreeError(f"The tree's nodes record {tree.loss}, so the criterion must be that.")
    return recipe


def _check_unweighted(tree: Tree, rows: Dataset) -> None:
    """Refuse to put unweighted counts, and their outcomes, in a tree grown with `class_weight`."""
    own, given = tree.root.summary, summary_of(rows, whole(rows), tree.loss, None)
    if not (isinstance(own, Counts) and isinstance(given, Counts)) or own.rows != given.rows:
        return
    if not np.allclose(own.weights, given.weights, rtol=TOLERANCE, atol=0):
        raise DataError(
            "The tree weighs the classes otherwise than these rows do. Give a recipe with its "
            "class_weight, or count these rows first, with refit(tree, data)."
        )


def _arriving(tree: Tree, path: Path, rows: Dataset) -> Flow:
    flow = whole(rows)
    for node, step in zip(trail(tree.root, path), path, strict=False):
        assert isinstance(node, Split)
        flow = divide(node, rows, flow)[step]
    if not len(flow.places):
        raise DataError(f"No row reaches the node at {path}, so nothing can be grown there.")
    return flow


def _taken(rows: Dataset, flow: Flow) -> Dataset:
    return rows.take(flow.places).reweighted(flow.weights)


def _best_on(name: str, rows: Dataset, flow: Flow, recipe: Recipe) -> Test:
    schema = Schema([rows.schema[name]], rows.schema.targets)
    alone = evolve(rows, schema=schema, x=rows.x[[rows.schema.index(name)]])
    stump = Recipe(
        criterion=recipe.criterion,
        categorical=recipe.categorical,
        missing=recipe.missing,
        min_samples_leaf=recipe.min_samples_leaf,
        min_weight_fraction_leaf=_within(recipe, rows, flow).min_weight_fraction_leaf,
        max_depth=1,
    )
    root = grow(_taken(alone, flow), stump).root
    if isinstance(root, Leaf):
        raise DataError(f"The rows at this node give {name!r} no split. Give a test instead.")
    return root.test


def _bare(
    test: Test, tree: Tree, rows: Dataset, flow: Flow, recipe: Recipe
) -> tuple[Split, list[Flow]]:
    """A split that treats gaps as the recipe does, and the flow to each of its blank children."""
    blending = Split(test, (Leaf(""),) * count_branches(test), missing=None)
    shared = divide(blending, rows, flow)
    if tree.schema[test.column].required:
        return evolve(blending, missing=0), shared
    if recipe.missing == "blend":
        return blending, shared
    by_weight = np.argsort([-part.weights.sum() for part in shared], kind="stable").tolist()
    options = [evolve(blending, missing=side) for side in by_weight]
    gaps = np.isnan(rows.x[rows.schema.index(test.column)][flow.places])
    if recipe.missing == "share" or not gaps.any():
        return options[0], shared

    def loss(split: Split) -> float:
        parts = (part for part in divide(split, rows, flow) if len(part.places))
        return sum(total_loss(summary_of(rows, part, tree.loss, None), tree.loss) for part in parts)

    losses = np.array([loss(split) for split in options])
    best = options[int(np.argmax(losses <= losses.min() * (1 + TOLERANCE)))]
    return best, divide(best, rows, flow)


def _grown(rows: Dataset, flow: Flow, recipe: Recipe, depth: int) -> Node:
    """The subtree for some rows, this far down."""
    left = None if recipe.max_depth is None else max(recipe.max_depth - depth, 0)
    return grow(_taken(rows, flow), evolve(_within(recipe, rows, flow), max_depth=left)).root


def _within(recipe: Recipe, rows: Dataset, flow: Flow) -> Recipe:
    """The recipe for a part of the rows. Class weights are in, and shares are of the whole."""
    times = float(rows.weights.sum() / flow.weights.sum())
    return evolve(
        recipe,
        class_weight=None,
        min_impurity_decrease=recipe.min_impurity_decrease * times,
        min_weight_fraction_leaf=recipe.min_weight_fraction_leaf * times,
    )
