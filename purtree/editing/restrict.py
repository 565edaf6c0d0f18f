"""The tree for one sub-population."""

from purtree.editing.branches import drop_unreachable
from purtree.model.regions import Region
from purtree.model.solver import reachable
from purtree.model.tree import Tree, check_tree
from purtree.rules.load import read_fragment
from purtree.support.errors import PurtreeError


def restrict(tree: Tree, condition: str) -> Tree:
    """The tree for the rows that meet a condition, which is in the rule language.

    It gives those rows the same answers, and has no branch that they cannot take. A rule keeps
    all of its training counts, until `refit` counts those rows alone.

    >>> tree = pt.grow(pt.dataset({"x": range(6)}, y=list("aaabba")))
    >>> tree.n_leaves, restrict(tree, "x >= 3").n_leaves
    (3, 2)
    """
    check_tree(tree)
    region = Region(tree.schema).meeting(read_fragment(condition, "condition", tree.schema))
    if not any(reachable([region])):
        raise PurtreeError(f"No row meets the condition {condition!r}.")
    return drop_unreachable(tree, region, keep_blends=True)
