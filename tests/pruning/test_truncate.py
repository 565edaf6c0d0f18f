import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import purtree as pt
from purtree.strategies import datasets
from tests.pruning import oracle


@given(datasets(min_rows=5), st.none() | st.integers(0, 4), st.integers(2, 8), st.data())
def test_truncating_equals_growing_with_the_limits(data, depth, rows, more):
    recipe, limits = (
        more.draw(oracle.recipes(data)),
        {"max_depth": depth, "min_samples_split": rows},
    )
    assert pt.truncate(pt.grow(data, recipe), **limits) == pt.grow(data, evolve(recipe, **limits))


@given(oracle.counted_trees(max_leaves=14))
def test_max_leaves_gives_the_best_subtree_that_is_small_enough(tree):
    subtrees = oracle.every_subtree(tree)
    for most in range(1, tree.n_leaves):
        allowed = [each for each in subtrees if each.n_leaves <= most]
        best, fewest = oracle.least(allowed, lambda each: oracle.plain_loss(each, tree.loss))
        found = pt.truncate(tree, max_leaves=most)
        assert found in allowed
        assert (pt.cost(found, alpha=0), found.n_leaves) == (pytest.approx(best), fewest)
    assert pt.truncate(tree, max_leaves=tree.n_leaves) is tree


def test_max_leaves_looks_past_a_split_that_gains_nothing():
    rows = [(0, a, b, "pq"[a ^ b]) for a in (0, 1) for b in (0, 1)] * 5
    rows += [(1, 0, 0, "r")] * 20 + [(1, 0, 1, "s"), (1, 1, 0, "t")]
    side, a, b, y = zip(*rows, strict=True)
    tree = pt.grow(pt.dataset({"side": side, "a": a, "b": b}, y=y))
    assert sorted(leaf.outcome for leaf in pt.truncate(tree, max_leaves=5).leaves) == list("ppqqr")


def test_depth_needs_no_row_counts_but_a_new_leaf_needs_evidence():
    policy = pt.from_rules(oracle.POLICY)
    assert pt.truncate(policy, max_depth=9) is policy
    with pytest.raises(pt.PurtreeError, match="refit"):
        pt.truncate(policy, max_depth=1)


@pytest.mark.parametrize(
    "options", [{"max_depth": -1}, {"max_leaves": 0}, {"max_leaves": 2.5}, {"min_samples_split": 1}]
)
def test_bad_limits_are_refused(options):
    with pytest.raises(pt.PurtreeError, match=next(iter(options))):
        pt.truncate(oracle.chain(2)[0], **options)


def test_any_depth():
    tree, _ = oracle.chain(5000)
    assert pt.truncate(tree, max_depth=4000).depth == 4000
    assert pt.truncate(tree, min_samples_split=1002).depth == 4000
    assert pt.truncate(tree, max_leaves=3000).n_leaves == 3000
