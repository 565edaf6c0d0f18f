"""From text to Lark's tree, in which each token's `value` is the value that it spells."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from purtree.rules.faults import Fault
from purtree.rules.hints import unclosed, unexpected
from purtree.rules.limits import FORMAT, MAX_NESTING
from purtree.rules.tokens import READERS, Syntax, Token, stray

if TYPE_CHECKING:
    from lark import Lark

_OPENERS = frozenset(["THEN", "ELSE", "BEGIN"])


def grammar() -> str:
    """The grammar: inside the package once it is built, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    return (folder / "rules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(grammar(), parser="lalr", lexer="basic", start=["start", "condition"])


def parse(text: str, start: str = "start") -> Syntax:
    """The syntax of a rule file, or of a "condition". Tokens are watched for the sake of errors."""
    from lark import Token as LarkToken
    from lark import UnexpectedCharacters, UnexpectedToken

    cursor: Any = _parser().parse_interactive(text, start)
    opened: list[int] = []
    closed: list[tuple[int, int]] = []
    token: Any = LarkToken("_NL", "", 0)
    previous = token
    try:
        for found in cursor.iter_parse():
            previous, token, kind = token, found, found.type
            if kind in READERS:
                token.value = READERS[kind](token.value, token.start_pos)
                if previous.type == "PURTREE" and kind == "NUMBER":
                    _check_version(token)
            elif previous.type in _OPENERS and kind in ("_NL", "LSQB"):
                opened.append(previous.start_pos)
                if len(opened) > MAX_NESTING:
                    raise Fault(
                        f"blocks nest deeper than the limit of {MAX_NESTING:,}.", opened[-1]
                    )
            elif kind == "END" and opened:
                closed.append((opened.pop(), token.start_pos))
        if opened:
            raise unclosed(text, opened[-1], closed)
        previous, token = token, LarkToken("$END", "", token.start_pos)
        return cursor.feed_eof(previous)
    except UnexpectedCharacters as error:
        raise stray(text, error.pos_in_stream or 0) from None
    except UnexpectedToken:
        words = {t.name: t.pattern.value for t in _parser().terminals if t.pattern.type == "str"}
        raise unexpected(text, previous, token, cursor.accepts(), words) from None


def _check_version(number: Token) -> None:
    if number.value != FORMAT:
        cure = "Upgrade purtree to read it." if number.value > FORMAT else "Write `purtree 1`."
        message = f"this file has format version {number.value}, not {FORMAT}. {cure}"
        raise Fault(message, number.start_pos)
