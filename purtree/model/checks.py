"""What makes a node sound. Each check gives the node's one proper form, or refuses it.

A node that is already proper costs little and is not copied.
"""

import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from operator import is_
from typing import Any

from attrs import evolve

from purtree.model.claims import Claim
from purtree.model.conditions import Condition
from purtree.model.criteria import SQUARED_ERROR, Criterion
from purtree.model.formulas import Bounded
from purtree.model.nodes import Leaf, Node, Split, from_walk
from purtree.model.schema import Column, Schema
from purtree.model.summaries import (
    Counts,
    FormulaMoments,
    Joint,
    Moments,
    Outcome,
    PoissonMoments,
    per_target,
    without_rmse,
)
from purtree.model.tests import ColumnTest, Compound, IsMissing, Test
from purtree.model.values import as_comment, as_name, as_value
from purtree.support.errors import PurtreeError

_Check = Callable[[Any], Any]


def checked_root(root: Node, schema: Schema, criterion: Criterion) -> Node:
    """A root, if all that is under it suits the schema and the criterion."""
    targets, columns = schema.targets, {column.name: column for column in schema.inputs}
    check_outcome, check_summary = _outcome_check(targets), _summary_check(targets, criterion)
    stack: list[Any] = [root]
    nodes, changed = [], False
    while stack:
        node = given = stack.pop()
        kind = type(node)
        if kind is not Leaf and kind is not Split:
            raise PurtreeError(f"A tree is made of Leaf and Split, not of {node!r:.60}.")
        is_formula = kind is Leaf and type(node.outcome) is Bounded
        if is_formula:
            summary = _formula_summary(node, schema, criterion)
        else:
            summary = None if node.summary is None else check_summary(node.summary)
        name = None if node.name is None else as_name(node.name)
        comment = node.comment if node.comment is None else as_comment(node.comment)
        same = summary is node.summary and name is node.name and comment == node.comment
        if kind is Leaf:
            outcome = node.outcome if is_formula else check_outcome(node.outcome)
            if outcome is not node.outcome or not same:
                node = Leaf(outcome, summary, name, comment)
        else:
            test, missing = _checked_test(node, columns, schema)
            if test is not node.test or missing is not node.missing or not same:
                node = Split(test, node.children, summary, missing, name, comment)
            stack += node.children[::-1]
        nodes.append(node)
        changed = changed or node is not given
    return from_walk(nodes) if changed else root


def _formula_summary(leaf: Any, schema: Schema, criterion: Criterion) -> Moments | None:
    """The summary of a leaf whose outcome is a formula, if the tree may have one."""
    if len(schema.targets) > 1 or criterion is not SQUARED_ERROR:
        raise PurtreeError(
            "An outcome can be a formula only in a regression tree with one target, "
            "whose loss is squared_error."
        )
    schema.check_term(leaf.outcome.formula)
    given = leaf.summary
    plain = given and _moments_check(schema.targets[0], criterion)(given)
    if type(given) is not FormulaMoments:
        return plain  # type: ignore[no-any-return]
    if not (isinstance(given.rmse, Real) and 0 <= float(given.rmse) < math.inf):
        raise PurtreeError(f"The rmse of {given!r:.200} must be finite and not negative.")
    return FormulaMoments(plain.weight, plain.centre, plain.spread, plain.rows, float(given.rmse))


def _checked_test(split: Split, columns: dict[str, Column], schema: Schema) -> tuple[Test, Any]:
    """A split's test, and its child for missing values."""
    test, missing, size = split.test, split.missing, len(split.children)
    if isinstance(test, Compound):
        condition, missing = _checked_condition(test.condition, schema), 0
        test = test if condition is test.condition else Compound(condition)
    elif not isinstance(test, ColumnTest):
        raise PurtreeError(f"A split needs a test, such as a Threshold, not {test!r:.60}.")
    elif (column := columns.get(test.column) or schema[test.column]).default is None:
        test = test.checked(column, missing)
    else:
        test = test.checked(column, None)
        missing = test.branch(
            column.default if column.categorical else column.encode(column.default)
        )
    if type(test) is IsMissing:
        missing = test.child
    elif type(missing) is not int and isinstance(missing, Integral):
        missing = int(missing)
    if size != test.n_branches or not (missing is None or missing in range(size)):
        needed = test.n_branches
        raise PurtreeError(f"{split!r:.200} needs {needed} children, of which `missing` names one.")
    return test, missing if missing is None else int(missing)


def _checked_condition(given: object, schema: Schema) -> Condition:
    if not isinstance(given, Condition):
        raise PurtreeError(f"A condition comes from a rule file, unlike {given!r:.60}.")
    if all(each.under(schema) is each for each in given.comparisons()):
        return given
    return given.mapped(lambda each: each.under(schema))


