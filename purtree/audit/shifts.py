"""Whether the rows are of another kind than in training: in each rule's share, and in each input.

A rule file has no distribution of an input. But it has the rows on each side of every split, and
those are all of an input's distribution that the tree can see.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from purtree.audit.intervals import stability_index
from purtree.audit.significance import FALSE_ALARMS, FEWEST, fisher
from purtree.audit.tally import Tally
from purtree.model.nodes import Split, is_listed
from purtree.model.regions import region_at
from purtree.model.tree import Tree
from purtree.model.wording import say_condition
from purtree.support.arrays import Floats

LEAST_SHIFT = 0.01
"""A share that moves by a smaller population stability index raises no alarm."""


class Shift(NamedTuple):
    """A share of some rows, in training and here."""

    before: float
    after: float
    psi: float
    p_value: float

    def exceeds(self, level: float) -> bool:
        """Whether it has moved by more than chance, and by enough to matter."""
        return self.p_value < level and self.psi > LEAST_SHIFT


class InputShift(NamedTuple):
    """The branch on an input whose share has most surely grown, `among` the rows at its split."""

    branch: str
    among: str
    shift: Shift
    alarm: bool


def coverage_shifts(training: Tally, here: Tally) -> list[Shift]:
    """For each rule, the shift in its share of all the rows."""
    sizes = _amounts(training).sum(axis=0), _amounts(here).sum(axis=0)
    return [
        _shift(before, _size(sizes[0]), after, _size(sizes[1]))
        for before, after in zip(training.shares.tolist(), here.shares.tolist(), strict=True)
    ]


def shift_index(training: Tally, here: Tally) -> float:
    """The population stability index of the rules' shares."""
    return stability_index(*((each.shares * each.rows.sum()).tolist() for each in (training, here)))


def input_shifts(tree: Tree, training: Tally, here: Tally) -> dict[str, InputShift]:
    """For each input that a split with enough rows tests, given the totals of each leaf."""
    table = tree.table
    found = list(_branch_shifts(tree, _by_node(tree, training), _by_node(tree, here)))
    level = FALSE_ALARMS["input"] / max(len(found), 1)
    found.sort(key=lambda each: (not each[2].exceeds(level), each[2].p_value, -each[2].psi))
    surest: dict[str, InputShift] = {}
    for place, child, shift in found:
        split = cast(Split, table.nodes[place])
        for name in set(split.test.columns) - surest.keys():
            among = str(region_at(table, place))
            surest[name] = InputShift(_say(tree, split, child), among, shift, shift.exceeds(level))
    return surest


def _branch_shifts(tree: Tree, before: Floats, after: Floats) -> Iterator[tuple[int, int, Shift]]:
    for place in tree.table.splits:
        old, new, children = _size(before[place]), _size(after[place]), tree.table.children[place]
        if min(old, new) >= FEWEST - 1e-9:
            shares = [
                (before[c, 0] / before[place, 0], after[c, 0] / after[place, 0]) for c in children
            ]
            grown = int(shares[1][1] > shares[1][0]) if len(children) == 2 else None
            for child in range(len(children)) if grown is None else [grown]:
                yield place, child, _shift(shares[child][0], old, shares[child][1], new)


def _say(tree: Tree, split: Split, child: int) -> str:
    if is_listed(split):
        return (
            str(split.test.condition.say()) if child == 0 else f"not ({split.test.condition.say()})"
        )
    column = tree.schema[split.test.column]
    return say_condition(column, split.domains(column)[child])


def _shift(before: float, old: float, after: float, new: float) -> Shift:
    before, after = min(float(before), 1), min(float(after), 1)
    psi = stability_index([before * old, (1 - before) * old], [after * new, (1 - after) * new])
    enough = min(old, new) >= FEWEST - 1e-9
    return Shift(before, after, psi, fisher(before, old, after, new) if enough else math.nan)


def _amounts(tally: Tally) -> Floats:
    """For each group, its share of the weight, and the sum of the squares of its rows' shares."""
    return np.column_stack([tally.shares, tally.shares**2 / tally.size.clip(min=1e-9)])


def _size(amounts: Floats) -> float:
    """Kish's effective number of rows."""
    return float(amounts[0] ** 2 / amounts[1]) if amounts[1] > 1e-300 else 0.0


def _by_node(tree: Tree, tally: Tally) -> Floats:
    amounts = np.zeros((len(tree.table.nodes), 2))
    amounts[list(tree.table.leaf_places)] = _amounts(tally)
    for place in range(len(amounts) - 1, 0, -1):
        amounts[tree.table.parents[place]] += amounts[place]
    return amounts
