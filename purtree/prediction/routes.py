"""A flat copy of a tree, made once, for rows to walk.

Nodes are numbered level by level from the root, 0, so a split's children are neighbours. A
*step* moves a row on from a node. At a threshold, it goes to `first`, or to the next node if its
code is above `limit`. At a test of categories, where `limit` is NaN, it goes to
`links[first + code]`. Without a value it goes to `links[node]`.

A step from a leaf leads back to it. So does one from a *halt*: a further node for each split
that blends, where a row without a value waits to be divided.
"""

import math
from typing import cast

import numpy as np
from attrs import frozen

from purtree.model.nodes import Node, Split, check_split
from purtree.model.schema import Column
from purtree.model.tests import Threshold
from purtree.model.tree import Tree, check_tree
from purtree.prediction.routing import branches_by_level
from purtree.support.arrays import Array, Floats, Ints
from purtree.support.memo import once_each

STEP = np.dtype([("limit", np.float64), ("column", np.uint32), ("first", np.uint32)], align=True)


@frozen(eq=False, kw_only=True)
class Plan:
    """The arrays for a walk.

    Attributes:
        columns: the inputs that the tree tests.
        nodes: the tree's own nodes, by number.
        firsts: the children of node i are those from `firsts[i]` up to `firsts[i + 1]`.
        steps: a `STEP` for each node and halt.
        links: where a gap goes from each of those, and then where each category goes.
        pinned: the same, but sending a gap down the heaviest branch where the split would blend.
        ends: for a leaf, its index in `tree.leaves`; for a halt, `n_leaves` plus its split.
        shares: the part of a blended row that each node takes from its parent.
    """

    columns: tuple[Column, ...]
    nodes: tuple[Node, ...]
    n_leaves: int
    firsts: Ints
    steps: Array
    links: Array
    pinned: Array
    ends: Ints
    shares: Floats

    @property
    def blends(self) -> bool:
        """Whether there is any halt."""
        return len(self.steps) > len(self.nodes)


@once_each
def plan_of(tree: Tree) -> Plan:
    """The flat copy of a tree."""
    check_tree(tree)
    nodes = [tree.root]
    for node in nodes:
        nodes += node.children
    firsts = np.cumsum([1, *(len(node.children) for node in nodes)])
    splits = {i: node for i, node in enumerate(nodes) if isinstance(node, Split)}
    blending = [i for i, split in splits.items() if split.missing is None]
    tested = sorted({split.test.column for split in splits.values()}, key=tree.schema.index)
    columns = tuple(tree.schema[name] for name in tested)
    steps, pinned = _steps(splits, firsts.tolist(), columns, len(nodes) + len(blending))
    links, shares = pinned.copy(), np.zeros(len(nodes))
    links[blending] = np.arange(len(nodes), len(steps))
    for i in blending:
        shares[firsts[i] : firsts[i + 1]] = splits[i].shares
    n_leaves = len(nodes) - len(splits)
    return Plan(
        columns=columns,
        nodes=tuple(nodes),
        n_leaves=n_leaves,
        firsts=firsts,
        steps=steps,
        links=links,
        pinned=pinned,
        ends=np.array(_leaf_indices(firsts.tolist()) + [n_leaves + i for i in blending]),
        shares=shares,
    )


def path_to(plan: Plan, leaf: int) -> list[tuple[Split, int]]:
    """Each split above a leaf, from the root down, with the index of the child that leads on."""
    path, number = [], int(np.argmax(plan.ends == leaf))
    while number:
        parent = int(plan.firsts.searchsorted(number, side="right")) - 1
        path.append((cast(Split, plan.nodes[parent]), number - int(plan.firsts[parent])))
        number = parent
    return path[::-1]


def _steps(
    splits: dict[int, Split], firsts: list[int], columns: tuple[Column, ...], size: int
) -> tuple[Array, Array]:
    """The steps and the pinned links of `size` nodes and halts."""
    places = {column.name: place for place, column in enumerate(columns)}
    links, moves = list(range(size)), []
    for i, split in splits.items():
        test, place, first = split.test, places[split.test.column], firsts[i]
        check_split(split, columns[place])
        links[i] = first + split.fallback
        if not isinstance(test, Threshold):
            moves.append((math.nan, place, len(links)))
            links += [first + child for child in branches_by_level(test, columns[place])]
        elif not test.strict:
            moves.append((test.value, place, first))
        elif test.value > -math.inf:
            moves.append((math.nextafter(test.value, -math.inf), place, first))
        else:
            moves.append((math.inf, place, first + 1))
    steps = np.zeros(size, dtype=STEP)
    steps["limit"], steps["first"] = math.inf, np.arange(size)
    steps[list(splits)] = moves
    return steps, np.array(links, dtype=np.uint32)


def _leaf_indices(firsts: list[int]) -> list[int]:
    """For each node, its place among the leaves in the order of `walk`; -1 for a split."""
    indices, found, stack = [-1] * (len(firsts) - 1), 0, [0]
    while stack:
        i = stack.pop()
        if firsts[i] == firsts[i + 1]:
            indices[i], found = found, found + 1
        else:
            stack += range(firsts[i + 1] - 1, firsts[i] - 1, -1)
    return indices
