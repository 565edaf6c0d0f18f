"""What `diff` returns. Two large trees may differ in a million regions, so each is put into
words only when it is looked at."""

from collections.abc import Iterator, Mapping
from typing import Any, overload

import numpy as np
from attrs import evolve, field, frozen

from purtree.data.encoding import encode_row
from purtree.model.regions import Region, say_guard
from purtree.model.summaries import Outcome
from purtree.model.tree import Tree
from purtree.model.wording import say_outcome
from purtree.support.arrays import Ints
from purtree.support.display import Table, Tabular
from purtree.support.numbers import counted

_MOST_SHOWN = 60


@frozen(repr=False)
class Change:
    """A region in which one rule of each tree applies, and the two give different outcomes.

    `row in change` tells whether a mapping of column → value lies there. `rows` is the number
    that do, if `diff` was given data.
    """

    condition: str
    before: Outcome
    after: Outcome
    rule_before: str
    rule_after: str
    rows: int | None
    _region: Region = field(eq=False)

    def __contains__(self, row: Mapping[str, Any]) -> bool:
        return encode_row(self._region.columns, row) in self._region

    def __repr__(self) -> str:
        where = say_guard(self.condition)
        return f"{where} {say_outcome(self.before)} -> {say_outcome(self.after)}"


@frozen(eq=False, repr=False)
class Diff(Tabular):
    """A sequence of `Change`s, whose regions do not overlap; false when there are none.

    `row in diff` tells whether a row lies in one of them. With data, the changes that touch most
    rows come first. `notes` says what was not compared. `print` shows every change.
    """

    notes: tuple[str, ...]
    _trees: tuple[Tree, Tree]
    _regions: tuple[list[Region], list[Region]]
    _pairs: Ints
    _counts: Ints | None
    _shown: int | None = None

    @property
    def rows(self) -> int | None:
        """The number of the data's rows that lie in a change."""
        return None if self._counts is None else int(self._counts.sum())

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[Change]:
        return map(self._change, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Change: ...
    @overload
    def __getitem__(self, index: slice) -> list[Change]: ...
    def __getitem__(self, index: int | slice) -> Change | list[Change]:
        places = range(len(self))[index]
        return self._change(places) if isinstance(places, int) else list(map(self._change, places))

    def __contains__(self, row: Mapping[str, Any]) -> bool:
        codes = encode_row(self._regions[0][0].schema.inputs, row)
        first, second = (np.array([codes in r for r in side]) for side in self._regions)
        return bool((first[self._pairs[:, 0]] & second[self._pairs[:, 1]]).any())

    def _change(self, index: int) -> Change:
        (a, b), (i, j) = self._trees, self._pairs[index].tolist()
        region = self._regions[0][i] & self._regions[1][j]
        return Change(
            str(region),
            a.leaves[i].outcome,
            b.leaves[j].outcome,
            a.rule_names[i],
            b.rule_names[j],
            None if self._counts is None else int(self._counts[index]),
            region,
        )

    def tables(self) -> list[Table]:
        """One row for each change."""
        first = int(self._counts is None)
        headings = ["rows", "before", "after", "rule before", "rule after", "where"]
        rows = [
            (c.rows, c.before, c.after, c.rule_before, c.rule_after, c.condition or "always")
            for c in self[: self._shown]
        ]
        return [Table(headings[first:], [row[first:] for row in rows], self._title(), exact=True)]

    def _title(self) -> str:
        found = f"The outcome changes in {counted(len(self), 'region')}"
        if self.rows is not None:
            found += f", for {self.rows:,} of the rows"
        if self._shown is not None and self._shown < len(self):
            found += f". These are the first {self._shown}"
        return "\n".join([f"{found}." if self else "No outcome changes.", *self.notes])

    def __str__(self) -> str:
        return Tabular.__repr__(self) if self else self._title()

    def __repr__(self) -> str:
        return str(evolve(self, shown=_MOST_SHOWN))

    def _repr_html_(self) -> str:
        return Tabular._repr_html_(evolve(self, shown=_MOST_SHOWN))
