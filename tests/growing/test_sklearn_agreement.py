"""On numbers without ties or float32 effects, `cart` divides rows as scikit-learn does."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import purtree as pt

LIMITS = [
    {"max_depth": 4, "min_samples_leaf": 25},
    {"min_samples_split": 120, "min_samples_leaf": 30},
    {"min_impurity_decrease": 0.004, "min_samples_leaf": 20},
    {"min_weight_fraction_leaf": 0.04},
]


def groups(leaves):
    return {frozenset(np.flatnonzero(leaves == leaf)) for leaf in set(leaves)}


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("targets", [1, 2])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("criterion", "classes"),
    [
        ("gini", 2),
        ("gini", 5),
        ("entropy", 2),
        ("entropy", 5),
        ("squared_error", 0),
        ("absolute_error", 0),
        ("poisson", 0),
    ],
)
def test_same_partitions(criterion, classes, weighted, targets, limits):
    rng = np.random.default_rng(3)
    x = rng.permuted(np.tile(np.arange(800.0), (4, 1)), axis=1).T / 256
    y = x @ rng.normal(size=(4, targets)) + 1.5 * rng.normal(size=(800, targets))
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    y = rng.poisson(np.exp(y / 3)).squeeze() * 1.0 if criterion == "poisson" else y.squeeze()
    weights = rng.uniform(0.5, 2, 800) if weighted else None
    learner = DecisionTreeClassifier if classes else DecisionTreeRegressor
    peer = learner(criterion=criterion, random_state=0, **limits).fit(x, y, sample_weight=weights)
    tree = pt.grow(
        pt.dataset(x, y=y, weight=weights, task="classification" if classes else "regression"),
        pt.cart(criterion=criterion, **limits),
    )
    assert tree.n_leaves > 2
    same = agreeing_rows(tree, peer.tree_, x)
    if criterion == "absolute_error":  # Where the two part at a tie, start both again below it.
        assert sorted(agreeing_again(x, y, weights, limits, np.arange(800), 0)) == list(range(800))
    else:
        assert len(same) >= (800 if criterion == "squared_error" else 600)
    assert pt.predict(tree, x)[same] == pytest.approx(peer.predict(x)[same])


def agreeing_again(x, y, weights, limits, rows, depth):
    """The rows whose every split lowers the absolute error as much as scikit-learn's best does."""
    weight = np.ones(len(x)) if weights is None else weights
    times = weight.sum() / weight[rows].sum()
    shares = ("min_impurity_decrease", "min_weight_fraction_leaf")
    own = {name: value * times if name in shares else value for name, value in limits.items()}
    if depth == limits.get("max_depth") or own.get("min_weight_fraction_leaf", 0) > 0.5:
        return rows.tolist()
    own |= {"criterion": "absolute_error", "max_depth": 1}
    peer = DecisionTreeRegressor(random_state=0, **own).fit(x[rows], y[rows], weight[rows])
    tree = pt.grow(pt.dataset(x[rows], y=y[rows], weight=weight[rows]), pt.cart(**own))
    agreeing_rows(tree, peer.tree_, x[rows])
    if tree.n_leaves == 1:
        assert pt.predict(tree, x[rows]) == pytest.approx(peer.predict(x[rows]))
        return rows.tolist()
    sides = (rows[pt.apply(tree, x[rows]) == side] for side in (0, 1))
    return [row for side in sides for row in agreeing_again(x, y, weights, limits, side, depth + 1)]


def agreeing_rows(tree, peer, x):
    """The rows that take the same path in both trees. Paths may part only where two splits tie.

    Small nodes of classes sometimes tie, and under absolute error any node may. scikit-learn
    breaks a tie at random.
    """
    same, stack = [], [(tree.root, 0, np.arange(len(x)))]
    while stack:
        node, i, rows = stack.pop()
        # Rounding can make scikit-learn split a node that is pure.
        assert isinstance(node, pt.Leaf) == (peer.feature[i] < 0 or peer.impurity[i] < 1e-12)
        if isinstance(node, pt.Leaf):
            same += rows.tolist()
            continue
        theirs = [peer.children_left[i], peer.children_right[i]]
        assert sum(tree.criterion.total(child.summary) for child in node.children) == pytest.approx(
            peer.impurity[theirs] @ peer.weighted_n_node_samples[theirs], rel=1e-9
        )
        left = x[rows, tree.schema.index(node.test.column)] <= node.test.value
        if (left == (x[rows, peer.feature[i]] <= peer.threshold[i])).all():
            stack += zip(node.children, theirs, [rows[left], rows[~left]], strict=True)
    return same


@pytest.mark.parametrize("class_weight", ["balanced", {0: 1.0, 1: 3.5}])
def test_same_partitions_with_class_weights_and_gaps(class_weight):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 3)).astype(np.float32).astype(float)
    y = (x.sum(axis=1) + 2 * rng.normal(size=2000) > 2).astype(int)
    x[rng.random(x.shape) < 0.1] = np.nan
    options = {"class_weight": class_weight, "max_depth": 3, "min_samples_leaf": 40}
    peer = DecisionTreeClassifier(random_state=0, **options).fit(x, y)
    tree = pt.grow(pt.dataset(x, y=y), pt.cart(**options))
    assert groups(pt.apply(tree, x)) == groups(peer.apply(x))
    assert pt.predict_proba(tree, x) == pytest.approx(peer.predict_proba(x))
