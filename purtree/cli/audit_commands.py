"""`purtree check`, `refit`, `annotate` and `export`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import purtree as pt
from purtree.cli import options
from purtree.cli.base import Command, check_output, emit
from purtree.cli.provenance import noted, read_with_digest
from purtree.comparing.counterexample import try_claim
from purtree.data.encoding import find_class
from purtree.data.numerals import read_literal
from purtree.drawing.labels import plain
from purtree.editing.digits import round_evidence
from purtree.editing.redecide import disagreeing
from purtree.export.sql_dialects import DIALECTS
from purtree.model.nodes import summary_of
from purtree.rules.load import read_fragment
from purtree.support.errors import warn
from purtree.support.numbers import counted, listing

_FORMATS: dict[str, Callable[..., str]] = {
    "sql": pt.to_sql,
    "python": pt.to_python,
    "flat": partial(pt.to_rules, layout="flat"),
    "nested": pt.to_rules,
    "csv": pt.to_csv,
    "markdown": pt.to_markdown,
    "svg": pt.to_svg,
    "dot": pt.to_dot,
    "text": pt.to_text,
}
_SUFFIXES = {".py": "python", ".md": "markdown", ".gv": "dot", ".txt": "text"}
_PICTURES = ("svg", "dot", "text")


@click.command(cls=Command)
@options.rules
@options.monotonic
@click.option(
    "--expect", metavar="CLAIM", multiple=True, help="Also prove 'CONDITION gives OUTCOME'."
)
def check(rules: str, monotonic: dict[str, int] | None, expect: Sequence[str]) -> None:
    """Prove that exactly one rule fits any row.

    Otherwise show the lines at fault and an example row, and exit with 1.
    """
    tree = pt.load(rules)
    size = "1 leaf" if tree.n_leaves == 1 else f"{tree.n_leaves:,} leaves"
    emit(f"{rules}: no gap, overlap or unreachable rule. The rules make a tree of {size}.")
    if tree.expectations:
        emit(f"{counted(len(tree.expectations), '`expect` line')}: proved.")
    _warn_of_outcomes(tree)
    verdicts: list[object] = []
    for claim in expect:
        verdicts.append(try_claim(tree, read_fragment(claim, "claim", tree.schema)))
        emit(f"{claim}: {verdicts[-1]}")
    if monotonic or tree.monotonic:
        verdicts.append(pt.check_monotonic(tree, monotonic))
        emit(verdicts[-1])
    click.get_current_context().exit(0 if all(verdicts) else 1)


@click.command(cls=Command)
@options.rules
@options.data
@options.output
@options.layout
@options.class_weight
@click.option(
    "--cutoff",
    metavar="CLASS=SHARE",
    help="Then give this one of two classes wherever it has at least this probability.",
)
@click.option("--redecide", is_flag=True, help="Then set each outcome from its new counts.")
@options.reading
def refit(
    rules: str,
    data: str,
    output: str | None,
    layout: Any,
    class_weight: Sequence[str],
    cutoff: str | None,
    redecide: bool,
    **reading: Any,
) -> None:
    """Count each rule's evidence afresh on DATA, as after an edit.

    Comments and `expect` lines stay, and so do outcomes, unless --redecide or --cutoff is given.
    Rows are weighed as the file's header says.
    """
    check_output(output, rules, data)
    tree = pt.load(rules)
    weights = options.class_weight_in(tree.schema, class_weight)
    table, digest = read_with_digest(data, **reading)
    tree = pt.refit(tree, table, class_weight=weights)
    chosen: Any = None
    if cutoff is not None:
        label, share = options.pair(cutoff, "CLASS=SHARE", last=True)
        chosen = {find_class(tree.schema.targets, label): read_literal(share)}
    tree = round_evidence(tree)
    if chosen or redecide:
        before, tree = tree, pt.redecide(tree, cutoff=chosen)
        click.echo(f"Rules with a new outcome: {_differing(before, tree) or 'none'}.", err=True)
    _warn_of_outcomes(tree)
    tree = noted(tree, summary_of(tree.root).rows, digest)
    emit(pt.to_rules(tree, layout=layout), output)


def _warn_of_outcomes(tree: pt.Tree) -> None:
    if names := disagreeing(tree):
        warn(
            "These rules give other outcomes than their counts would: "
            f"{listing(list(map(plain, names)))}. Unless that is meant, refit with --redecide."
        )


def _differing(one: pt.Tree, other: pt.Tree) -> str:
    """The names of the rules that give different outcomes in two trees of one shape."""
    each = zip(one.rule_names, one.leaves, other.leaves, strict=True)
    return listing([*dict.fromkeys(plain(name) for name, a, b in each if a.outcome != b.outcome)])


@click.command(cls=Command)
@options.rules
@click.argument("text")
@options.output
@click.option("--at", metavar="RULE", help="The rule to comment on.  [default: the whole file]")
@options.layout
def annotate(rules: str, text: str, output: str | None, at: str | None, layout: Any) -> None:
    """Add TEXT to the rules as a comment, which later steps keep and the report shows."""
    check_output(output, rules)
    emit(pt.to_rules(pt.annotate(pt.load(rules), text, at=at), layout=layout), output)


@click.command(cls=Command)
@options.rules
@options.output
@click.option(
    "--to",
    "--format",
    "form",
    type=click.Choice(list(_FORMATS)),
    help="By default, what the output's name suggests, or else text.",
)
@click.option("--pin-missing", is_flag=True, help="First send blended gaps down one branch.")
@click.option("--dialect", type=click.Choice(list(DIALECTS)), help="For SQL: the database.")
@click.option(
    "--value",
    type=click.Choice(["outcome", "probability", "rule"]),
    help="For SQL: what the expression gives.  [default: outcome]",
)
@click.option(
    "--label",
    metavar="CLASS",
    help="For SQL: the class whose probability is given.",
)
@click.option("--target", metavar="COLUMN", help="For SQL: one of several targets.")
@click.option("--max-depth", type=click.IntRange(0), metavar="N", help="Fold a picture below N.")
def export(
    rules: str,
    output: str | None,
    form: str | None,
    pin_missing: bool,
    max_depth: int | None,
    **sql: Any,
) -> None:
    """Write the rules as SQL, Python, a table or a picture."""
    form = form or ("sql" if sql["dialect"] else _suggested(output))
    if form != "sql" and any(sql.values()):
        raise click.UsageError("--dialect, --value, --label and --target are only for SQL.")
    if form not in _PICTURES and max_depth is not None:
        raise click.UsageError(f"--max-depth is only for {', '.join(_PICTURES)}.")
    check_output(output, rules)
    tree = pt.pin_missing(pt.load(rules)) if pin_missing else pt.load(rules)
    settings = {"max_depth": max_depth} if form in _PICTURES else {}
    emit(_FORMATS[form](tree, **(_for_sql(tree, **sql) if form == "sql" else settings)), output)


def _suggested(output: str | None) -> str:
    if output is None or output == "-":
        return "text"
    suffix = Path(output).suffix.lower()
    form = _SUFFIXES.get(suffix, suffix[1:])
    if form not in _FORMATS:
        raise click.UsageError(f"Say with --to what {output} is to be: {', '.join(_FORMATS)}.")
    return form


def _for_sql(
    tree: pt.Tree, dialect: str | None, value: str | None, label: str | None, target: str | None
) -> dict[str, Any]:
    if dialect is None:
        raise click.UsageError(f"Say with --dialect which SQL: {', '.join(DIALECTS)}.")
    targets = [each for each in tree.schema.targets if target in (None, each.name)]
    return {
        "dialect": dialect,
        "value": value or ("outcome" if label is None else "probability"),
        "label": None if label is None else find_class(targets, label),
        "target": target,
    }