def checked_claim(claim: object, schema: Schema) -> Claim:
    """A claim as the schema has it, or a refusal. Whether it is true is another matter."""
    if not isinstance(claim, Claim):
        raise PurtreeError(f"An expectation comes from a rule file, unlike {claim!r:.60}.")
    (target, *others), rows, label = schema.targets, claim.rows, claim.label
    if claim.bounds is None and (label is not None or not claim.outcomes):
        raise PurtreeError(
            "A claim gives one outcome or more, or bounds. A label goes with bounds."
        )
    if claim.bounds is not None and (others or target.categorical == (label is None)):
        raise PurtreeError("Bounds are for one target: on its number, or on a class's probability.")
    limits = (at.value for at in claim.bounds.cuts) if claim.bounds and label is not None else ()
    if any(math.isfinite(limit) and not 0 <= limit <= 1 for limit in limits):
        raise PurtreeError("A probability is from 0 to 1. Write 20% as 0.2.")
    for name in claim.inputs:
        if schema[name].formula is not None and isinstance(rows, tuple):
            raise PurtreeError(f"A row cannot give {name!r}, a formula. Give the inputs it reads.")
    return evolve(
        claim,
        rows=rows if isinstance(rows, tuple) else _checked_condition(rows, schema),
        outcomes=tuple(checked_outcome(each, schema) for each in claim.outcomes),
        label=None if label is None else target.levels[target.place(label)],
    )


def checked_outcome(given: object, schema: Schema) -> Outcome:
    """An outcome as the schema has it, or a refusal."""
    outcome: Outcome = _outcome_check(schema.targets)(given)
    return outcome


def _outcome_check(targets: Sequence[Column]) -> _Check:
    checks = [_class_check(each) if each.categorical else _number_check(each) for each in targets]

    def check_each(given: Any) -> Outcome:
        values = per_target(given)
        if len(values) != len(targets):
            raise PurtreeError(f"An outcome has one value for each target, unlike {given!r:.60}.")
        checked = tuple([check(value) for check, value in zip(checks, values, strict=True)])
        return given if type(given) is tuple and all(map(is_, checked, values)) else checked

    return checks[0] if len(checks) == 1 else check_each


def _class_check(target: Column) -> _Check:
    def check(given: Any) -> Any:
        level = target.levels[target.place(given)]
        return given if type(given) is type(level) else level

    return check


def _number_check(target: Column) -> _Check:
    def check(given: Any) -> float:
        if type(given) is float and (abs(given) > 0 or repr(given) == "0.0"):
            return given
        if type(number := as_value(given)) not in (int, float):
            raise PurtreeError(f"An outcome for {target.name!r} is a number, not {given!r:.60}.")
        return float(number)

    return check


def _summary_check(targets: Sequence[Column], criterion: Criterion) -> _Check:
    make = _counts_check if criterion.summary is Counts else _moments_check
    checks = [make(each, criterion) for each in targets]

    def check_each(given: Any) -> Joint:
        if type(given) is not Joint or len(given.parts) != len(targets):
            raise PurtreeError(f"A summary of {len(targets)} targets is a Joint of as many parts.")
        parts = [check(part) for check, part in zip(checks, given.parts, strict=True)]
        if len({part.weight > 0 for part in parts}) > 1:
            raise PurtreeError("The parts of a Joint count the same rows: all are empty, or none.")
        return given if all(map(is_, parts, given.parts)) else Joint(parts)

    return checks[0] if len(checks) == 1 else check_each


def _counts_check(target: Column, criterion: Criterion) -> _Check:
    size = len(target.levels)

    def check(given: Any) -> Counts:
        if type(given) is not Counts:
            raise PurtreeError(f"The summary of {target.name!r} is a Counts, not {given!r:.80}.")
        weights, rows, borrowed = given.weights, given.rows, given.borrowed
        figures = borrowed or weights
        try:
            total = sum(figures)
            sound = len(figures) == size and min(figures) >= 0 and total < math.inf and rows >= 0
        except (TypeError, ValueError):
            sound = False
        if not sound or (borrowed and (rows or weights != (0,) * size)):
            raise PurtreeError(
                f"{given!r:.200} must have a finite weight, of 0 or more, for each of the {size} "
                f"classes of {target.name!r}. If it borrows them, it has none of its own."
            )
        if type(total) is float and type(rows) is int:
            return given
        return Counts(tuple(map(float, weights)), _rows(given), tuple(map(float, borrowed)))

    return check


def _moments_check(target: Column, criterion: Criterion) -> _Check:
    kind: Any = criterion.summary
    poisson = kind is PoissonMoments

    def check(given: Any) -> Any:
        if type(given) is not kind and type(given := without_rmse(given)) is not kind:
            raise PurtreeError(
                f"Under {criterion.loss}, the summary of {target.name!r} is a {kind.__name__}, not "
                f"{given!r:.80}. To change a tree's loss, use refit(tree, data, loss=...)."
            )
        weight, centre, spread, rows = given.weight, given.centre, given.spread, given.rows
        try:
            sound = 0 <= weight < math.inf and abs(centre) < math.inf and 0 <= spread < math.inf
            sound = sound and rows >= 0 and not (poisson and _breaks_poisson(given))
        except (TypeError, ValueError):
            sound = False
        if not sound:
            free = "" if poisson else ", but for its centre,"
            raise PurtreeError(
                f"The figures of {given!r:.200} must be finite and{free} not negative."
            )
        if type(weight) is type(centre) is type(spread) is float and type(rows) is int:
            return given
        figures = {field: float(getattr(given, field)) for field, _ in criterion.figures}
        return kind(**figures, rows=_rows(given))

    return check


def _breaks_poisson(moments: PoissonMoments) -> bool:
    return not (moments.centre >= 0 and 0 <= moments.deviance < math.inf)


def _rows(summary: Counts | Moments) -> int:
    if not isinstance(summary.rows, Real) or summary.rows % 1 != 0:
        raise PurtreeError(f"A number of rows is whole, unlike that of {summary!r:.200}.")
    return int(summary.rows)
