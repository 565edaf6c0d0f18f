import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold

import purtree as pt
from purtree.evaluation.folds import folds_of
from tests.selection.samples import sample


def numbered(y):
    return pt.dataset({"row": range(len(y))}, y=y)


@given(st.lists(st.sampled_from("abc"), min_size=10), st.floats(0.05, 0.9), st.integers(0, 9))
def test_holdout_parts_the_rows_with_each_class_in_proportion(y, share, seed):
    data = numbered(y)
    train, test = pt.holdout(data, test_size=share, seed=seed)
    assert sorted([*train.x[0], *test.x[0]]) == list(range(len(y)))
    assert -1e-6 < len(test) - share * len(y) < 1
    for code in np.unique(data.y):
        assert abs((test.y == code).sum() - (data.y == code).mean() * len(test)) < 1 + 1e-9


@pytest.mark.parametrize(("size", "rows"), [(0.07, 7), (0.25, 25), (13, 13), (0.001, 1)])
def test_the_size_of_a_holdout(size, rows):
    assert len(pt.holdout(sample(n=100), test_size=size)[1]) == rows


@pytest.mark.parametrize("size", [0, 1.0, 1.5, -1, 120, "half", None, float("nan")])
def test_a_senseless_size_is_refused(size):
    with pytest.raises(pt.PurtreeError, match=r"test_size|Holding out"):
        pt.holdout(sample(), test_size=size)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_holdouts_follow_the_seed_and_any_row_can_be_held_out(task):
    data = sample(task, n=30)
    assert pt.holdout(data, seed=1) == pt.holdout(data, seed=1) != pt.holdout(data, seed=2)
    held = np.concatenate([test for _, test in pt.holdout_folds(data, repeats=200)])
    assert np.bincount(held, minlength=30).min() > 20


@given(st.lists(st.sampled_from("abc"), min_size=6), st.integers(2, 6))
def test_folds_test_each_row_once_with_each_class_spread_evenly(y, k):
    data = numbered(y)
    folds = folds_of(data, k, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in folds)
    counts = [np.bincount(data.y[0, test].astype(int), minlength=3) for _, test in folds]
    assert np.ptp(counts, axis=0).max() <= 1


@given(st.lists(st.integers(0, 9), min_size=1).filter(lambda values: len(set(values)) > 3))
def test_groups_stay_together_and_time_runs_forward(values):
    values = np.array(values)
    for train, test in pt.group_folds(values, 3):
        assert len(test)
        assert not set(values[train]) & set(values[test])
    for train, test in pt.time_folds(values.astype("datetime64[D]"), 3):
        assert values[train].max() < values[test].min()


def test_the_users_own_folds():
    data = numbered(list("abab"))

    def tested(cv):
        return [test.tolist() for _, test in folds_of(data, cv, 0)]

    assert tested(["x", "y", "y", "x"]) == [[0, 3], [1, 2]]
    assert tested(KFold(2).split(range(4))) == [[0, 1], [2, 3]]
    assert tested([([True, True, False, False], [False, False, False, True])]) == [[3]]


@pytest.mark.parametrize(
    ("cv", "cause"),
    [
        (1, "2 or more"),
        (5, "5 folds need 5 rows"),
        ([0, 1], "for 2 rows"),
        ([0, 0, 0, 0], "some training rows"),
        ([0, 1, None, 1], "none missing"),
        ([([0, 1], [4])], "not among the 4"),
        ([([0, 1], [1, 2])], "also trains on"),
        (KFold(2), "splitter.split"),
    ],
)
def test_unsound_folds_are_refused(cv, cause):
    with pytest.raises(pt.PurtreeError, match=cause):
        folds_of(numbered(list("abab")), cv, 0)


def test_times_in_text_and_tables_without_a_target_are_refused():
    with pytest.raises(pt.DataError, match="text does not sort"):
        pt.time_folds(["1/2/2020", "10/1/2020", "2/1/2020"], 2)
    with pytest.raises(pt.PurtreeError, match="Expected a Dataset"):
        pt.holdout({"x": [1, 2]})
