"""Two trees compared by meaning: the regions in which they give different outcomes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from purtree.comparing.alignment import divider, joint_schema, recode
from purtree.comparing.changes import Diff
from purtree.data.encoding import encode
from purtree.model.nodes import Leaf, descend
from purtree.model.overlaps import Divide, overlaps
from purtree.model.regions import Region
from purtree.model.schema import Schema
from purtree.model.solver import Solver
from purtree.model.tree import Tree, check_tree
from purtree.model.values import typed
from purtree.prediction.find_leaves import Codes, find_ends
from purtree.support.arrays import Floats, Ints


def diff(a: Tree, b: Tree, data: Any = None) -> Diff:
    """The regions in which `a` and `b` give different outcomes; false when there are none.

    The schemas may differ: columns are matched by name, and a category that only one tree knows
    is a missing value to the other, as it is in scoring. Given `data`, each region's rows are
    counted. A row that a tree blends, or refuses for a `required` input, lies in no region.

    >>> old, new = (pt.grow(pt.dataset({"x": [0, top]}, y=["no", "yes"])) for top in (2, 6))
    >>> diff(old, new)[0]
    if 1 < x <= 3 then yes -> no
    >>> {"x": 2} in diff(old, new), bool(diff(old, old))
    (True, False)
    """
    check_tree(a)
    check_tree(b)
    schema = joint_schema(a, b)
    divide_a, divide_b = divider(a, schema), divider(b, schema)
    regions = _leaf_regions(a, divide_a, schema), _leaf_regions(b, divide_b, schema)
    numbers: dict[object, int] = {}
    before, after = (
        np.array([numbers.setdefault(typed(leaf.outcome), len(numbers)) for leaf in tree.leaves])
        for tree in (a, b)
    )
    met = overlaps(regions[1], a.root, divide_a)
    unlike = [others[after[others] != own] for own, others in zip(before, met, strict=True)]
    firsts = np.arange(a.n_leaves).repeat([len(others) for others in unlike])
    pairs = np.column_stack([firsts, np.concatenate(unlike)])
    if a.table.has_lists or b.table.has_lists:
        solver = Solver([*regions[0], *regions[1]])
        pairs = pairs[
            np.array(
                [solver.has_row(regions[0][i], regions[1][j]) for i, j in pairs.tolist()], bool
            )
        ]
    notes, counts = list(_notes(a, b)), None
    if data is not None:
        codes = encode(schema.inputs, data)
        ends = _ends(a, schema, codes), _ends(b, schema, codes)
        counts = _count(pairs, *ends, b.n_leaves)
        order = np.argsort(-counts, kind="stable")
        pairs, counts = pairs[order], counts[order]
        if blended := int((np.minimum(*ends) < 0).sum()):
            notes.append(f"That leaves out {blended:,} of the {codes.shape[1]:,} rows.")
    return Diff(tuple(notes), (a, b), regions, pairs, counts)


def _leaf_regions(tree: Tree, divide: Divide, schema: Schema) -> list[Region]:
    reached = descend(tree.root, Region(schema), divide)
    return [region for node, region in reached if isinstance(node, Leaf)]


def _notes(a: Tree, b: Tree) -> Iterator[str]:
    first, second = (", ".join(repr(each.name) for each in t.schema.targets) for t in (a, b))
    if first != second:
        yield f"The first tree predicts {first}, and the second {second}."
    for which, tree, other in (("first", a, b), ("second", b, a)):
        for column in tree.table.tested:
            if column.required and column not in other.table.tested:
                name = column.name
                yield f"The {which} tree requires {name!r}: rows that it refuses are not compared."
    if a.blends or b.blends:
        yield "Rows with missing values are not compared where a tree blends its branches for them."


def _ends(tree: Tree, joint: Schema, codes: Floats) -> Ints:
    """The leaf that each row of the joint columns' codes reaches, or -1 if it is blended."""
    own = [
        recode(column, joint[column.name], codes[joint.index(column.name)])
        for column in tree.table.tested
    ]
    ends = find_ends(tree.table, Codes(own, codes.shape[1]), pinned=False, n_jobs=1)
    return np.where(ends < tree.n_leaves, ends, -1)


def _count(pairs: Ints, firsts: Ints, seconds: Ints, width: int) -> Ints:
    """For each pair of leaves, the number of rows that end at both."""
    found = np.sort((firsts * width + seconds)[np.minimum(firsts, seconds) >= 0])
    wanted = pairs[:, 0] * width + pairs[:, 1]
    return found.searchsorted(wanted, side="right") - found.searchsorted(wanted)
