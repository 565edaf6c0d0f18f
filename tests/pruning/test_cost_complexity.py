import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import purtree as pt
from purtree.strategies import datasets
from purtree.strategies.tree_strategy import trees
from tests.pruning import oracle
from tests.tables import table

alphas = st.sampled_from([0, 0.25, 0.5, 1, 2, 3]) | st.floats(0.001, 200)
CLASS_LOSSES = ["gini", "entropy", "misclassification"]


def check_against_brute_force(tree, alpha, loss):
    def cost(each):
        return oracle.plain_loss(each, loss) + alpha * each.n_leaves

    pruned = pt.prune(tree, alpha=alpha, loss=loss)
    best, fewest = oracle.least(oracle.every_subtree(tree), cost)
    assert pruned in oracle.every_subtree(tree)
    assert pt.cost(pruned, alpha=alpha, loss=loss) == pytest.approx(best)
    assert pruned.n_leaves == fewest


@given(oracle.counted_trees(), alphas, st.sampled_from(CLASS_LOSSES))
def test_prune_gives_the_smallest_subtree_of_least_cost(tree, alpha, loss):
    check_against_brute_force(tree, alpha, tree.loss if tree.schema.task == "regression" else loss)


@given(datasets(min_rows=4, max_rows=10, extreme=False, max_levels=3), alphas, st.data())
def test_so_it_does_on_grown_trees(data, alpha, more):
    tree = pt.truncate(pt.grow(data, more.draw(oracle.recipes(data))), max_depth=3)
    check_against_brute_force(tree, alpha, tree.loss)


@given(oracle.counted_trees(max_leaves=20), alphas, alphas)
def test_prune_is_idempotent_and_nests(tree, one, other):
    low, high = sorted([one, other])
    larger, smaller = pt.prune(tree, alpha=low), pt.prune(tree, alpha=high)
    assert pt.prune(larger, alpha=low) is larger
    assert oracle.is_subtree(smaller.root, larger.root)
    assert pt.prune(larger, alpha=high) == smaller


def test_a_split_that_gains_nothing_stays_if_those_below_it_do():
    xor = pt.grow(pt.dataset({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, y=list("nyyn")))
    assert pt.prune(xor, alpha=0.6) is xor
    assert pt.prune(xor, alpha=2 / 3).n_leaves == 1


def test_unchanged_subtrees_are_shared():
    tree = pt.grow(pt.dataset({"x": range(40)}, y=list("a" * 10 + "b" * 10 + "c" * 19 + "d")))
    pruned = pt.prune(tree, alpha=2)
    assert pruned.n_leaves == 3
    assert pruned.root.children[0] is tree.root.children[0]


def test_the_cost_is_not_divided_by_the_number_of_rows():
    tree = pt.grow(table("watermelon-2.0"), pt.id3())
    assert pt.cost(tree, alpha=2) == 18
    root = pt.prune(tree, alpha=math.inf)
    assert pt.cost(root, alpha=2) == pytest.approx(17 * 0.9975025463691152 + 2)
    assert pt.cost(root, alpha=0, loss="gini") == pytest.approx(17 * 144 / 289)


def test_tiny_targets_prune_as_large_ones_do():
    for scale in (1, 1e-9):
        tree = pt.grow(pt.dataset({"x": range(4)}, y=[0.5 * scale] * 2 + [2.5 * scale] * 2))
        sizes = [pt.prune(tree, alpha=alpha * scale**2).n_leaves for alpha in (0, 3.99, 4)]
        assert sizes == [2, 2, 1]


@given(oracle.counted_trees(), alphas)
def test_the_working_replays_to_the_pruned_tree(tree, alpha):
    working, current = pt.pruning_working(tree, alpha=alpha), tree
    assert len(working.comparisons) == sum(bool(node.children) for node in pt.walk(tree.root))
    for step in working.comparisons:
        after = pt.collapse(current, step.path)
        assert step.before == pytest.approx(pt.cost(current, alpha=alpha), rel=1e-9, abs=1e-9)
        assert step.after == pytest.approx(pt.cost(after, alpha=alpha), rel=1e-9, abs=1e-9)
        assert (step.leaves_before, step.leaves_after) == (current.n_leaves, after.n_leaves)
        current = after if step.cut else current
    assert current == working.tree == pt.prune(tree, alpha=alpha)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": -1}, "alpha must be a number of 0 or more"),
        ({"alpha": math.nan}, "alpha must be"),
        ({"alpha": 1, "loss": "gimi"}, "Did you mean 'gini'"),
        ({"alpha": 1, "loss": "squared_error"}, "For classification"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(pt.PurtreeError, match=message):
        pt.prune(oracle.chain(2)[0], **options)


def test_evidence_that_is_not_there_is_refused_with_the_cure():
    with pytest.raises(pt.PurtreeError, match="refit"):
        pt.prune(pt.from_rules(oracle.POLICY), alpha=1)
    data = pt.dataset({"x": [1, 1, 1]}, y=[0.5, 1.5, 9.5])
    with pytest.raises(pt.PurtreeError, match="refit"):
        pt.cost(pt.grow(data), alpha=0, loss="absolute_error")
    assert pt.cost(pt.refit(pt.grow(data), data, loss="absolute_error"), alpha=0) == 9


def test_costs_rise_with_alpha_at_any_depth():
    tree, _ = oracle.chain(5000)
    assert pt.prune(tree, alpha=0.4) is tree
    assert pt.prune(tree, alpha=1).n_leaves == 1
    assert all(a < b for a, b in pairwise(pt.cost(tree, alpha=alpha) for alpha in range(3)))
    assert len(pt.pruning_working(tree, alpha=1).comparisons) == 5000


@given(trees(evidence=True, task="classification", max_targets=1), st.floats(0, 5))
def test_a_loss_of_ones_own_is_used_as_a_named_one_is(tree, alpha):
    def errors(counts):
        return counts.weight - max(counts.weights)

    named = {"loss": "misclassification"}
    assert pt.cost(tree, alpha=alpha, loss=errors) == pytest.approx(
        pt.cost(tree, alpha=alpha, **named)
    )
    assert pt.prune(tree, alpha=alpha, loss=errors) == pt.prune(tree, alpha=alpha, **named)
    assert pt.pruning_path(tree, loss=errors).n_leaves == pt.pruning_path(tree, **named).n_leaves


@given(trees(evidence=True, task="regression", max_targets=1, max_leaves=7), st.floats(0, 5))
def test_it_may_be_negative_and_may_rise_with_a_split(tree, alpha):
    def loss(moments):
        return -moments.weight * moments.centre / (1 + moments.spread)

    best = min(pt.cost(each, alpha=alpha, loss=loss) for each in oracle.every_subtree(tree))
    found = pt.prune(tree, alpha=alpha, loss=loss)
    assert pt.cost(found, alpha=alpha, loss=loss) == pytest.approx(best, abs=1e-7)
    assert pt.pruning_path(tree, loss=loss).tree_at(alpha) == found
    with pytest.raises(pt.PurtreeError, match="finite"):
        pt.prune(tree, alpha=alpha, loss=lambda _: math.nan)
