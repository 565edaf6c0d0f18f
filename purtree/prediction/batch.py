"""Scoring many rows at once."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from purtree.data.encoding import encode_columns
from purtree.model.derivation import worked_out
from purtree.model.formulas import names_in
from purtree.model.node_table import NodeTable
from purtree.model.tree import Tree, check_tree
from purtree.prediction.blending import blend, blend_outcomes
from purtree.prediction.find_leaves import Codes, Pieces, find_ends, share_out
from purtree.support.arrays import Array, Floats, Ints


def predict(tree: Tree, rows: Any, *, n_jobs: int | None = None) -> Array:
    """The outcome of each row; with several targets, a column for each.

    `rows` is anything that `dataset` takes, or a `Dataset`. Columns are matched by name, and
    only those that the tree reads are needed. Large inputs use `n_jobs` threads.

    >>> tree = pt.from_rules('''purtree 2
    ...     target adult in {no, yes}
    ...     input age number
    ...     if age < 18 then no
    ...     else yes''')
    >>> predict(tree, {"age": [17, 18, None]})
    array(['no', 'yes', 'yes'], dtype=object)
    """
    check_tree(tree)
    if tree.table.formulas:
        found, size = _read(tree, rows)
        leaves = find_ends(tree.table, _tested(tree, found, size), pinned=True, n_jobs=n_jobs)
        return numbers_at(tree.table, leaves, found)
    ends, divided = _reach(tree, rows, n_jobs)
    outcomes = tree.table.outcomes.take(ends, axis=0, mode="clip")
    for some, pieces in divided:
        outcomes[some] = blend_outcomes(tree, pieces)
    return outcomes if len(tree.schema.targets) > 1 else outcomes[:, 0]


def predict_proba(tree: Tree, rows: Any, *, n_jobs: int | None = None) -> Any:
    """The probability of each of `tree.classes` for each row; a list of those for several targets.

    They are the shares of the classes in a leaf's training counts. A leaf with none is certain.
    """
    check_tree(tree)
    tables = tree.table.probabilities
    ends, divided = _reach(tree, rows, n_jobs)
    results: list[Floats] = [table.take(ends, axis=0, mode="clip") for table in tables]
    for some, pieces in divided:
        for result, table in zip(results, tables, strict=True):
            result[some] = blend(table, pieces)
    return results if len(results) > 1 else results[0]


def apply(tree: Tree, rows: Any, *, n_jobs: int | None = None) -> Ints:
    """The rule that each row meets, as an index into `tree.leaves` and `tree.rule_names`.

    Where a split blends, a row without a value is counted in the heaviest branch.
    """
    codes = _encode(tree, rows)
    return find_ends(tree.table, codes, pinned=True, n_jobs=n_jobs)


def numbers_at(table: NodeTable, leaves: Ints, codes: Mapping[str, Array]) -> Floats:
    """The outcomes of rows that are at these leaves, with each formula worked out on its own."""
    numbers: Floats = table.leaf_codes[0].take(leaves)
    order = leaves.astype(np.min_scalar_type(len(table.leaves))).argsort(kind="stable")
    groups = np.split(order, np.bincount(leaves, minlength=len(table.leaves)).cumsum())
    for leaf, outcome in table.formulas.items():
        own = {name: codes[name][groups[leaf]] for name in names_in(outcome.formula)}
        numbers[groups[leaf]] = outcome.values(own.__getitem__, table.schema.per_day)
    return numbers


def _reach(tree: Tree, rows: Any, n_jobs: int | None) -> tuple[Ints, Iterator[tuple[Ints, Pieces]]]:
    """Where each row's walk ends, and the pieces of those that end short of a leaf."""
    codes = _encode(tree, rows)
    ends = find_ends(tree.table, codes, pinned=False, n_jobs=n_jobs)
    halted = np.flatnonzero(ends >= tree.n_leaves) if tree.blends else ends[:0]
    return ends, share_out(tree.table, codes, halted)


def _encode(tree: Tree, rows: Any) -> Codes:
    check_tree(tree)
    return _tested(tree, *_read(tree, rows))


def _read(tree: Tree, rows: Any) -> tuple[dict[str, Array], int]:
    """The codes of every input that the tree uses, and the number of rows."""
    columns, size = encode_columns(tree.schema, needed := tree.table.needed, rows)
    codes = {column.name: each for column, each in zip(needed, columns, strict=True)}
    return worked_out(tree.schema, tree.table.lets, codes, size), size


def _tested(tree: Tree, codes: Mapping[str, Array], size: int) -> Codes:
    return Codes([codes[column.name] for column in tree.table.tested], size)
