"""`purtree predict`, `evaluate` and `explain`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click
import numpy as np

import purtree as pt
from purtree.cli import options
from purtree.cli.base import Command, check_output, emit, writing
from purtree.data.cells import Labels, from_array
from purtree.data.encoding import pick_row
from purtree.data.sources.files import read_batches
from purtree.data.sources.frames import table_of
from purtree.data.table import Table
from purtree.export.rule_table import probability_headings
from purtree.support import progress
from purtree.support.display import csv_cell
from purtree.support.errors import DataError


@click.command(cls=Command)
@options.rules
@options.data
@options.output
@options.columns_option("--id", "ids", help="Carry these columns through.")
@click.option("--rule", is_flag=True, help="Add the name of the rule that each row meets.")
@click.option("--probabilities", is_flag=True, help="Add the probability of each class.")
@options.reading
def predict(
    rules: str,
    data: str,
    output: str | None,
    ids: Sequence[str],
    rule: bool,
    probabilities: bool,
    **reading: Any,
) -> None:
    """Write each row's outcome, as CSV."""
    check_output(output, rules, data)
    if output and output.lower().endswith((".xlsx", ".xls", ".parquet", ".tsv", ".gz")):
        raise click.UsageError(f"The output is plain CSV, unlike its name {output}. Use .csv.")
    tree = pt.load(rules)
    with writing(output) as write, progress.bar("Rows", None) as advance:
        for number, table in enumerate(read_batches(data, **reading)):
            carried = {name: table[name].cells.labels() for name in options.columns_in(table, ids)}
            columns = dict(carried)
            for name, cells in _results(tree, table, rule, probabilities):
                while name in columns:
                    name = f"predicted {name}"
                columns[name] = cells
            header = "" if number else ",".join(map(csv_cell, columns)) + "\n"
            write(header + _lines(list(columns.values())))
            advance(len(table))


def _results(
    tree: pt.Tree, table: Table, rule: bool, probabilities: bool
) -> Iterator[tuple[str, Labels]]:
    targets = tree.schema.targets
    outcomes = pt.predict(tree, table).reshape(len(table), len(targets))
    for target, values in zip(targets, outcomes.T, strict=True):
        yield target.name, from_array(values).labels()
    if rule:
        yield "rule", Labels(tree.rule_names, pt.apply(tree, table))
    if probabilities:
        found = pt.predict_proba(tree, table)
        for place, shares in enumerate(found if targets[1:] else [found]):
            for name, values in zip(
                probability_headings(tree.schema, place), shares.T, strict=True
            ):
                yield name, from_array(values).labels()


def _lines(columns: Sequence[Labels]) -> str:
    texts = [
        np.array([*map(csv_cell, each.values), ""], dtype=object).take(each.index).tolist()
        for each in columns
    ]
    return "\n".join([*map(",".join, zip(*texts, strict=True)), ""])


@click.command(cls=Command)
@options.rules
@options.data
@options.reading
def evaluate(rules: str, data: str, **reading: Any) -> None:
    """Measure the rules on rows whose outcome is known."""
    emit(pt.evaluate(pt.load(rules), pt.read_table(data, **reading)))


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
