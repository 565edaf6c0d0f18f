"""Some rows' codes in every input that a tree uses, with its formulas worked out."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import frozen

from purtree.data.dataset import Dataset
from purtree.model.derivation import defaulted, worked_out
from purtree.model.formulas import names_in
from purtree.model.node_table import NodeTable
from purtree.prediction.find_leaves import Codes, find_ends
from purtree.support.arrays import Array, Floats, Ints


@frozen(eq=False)
class Inputs:
    """The `codes` of each of a tree's `used` columns, by name, and their length."""

    table: NodeTable
    codes: Mapping[str, Array]
    size: int

    @classmethod
    def of(cls, table: NodeTable, needed: Sequence[Array], size: int) -> "Inputs":
        """From the codes of the `needed` columns."""
        lets = table.lets
        codes = {column.name: each for column, each in zip(table.needed, needed, strict=True)}
        return cls(table, worked_out(table.schema, lets, codes, size) if lets else codes, size)

    @classmethod
    def among(cls, table: NodeTable, data: Dataset) -> "Inputs":
        """From rows that have the tree's raw inputs, if not its formulas or its defaults."""
        return cls.of(table, [data.x[data.schema.index(c.name)] for c in table.needed], len(data))

    @property
    def tested(self) -> Codes:
        """What the walk reads."""
        return Codes([self.codes[column.name] for column in self.table.tested], self.size)

    def ends(self, *, pinned: bool = True, n_jobs: int | None = 1) -> Ints:
        """Where each row's walk ends, as in `find_ends`."""
        return find_ends(self.table, self.tested, pinned=pinned, n_jobs=n_jobs)

    def numbers(self, leaves: Ints) -> Floats:
        """The code of each row's first outcome, given its leaf. Each formula takes its own rows."""
        table, schema = self.table, self.table.schema
        numbers: Floats = table.leaf_codes[0].take(leaves)
        order = leaves.astype(np.min_scalar_type(len(table.leaves))).argsort(kind="stable")
        groups = np.split(order, np.bincount(leaves, minlength=len(table.leaves)).cumsum())
        for leaf, outcome in table.formulas.items():
            at, names = groups[leaf], names_in(outcome.formula)
            own = {name: defaulted(schema[name], self.codes[name][at]) for name in names}
            numbers[at] = outcome.values(own.__getitem__, schema.per_day)
        return numbers
