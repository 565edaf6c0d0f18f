import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import purtree as pt
from tests.selection.samples import sample


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_impurity_importances_are_scikit_learns(criterion):
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(400, 4)).astype(np.float32), random.uniform(1, 2, 400)
    y, numeric = x @ [3, 2, 1, 0] + random.normal(size=400), criterion == "squared_error"
    y = y if numeric else y > 0
    options = {"criterion": criterion, "max_depth": 3}
    peer = (DecisionTreeRegressor if numeric else DecisionTreeClassifier)(**options)
    found = pt.importances(pt.grow(pt.dataset(x, y=y, weight=weights), pt.cart(**options)))
    assert list(found.values()) == pytest.approx(peer.fit(x, y, weights).feature_importances_)


def test_a_single_leaf_has_no_important_input():
    found = pt.importances(pt.grow(pt.dataset({"x": [1, 2]}, y=["a", "a"])))
    assert dict(found) == {"x": 0}
    assert "y" not in found


def test_shuffling_an_input_costs_what_it_should():
    x, z = np.random.default_rng(0).random((2, 4000))
    data = pt.dataset({"x": x, "z": z, "idle": x * 0}, y=(x > 0.5) & (z > 0.2))
    found = pt.permutation_importances(pt.grow(data), data)
    assert list(found.values()) == pytest.approx([0.8 * 0.5, 0.5 * 2 * 0.2 * 0.8, 0], abs=0.015)
    assert 0 < found.errors[0] < 0.01


def test_permutations_follow_the_seed_and_leave_the_data_alone():
    data = sample()
    tree = pt.grow(data)
    a, b, c = (pt.permutation_importances(tree, data, seed=seed) for seed in (1, 1, 2))
    assert a == b != c
    assert data == sample()
