"""purtree inside scikit-learn, and scikit-learn's trees inside purtree."""

from purtree.sklearn.auto import AutoTreeClassifier, AutoTreeRegressor
from purtree.sklearn.convert import from_sklearn
from purtree.sklearn.estimators import TreeClassifier, TreeRegressor

__all__ = [
    "AutoTreeClassifier",
    "AutoTreeRegressor",
    "TreeClassifier",
    "TreeRegressor",
    "from_sklearn",
]
