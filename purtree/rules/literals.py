"""What a token means, given the columns that the header declares."""

import math
from collections.abc import Iterable, Sequence
from datetime import date

from purtree.model.column import Column
from purtree.model.epoch import microseconds
from purtree.model.schema import Schema
from purtree.model.summaries import Outcome, as_outcome
from purtree.model.values import Value, typed
from purtree.model.wording import say_name, say_value
from purtree.rules.faults import Fault
from purtree.rules.tokens import Token
from purtree.support.errors import DataError, suggest

_SAMPLES = {"number": "12.5", "date": "2024-03-01", "timestamp": "2024-03-01T09:30:00"}


def read_name(token: Token) -> str:
    """The name of a column or of a rule."""
    if not isinstance(token.value, str):
        spelled = say_value(token.value)
        raise Fault(
            f'expected a name, but found {spelled}. As a name, it is "{spelled}".', token.start_pos
        )
    return token.value


def refuse_repeats(tokens: Sequence[Token], noun: str) -> None:
    """Point at the first token that repeats another."""
    seen = set()
    for token in tokens:
        if (key := typed(token.value)) in seen:
            raise Fault(f"{noun} {say_value(token.value)} is given twice.", token.start_pos)
        seen.add(key)


def read_input(token: Token, schema: Schema) -> Column:
    """The input that a token names."""
    name = read_name(token)
    try:
        return schema[name]
    except DataError:
        hint = _suggest(name, (column.name for column in schema.inputs))
        raise Fault(f"{say_name(name)} is not a declared input.{hint}", token.start_pos) from None


def read_code(token: Token, column: Column) -> float:
    """The code of a known value of a column."""
    value = token.value
    if column.categorical:
        code = column.code(value)
        if math.isnan(code):
            message = f"{say_value(value)} is not a declared value of {say_name(column.name)}."
            hint = _suggest(value, column.levels) or " If it is new, add it in the header."
            raise Fault(message + hint, token.start_pos)
        return code
    if token.type == "NUMBER" and (column.kind == "number" or math.isinf(value)):
        return float(value)
    if isinstance(value, date) and (
        column.kind == "timestamp" or (column.kind, type(value)) == ("date", date)
    ):
        if column.encode(value) != microseconds(value) // column.unit:
            raise Fault("this far from 1970, give a time in whole seconds.", token.start_pos)
        return column.encode(value)
    wanted = f"a {column.kind} such as {_SAMPLES[column.kind]}"
    message = f"{say_name(column.name)} takes {wanted}, not {say_value(value)}."
    raise Fault(message, token.start_pos)


def read_outcome(tokens: Sequence[Token], targets: Sequence[Column]) -> Outcome:
    """An outcome: one value, or a tuple of them for several targets."""
    if len(tokens) != len(targets):
        names = ", ".join(say_name(target.name) for target in targets)
        wanted = f"({names})" if len(targets) > 1 else names
        raise Fault(f"an outcome has one value for each target: {wanted}.", tokens[0].start_pos)
    return as_outcome(list(map(_read_target, tokens, targets)))


def _read_target(token: Token, target: Column) -> Value:
    code = read_code(token, target)
    return target.levels[int(code)] if target.categorical else code


class _Spelling(str):
    """Text to match on without its quotes, and to show with them."""

    def __str__(self) -> str:
        return self.strip('"')

    def __repr__(self) -> str:
        return self[:]


def _suggest(value: Value, known: Iterable[Value]) -> str:
    """A hint in the file's own spelling, which tells `1` from `"1"`."""
    return suggest(
        _Spelling(say_value(value)[:100]), (_Spelling(say_value(each)) for each in known)
    )
