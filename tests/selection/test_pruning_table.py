import re

import numpy as np
import pytest

import purtree as pt
from purtree.evaluation.folds import folds_of
from tests.selection.samples import sample
from tests.tables import shared, table


@pytest.mark.parametrize(("name", "loss"), [("kyphosis", "misclassification"), ("abalone", None)])
def test_rparts_cp_table(name, loss):
    printed = shared(f"reference/rpart/{name}.txt").read_text()
    lines = re.findall(r"^\d+ (0\.\d+ .*)$", printed, re.MULTILINE)
    cp, splits, relative, xerror, xstd = np.array([line.split() for line in lines], float).T
    data, recipe = table(name), pt.cart(min_samples_split=20, min_samples_leaf=7)
    found = pt.pruning_table(data, recipe, loss=loss, cv=np.arange(len(data)) % 10)
    size = len(cp)
    assert found.n_leaves[:size] == tuple(splits + 1)
    assert found.relative_losses[:size] == pytest.approx(relative)
    # rpart's last row stands for its cut-off of 0.01, where this path goes on.
    assert found.cps[: size - 1] == pytest.approx(cp[:-1])
    for ours, theirs in (found.errors, xerror[:-1]), (found.standard_errors, xstd[:-1]):
        assert ours[: size - 1][:5] == pytest.approx(theirs[:5])
        assert ours[: size - 1] == pytest.approx(theirs, abs=0.001)


@pytest.mark.parametrize(
    ("recipe", "options", "power"),
    [
        (pt.cart(), {"classes": 3, "weighted": True}, 0),
        (pt.cart(class_weight={"q": 5}), {}, 0),
        (pt.c45(), {}, 0),
        (pt.cart(max_depth=4), {"task": "regression", "weighted": True}, 2),
        (pt.cart(max_depth=4, criterion="absolute_error"), {"task": "regression"}, 1),
    ],
)
def test_errors_are_those_of_really_pruning_each_fold(recipe, options, power):
    data = sample(**options)
    found = pt.pruning_table(data, recipe, scoring=None if power else "accuracy", cv=3)
    whole = pt.grow(data, recipe)

    def error(tree, rows):
        predicted, weights = pt.predict(tree, rows), rows.weights
        if power:
            return np.abs(predicted - rows.y[0]) ** power @ weights
        truth = np.array(tree.classes)[rows.y[0].astype(int)]
        return (predicted != truth) @ (
            weights * np.where(truth == "q", 5 if recipe.class_weight else 1, 1)
        )

    alphas, totals = np.array(found.alphas), 0
    middles = np.append(1e99, np.sqrt(alphas[1:] * alphas[:-1])) / whole.root.summary.weight
    for train, test in folds_of(data, 3, 0):
        tree = pt.grow(data.take(train), recipe)
        subtrees = [pt.prune(tree, alpha=a * tree.root.summary.weight) for a in middles]
        totals += np.array([error(subtree, data.take(test)) for subtree in subtrees])
    assert found.errors == pytest.approx(totals / error(pt.truncate(whole, max_depth=0), data))


def test_the_choice_is_the_smallest_tree_within_one_standard_error():
    data = sample("regression", n=400)
    found = pt.pruning_table(data)
    best, chosen = found.choose(0), found.choose()
    limit = min(found.errors) + found.standard_errors[best]
    assert found.errors[best] == min(found.errors)
    assert found.errors[chosen] <= limit < min(found.errors[:chosen])
    assert found.tree == pt.prune(pt.grow(data), alpha=found.alpha)
    assert found.best_tree.n_leaves == found.n_leaves[best] > found.tree.n_leaves
    assert found.to_frame()["note"][chosen] == "chosen"


def test_one_class():
    found = pt.pruning_table(pt.dataset({"x": range(10)}, y=["a"] * 10))
    assert (found.n_leaves, found.errors) == ((1,), (0,))
