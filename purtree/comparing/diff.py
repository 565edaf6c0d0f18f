"""Two trees compared by meaning: the regions in which they give different outcomes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from purtree.comparing.alignment import divider, joint_columns
from purtree.comparing.changes import Diff
from purtree.comparing.node_table import tested
from purtree.comparing.overlaps import Divide, leaf_regions, overlaps
from purtree.data.encoding import encode
from purtree.model.domains import Categories, Domain
from purtree.model.nodes import Leaf, Split, descend
from purtree.model.schema import Column, Schema, typed
from purtree.model.tree import Tree
from purtree.support.arrays import Array, Floats, Ints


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
    columns = joint_columns(a, b)
    divide_a, divide_b = divider(a, columns), divider(b, columns)
    regions = leaf_regions(a.root, divide_a), leaf_regions(b.root, divide_b)
    numbers: dict[object, int] = {}
    before, after = (
        np.array([numbers.setdefault(typed(leaf.outcome), len(numbers)) for leaf in tree.leaves])
        for tree in (a, b)
    )
    met = overlaps(regions[1], a.root, divide_a)
    unlike = [others[after[others] != own] for own, others in zip(before, met, strict=True)]
    firsts = np.arange(a.n_leaves).repeat([len(others) for others in unlike])
    pairs = np.column_stack([firsts, np.concatenate(unlike)])
    notes, counts = list(_notes(a, b)), None
    if data is not None:
        codes = encode(list(columns.values()), data)
        ends = _ends(a, divide_a, columns, codes), _ends(b, divide_b, columns, codes)
        counts = _count(pairs, *ends, b.n_leaves)
        order = np.argsort(-counts, kind="stable")
        pairs, counts = pairs[order], counts[order]
        if blended := int((np.minimum(*ends) < 0).sum()):
            notes.append(f"That leaves out {blended:,} of the {codes.shape[1]:,} rows.")
    return Diff(tuple(notes), _schema(columns), (a, b), regions, pairs, counts)


def _schema(columns: Mapping[str, Column]) -> Schema:
    """A schema for these inputs. One tree's input may be the other's target, so it has neither."""
    return Schema(columns.values(), [Column("_" * (1 + max(map(len, columns), default=0)))])


def _notes(a: Tree, b: Tree) -> Iterator[str]:
    first, second = (", ".join(repr(each.name) for each in t.schema.targets) for t in (a, b))
    if first != second:
        yield f"The first tree predicts {first}, and the second {second}."
    for which, tree, other in (("first", a, b), ("second", b, a)):
        theirs = tested(other)
        for name, column in tested(tree).items():
            if column.required and theirs.get(name) != column:
                yield f"The {which} tree requires {name!r}: rows that it refuses are not compared."
    if a.blends or b.blends:
        yield "Rows with gaps are not compared where a tree blends its branches for them."


def _ends(tree: Tree, divide: Divide, columns: Mapping[str, Column], codes: Floats) -> Ints:
    """The leaf in whose region each row lies, or -1."""
    lines = dict(zip(columns, codes, strict=True))

    def hand_down(split: Split, rows: Ints) -> list[Ints]:
        values = lines[split.test.column][rows]
        return [rows[_within(domain, values)] for domain in divide(split)]

    ends = np.full(codes.shape[1], -1)
    reached = descend(tree.root, np.arange(len(ends)), hand_down)
    for leaf, rows in enumerate(rows for node, rows in reached if isinstance(node, Leaf)):
        ends[rows] = leaf
    return ends


def _within(domain: Domain, codes: Floats) -> Array:
    inside: Array = np.isnan(codes) & domain.missing
    if isinstance(domain, Categories):
        return inside | np.isin(codes, list(domain.codes))
    for each in domain.cuts:
        inside ^= codes >= each.value if each.strict else codes > each.value
    return inside


def _count(pairs: Ints, firsts: Ints, seconds: Ints, width: int) -> Ints:
    """For each pair of leaves, the number of rows that end at both."""
    found = np.sort((firsts * width + seconds)[np.minimum(firsts, seconds) >= 0])
    wanted = pairs[:, 0] * width + pairs[:, 1]
    return found.searchsorted(wanted, side="right") - found.searchsorted(wanted)
