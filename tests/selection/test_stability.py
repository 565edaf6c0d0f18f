import numpy as np
import pytest

import purtree as pt
from tests.selection.samples import sample


def test_inputs_that_are_as_good_take_turns_at_the_root():
    a, b, idle = np.indices((2, 2, 100)).reshape(3, -1)
    found = pt.stability(pt.dataset({"a": a, "b": b, "idle": idle}, y=a & b), pt.cart(), repeats=40)
    assert 0.25 < found.roots["a"] < 0.75
    assert found.roots["a"] + found.roots["b"] == pytest.approx(1)
    assert found.columns == {"a": 1, "b": 1, "idle": 0}
    assert (found.agreement, set(found.n_leaves)) == (1, {3})
    assert sorted(found.to_frame()["input"]) == ["a", "b"]


def test_agreement_compares_each_refit_with_the_tree_from_all_rows():
    data, trees = sample(), []

    def learn(rows):
        assert rows.weights.sum() == len(data)
        trees.append(pt.grow(rows))
        return trees[-1]

    found = pt.stability(data, learn, repeats=4)
    whole, *refits = (pt.predict(tree, data) for tree in trees)
    assert found.agreements == pytest.approx([(each == whole).mean() for each in refits])
    assert found.agreement < 1


def test_numbers_agree_more_when_there_are_more_rows():
    few, many = (pt.stability(sample("regression", n=n), repeats=3) for n in (60, 1000))
    assert few.agreement < many.agreement < 1
