import numpy as np
import pandas as pd
import pytest
from attrs import astuple, evolve
from pytest import approx  # noqa: PT013
from scipy import stats
from sklearn import metrics

import purtree as pt
from tests.audit.loans import loans
from tests.audit.loans import tree as rare_tree
from tests.selection.samples import sample


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("recipe", [pt.cart(max_depth=1), pt.cart(), pt.c45()])
def test_measures_of_classes_are_scikit_learns(recipe, classes, weighted):
    train, test = pt.holdout(sample(classes=classes, weighted=weighted), test_size=0.5)
    tree = pt.grow(train, recipe)
    found, chances = pt.evaluate(tree, test), pt.predict_proba(tree, test)
    truth = np.array(tree.classes)[test.y[0].astype(int)]
    pair, options = (truth, pt.predict(tree, test).astype(str)), {"sample_weight": test.weights}

    def measures(average):
        return metrics.precision_recall_fscore_support(
            *pair, average=average, zero_division=0, **options
        )

    assert found.accuracy == approx(metrics.accuracy_score(*pair, **options))
    assert found.accuracy == approx(pt.score(tree, test))
    assert np.allclose(found.confusion, metrics.confusion_matrix(*pair, **options))
    assert np.allclose([found.precision, found.recall, found.f1, found.support], measures(None))
    assert astuple(found.macro) == approx(measures("macro")[:3])
    assert astuple(found.weighted) == approx(measures("weighted")[:3])
    assert found.log_loss == approx(metrics.log_loss(truth, chances, **options))
    ranking = chances[:, 1] if classes == 2 else chances
    assert found.auc == approx(metrics.roc_auc_score(truth, ranking, multi_class="ovr", **options))


@pytest.mark.parametrize("weighted", [False, True])
def test_measures_of_numbers_are_scikit_learns(weighted):
    train, test = pt.holdout(sample("regression", targets=2, weighted=weighted))
    tree = pt.grow(train, pt.cart(max_depth=3))
    found = pt.evaluate(tree, test)
    for part, *pair in zip(found.parts, test.y, pt.predict(tree, test).T, strict=True):
        options = {"sample_weight": test.weights}
        assert part.rmse == approx(metrics.root_mean_squared_error(*pair, **options))
        assert part.mae == approx(metrics.mean_absolute_error(*pair, **options))
        assert part.r2 == approx(metrics.r2_score(*pair, **options))
    assert found.score == pt.score(tree, test)
    assert list(found.to_frame()["target"]) == ["y0", "y1"]


def test_several_targets_of_classes_each_get_their_tables():
    data = sample(targets=2)
    found = pt.evaluate(pt.grow(data, pt.cart(max_depth=2)), data)
    assert list(found.to_frame()["accuracy"]) == [part.accuracy for part in found.parts]
    assert found.score <= min(part.accuracy for part in found.parts)
    assert repr(found).count("macro average") == 2


def test_classes_that_are_new_or_absent():
    tree = pt.grow(pt.dataset({"x": [1, 2, 3]}, y=list("abc")))
    found = pt.evaluate(tree, {"x": [1, 1], "y": ["a", "z"]})
    assert found.classes == ("a", "b", "c", "z")
    assert found.confusion[3] == (1, 0, 0, 0)
    assert found.macro.recall == 0.5
    assert pt.evaluate(tree, {"x": [1], "y": ["a"]}).auc is None


def test_a_class_name_is_text_in_html():
    data = pt.dataset({"x": [1, 2]}, y=["</table>", "b"])
    assert "&lt;/table&gt;" in pt.evaluate(pt.grow(data), data)._repr_html_()


@pytest.mark.parametrize("recipe", [pt.cart(max_depth=3), pt.c45()])
def test_measures_of_rates_are_scikit_learns_and_scipys(recipe):
    train, test = pt.holdout(sample(), test_size=0.5)
    copies, tree = np.random.default_rng(0).integers(1, 4, len(test)), pt.grow(train, recipe)
    found, at = pt.evaluate(tree, test.reweighted(copies)), tree.classes.index(tree.event)
    chances = pt.predict_proba(tree, test)[:, at].repeat(copies)
    hits = (test.y[0] == at).repeat(copies)
    assert found.ks == approx(stats.ks_2samp(chances[hits], chances[~hits]).statistic)
    assert found.gini == approx(stats.somersd(hits, chances).statistic)
    assert found.brier == approx(metrics.brier_score_loss(hits, chances))
    assert (found.support[at], found.expected[at]) == approx((hits.sum(), chances.sum()))


def test_each_group_is_measured_as_if_it_were_alone():
    rows = loans(900).assign(w=np.arange(900) % 3, region=[*"nsew", None] * 180)
    rows.loc[:9, "loan"] = None
    counted = evolve(rare_tree(), schema=evolve(rare_tree().schema, weight="w"))
    counted = pt.redecide(counted, cutoff=0.1)
    with pytest.warns(pt.PurtreeWarning, match="no target"):
        found = pt.evaluate(counted, rows, by="region")
    known = rows[10:]
    assert list(found) == [*"ensw", None]
    assert found["e"] == pt.evaluate(counted, known[known["region"] == "e"])
    assert found[None] == pt.evaluate(counted, known[known["region"].isna()])
    line, own = found.to_frame().iloc[1], known[known["region"] == "n"]
    given, bad = pt.predict(counted, own) == "bad", own["loan"] == "bad"
    assert line["gives bad"] == approx(np.average(given, weights=own["w"]))
    assert line["FPR"] == approx(np.average(given[~bad], weights=own["w"][~bad]))
    assert line["TPR"] == approx(metrics.recall_score(bad, given, sample_weight=own["w"]))


@pytest.mark.parametrize("period", ["day", "month", "quarter", "year"])
def test_dates_are_grouped_in_periods(period):
    days = pd.Series([*pd.date_range("1969-11-20", periods=199, freq="3D"), pd.NaT])
    found = pt.evaluate(rare_tree(), loans(200), by=days, period=period)
    counts = days.dt.to_period(period[0].upper()).value_counts().sort_index()
    expected = {str(name).replace("Q", "-Q"): n for name, n in counts.items()} | {None: 1}
    assert [(name, each.rows) for name, each in found.items()] == list(expected.items())


def test_groups_of_several_numbers_and_of_a_dataset():
    data = sample("regression", targets=2)
    tree = pt.grow(data, pt.cart(max_depth=2, missing="blend"))
    found = pt.evaluate(tree, data, by="colour")
    assert found["blue"] == pt.evaluate(tree, data.take(data.x[2] == 0))
    assert found.to_frame()["target"].tolist() == ["y0", "y1"] * 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "hom"}, "Did you mean 'home'"),
        ({"by": [1, 2]}, "2 values for 10001 rows"),
        ({"by": "home", "period": "month"}, "needs dates"),
        ({"period": "month"}, "by="),
        ({"by": "score"}, "too many"),
    ],
)
def test_bad_groups_are_refused(options, cause):
    with pytest.raises(pt.PurtreeError, match=cause):
        pt.evaluate(rare_tree(), loans(10_001), **options)
