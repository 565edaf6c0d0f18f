"""One page on which a reviewer sees how a set of rules fares on some data."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from attrs import evolve

from purtree.audit.drift import (
    FEWEST,
    THIN,
    Finding,
    InputFinding,
    examine_input,
    examine_rules,
    is_weighted,
)
from purtree.audit.intervals import stability_index
from purtree.audit.rule_evidence import rule_table
from purtree.data.cells import from_objects
from purtree.data.dataset import Dataset
from purtree.data.sources.frames import open_table
from purtree.data.table import Table as Rows
from purtree.data.weighted_rows import labelled
from purtree.drawing.labels import plain
from purtree.drawing.markup import Markup, tag
from purtree.drawing.svg import page_wide
from purtree.evaluation.evaluate import ClassEvaluation, evaluate
from purtree.evaluation.metrics import score
from purtree.model.tree import Tree, check_tree
from purtree.model.wording import say_value
from purtree.rules.load import load
from purtree.rules.write import to_rules
from purtree.support.display import Table
from purtree.support.errors import suggest
from purtree.support.numbers import counted

_LISTED = 12
_COLUMNS = 27
_METHOD = (
    "Coverage is the share of all rows that meet a rule. The outcome rate is the share of a rule's "
    "rows that had the outcome it gives. Training figures are the counts in the rule file.",
    "Intervals are 95%: Wilson's for shares, and Student's for means and medians, which takes the "
    "rows to be roughly normal. Those from training flatter the rules, which were chosen to fit.",
    "A figure has drifted if its two intervals are apart and it has moved by more than a twentieth "
    f"of a standard deviation. Fewer than {THIN} rows are thin evidence, and an outcome on fewer "
    f"than {FEWEST} is not tested for drift.",
    "The shift in rule shares is the population stability index. By custom, under 0.1 is stable "
    "and over 0.25 is a large shift.",
)


def report(
    rules: Tree | str | os.PathLike[str], data: Any, *, title: str | None = None, **reading: Any
) -> str:
    """One self-contained HTML page that sets each rule's record in training beside that on `data`.

    Args:
        rules: a tree, or the path of a rule file.
        data: a file, a table or a `Dataset`. Without the target, the page has no outcomes.
        title: the page's heading.
        reading: the options of `read_table`.

    >>> table = {"age": [15, 17, 30, 45], "adult": ["no", "no", "yes", "yes"]}
    >>> report(pt.grow(pt.dataset(table, target="adult")), table)
    '<!DOCTYPE html>...<h1>Rules for adult</h1>...'
    """
    tree = load(rules) if isinstance(rules, str | os.PathLike) else rules
    check_tree(tree)
    table = open_table(data, **reading)
    rows, known = _datasets(tree, data if isinstance(data, Dataset) else table)
    findings = examine_rules(tree, rows, known)
    inputs = [examine_input(column, table) for column in tree.table.tested]
    title = title or f"Rules for {', '.join(plain(each.name) for each in tree.schema.targets)}"
    remarks = [*_on_rules(tree, findings), *_on_data(tree, table, rows, known, inputs)]
    measures = known and evaluate(tree, known)
    sections = {
        "What to look at": tag("ul", *(tag("li", remark) for remark in remarks)),
        "The tree": tag("figure", page_wide(tree)),
        "Rule by rule": rule_table(tree, findings),
        "Measures on this data": measures and _tables(measures.tables()[::-1]),
        "Inputs that the rules test": inputs and _tables([_input_table(inputs, len(rows))]),
        "Files": tag("table", _source("Rules", rules), _source("Data", data)),
        "Method": tag("ul", *(tag("li", each) for each in _METHOD), class_="method"),
    }
    body = [tag("h1", title), _tiles(tree, findings, rows, known, measures)]
    body += [tag("section", tag("h2", name), part) for name, part in sections.items() if part]
    style = resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    head = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    page = tag("head", head, tag("title", title), tag("style", Markup(style))), tag("body", *body)
    return f"<!DOCTYPE html>\n{tag('html', *page, lang='en')}\n"


def _datasets(tree: Tree, given: Dataset | Rows) -> tuple[Dataset, Dataset | None]:
    """All the rows, and those with a known outcome. Where they differ, the first has stand-ins."""
    if isinstance(given, Dataset):
        return (known := labelled(tree, given, new_classes=True)), known
    targets = {target.name: (*target.levels, 0.0)[0] for target in tree.schema.targets}
    present = all(name in given for name in targets)
    some = labelled(tree, given, new_classes=True) if present else None
    if some and len(some) == len(given):
        return some, some
    kept = [place for place, name in enumerate(given.names) if name not in targets]
    fillers = [from_objects([value] * len(given)) for value in targets.values()]
    filled = evolve(
        given,
        names=[*(given.names[place] for place in kept), *targets],
        fetch=lambda i: given.fetch(kept[i]) if i < len(kept) else fillers[i - len(kept)],
    )
    return labelled(tree, filled), some


def _tiles(
    tree: Tree, findings: Sequence[Finding], rows: Dataset, known: Dataset | None, measures: object
) -> Markup:
    tiles = {"rows": f"{len(rows):,}"}
    if known and tree.schema.task == "classification":
        tiles["accuracy"] = f"{score(tree, known):.1%}"
        if isinstance(measures, ClassEvaluation):
            tiles["if always the commonest class"] = f"{measures.baseline:.1%}"
    elif known:
        tiles["R²"] = f"{score(tree, known):.3f}"
    flagged = sum(bool(each.drifted or each.doubts) for each in findings)
    tiles["rules flagged"] = f"{flagged:,} of {len(findings):,}"
    before = [each.training.rows for each in findings if each.training]
    if len(before) == len(findings):
        shift = stability_index(before, [each.here.rows for each in findings])
        tiles["shift in rule shares"] = f"{shift:.3f}"
    return tag("div", *(tag("div", tag("b", v), k) for k, v in tiles.items()), class_="tiles")


def _on_rules(tree: Tree, findings: Sequence[Finding]) -> Iterator[str]:
    flagged: dict[str, list[str]] = {}
    for kind in ("drifted", "doubts"):
        for finding in findings:
            for flag in getattr(finding, kind):
                flagged.setdefault(flag, []).append(plain(finding.name))
    for flag, names in flagged.items():
        yield f"{flag.capitalize()}: {_listing(names)}."
    if not flagged:
        yield "No rule has drifted, and none rests on thin evidence."
    if is_weighted(tree):
        yield (
            "The training counts are weighted, so their outcomes cannot be held against those of "
            "plain rows. To compare them, refit the rules on the unweighted training rows."
        )
    if tree.blends:
        yield "These rules share a row that has a gap among the branches, so counts have fractions."


def _on_data(
    tree: Tree, table: Rows, rows: Dataset, known: Dataset | None, inputs: Sequence[InputFinding]
) -> Iterator[str]:
    if unseen := [plain(each.name) for each in inputs if each.unseen]:
        yield f"Categories not seen in training, and taken as missing, occur in {_listing(unseen)}."
    if known is None:
        name = next(target.name for target in tree.schema.targets if target.name not in table)
        hint = suggest(name, table.names)
        yield f"The data has no column {name!r}, so outcomes are not checked.{hint}"
        return
    if len(known) < len(rows):
        yield f"Outcomes leave out {counted(len(rows) - len(known), 'row')} without a target."
    for old, new in zip(tree.schema.targets, known.schema.targets, strict=True):
        if added := [say_value(level) for level in new.levels[len(old.levels) :]]:
            yield f"{plain(old.name)} has classes that the rules do not know: {_listing(added)}."


def _listing(words: Sequence[str]) -> str:
    more = f" and {len(words) - _LISTED:,} more" * (len(words) > _LISTED)
    return ", ".join(words[:_LISTED]) + more


def _input_table(inputs: Sequence[InputFinding], n_rows: int) -> Table:
    rows = [
        (
            plain(name),
            missing,
            100 * missing / n_rows,
            _listing([f"{say_value(value)} ({counted(n, 'row')})" for value, n in unseen])
            or "none",
        )
        for name, missing, unseen in inputs
    ]
    return Table(["input", "missing", "% missing", "unseen categories"], rows)


def _tables(tables: Sequence[Table]) -> Markup:
    too_wide = tag("p", "The confusion matrix is too wide for a page: purtree evaluate prints it.")
    shown = (Markup(t.to_html()) if len(t.headings) <= _COLUMNS else too_wide for t in tables)
    return tag("div", *shown, class_="tables")


def _source(role: str, source: Any) -> Markup:
    """A line that identifies the rules or the data."""
    name, digest = "not read from a file", None
    if isinstance(source, Tree):
        name, digest = "a tree, as save writes it", hashlib.sha256(to_rules(source).encode())
    elif isinstance(source, str | os.PathLike) and (path := Path(source)).is_file():
        with path.open("rb") as file:
            name, digest = plain(path.name), hashlib.file_digest(file, "sha256")
    fingerprint = tag("code", f"SHA-256 {digest.hexdigest()}") if digest else None
    return tag("tr", tag("th", role), tag("td", name), tag("td", fingerprint))
