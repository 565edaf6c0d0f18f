"""`prove`: a claim about every row that meets a condition."""

import math
from collections.abc import Collection
from typing import Any

from purtree.comparing.counterexample import Proof, try_claim
from purtree.model.checks import checked_claim
from purtree.model.claims import Claim
from purtree.model.domains import between, cut
from purtree.model.summaries import Outcome
from purtree.model.tree import Tree, check_tree
from purtree.model.values import Value
from purtree.rules.load import read_fragment
from purtree.support.errors import PurtreeError, check_number


def prove(
    tree: Tree,
    condition: str,
    *,
    gives: Outcome | Collection[Outcome] | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    label: Value | None = None,
) -> Proof:
    """Prove what a tree gives for every row that meets a condition, or find a row that it does not.

    Args:
        condition: in the rule language.
        gives: an outcome, or a set or a list of them.
        at_least, at_most: bounds on a number or, for classes, on the probability of the event.
        label: the class whose probability is bounded, in place of the event.

    >>> tree = pt.grow(pt.dataset({"age": [9, 15, 21, 40]}, y=["no", "no", "yes", "yes"]))
    >>> bool(prove(tree, "age < 18", gives="no")), prove(tree, "age < 20", gives="no").row
    (True, {'age': 19.0})
    """
    check_tree(tree)
    rows, target = read_fragment(condition, "condition", tree.schema), tree.schema.targets[0]
    if (gives is None) == (at_least is None and at_most is None):
        raise PurtreeError("Say what is claimed: either gives=, or at_least= or at_most=.")
    if gives is not None:
        several: Any = gives if isinstance(gives, set | frozenset | list) else [gives]
        return try_claim(tree, checked_claim(Claim(rows, tuple(several), label=label), tree.schema))
    low, high = (
        -math.inf if at_least is None else at_least,
        math.inf if at_most is None else at_most,
    )
    check_number("at_least", low, -math.inf)
    check_number("at_most", high, low)
    if label is None and target.categorical:
        label = target.meant_event("A bound on a probability")
    bounds = between(cut(float(low), strict=True), cut(float(high), strict=False))
    return try_claim(tree, checked_claim(Claim(rows, bounds=bounds, label=label), tree.schema))
