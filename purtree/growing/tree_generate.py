"""TreeGenerate (Zhou Zhihua, *Machine Learning*, chapter 4): the one way that a tree is grown."""

from purtree.growing.choose import Choose, Stop
from purtree.growing.sample import Sample
from purtree.model.nodes import Leaf, Node, Split
from purtree.model.schema import Schema
from purtree.model.tests import Multiway, Test
from purtree.support.arrays import Array
from purtree.support.recursion import Call


def tree_generate(d: Sample, attributes: Array, choose: Choose, schema: Schema) -> Call[Node]:
    """The tree for the rows D and the attributes A. `yield` makes the recursive call."""
    summary = d.summary
    # 1. If all of D has one class, return a leaf of that class.
    # 2. If no attribute in A divides D, return a leaf of D's majority class.
    # 3. Choose the best attribute.
    best = choose(d, attributes) if d.scale else Stop.PURE
    if isinstance(best, Stop):
        return Leaf(summary.outcome(schema.targets), summary)
    test, missing, subsets = best
    rest = without(attributes, test, schema)
    children: list[Node] = []
    # 4. For each branch: a leaf of D's majority class if D_v is empty, or else D_v's own tree.
    while subsets:
        d_v = subsets.pop(0)
        if d_v is None:
            children.append(Leaf(summary.outcome(schema.targets), summary.vacated()))
        else:
            children.append((yield tree_generate(d_v, rest, choose, schema)))
    return Split(test, tuple(children), summary, missing)


def without(attributes: Array, test: Test, schema: Schema) -> Array:
    """A without a. A column that was only cut in two stays in A."""
    if isinstance(test, Multiway):
        return attributes[attributes != schema.index(test.column)]  # type: ignore[no-any-return]
    return attributes
