"""Memory stays in step with the size of a tree, whatever its depth and its number of codes."""

import tracemalloc

import numpy as np
import pytest

import purtree as pt
from tests.pruning.oracle import chain

MEGABYTE = 2**20


def peak(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_scoring_a_tree_on_columns_of_many_codes():
    rng = np.random.default_rng(0)
    table = {name: rng.integers(0, 1500, 6000) for name in "ab"}
    tree = pt.grow(pt.dataset(table, y=rng.normal(size=6000), categorical=["a", "b"]))
    row = {name: int(codes[0]) for name, codes in table.items()}
    pt.predict(pt.truncate(tree, max_depth=1), [row])  # Loading the kernel is not counted.
    assert tree.n_leaves > 5000
    assert peak(lambda: pt.predict_one(tree, row)) < MEGABYTE
    assert peak(lambda: pt.predict(tree, [row])) < 15 * MEGABYTE


@pytest.mark.parametrize(
    "step",
    [
        pt.prune_reduced_error,
        lambda tree, rows: pt.prune_pessimistic(tree, rows, confidence=0.5),
        pt.refit,
        lambda tree, rows: pt.diff(tree, pt.truncate(tree, max_depth=tree.depth - 1), rows),
    ],
    ids=["reduced error", "pessimistic", "refit", "diff"],
)
def test_four_times_the_depth_takes_about_four_times_the_memory(step):
    step(*chain(2))
    shallow, deep = chain(500), chain(2000)
    assert peak(lambda: step(*deep)) < 6 * peak(lambda: step(*shallow))
