"""From text to statements."""

from functools import cache
from pathlib import Path
from typing import Any

from purtree.rules.faults import Fault
from purtree.rules.hints import unclosed, unexpected
from purtree.rules.limits import MAX_NESTING
from purtree.rules.syntax import Builder, File
from purtree.rules.tokens import Lexer, Token

_OPENERS = frozenset(["THEN", "ELSE", "BEGIN"])


def grammar() -> str:
    """The grammar: inside the package once it is built, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    return (folder / "rules.lark").read_text(encoding="utf-8")


@cache
def _machinery() -> tuple[Any, Lexer]:
    from lark import Lark

    parser = Lark(grammar(), parser="lalr", lexer="basic", transformer=Builder())
    for rule in parser.rules:  # Lark's names are its own tokens, which are slow to look up.
        rule.origin.name = str(rule.origin.name)
    return parser, Lexer(parser.terminals)


def parse(text: str) -> File:
    """The statements of a rule file."""
    from lark import UnexpectedToken

    parser, lexer = _machinery()
    cursor = parser.parse_interactive()
    feed = cursor.parser_state.feed_token
    opened: list[int] = []
    closed: list[tuple[int, int]] = []
    previous = token = Token("_NL", "", 0)
    try:
        for token in lexer.tokens(text):
            feed(token)
            if previous.type in _OPENERS and token.type in ("_NL", "LSQB"):
                opened.append(previous.offset)
                if len(opened) > MAX_NESTING:
                    raise Fault(
                        f"blocks nest deeper than the limit of {MAX_NESTING:,}.", opened[-1]
                    )
            elif token.type == "END":
                closed.append((opened.pop(), token.offset))
            previous = token
        if opened:
            raise unclosed(text, opened[-1], closed)
        token = Token("$END", "", previous.offset)
        file: File = feed(token, is_end=True)
    except UnexpectedToken:
        expected = cursor.accepts()
        raise unexpected(text, previous, token, expected, lexer.literals) from None
    return file
