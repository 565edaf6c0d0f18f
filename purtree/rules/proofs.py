"""The ways in which rules fail their proof, each with a row to show it."""

from collections.abc import Collection, Sequence
from typing import Any

from purtree.comparing.check_monotonic import in_doubt, say_violation, violations
from purtree.model.domains import everything
from purtree.model.examples import example_value
from purtree.model.regions import Region
from purtree.model.schema import Schema
from purtree.model.tree import Tree
from purtree.model.wording import say_cell, say_name, say_region
from purtree.rules.blocks import Rule
from purtree.rules.faults import Fault
from purtree.rules.limits import Budget
from purtree.rules.syntax import Constraint

_STEPS_PER_LEAF, _PAIRS_PER_STEP = 100, 50


def gap(block: Sequence[Rule], region: Region, schema: Schema) -> Fault:
    """No rule of a block fits the rows of a region."""
    row, spelled = _example(region, schema)
    where = _say_rows(schema, region)
    cure = "Widen a rule, add one, or add `else`."
    if any(value is None for value in row.values()):
        cure = "Add `or missing` to a rule, add `else`, or declare the input `required`."
    message = f"there is a gap: no rule fits {where}. For example: {spelled}. {cure}"
    return Fault(message, *(rule.offset for rule in block), row=row)


def overlap(one: Rule, other: Rule, region: Region, schema: Schema) -> Fault:
    """Two rules of a block both fit the rows of a region."""
    row, spelled = _example(region, schema)
    where = _say_rows(schema, region)
    message = (
        f"these rules overlap: both fit {where}. For example: {spelled}. Narrow one of them. "
        "To let one rule override the others, put those between `else` and `end`."
    )
    return Fault(message, one.offset, other.offset, row=row)


def check_reached(block: Sequence[Rule], reached: Collection[Rule]) -> None:
    """Refuse the first rule that no row gets to, unless it says so."""
    stack = list(reversed(block))
    while stack:
        rule = stack.pop()
        if rule.dormant:
            continue
        if rule not in reached:
            why = (
                "the other rules leave it none"
                if rule.fallback
                else "its conditions and those around it exclude one another"
            )
            raise Fault(f"this rule is unreachable: no row can reach it, as {why}.", rule.offset)
        stack += reversed(rule.block)


def check_constraints(constraints: Sequence[Constraint], tree: Tree, budget: Budget) -> None:
    """Refuse rules that break a `monotonic` line."""
    offsets = {each.name.value: each.word.offset for each in constraints}
    doubtful = in_doubt(tree, tree.monotonic)
    for name, _ in doubtful:
        steps = _STEPS_PER_LEAF + tree.n_leaves // _PAIRS_PER_STEP
        budget.spend(steps * tree.n_leaves, offsets[name])
    for found in violations(tree, doubtful):
        message = (
            f"the rules break this line: {say_violation(tree, found)}. "
            "Change the rules, or delete the line."
        )
        raise Fault(message, offsets[found.column], row=found.rows[0])


def _say_rows(schema: Schema, region: Region) -> str:
    bounds = say_region(schema, region)
    return f"where {bounds}" if bounds else "any row"


def _example(region: Region, schema: Schema) -> tuple[dict[str, object], str]:
    """A row in a region, and its spelling in an `expect` line."""
    columns = [each for each in schema.inputs if each.name in region or each.required]
    row: dict[str, Any] = {
        each.name: example_value(each, region.get(each.name, everything(each))) for each in columns
    }
    cells = (f"{say_name(each.name)}: {say_cell(each, row[each.name])}" for each in columns)
    return row, f"{{{', '.join(cells)}}}"
