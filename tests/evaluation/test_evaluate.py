import numpy as np
import pytest
from attrs import astuple
from pytest import approx  # noqa: PT013
from sklearn import metrics

import purtree as pt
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
