"""From statements to rules: names become columns, and comparisons become domains."""

from collections.abc import Sequence
from typing import Any

from purtree.model.domains import (
    BOTTOM,
    TOP,
    Categories,
    Intervals,
    between,
    cut,
    union,
    with_missing,
)
from purtree.model.schema import Column
from purtree.model.wording import say_name
from purtree.rules.blocks import Condition, Rule, Wholes
from purtree.rules.evidence import read_evidence
from purtree.rules.faults import Fault
from purtree.rules.header import Header
from purtree.rules.limits import Budget
from purtree.rules.literals import read_code, read_input, read_name, read_outcome
from purtree.rules.nesting import nest
from purtree.rules.syntax import Clause, Guard, Membership, Ordering, Statement
from purtree.rules.tokens import Token
from purtree.support.recursion import Call, run

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CLASSES_PER_STEP = 4


def read_rules(statements: Sequence[Statement], header: Header, budget: Budget) -> Sequence[Rule]:
    """The rules of a file's outermost block."""
    return run(_Reader(header, budget).read_block(statements))


class _Reader:
    def __init__(self, header: Header, budget: Budget) -> None:
        self.header, self.schema, self.budget = header, header.schema, budget
        self.wholes = Wholes(header.schema)
        self.n_classes = sum(len(target.levels) for target in header.schema.targets)

    def read_block(self, statements: Sequence[Statement]) -> Call[Sequence[Rule]]:
        rules = []
        for label, guard, outcome, evidence, block in statements:
            rule = Rule((label or guard.word).offset, self._read_guard(guard))
            rule.name = read_name(label) if label else None
            rule.fallback = guard.word.type == "ELSE"
            rule.dormant = guard.word.type == "UNREACHABLE"
            if outcome:
                rule.outcome = read_outcome(outcome, self.schema.targets)
            if evidence:
                self.budget.spend(self.n_classes // _CLASSES_PER_STEP, rule.offset)
                rule.summary, rule.stated = read_evidence(evidence, self.header), True
            if block:
                rule.block = yield self.read_block(block)
            rules.append(rule)
        return nest(rules, self.header, self.wholes, self.budget)

    def _read_guard(self, guard: Guard) -> list[Condition]:
        if len(guard.clauses) > 1:
            for clause in guard.clauses:
                if len(clause.comparisons) > 1 and not clause.bracketed:
                    message = "beside `and`, comparisons joined by `or` go in round brackets."
                    raise Fault(message, _offset(clause.comparisons[0]))
        return list(map(self._read_clause, guard.clauses))

    def _read_clause(self, clause: Clause) -> Condition:
        first, *others = clause.comparisons
        column, domain = self._read_comparison(first)
        if others:
            domain = union([domain, *(self._read_alternative(each, column) for each in others)])
        if clause.missing:
            domain = with_missing(domain, True)
        return Condition(column, domain, isinstance(first, Membership) and first.listed)

    def _read_alternative(self, comparison: Ordering | Membership, column: Column) -> Any:
        other, domain = self._read_comparison(comparison)
        if other is not column:
            message = "`or` joins comparisons of one input. For two inputs, write two rules."
            raise Fault(message, _offset(comparison))
        return domain

    def _read_comparison(self, comparison: Ordering | Membership) -> tuple[Column, Any]:
        if isinstance(comparison, Membership):
            column = read_input(comparison.name, self.schema)
            return column, self._read_membership(comparison, column)
        if len(comparison.parts) == 3:
            name, sign, bound = comparison.parts
            if isinstance(name.value, str) or not isinstance(bound.value, str):
                column = read_input(name, self.schema)
                return column, self._read_bound(column, sign.value, bound)
            column = read_input(bound, self.schema)
            return column, self._read_bound(column, _MIRRORED[sign.value], name)
        left, left_sign, name, right_sign, right = comparison.parts
        if left_sign.value[0] != right_sign.value[0]:
            raise Fault("both signs of a range point the same way: 1 < x <= 2.", right_sign.offset)
        column = read_input(name, self.schema)
        one_side = self._read_bound(column, _MIRRORED[left_sign.value], left)
        return column, one_side & self._read_bound(column, right_sign.value, right)

    def _read_bound(self, column: Column, sign: str, bound: Token) -> Any:
        if column.kind == "category":
            name = say_name(column.name)
            message = f"{name} has no order. Use `is` or `in`, or declare it `ordered`."
            raise Fault(message, bound.offset)
        code, strict = read_code(bound, column), sign in ("<", ">=")
        if column.kind == "ordered":
            place = int(code) + (not strict)
            codes = range(place) if sign[0] == "<" else range(place, len(column.levels))
            self.budget.spend(len(codes), bound.offset)
            return Categories(frozenset(codes))
        at = cut(column, code, strict=strict)
        return between(BOTTOM, at) if sign[0] == "<" else between(at, TOP)

    def _read_membership(self, comparison: Membership, column: Column) -> Any:
        is_missing = any(token.type == "MISSING" for token in comparison.values)
        codes = [] if is_missing else [read_code(token, column) for token in comparison.values]
        domain: Any
        if column.categorical:
            domain = Categories(frozenset(map(int, codes)), is_missing)
        else:
            ends = ([cut(column, code, strict=low) for low in (True, False)] for code in codes)
            domain = union([Intervals((), is_missing), *(between(*each) for each in ends)])
        if not comparison.negated:
            return domain
        self.budget.spend(len(column.levels), comparison.name.offset)
        return with_missing(self.wholes[column.name] - domain, False)


def _offset(comparison: Ordering | Membership) -> int:
    return (comparison.name if isinstance(comparison, Membership) else comparison.parts[0]).offset
