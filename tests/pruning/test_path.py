import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import purtree as pt
from purtree.model.rebuilding import cut_back
from purtree.pruning.path import cut_alphas
from tests.pruning import oracle
from tests.tables import shared, table


def check_path(tree, loss=None):
    path = pt.pruning_path(tree, loss=loss)
    assert path.alphas[0] == 0
    assert path.n_leaves[-1] == 1
    assert path[-1:] == [path[len(path) - 1]]
    for step in path:
        assert step.tree == pt.prune(tree, alpha=step.alpha, loss=loss)
        assert step.n_leaves == step.tree.n_leaves
        assert step.loss == pytest.approx(
            pt.cost(step.tree, alpha=0, loss=loss), rel=1e-9, abs=1e-9
        )
    for step, after in pairwise(path):
        assert step.alpha < after.alpha
        assert step.n_leaves > after.n_leaves
        just_before = after.alpha - (after.alpha - step.alpha) / 1000
        assert pt.prune(tree, alpha=just_before, loss=loss) == step.tree
    return path


@given(oracle.counted_trees(max_leaves=25))
def test_each_alpha_is_the_least_that_gives_its_tree(tree):
    check_path(tree)


@pytest.mark.parametrize("loss", ["gini", "entropy", "misclassification"])
def test_so_it_is_on_a_real_table(loss):
    assert len(check_path(pt.grow(table("credit-g")), loss)) > 8


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_so_it_is_for_numbers(criterion):
    assert len(check_path(pt.grow(table("cu-summary"), pt.cart(criterion=criterion)))) > 20


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_split_that_gains_nothing_gives_no_negative_alpha(task):
    y = [0, 0, 1, 1, 1] + [0] * 4 + [1] * 6
    tree = pt.grow(pt.dataset({"x": [0] * 5 + [1] * 10}, y=y, task=task))
    assert tree.n_leaves == 2
    assert check_path(tree).alphas == (0,)


@given(oracle.counted_trees(max_leaves=25), st.floats(0, 20))
def test_each_node_knows_the_alpha_that_cuts_it(tree, anywhere):
    for alpha in (anywhere, *pt.pruning_path(tree).alphas):
        assert cut_back(tree, cut_alphas(tree) <= alpha) == pt.prune(tree, alpha=alpha)


@pytest.mark.parametrize(("name", "loss"), [("kyphosis", "misclassification"), ("abalone", None)])
def test_rparts_tree_and_cp_table(name, loss):
    text = shared(f"reference/rpart/{name}.txt").read_text()
    grown = pt.grow(table(name), pt.cart(min_samples_split=20, min_samples_leaf=7))
    root = pt.pruning_path(grown, loss=loss).losses[-1]
    tree = pt.prune(grown, alpha=0.01 * root, loss=loss)

    printed = re.findall(
        r"^ +(\d+)\) (root|\w+)(?:[<>= ]+([\d.]+)|=\S+)? +(\d+) +([\d.]+) ", text, re.M
    )
    theirs = {int(number): rest for number, *rest in printed}
    waiting = [(1, tree.root)]
    while waiting:
        number, node = waiting.pop()
        *_, rows, own = theirs.pop(number)
        alone = pt.Tree(tree.schema, pt.Leaf(tree.leaves[0].outcome, node.summary))
        assert (node.summary.rows, pt.cost(alone, alpha=0, loss=loss)) == (
            int(rows),
            pytest.approx(float(own)),
        )
        if node.children:  # rpart puts its children in another order.
            column, value, size, _ = theirs[2 * number]
            assert node.test.column == column
            assert not value or node.test.value == float(value)
            children = sorted(node.children, key=lambda child: child.summary.rows != int(size))
            waiting += zip((2 * number, 2 * number + 1), children, strict=True)
    assert not theirs

    rows = re.findall(r"^\d+ (0\.\d+) +(\d+) ([\d.]+) ", text, re.M)
    ours = pt.pruning_path(tree, loss=loss).tables()[0].rows[::-1]
    found = [(max(cp, 0.01), leaves - 1, relative) for _, leaves, _, cp, relative in ours]
    np.testing.assert_allclose(found, np.array(rows, dtype=float), rtol=1e-8)


def test_the_gini_path_is_scikit_learns():
    trees = pytest.importorskip("sklearn.tree")
    random = np.random.default_rng(0)
    x = random.normal(size=(3000, 4)).astype(np.float32).astype(float)
    y = (x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=3000) > 0).astype(int)
    weights = random.uniform(0.5, 1.5, 3000)
    limits = {"min_samples_leaf": 20}
    peer = trees.DecisionTreeClassifier(random_state=1, **limits)
    theirs = peer.cost_complexity_pruning_path(x, y, weights)
    # Rounding makes it split some pure nodes, which it then cuts at an α of about 1e-17.
    first = (theirs.ccp_alphas < 1e-15).sum() - 1
    alphas, impurities = theirs.ccp_alphas[first:], theirs.impurities[first:]
    path = pt.pruning_path(pt.grow(pt.dataset(x, y=y, weight=weights), pt.cart(**limits)))
    assert len(path) > 50
    np.testing.assert_allclose(np.array(path.alphas) / weights.sum(), alphas, rtol=1e-6, atol=1e-15)
    np.testing.assert_allclose(np.array(path.losses) / weights.sum(), impurities)


def test_any_depth():
    tree, _ = oracle.chain(5000, (0, 0, 1))
    path = check_path(tree)
    assert (path.n_leaves[0], path.losses[0]) == (5001, 0)
    assert "relative loss" in repr(path)
