import numpy as np
import pytest

import purtree as pt


def moments(values):
    return pt.Moments(float(len(values)), values.mean(), values.std(), len(values))


def test_pooled_moments_are_those_of_all_the_rows():
    values = np.random.default_rng(0).normal(1e6, 3, 50)
    pooled = moments(values[:7]) + moments(values[7:])
    assert (pooled.weight, pooled.rows) == (50, 50)
    assert (pooled.centre, pooled.spread) == pytest.approx((values.mean(), values.std()))


def test_an_empty_branch_borrows_its_parents_shares_and_adds_nothing():
    parent = pt.Counts((1.0, 3.0), 4)
    assert (parent.vacated().weight, parent.vacated().shares) == (0, (0.25, 0.75))
    assert sum([parent.vacated(), parent]) == parent


def test_a_level_leaf_takes_the_first_class():
    target = pt.Column("y", "category", ("b", "a"))
    assert pt.Counts((0.3, 0.1 + 0.2), 3).outcome([target]) == "b"
