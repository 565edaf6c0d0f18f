"""TreeGenerate (Zhou Zhihua, *Machine Learning*, chapter 4): the one way that a tree is grown."""

from collections.abc import Sequence

from purtree.growing.sample import Attributes, Choose, Sample, Stop
from purtree.model.column import Column
from purtree.model.nodes import Node, Split, leaf_for
from purtree.support.recursion import Call


def tree_generate(
    d: Sample, a: Attributes, choose: Choose, targets: Sequence[Column]
) -> Call[Node]:
    """The tree for the rows D and the attributes A. `yield` makes the recursive call."""
    if d.has_one_outcome:
        return leaf_for(d.summary, targets)
    if not a or d.rows_agree:
        return leaf_for(d.summary, targets)
    best = choose(d, a)
    if isinstance(best, Stop):
        return leaf_for(d.summary, targets)
    test, missing, subsets, _ = best
    rest = a - {test.column} if test.exhausts_column else a
    children: list[Node] = []
    for d_v in subsets:
        if d_v is None:
            children.append(leaf_for(d.summary.vacated(), targets))
        else:
            children.append((yield tree_generate(d_v, rest, choose, targets)))
    return Split(test, children, d.summary, missing)
