"""Columns, formulas and bounded outcomes as SQL values, which are NULL where they are missing."""

from collections.abc import Sequence

from purtree.export.sql_dialects import Dialect
from purtree.model.column import Column
from purtree.model.formulas import Bounded, Term
from purtree.model.wording import FORMS, say_formula
from purtree.support.errors import PurtreeError

_LONGEST = 1_000_000


class Values:
    """The SQL for some columns, in the schema's order. A `let` is written out wherever it is read.

    Within a formula, a missing value may be NULL or NaN.
    """

    def __init__(self, sql: Dialect, columns: Sequence[Column]) -> None:
        self.sql, self._operands = sql, dict[str, str]()
        self._forms = {
            **FORMS,
            "/": "{0} / NULLIF({1}, 0)",
            "days": "({1} - {0})",
            "abs": "ABS({0})",
            "min": sql.least,
            "max": sql.greatest,
        }
        for column in columns:
            if not column.categorical:
                self._operands[column.name] = self._operand(column)

    def reading(self, column: Column) -> str:
        """A column of numbers or times, as its thresholds compare it."""
        if column.formula is not None:
            return self.sql.known.format(self._operands[column.name])
        template = self.sql.number if column.kind == "number" else self.sql.instant
        return template.format(self.sql.quote_name(column.name))

    def outcome(self, outcome: Bounded) -> str:
        """A formula within its bounds."""
        sql = self.sql
        instead, low, high = map(sql.write_float, (outcome.instead, outcome.low, outcome.high))
        known = sql.known.format(self._term(outcome.formula))
        return sql.clip.format(f"COALESCE({known}, {instead})", low, high)

    def _operand(self, column: Column) -> str:
        """What a formula reads: a number, or the days since 1970."""
        if column.formula is not None:
            return f"({self._term(column.formula)})"
        sql, code = self.sql, self.reading(column)
        if column.kind != "number":
            code = (sql.day if column.kind == "date" else sql.microseconds).format(code)
        if column.default is not None:
            code = f"COALESCE({code}, {sql.write_float(column.encode(column.default))})"
        return f"({code} / {sql.write_float(864e8)})" if column.kind == "timestamp" else code

    def _term(self, term: Term) -> str:
        size, names = 0, self._operands

        def say(operand: str | float) -> str:
            nonlocal size
            text = names[operand] if isinstance(operand, str) else self.sql.write_float(operand)
            if (size := size + len(text)) > _LONGEST:
                raise PurtreeError(
                    f"With each `let` written out, a formula passes {_LONGEST:,} characters of "
                    "SQL. Make it an `input`, and work it out in a query of its own."
                )
            return text

        return say_formula(term, say, self._forms)
