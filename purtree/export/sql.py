"""A tree as one SQL expression."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from purtree.data.numerals import MARKERS
from purtree.export.cases import Answer, Chain, chain, one_sided
from purtree.export.sql_dialects import DIALECTS, Dialect
from purtree.export.sql_values import Values
from purtree.model.column import Column
from purtree.model.conditions import Condition, Within
from purtree.model.derivation import raw
from purtree.model.domains import Categories, Domain
from purtree.model.epoch import instant
from purtree.model.formulas import Bounded
from purtree.model.tree import Tree
from purtree.model.values import Value
from purtree.support.errors import PurtreeError, check_choice, warn

_SPARK_LEAVES = 2000


def to_sql(
    tree: Tree,
    *,
    dialect: Literal["sqlite", "duckdb", "postgresql", "spark"],
    value: Literal["outcome", "probability", "rule"] = "outcome",
    label: Value | None = None,
    target: str | None = None,
) -> str:
    """An expression that gives, for each row of a table, exactly what purtree gives.

    `value` is the outcome, the probability of the class `label` (by default the event),
    or the rule's name. `target` picks one of several. Where a required input is missing, which
    `predict` refuses, the expression is NULL.

    >>> tree = pt.from_rules('''purtree 2
    ...     target adult in {no, yes}
    ...     input age number
    ...     if age < 18 or missing then no
    ...     else yes''')
    >>> print(to_sql(tree, dialect="duckdb"))
    CASE
      WHEN COALESCE(NULLIF(CAST("age" AS DOUBLE), 'NaN') < 18.0e0, TRUE) THEN 'no'
      ELSE 'yes'
    END
    """
    check_choice("dialect", dialect, DIALECTS)
    check_choice("value", value, ("outcome", "probability", "rule"))
    sql, decision, needed = DIALECTS[dialect], chain(tree), tree.table.needed
    values = Values(sql, tree.table.used)
    answers = [
        values.outcome(answer) if isinstance(answer, Bounded) else _literal(sql, answer)
        for answer in _answers(tree, value, label, target)
    ]
    decision = decision if isinstance(decision, Chain) else Chain((), decision, 0)
    _check_names(tree, dialect)
    for column in needed:
        _sort(column)
    if decision.nesting > sql.most_nesting:
        raise PurtreeError(
            f"This tree needs {decision.nesting} CASEs one within another, and {dialect} can be "
            f"relied on for {sql.most_nesting}. Make it smaller with prune or "
            f"truncate(tree, max_leaves={2**sql.most_nesting}), or use another dialect."
        )
    if dialect == "spark" and tree.n_leaves > _SPARK_LEAVES:
        warn(
            f"Spark can run out of memory compiling more than {_SPARK_LEAVES:,} rules. "
            "Run this expression with spark.sql.codegen.wholeStage set to false."
        )
    first, *rest = _lines(values, decision, answers, "")
    guards = [f"  {each}" for column in needed if (each := _refusal(values, column))]
    guards += [f"  WHEN {_lacks(values, column)} THEN NULL" for column in needed if column.required]
    if not (guards or decision.cases):
        return answers[decision.otherwise]
    return "\n".join([first, *guards, *rest])


def _answers(
    tree: Tree, value: str, label: Value | None, target: str | None
) -> Sequence[Value | Bounded]:
    """What each leaf is to give."""
    if label is not None and value != "probability":
        raise PurtreeError('A label names the class for value="probability", and needs it.')
    if value == "rule":
        return tree.rule_names
    names = [column.name for column in tree.schema.targets]
    if target is not None or len(names) > 1:
        check_choice("One expression gives one target, so target", target, names)
    place = 0 if target is None else names.index(target)
    column = tree.schema.targets[place]
    if value == "outcome":
        _sort(column)
        outcomes = enumerate(tree.table.outcomes[:, place].tolist())
        return [tree.table.formulas.get(leaf, outcome) for leaf, outcome in outcomes]
    table = tree.table.probabilities[place]
    if label is None and column.event_class is not None:
        label = column.meant_event('value="probability", without a label,')
    code = column.code(label)
    if math.isnan(code):
        classes = ", ".join(map(repr, column.levels))
        raise PurtreeError(f"label must be one of the classes {classes}, not {label!r}.")
    return list(table[:, int(code)].tolist())


def _check_names(tree: Tree, dialect: str) -> None:
    sql, cure = DIALECTS[dialect], "Rename it in the rule file."
    uses = Counter(sql.identity(column.name) for column in raw(tree.schema.inputs))
    for name in (column.name for column in tree.table.needed):
        if re.search(sql.forbidden, name):
            raise PurtreeError(f"{dialect} cannot name a column {name!r}. {cure}")
        if uses[sql.identity(name)] > 1:
            raise PurtreeError(f"{dialect} cannot tell the column {name!r} from another. {cure}")


def _lines(values: Values, case: Chain, answers: Sequence[str], indent: str) -> Iterator[str]:
    def then(decision: Answer) -> Iterator[str]:
        if isinstance(decision, Chain):
            return _lines(values, decision, answers, indent + "  ")
        return iter([answers[decision]])

    yield "CASE"
    for condition, decision in case.cases:
        lines = then(decision)
        yield f"{indent}  WHEN {_condition(values, condition)} THEN {next(lines)}"
        yield from lines
    yield f"{indent}  ELSE {answers[case.otherwise]}"
    yield f"{indent}END"


def _condition(values: Values, condition: Condition) -> str:
    """True for the rows that meet a condition. As nothing is negated, NULL can stand for false."""
    if isinstance(condition, Within):
        return _within(values, condition.column, condition.domain)
    parts = (_condition(values, part) for part in condition.parts)
    return f"({(' OR ' if condition.either else ' AND ').join(parts)})"


def _within(values: Values, column: Column, domain: Domain) -> str:
    """True for the rows whose value is in a domain, and false or NULL for the others."""
    sql = values.sql
    if isinstance(domain, Categories):
        if domain.missing:
            others = [each for code, each in enumerate(column.levels) if code not in domain.codes]
            return _outside(sql, column, others)
        return _among(sql, column, [column.levels[code] for code in sorted(domain.codes)])
    if (sides := one_sided(column, domain)) is not None:
        return _condition(values, sides)
    if not (comparison := domain.comparison):  # It has every known value, or none.
        if bool(domain.cuts) == domain.missing:
            return sql.truth[domain.missing]
        return f"{values.reading(column)} IS {'NULL' if domain.missing else 'NOT NULL'}"
    sign, code = comparison
    if column.kind == "number":
        limit = sql.write_float(code)
    else:
        sign, moment = _with_instant(column, sign, code)
        limit = sql.moment.format(moment.isoformat(" ", "microseconds"))
    known = f"{values.reading(column)} {sign} {limit}"
    return f"COALESCE({known}, {sql.truth[True]})" if domain.missing else known


def _with_instant(column: Column, sign: str, code: float) -> tuple[str, datetime]:
    """The same comparison, with an instant. A day lasts until the next begins."""
    strict, closed = (("<", "<="), (">=", ">"))[sign[0] == ">"]
    if column.kind == "date" and sign == closed:
        sign, code = strict, code + 1
    try:
        return sign, instant(int(code) * column.unit)
    except OverflowError:
        return (closed, datetime.max) if code > 0 else (strict, datetime.min)


def _among(sql: Dialect, column: Column, levels: Sequence[Value]) -> str:
    if not levels:
        return sql.truth[False]
    sort = type(levels[0]) if isinstance(levels[0], str | bool) else _sort(column)
    listed = (
        sql.flags[bool(level)] if sort is bool else _literal(sql, sort(level)) for level in levels
    )
    templates = {
        str: sql.text,
        bool: sql.flag,
        int: "{0} IN ({1})",
        float: sql.number + " IN ({1})",
    }
    return templates[sort].format(sql.quote_name(column.name), ", ".join(listed))


def _outside(sql: Dialect, column: Column, levels: Sequence[Value]) -> str:
    """That a column holds none of these levels: it may be missing, or unseen."""
    return f"COALESCE(NOT {_among(sql, column, levels)}, {sql.truth[True]})"


def _refusal(values: Values, column: Column) -> str:
    """A clause that fails the query on a cell that `predict` would not take for missing."""
    if column.categorical or not (sql := values.sql).refusal:
        return ""
    name, number = sql.quote_name(column.name), column.kind == "number"
    unread = f"{values.reading(column)} IS NULL"
    unread = unread if number else f"({unread} OR {name} NOT LIKE '____-__-__%')"
    complaint = f"{column.name} is not {'a plain number' if number else 'an ISO date'}: "
    markers = ", ".join(map(sql.quote_text, sorted(MARKERS)))
    return sql.refusal.format(name, unread, markers, sql.quote_text(f"Column {complaint}"))


def _lacks(values: Values, column: Column) -> str:
    if column.categorical:
        return _outside(values.sql, column, column.levels)
    return f"{values.reading(column)} IS NULL"


def _sort(column: Column) -> type[Value]:
    """The one type of a column's levels."""
    sorts = set(map(type, column.levels))
    if len(sorts) > 1 and sorts != {int, float}:
        raise PurtreeError(
            f"The values of {column.name!r} mix text, numbers or booleans, which one SQL column "
            "cannot hold. Give them one type in the rule file."
        )
    return sorts.pop() if len(sorts) == 1 else float


def _literal(sql: Dialect, value: Value) -> str:
    match value:
        case bool():
            return sql.truth[value]
        case float():
            return sql.write_float(value)
        case int() if value.bit_length() < 64:
            return str(value)
        case str() if not re.search("[\0\ud800-\udfff]", value):
            return sql.quote_text(value)
    raise PurtreeError(f"SQL cannot hold the value {value!r}. Change it in the rule file.")
