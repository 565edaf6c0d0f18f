"""`purtree explain`."""

from collections.abc import Sequence
from typing import Any

import click

import purtree as pt
from purtree.cli import options
from purtree.cli.base import Command, emit
from purtree.data.encoding import pick_row
from purtree.data.sources.frames import table_of
from purtree.support.errors import DataError


@click.command(cls=Command)
@options.rules
@click.argument("given", nargs=-1, metavar="(COLUMN=VALUE... | DATA --row N)")
@click.option("--row", type=click.IntRange(1), metavar="N", help="The row of DATA, from 1.")
@options.reading
def explain(rules: str, given: Sequence[str], row: int | None, **reading: Any) -> None:
    """Show the rule that one row meets, and why.

    \b
      purtree explain churn.rules customers.csv --row 12
      purtree explain churn.rules tenure=3 Contract="One year" TotalCharges=
    """
    tree = pt.load(rules)
    columns = tree.table.tested
    if row is not None and len(given) == 1:
        table = pt.read_table(given[0], **reading)
    elif row is None and all("=" in each for each in given):
        cells = dict(options.pair(each, "COLUMN=VALUE") for each in given)
        table = table_of([cells]).styled(reading["decimal"], reading["date_format"])
        table.require((c.name for c in columns), " For a missing value, write COLUMN= alone.")
    else:
        raise click.UsageError("Give a row as COLUMN=VALUE pairs, or as DATA with --row.")
    if row is not None and row > len(table):
        raise DataError(f"There is no row {row}: the last is row {len(table)}.")
    emit(pt.explain(tree, pick_row(columns, table, (row or 1) - 1)))
