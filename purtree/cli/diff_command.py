"""`purtree diff`."""

from typing import Any

import click

import purtree as pt
from purtree.cli import options
from purtree.cli.base import Comparison, emit


@click.command(cls=Comparison)
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@click.option("--data", type=options.FILE, metavar="DATA", help="Count the rows that each affects.")
@options.reading
def diff(old: str, new: str, data: str | None, **reading: Any) -> None:
    """List the regions where two rule files give different outcomes.

    Exit with 0 if there are none, 1 if there are some, and 2 on trouble.
    """
    trees = pt.load(old), pt.load(new)
    changes = pt.diff(*trees, None if data is None else pt.read_table(data, **reading))
    if changes:
        emit(changes)
    else:
        click.echo(changes, err=True)
    click.get_current_context().exit(1 if changes else 0)
