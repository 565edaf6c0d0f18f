"""Writing a tree down, so that no part of the file, cut off early, loads as another tree."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from purtree.model.nodes import Split
from purtree.model.tree import Tree, check_tree
from purtree.model.wording import say_name
from purtree.rules.evidence import write_evidence
from purtree.rules.header import Header, header_of, write_header
from purtree.rules.layouts import Line, flat_lines, nested_lines, path_lines
from purtree.rules.limits import MAX_NESTING, MAX_SIZE
from purtree.rules.load import from_rules
from purtree.support.atomic import replacing
from purtree.support.display import pad, text_width
from purtree.support.errors import RuleError, check_choice

Layout = Literal["nested", "flat"]

_WIDEST_ALIGNED = 120
_FEW_LEVELS = 100


def to_rules(tree: Tree, *, layout: Layout = "nested") -> str:
    """A tree in the rule language. The same tree always gives the same text.

    The "nested" layout loads as an equal tree. The "flat" one has a line for each leaf, and loads
    as a tree with the same outcome and probabilities for every row.

    >>> from purtree import Column, Leaf, Schema, Split, Threshold
    >>> schema = Schema([Column("age")], [Column("adult", "category", ("no", "yes"))])
    >>> root = Split(Threshold("age", 18, strict=True), (Leaf("no"), Leaf("yes")))
    >>> print(to_rules(Tree(schema, root), layout="flat"))
    purtree 1
    target adult in {no, yes}
    input age number
    <BLANKLINE>
    begin
    R1: if age < 18 or missing then no
    R2: if age >= 18 then yes
    end
    """
    check_choice("layout", layout, ("nested", "flat"))
    check_tree(tree)
    nested = layout == "nested"
    if nested and tree.n_leaves > MAX_NESTING and tree.depth > MAX_NESTING:
        raise RuleError(f"The tree is deeper than the limit of {MAX_NESTING:,}. Prune it first.")
    header = header_of(tree, nested=nested)
    write = nested_lines if nested else path_lines if header.blends else flat_lines
    lines = list(_within_limit(write(tree, header)))
    opening = _opening(tree, header) if nested else Line("begin")
    if opening != Line("begin") or not _shows_its_end(lines):
        lines = [opening, *lines, Line("end")]
    text = "\n".join([*write_header(header), "", *_align(lines), ""])
    _check_size(len(text.encode("utf-8")))
    return text


def save(tree: Tree, path: str | os.PathLike[str], *, layout: Layout = "nested") -> None:
    """Write `to_rules(tree)` as UTF-8. If that fails, a file that was there stays as it was."""
    text = to_rules(tree, layout=layout)
    columns = tree.schema.inputs + tree.schema.targets
    if tree.monotonic or any(len(column.levels) > _FEW_LEVELS for column in columns):
        from_rules(text)  # Nothing else can take a written file past the limit on work.
    with replacing(path) as file:
        file.write(text.encode("utf-8"))


def _opening(tree: Tree, header: Header) -> Line:
    """The line for the root, which has no condition but may have a name and evidence."""
    root = tree.root
    if not isinstance(root, Split):
        return Line("begin")
    label = "" if root.name is None else f"{say_name(root.name)}: "
    return Line(f"{label}begin", write_evidence(root, header))


def _shows_its_end(lines: Sequence[Line]) -> bool:
    """Whether loading would notice that the last line, or a part of it, is gone."""
    last = lines[-1]
    counted = (line for line in lines[:-1] if line.evidence not in ("", "[]"))
    return last.needed and (last.text == "end" or (bool(last.evidence) and any(counted)))


def _align(lines: Sequence[Line]) -> Iterator[str]:
    widths = (text_width(line.text) for line in lines if line.evidence)
    widest = max((width for width in widths if width <= _WIDEST_ALIGNED), default=0)
    for text, evidence, _ in lines:
        yield f"{pad(text, widest)}   {evidence}" if evidence else text


def _within_limit(lines: Iterable[Line]) -> Iterator[Line]:
    size = 0
    for line in lines:
        _check_size(size := size + len(line.text) + len(line.evidence))
        yield line


def _check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise RuleError(
            f"The rules would pass the limit of {MAX_SIZE:,} bytes, and could not be loaded. "
            "Prune the tree first. For a deep tree, the nested layout is the shorter."
        )
