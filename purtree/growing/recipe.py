"""How to grow a tree. ID3, C4.5 and CART are three settings of one record."""

import math
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, get_args

from attrs import field, fields_dict, frozen

from purtree.model.schema import Value
from purtree.support.errors import PurtreeError, check_choice, check_number, suggest

Criterion: TypeAlias = Literal["gini", "entropy", "gain_ratio", "squared_error", "absolute_error"]

_CRITERIA = (None, *get_args(Criterion))


def _pairs(value: Any) -> Any:
    return tuple(value.items()) if isinstance(value, Mapping) else value


@frozen(kw_only=True)
class Recipe:
    """The options of `grow`. Start from `id3`, `c45` or `cart`.

    Attributes:
        criterion: "gini", "entropy" (information gain), "gain_ratio" (among the columns of at
            least average gain), "squared_error" or "absolute_error". None is Gini for classes
            and squared error for numbers.
        categorical: "subset" cuts a column's categories in two; "multiway" gives each a branch.
        missing: "learn" sends rows without a value down the branch that suits them. "share"
            divides them among the branches by weight, and scores down the heaviest branch.
            "blend" shares them in scoring too.
        max_depth: the most tests on a path.
        min_samples_split: the fewest rows in a node that is split.
        min_samples_leaf: the fewest rows in a branch that has any.
        min_weight_fraction_leaf: the least share of the training weight in such a branch.
        min_impurity_decrease: the least that a split must lower the impurity of the whole tree,
            for each unit of training weight.
        class_weight: "balanced", or a factor for each class.
        monotonic: +1 or -1 for each input with which the outcome may only rise, or only fall.
        penalty: under entropy or gain ratio, the share of a test's description length, in bits,
            that is taken from its gain. A column with many values then cannot win by chance.
        quinlan: count as C4.5 release 8 does, with its limits on weights, its absolute
            tolerances, thresholds that occur in the data, and collapsing.
    """

    criterion: Criterion | None = None
    categorical: Literal["subset", "multiway"] = "subset"
    missing: Literal["learn", "share", "blend"] = "learn"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    class_weight: Literal["balanced"] | tuple[tuple[Value, float], ...] | None = field(
        default=None, converter=_pairs
    )
    monotonic: tuple[tuple[str, int], ...] | None = field(default=None, converter=_pairs)
    penalty: float = 0.0
    quinlan: bool = False

    def __attrs_post_init__(self) -> None:
        check_choice("criterion", self.criterion, _CRITERIA)
        check_choice("categorical", self.categorical, ("subset", "multiway"))
        check_choice("missing", self.missing, ("learn", "share", "blend"))
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, 0, whole=True)
        check_number("min_samples_split", self.min_samples_split, 2, whole=True)
        check_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        check_number("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0)
        check_number("min_impurity_decrease", self.min_impurity_decrease, 0)
        check_number("penalty", self.penalty, 0)
        if self.penalty and self.criterion not in ("entropy", "gain_ratio"):
            raise PurtreeError("penalty is in bits: it needs the criterion entropy or gain_ratio.")
        for column, direction in self.monotonic or ():
            check_choice(f"monotonic[{column!r}]", direction, (1, -1))
        if not isinstance(self.class_weight, tuple):
            check_choice(
                "class_weight, unless it is a dict,", self.class_weight, (None, "balanced")
            )
            return
        for label, factor in self.class_weight:
            check_number(f"class_weight[{label!r}]", factor, 0)
            if math.isinf(factor):
                raise PurtreeError(f"class_weight[{label!r}] must be finite.")


def cart(**options: Any) -> Recipe:
    """CART: binary splits by Gini or squared error, with a learned branch for missing values.

    >>> cart(max_depth=3).max_depth
    3
    """
    return _preset(options)


def id3(**options: Any) -> Recipe:
    """ID3: information gain, a branch for each category, and missing values shared by weight."""
    return _preset(options, criterion="entropy", categorical="multiway", missing="share")


def c45(**options: Any) -> Recipe:
    """C4.5 release 8 before pruning, as J48 grows it. `min_samples_leaf` is Quinlan's M."""
    return _preset(
        options,
        criterion="gain_ratio",
        categorical="multiway",
        missing="blend",
        min_samples_leaf=2,
        quinlan=True,
    )


def _preset(options: Mapping[str, Any], **preset: Any) -> Recipe:
    known = fields_dict(Recipe)
    for name in options.keys() - known.keys():
        raise TypeError(f"A recipe has no option {name!r}.{suggest(name, known)}")
    return Recipe(**{**preset, **options})
