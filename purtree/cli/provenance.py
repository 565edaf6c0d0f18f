"""The note that `fit` and `refit` leave in a rule file. The same work gives the same note."""

import hashlib
import io
import shlex
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from click.core import ParameterSource

import purtree as pt
from purtree.data.table import Table
from purtree.rules.lines import WIDTH
from purtree.support.numbers import counted

_IMMATERIAL = ("output", "n_jobs")


def read_with_digest(data: str, **reading: Any) -> tuple[Table, str]:
    """A table, and the SHA-256 of its file. A pipe can be read only once, and so is held."""
    path = Path(data)
    if data == "-" or path.is_fifo():
        content = sys.stdin.buffer.read() if data == "-" else path.read_bytes()
        held = io.BytesIO(content)
        held.name = "standard input" if data == "-" else data
        return pt.read_table(held, **reading), hashlib.sha256(content).hexdigest()
    table = pt.read_table(data, **reading)
    with path.open("rb") as file:
        return table, hashlib.file_digest(file, "sha256").hexdigest()


def noted(tree: pt.Tree, n_rows: int, digest: str) -> pt.Tree:
    """The tree, with this command and its data at the end of the file's comment."""
    context = click.get_current_context()
    command = shlex.join(["purtree", str(context.command.name), *_arguments(context)])
    lines = textwrap.wrap(command, WIDTH - 2, subsequent_indent="    ", break_on_hyphens=False)
    lines.append(f"purtree {pt.__version__}; {counted(n_rows, 'row')}; SHA-256 {digest}")
    return evolve(tree, comment="\n".join(filter(None, [tree.comment, *lines])))


def _arguments(context: click.Context) -> Iterator[str]:
    """Those that shape the rules. Files go by their names alone, as folders differ by machine."""
    for each in context.command.params:
        given = context.meta["typed"].get(each.name)
        if isinstance(each, click.Argument):
            yield Path(given).name
        elif (
            each.name not in _IMMATERIAL
            and context.get_parameter_source(str(each.name)) is ParameterSource.COMMANDLINE
        ):
            for value in given if isinstance(given, list) else [given]:
                yield from [each.opts[-1]] if value is True else [each.opts[-1], value]
