import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics

import purtree as pt
from purtree import strategies


@given(strategies.datasets(min_rows=4, extreme=False))
def test_score_is_scikit_learns(data):
    tree = pt.grow(data.take(np.arange(0, len(data), 2)), pt.cart(max_depth=2))
    predicted = pt.predict(tree, data).reshape(len(data), -1)
    if data.schema.task == "regression":
        if np.ptp(data.y, axis=1).min() < 1e-6 * max(1, np.abs(data.y).max()):
            return
        expected = metrics.r2_score(data.y.T, predicted, sample_weight=data.weights)
    else:
        truth = [
            [t.value(c) for t, c in zip(data.schema.targets, row, strict=True)] for row in data.y.T
        ]
        right = [a == b for a, b in zip(predicted.tolist(), truth, strict=True)]
        expected = np.average(right, weights=data.weights)
    assert pt.score(tree, data) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("scale", [1e-170, 1e-9, 1e150])
def test_r_squared_has_no_scale(scale):
    tree = pt.Tree(pt.Schema([pt.Column("x")], [pt.Column("y")]), pt.Leaf(scale))
    assert pt.score(tree, {"x": [1, 2], "y": [scale, 3 * scale]}) == pytest.approx(-1)


def test_a_constant_target_scores_one_if_it_is_met_and_zero_otherwise():
    tree = pt.grow(pt.dataset({"x": range(100)}, y=[19.99] * 100))
    assert pt.score(tree, {"x": range(7), "y": [19.99] * 7}) == 1
    assert pt.score(tree, {"x": range(7), "y": [0.1] * 7}) == 0


def test_score_needs_only_the_tested_columns_and_counts_a_new_class_as_wrong():
    tree = pt.grow(pt.dataset({"x": [1, 2], "z": [0, 0], "y": ["b", "c"]}, target="y"))
    assert pt.score(tree, {"y": ["b", "c", "a", "c"], "x": [1, 2, 1, 2]}) == 0.75


def test_a_blending_tree_is_scored_by_its_blended_answer():
    x = ["p"] * 4 + ["q"] * 3 + ["r"] * 3
    tree = pt.grow(pt.dataset({"x": x}, y=list("aaaabbbbbb")), pt.c45())
    assert pt.score(tree, {"x": [None], "y": ["b"]}) == 1
    assert pt.score(pt.pin_missing(tree), {"x": [None], "y": ["b"]}) == 0
