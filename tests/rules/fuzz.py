"""Mutates the sample files and loads them: `python -m tests.rules.fuzz SECONDS [SEED]`.

Nothing but a PurtreeError may come out, and whatever loads must survive being written again.
"""

import random
import re
import sys
import time

import purtree as pt
from purtree.rules.parse import grammar
from tests.rules.oracle import SAMPLES, row_counts

_TOKEN = re.compile(r'"[^"\n]*"|[\w.:+-]*\w|[<>]=|\s+|.')
_NUMBERS = "0 -0 1 -1 inf -inf 1e308 -1e308 9e307 5e-324 1e400 0.5 9007199254740993".split()  # noqa: SIM905
_MOMENTS = ["0001-01-01", "9999-12-31", "9999-12-31T23:59:59.999999", "0001-01-01T00:00"]
_ODDITIES = [*"{}[]():;,#\\\"'“”\0\r\n\t\xa0\u2028\ufeff\ud800é१", "9" * 5000, '"\\ud800"', '""']
_PHRASES = ["missing blends\n", "splits multiway\n", "loss absolute_error\n", " or missing", "{}"]
_PHRASES += ["monotonic x rising\n", "monotonic size falling\n"]
_PHRASES += ["first\n", "end\n", "else ", " default 1", " or x > 1", "# Why.\n", "smoothing 1\n"]
_PHRASES += ["let v = x / -2\n", " within 0 to 9", " or 1 if missing", ", rmse: 1", "abs(", "min("]
_PHRASES += [" + x", " -1", " * (", " / 0", "-", " = ", "days(listed, sold)"]
_WORDS = [*sorted(set(re.findall(r'"([a-z]+)"', grammar()))), "<", "<=", ">", ">=", "[]"]


def mutants(seed):
    """An endless stream of files, each a few edits away from one that loads."""
    chance = random.Random(seed)
    texts = [path.read_text(encoding="utf-8") for path in SAMPLES]
    while True:
        text = chance.choice(texts)
        for _ in range(chance.choice([1, 1, 1, 2, 2, 3, 6])):
            text = chance.choice([_edit_line, _edit_token, _edit_token, _rename])(text, chance)
        if (yield text) and len(text) < 3000:
            texts.append(text)


def _edit_line(text, chance):
    lines = text.splitlines(keepends=True) or [""]
    at, other = chance.randrange(len(lines)), chance.choice(lines)
    lines[at] = chance.choice(["", other, other + lines[at], chance.choice(_PHRASES) + lines[at]])
    return "".join(lines)


def _edit_token(text, chance):
    tokens = _TOKEN.findall(text) or [""]
    at = chance.randrange(len(tokens))
    new = _like(tokens[at], tokens, chance)
    tokens[at] = chance.choice(["", new, new, new, f"{tokens[at]} {new}"])
    return "".join(tokens)


def _rename(text, chance):
    tokens = _TOKEN.findall(text) or [""]
    old = chance.choice(tokens)
    new = _like(old, tokens, chance)
    return "".join(new if token == old else token for token in tokens)


def _like(token, tokens, chance):
    if token.lstrip("-")[:1].isdigit():
        return chance.choice(_MOMENTS if token[4:5] == "-" else _NUMBERS)
    return chance.choice(chance.choice([tokens, tokens, _WORDS, _NUMBERS, _ODDITIES, _PHRASES]))


def check(text):
    """Whether a text loads. If it does, it must load alike from both layouts."""
    try:
        tree = pt.from_rules(text)
    except pt.PurtreeError:
        return False
    again = pt.from_rules(pt.to_rules(tree))
    assert (again, row_counts(again)) == (tree, row_counts(tree))
    try:
        flat = pt.to_rules(tree, layout="flat")
    except pt.PurtreeError:
        assert tree.blends
    else:
        assert pt.from_rules(flat).n_leaves <= tree.n_leaves
    return True


def main(seconds, seed=0):
    stream, loaded, tried, n_loaded, findings = mutants(seed), None, 0, 0, set()
    stop = time.monotonic() + seconds
    while time.monotonic() < stop:
        text = stream.send(loaded)
        try:
            loaded = check(text)
        except Exception as error:
            loaded, kind = False, (type(error), re.sub(r"\d+", "", str(error))[:40])
            if kind not in findings:
                findings.add(kind)
                print(ascii(error)[:500], ascii(text)[:3000], sep="\n", flush=True)
        tried, n_loaded = tried + 1, n_loaded + loaded
    print(f"{tried:,} files, of which {n_loaded:,} loaded; {len(findings)} kinds of finding")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
