"""From syntax to rules: names become columns, and comparisons become domains."""

from collections.abc import Sequence

from purtree.model.domains import BOTTOM, TOP, Categories, Domain, Intervals, between, union
from purtree.model.schema import Column, Schema
from purtree.model.wording import say_name
from purtree.rules.blocks import Condition, Rule
from purtree.rules.evidence import read_evidence
from purtree.rules.faults import Fault
from purtree.rules.header import Header
from purtree.rules.limits import Budget
from purtree.rules.literals import read_code, read_input, read_name, read_outcome
from purtree.rules.nesting import nest
from purtree.rules.tokens import Syntax, Token
from purtree.support.recursion import Call

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CLASSES_PER_STEP = 4


def read_block(
    statements: Sequence[Syntax], header: Header, budget: Budget
) -> Call[Sequence[Rule]]:
    """The rules of one block, and of the blocks within it."""
    schema, rules = header.schema, []
    for statement in statements:
        label, guard, *rest = statement.children
        word = guard.children[0] or guard.children[1]
        conditions = (
            read_conditions(guard.children[2], schema, budget) if guard.children[1:] else []
        )
        rule = Rule((label or word).start_pos, conditions, name=label and read_name(label))
        rule.fallback, rule.dormant = word.type == "ELSE", word.type == "UNREACHABLE"
        if statement.data == "leaf":
            rule.outcome = read_outcome(rest.pop(0).children, schema.targets)
        evidence, *block = rest
        if evidence:
            classes = sum(len(target.levels) for target in schema.targets)
            budget.spend(classes // _CLASSES_PER_STEP, rule.offset)
            rule.summary, rule.stated = read_evidence(evidence, header), True
        if block:
            rule.block = yield read_block(block, header, budget)
        rules.append(rule)
    return nest(rules, header, budget)


def read_conditions(condition: Syntax, schema: Schema, budget: Budget) -> list[Condition]:
    """A condition for each clause that `and` joins."""
    conditions = []
    for clause in condition.children:
        first, *others, missing = clause.children
        if others and clause.data != "bracketed" and len(condition.children) > 1:
            message = "beside `and`, comparisons joined by `or` go in round brackets."
            raise Fault(message, first.children[0].start_pos)
        column, domain = _comparison(first, schema, budget)
        domains = [domain]
        for each in others:
            other, domain = _comparison(each, schema, budget)
            if other is not column:
                message = "`or` joins comparisons of one input. For two inputs, write two rules."
                raise Fault(message, each.children[0].start_pos)
            domains.append(domain)
        domain = union(domains).with_missing(True) if missing else union(domains)
        conditions.append(Condition(column, domain, first.data == "membership"))
    return conditions


def _comparison(comparison: Syntax, schema: Schema, budget: Budget) -> tuple[Column, Domain]:
    if comparison.data != "ordering":
        name, negated, *values = comparison.children
        column = read_input(name, schema)
        domain = _among(column, values)
        if negated:
            budget.spend(len(column.levels), name.start_pos)
        return column, (column.domain - domain).with_missing(False) if negated else domain
    left, sign, middle, *rest = comparison.children
    if not rest and (isinstance(left.value, str) or not isinstance(middle.value, str)):
        column = read_input(left, schema)
        return column, _bound(column, sign.value, middle, budget)
    if rest and rest[0].value[0] != sign.value[0]:
        raise Fault("both signs of a range point the same way: 1 < x <= 2.", rest[0].start_pos)
    column = read_input(middle, schema)
    domain = _bound(column, _MIRRORED[sign.value], left, budget)
    return column, domain & _bound(column, rest[0].value, rest[1], budget) if rest else domain


def _bound(column: Column, sign: str, bound: Token, budget: Budget) -> Domain:
    if column.kind == "category":
        message = (
            f"{say_name(column.name)} has no order. Use `is` or `in`, or declare it `ordered`."
        )
        raise Fault(message, bound.start_pos)
    code, strict = read_code(bound, column), sign in ("<", ">=")
    if column.kind == "ordered":
        place = int(code) + (not strict)
        codes = range(place) if sign[0] == "<" else range(place, len(column.levels))
        budget.spend(len(codes), bound.start_pos)
        return Categories(frozenset(codes))
    at = column.cut(code, strict=strict)
    return between(BOTTOM, at) if sign[0] == "<" else between(at, TOP)


def _among(column: Column, values: Sequence[Token]) -> Domain:
    is_missing = any(token.type == "MISSING" for token in values)
    codes = [] if is_missing else [read_code(token, column) for token in values]
    if column.categorical:
        return Categories(frozenset(map(int, codes)), is_missing)
    return union([Intervals((), is_missing), *map(column.point, codes)])
