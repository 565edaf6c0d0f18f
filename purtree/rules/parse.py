"""From text to Lark's tree, in which each token's `value` is the value that it spells."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from purtree.model.formulas import DEEPEST
from purtree.rules.comments import Comments
from purtree.rules.faults import Fault
from purtree.rules.hints import unclosed, unexpected
from purtree.rules.limits import FORMAT, MAX_BRACKETS, MAX_NESTING
from purtree.rules.tokens import OPERATORS, READERS, Syntax, Token, stray

if TYPE_CHECKING:
    from lark import Lark

_OPENERS = frozenset(["THEN", "ELSE", "BEGIN"])
_GOING_ON = frozenset(["_NL", "AND", "OR", "COMMA", "SEMICOLON", "LBRACE", "LPAR", *OPERATORS])
_STARTS = {"start": DEEPEST, "formula": DEEPEST, "condition": MAX_BRACKETS, "claim": MAX_BRACKETS}
_BRACKETS_AFTER = {"IF": MAX_BRACKETS, "EXPECT": MAX_BRACKETS, "THEN": DEEPEST, "ELSE": DEEPEST}
"""How deeply round brackets may nest: in a condition, and in a formula."""


def grammar() -> str:
    """The grammar: inside the package once it is built, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    return (folder / "rules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(grammar(), parser="lalr", lexer="basic", start=list(_STARTS))


def parse(text: str, start: str = "start") -> tuple[Syntax, Comments]:
    """The syntax of a rule file, a "condition", a "claim" or a "formula", and its comments."""
    from lark import Token as LarkToken
    from lark import UnexpectedCharacters, UnexpectedToken

    cursor: Any = _parser().parse_interactive(text, start)
    seen = _Seen(LarkToken("_NL", "", 0), _STARTS[start])
    try:
        for token in cursor.iter_parse():
            if token.type == "NUMBER" and token[0] in "+-" and _wants_operator(cursor):
                sign = LarkToken("PLUS" if token[0] == "+" else "MINUS", token[0], token.start_pos)
                seen.add(sign)
                cursor.feed_token(sign)
                token.value = token.value[1:]
            seen.add(token)
        if seen.opened:
            raise unclosed(text, seen.opened[-1], seen.closed)
        seen.add(LarkToken("$END", "", seen.token.start_pos))
        syntax = cursor.feed_eof(seen.previous)
    except UnexpectedCharacters as error:
        raise stray(text, error.pos_in_stream or 0) from None
    except UnexpectedToken:
        words = {t.name: t.pattern.value for t in _parser().terminals if t.pattern.type == "str"}
        raise unexpected(text, seen.previous, seen.token, cursor.accepts(), words) from None
    quoted, comment = (_parser().get_terminal(name).pattern.value for name in ("QUOTED", "COMMENT"))
    found = re.finditer(f"{quoted}|({comment})", text) if "#" in text else ()
    return syntax, Comments(text, (each for each in found if each[1]), seen.line_ends)


def _wants_operator(cursor: Any) -> bool:
    """Whether an operand has just ended, so that the sign of a number must be `+` or `-`."""
    return "STAR" in (choices := cursor.choices()) and "NUMBER" not in choices


class _Seen:
    """Tokens on their way to the parser: each is given its value, and watched for errors' sake."""

    def __init__(self, start: Token, most_brackets: int) -> None:
        self.previous = self.token = start
        self.opened: list[int] = []
        self.closed: list[tuple[int, int]] = []
        self.line_ends: list[int] = []
        self._brackets, self._most, self._opens, self._starts = 0, most_brackets, False, True

    def add(self, token: Token) -> None:
        previous, kind, offset = self.token, token.type, token.start_pos
        if kind in READERS:
            token.value = READERS[kind](token.value, offset)
            if previous.type == "PURTREE" and kind == "NUMBER":
                _check_version(token)
        elif self._opens and kind in ("_NL", "LSQB"):
            self.opened.append(previous.start_pos)
            if len(self.opened) > MAX_NESTING:
                message = f"blocks nest deeper than the limit of {MAX_NESTING:,}."
                raise Fault(message, previous.start_pos)
        elif kind == "END" and self.opened:
            self.closed.append((self.opened.pop(), offset))
        elif kind in ("LPAR", "RPAR"):
            self._brackets += 1 if kind == "LPAR" else -1
            if self._brackets > self._most:
                raise Fault(f"brackets nest deeper than the limit of {self._most}.", offset)
        elif kind in _BRACKETS_AFTER:
            self._most = _BRACKETS_AFTER[kind]
        # Anywhere else in a line, `first` is a name or a value.
        self._opens = kind in _OPENERS or (kind == "FIRST" and self._starts)
        self._starts = kind == "COLON"
        if kind == "_NL" and previous.type not in _GOING_ON:
            self.line_ends.append(offset)
            self._starts = True
        self.previous, self.token = previous, token


def _check_version(number: Token) -> None:
    if number.value not in range(1, FORMAT + 1):
        newer = number.value > FORMAT
        cure = "Upgrade purtree to read it." if newer else f"Write `purtree {FORMAT}`."
        message = f"this file has format version {number.value}, not {FORMAT}. {cure}"
        raise Fault(message, number.start_pos)
