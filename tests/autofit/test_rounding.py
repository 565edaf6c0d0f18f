from datetime import date, datetime

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import purtree as pt
from purtree.autofit.rounding import readable
from purtree.autofit.settling import settle

numbers = st.floats(allow_nan=False)


@given(numbers, numbers)
def test_a_threshold_parts_its_two_values(low, high):
    assume(low < high)
    assert low <= readable(low, high) < high


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0, 1, 0.5),
        (-1, 1.2, 0),
        (1.9, 3.3, 3),
        (1.9, 3.1, 2.5),
        (1619.71, 1621.25, 1620),
        (1.9, 3.9, 3),
        (0.001, 0.002, 0.0015),
        (1e-9, 5e-8, 3e-8),
        (1397.475, 1402.25, 1400),
        (1.0000000000000002, 1.0000000000000004, 1.0000000000000002),
    ],
)
def test_a_threshold_is_round_and_near_the_middle(low, high, expected):
    assert repr(float(readable(low, high))) == repr(float(expected))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([date(2024, 1, 1), date(2024, 1, 2)], date(2024, 1, 1)),
        ([date(2024, 1, 1), date(2024, 1, 9)], date(2024, 1, 5)),
        ([datetime(2024, 1, 1, 9, 17), datetime(2024, 1, 2, 19, 2)], datetime(2024, 1, 2)),
    ],
)
def test_times_are_round_too(values, expected):
    tree = pt.fit(pt.dataset({"t": values}, y=["a", "b"]))
    assert tree.schema["t"].value(tree.root.test.value) == expected


def test_branches_without_rows_go_and_a_test_of_gaps_says_so():
    data = pt.dataset({"x": [5, 6, None]}, y=list("aab"))
    inner = pt.Split(pt.Threshold("x", 3.3), (pt.Leaf("b"), pt.Leaf("a")), missing=0)
    tree = pt.Tree(data.schema, pt.Split(pt.Threshold("x", 9.0), (inner, pt.Leaf("b"))))
    expected = pt.Split(pt.IsMissing("x"), (pt.Leaf("a"), pt.Leaf("b")), missing=1)
    assert settle(tree.root, data, data, data.weights, 0) == expected
