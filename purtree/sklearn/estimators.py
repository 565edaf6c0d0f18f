"""CART behind scikit-learn's interface."""

# scikit-learn calls its inputs X.
# ruff: noqa: N803

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Bunch, check_random_state

import purtree as pt
from purtree.data.table import Table
from purtree.model.answers import outcome_type
from purtree.sklearn.inputs import read_inputs, read_training
from purtree.support.arrays import Array, Floats
from purtree.support.errors import PurtreeError, check_number

_CRITERIA: dict[str, Any] = {"log_loss": "entropy", "friedman_mse": "squared_error"}


class _Estimator(MultiOutputMixin, BaseEstimator):  # type: ignore[misc]
    tree_: pt.Tree

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow a tree, cut it to `max_leaf_nodes`, and prune it by `ccp_alpha`."""
        check_number("ccp_alpha", self.ccp_alpha, 0)
        if self.max_leaf_nodes is not None:
            check_number("max_leaf_nodes", self.max_leaf_nodes, 2, whole=True)
        data = read_training(self, X, y, sample_weight)
        tree = pt.grow(data, self._recipe(data), n_jobs=self.n_jobs)
        tree = pt.truncate(tree, max_leaves=self.max_leaf_nodes)
        if self.ccp_alpha:
            tree = pt.prune(tree, alpha=self.ccp_alpha * float(data.weights.sum()))
        self.tree_, self.n_outputs_ = tree, len(data.y)
        self._inputs = [column.name for column in data.schema.inputs]
        self._targets = data.schema.targets
        return self

    def _recipe(self, data: pt.Dataset) -> pt.Recipe:
        return pt.cart(
            criterion=_CRITERIA.get(self.criterion, self.criterion),
            max_depth=self.max_depth,
            min_samples_split=_rows(self.min_samples_split, len(data), least=2),
            min_samples_leaf=_rows(self.min_samples_leaf, len(data), least=1),
            min_weight_fraction_leaf=self.min_weight_fraction_leaf,
            min_impurity_decrease=self.min_impurity_decrease,
            max_features=self.max_features,
            seed=0 if self.max_features is None else _seed(self.random_state),
            monotonic=_directions(self.monotonic_cst, data.schema),
        )

    def predict(self, X: Any) -> Array:
        """The outcome for each row."""
        return pt.predict(self._fitted(), self._rows(X), n_jobs=self.n_jobs)

    def apply(self, X: Any) -> Array:
        """The index of each row's leaf among `tree_.leaves`."""
        return pt.apply(self._fitted(), self._rows(X), n_jobs=self.n_jobs)

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return self._fitted().depth

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return self._fitted().n_leaves

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """Each `ccp_alpha` at which the tree changes (`ccp_alphas`), and its `impurities` there."""
        tree = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight).tree_
        path, total = pt.pruning_path(tree), tree.root.summary.weight
        return Bunch(
            ccp_alphas=np.divide(path.alphas, total), impurities=np.divide(path.losses, total)
        )

    @property
    def feature_importances_(self) -> Floats:
        """Each input's share of the fall in impurity."""
        shares = pt.importances(self._fitted())
        return np.array([shares.get(name, 0.0) for name in self._inputs])

    def _fitted(self) -> pt.Tree:
        if not hasattr(self, "tree_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        if self.tree_.schema.targets is not self._targets:
            _check_replacement(self.tree_, self._targets)
        return self.tree_

    def _rows(self, X: Any) -> Table:
        return read_inputs(self, X, fitting=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """`DecisionTreeClassifier`, for tables with text and gaps. `tree_` is a purtree `Tree`.

    The options are scikit-learn's. `criterion` may also be "gain_ratio", and `monotonic_cst` a
    dict by column name. `random_state` seeds `max_features` alone: ties go to the first column.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"plan": ["a", "b", "b", "c"], "age": [30, None, 41, 52]})
    >>> model = TreeClassifier(max_depth=2).fit(X, ["stay", "go", "go", "stay"])
    >>> model.predict(X).tolist(), model.tree_.root.test.column
    (['stay', 'go', 'go', 'stay'], 'plan')
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        class_weight: Any = None,
        ccp_alpha: float = 0.0,
        monotonic_cst: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.class_weight = class_weight
        self.ccp_alpha = ccp_alpha
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow a tree, cut it to `max_leaf_nodes`, and prune it by `ccp_alpha`."""
        super().fit(X, y, sample_weight)
        given = np.asarray(y).dtype  # Gaps make objects of booleans and whole numbers.
        self._dtype = outcome_type(self._targets) if given.kind == "O" else given
        classes = [np.array(target.levels, self._dtype) for target in self.tree_.schema.targets]
        self.classes_ = classes[0] if len(classes) == 1 else classes
        self.n_classes_ = len(classes[0]) if len(classes) == 1 else list(map(len, classes))
        return self

    def predict(self, X: Any) -> Array:
        """The class of each row, in the type that `y` had."""
        return super().predict(X).astype(self._dtype, copy=False)

    def predict_proba(self, X: Any) -> Floats | list[Floats]:
        """Each row's probability of each of `classes_`; a list of those for several targets."""
        tree = self._fitted()
        found = pt.predict_proba(tree, self._rows(X), n_jobs=self.n_jobs)
        each = found if self.n_outputs_ > 1 else [found]
        shares = list(map(_in_order, each, tree.schema.targets, self._targets))
        return shares if self.n_outputs_ > 1 else shares[0]

    def predict_log_proba(self, X: Any) -> Floats | list[Floats]:
        """The logarithm of `predict_proba`."""
        shares = self.predict_proba(X)
        with np.errstate(divide="ignore"):
            return list(map(np.log, shares)) if isinstance(shares, list) else np.log(shares)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """`DecisionTreeRegressor`, for tables with text and gaps. See `TreeClassifier`.

    >>> TreeRegressor().fit([[1], [2], [3]], [1, 1, 4]).predict([[2.4], [2.6]])
    array([1., 4.])
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        monotonic_cst: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs


def _check_replacement(tree: pt.Tree, fitted: Sequence[pt.Column]) -> None:
    """Refuse a tree, assigned to `tree_`, whose answers are not of the kind that was fitted."""
    own, wanted = ([column.name for column in each] for each in (tree.schema.targets, fitted))
    if own != wanted and not len(own) == len(wanted) == 1:
        raise PurtreeError(f"tree_ predicts {own}, and the estimator was fitted for {wanted}.")
    for target, expected in zip(tree.schema.targets, fitted, strict=True):
        if target.kind != expected.kind or np.isnan(list(map(expected.code, target.levels))).any():
            gives, knows = (f"{each.levels or 'numbers'!s:.200}" for each in (target, expected))
            raise PurtreeError(f"tree_ gives {gives}, and the estimator was fitted for {knows}.")


def _in_order(shares: Floats, own: pt.Column, fitted: pt.Column) -> Floats:
    """A tree's probabilities in the order of `classes_`."""
    if own is fitted:
        return shares
    ordered = np.zeros((len(shares), len(fitted.levels)))
    ordered[:, list(map(fitted.place, own.levels))] = shares
    return ordered


def _seed(random_state: Any) -> int:
    return int(check_random_state(random_state or 0).randint(2**31 - 1))


def _rows(limit: Any, n_rows: int, *, least: int) -> Any:
    """A limit that is a float up to 1 is a share of the rows."""
    is_share = isinstance(limit, float | np.floating) and 0 < limit <= 1
    return max(least, math.ceil(limit * n_rows)) if is_share else limit


def _directions(constraints: Any, schema: pt.Schema) -> dict[str, int] | None:
    if constraints is None:
        return None
    if not isinstance(constraints, Mapping):
        names = [column.name for column in schema.inputs]
        if np.shape(constraints) != (len(names),):
            raise PurtreeError(f"monotonic_cst must have one of -1, 0, 1 for each of {names}.")
        constraints = dict(zip(names, np.asarray(constraints).tolist(), strict=True))
    return {name: sign for name, sign in constraints.items() if sign} or None
