"""`expect` lines: tests that travel with the rules."""

import math
from collections.abc import Sequence
from typing import Any

from purtree.model.schema import Schema, typed
from purtree.model.summaries import Outcome, per_target
from purtree.model.tree import Tree
from purtree.model.wording import say_outcome
from purtree.prediction.one_row import predict_one
from purtree.rules.faults import Fault
from purtree.rules.limits import Budget
from purtree.rules.literals import read_code, read_input, read_outcome, refuse_repeats
from purtree.rules.tokens import Syntax, Token
from purtree.support.errors import DataError
from purtree.support.ties import TOLERANCE


def check_expectations(expectations: Sequence[Syntax], tree: Tree, budget: Budget) -> None:
    """Refuse a tree that gives another outcome. An input that a row leaves out is missing."""
    if expectations:
        steps = len(tree.schema.inputs) + (tree.n_leaves if tree.blends else tree.depth)
        budget.spend(steps * len(expectations), expectations[0].children[0].start_pos)
    for expectation in expectations:
        _check(expectation, tree)


def _check(expectation: Syntax, tree: Tree) -> None:
    word, *given, outcome = expectation.children
    row = _read_row(given, tree.schema)
    wanted = read_outcome(outcome.children, tree.schema.targets)
    cells = dict.fromkeys(column.name for column in tree.schema.inputs) | row
    try:
        found = predict_one(tree, cells)
    except DataError as error:
        message = f"this `expect` cannot be scored. {error}"
        raise Fault(message, word.start_pos, row=row) from None
    if not _agree(wanted, found, tree.schema):
        message = (
            f"this `expect` fails: the rules give {say_outcome(found)}, not {say_outcome(wanted)}."
        )
        raise Fault(message, word.start_pos, row=row)


def _read_row(cells: Sequence[Token], schema: Schema) -> dict[str, object]:
    names, values = cells[::2], cells[1::2]
    refuse_repeats(names, "the input")
    row: dict[str, object] = {}
    for name, value in zip(names, values, strict=True):
        column = read_input(name, schema)
        if value.type != "MISSING":
            read_code(value, column)
        row[column.name] = None if value.type == "MISSING" else value.value
    return row


def _agree(wanted: Outcome, found: Outcome, schema: Schema) -> bool:
    if schema.task == "classification":
        return typed(wanted) == typed(found)
    sides: list[Any] = [per_target(wanted), per_target(found)]
    return all(math.isclose(a, b, rel_tol=TOLERANCE) for a, b in zip(*sides, strict=True))
