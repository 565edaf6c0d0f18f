from functools import partial

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import purtree as pt
from purtree import strategies
from purtree.selection import tune as tuning
from tests.selection.samples import sample

LIMITS = {"max_depth": [0, 2, None], "min_samples_split": [2, 7]}


def slowly(recipe, setting, data):
    options = {name: value for name, value in setting.items() if "alpha" not in name}
    tree = pt.grow(data, evolve(recipe, **options))
    if "ccp_alpha" in setting:
        return pt.prune(tree, alpha=setting["ccp_alpha"] * tree.root.summary.weight)
    return pt.prune(tree, alpha=setting["alpha"]) if "alpha" in setting else tree


def check(data, recipe, grid, scoring=None):
    tuned = pt.tune(data, recipe, grid, scoring=scoring, cv=2)
    for setting, result in zip(tuned.settings, tuned.results, strict=True):
        learn = partial(slowly, recipe, setting)
        assert result == pt.cross_validate(data, learn, scoring=tuned.scoring, cv=2), setting
    best = min if tuned.scoring in ("brier", "log_loss", "rmse", "mae") else max
    assert tuned.score == pytest.approx(best(result.mean for result in tuned.results))
    assert tuned.tree == slowly(recipe, tuned.best, data)


@settings(max_examples=25)
@given(strategies.datasets(min_rows=6, extreme=False), st.sampled_from(["learn", "share", "blend"]))
def test_tune_equals_the_slow_way_on_any_data(data, missing):
    check(data, pt.cart(missing=missing), [LIMITS, LIMITS | {"alpha": [0, 0.5]}])


@pytest.mark.parametrize(
    ("recipe", "options"),
    [
        (pt.cart(), {}),
        (pt.cart(class_weight="balanced"), {"classes": 3, "weighted": True}),
        (pt.cart(monotonic={"a": 1}), {}),
        (pt.cart(criterion="entropy", penalty=1, min_impurity_decrease=0.01), {"targets": 2}),
        (pt.id3(), {"classes": 4}),
        (pt.c45(), {"classes": 3}),
        (pt.cart(), {"task": "regression", "targets": 2, "weighted": True}),
        (pt.cart(criterion="absolute_error", missing="share"), {"task": "regression"}),
    ],
)
def test_tune_equals_the_slow_way_for_each_recipe(recipe, options):
    grid = LIMITS | {"min_samples_leaf": [1, 3], "ccp_alpha": [0, 0.02]}
    check(sample(**options), recipe, grid)


def test_cuts_share_one_tree_on_each_fold(monkeypatch):
    recipes = []

    def grow(data, recipe, n_jobs):
        recipes.append(recipe)
        return pt.grow(data, recipe)

    monkeypatch.setattr(tuning, "grow", grow)
    grid = {"max_depth": [1, 3], "alpha": [0, 1, 2], "min_samples_leaf": [1, 2]}
    tuned = pt.tune(sample(), pt.cart(), grid, cv=5)
    assert [recipe.max_depth for recipe in recipes[:-1]] == [3] * 2 * 5
    assert len(tuned.to_frame()) == 12
    assert "The best 10 of 12" in repr(tuned)


def test_a_tie_goes_to_the_smaller_tree():
    data = pt.dataset({"x": [0, 1] * 20}, y=["a"] * 39 + ["b"])
    assert pt.tune(data, pt.cart(), {"max_depth": [1, 0]}, scoring="accuracy").best == {
        "max_depth": 0
    }


def test_a_very_deep_tree():
    data = pt.dataset({"x": range(3000)}, y=[x % 2 for x in range(3000)])
    folds = [(range(1, 3000), [0])]
    tuned = pt.tune(data, pt.cart(), {"max_depth": [None, 2000]}, cv=folds)
    assert [result.n_leaves for result in tuned.results] == [(2999,), (2001,)]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"max_dept": [1]}, "Did you mean 'max_depth'"),
        ({"max_depth": 3}, "list of values"),
        ({"max_depth": []}, "list of values"),
        ({"criterion": "gini"}, "list of values"),
        ({"max_depth": [-1]}, "max_depth must be"),
        ({"alpha": [-1]}, "alpha must be"),
        ({"alpha": [1], "ccp_alpha": [1]}, "not both"),
        ([], "must map"),
    ],
)
def test_a_bad_grid_is_refused(grid, cause):
    with pytest.raises(pt.PurtreeError, match=cause):
        pt.tune(sample(), pt.cart(), grid)


def test_a_learners_keyword_options_are_searched():
    def learn(rows, *, leaves, least=1):
        return pt.truncate(pt.grow(rows, pt.cart(min_samples_leaf=least)), max_leaves=leaves)

    data = sample()
    tuned = pt.tune(data, learn, {"leaves": [1, 4], "least": [2, 9]})
    assert tuned.results == tuple(
        pt.cross_validate(data, partial(learn, **s)) for s in tuned.settings
    )
    assert (tuned.best["leaves"], tuned.tree) == (4, learn(data, **tuned.best))
    with pytest.raises(pt.PurtreeError, match=r"no option 'alpha'.*leaves, least"):
        pt.tune(data, learn, {"alpha": [1]})


def test_fit_can_be_tuned():
    tuned = pt.tune(
        sample(), pt.fit, {"max_depth": [0, 2], "min_samples_leaf": [0.05]}, cv=2, n_jobs=1
    )
    assert tuned.tree == pt.fit(sample(), max_depth=2, min_samples_leaf=0.05)
