"""The lines of a tree's rules, nested or flat."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from purtree.model.nodes import Leaf, Node, Split, descend, fold
from purtree.model.regions import Region, leaf_regions
from purtree.model.tests import Subset
from purtree.model.tree import Tree
from purtree.model.wording import bracketed, say_condition, say_name, say_outcome
from purtree.rules.blocks import to_cover
from purtree.rules.evidence import implied, write_evidence
from purtree.rules.header import Header
from purtree.support.errors import RuleError

_DEEPEST_INDENT = 24


class Line(NamedTuple):
    """A line and its brackets. It is `needed` if a file that stops before it has a gap."""

    text: str
    evidence: str = ""
    needed: bool = True


class _Step(NamedTuple):
    """How a node is reached: the last condition, and what is known of the rows and of the path."""

    condition: str
    clause: str  # The same, as it reads beside `and`.
    region: Region
    parent: "_Step | None"
    depth: int
    dead: bool
    needed: bool


def nested_lines(tree: Tree, header: Header) -> Iterator[Line]:
    """A rule for each branch, with a block for each split below the root."""
    opened: list[Line] = []
    for node, step in _steps(tree, header):
        if not step.depth and isinstance(node, Split):
            continue
        while opened and len(opened) >= step.depth:
            yield opened.pop()
        indent = "  " * min(step.depth - 1, _DEEPEST_INDENT)
        text = indent + _rule(node, node.name, step.condition, dead=step.dead)
        yield Line(text, write_evidence(node, header), step.needed)
        if isinstance(node, Split):
            opened.append(Line(f"{indent}end", needed=step.needed))
    yield from reversed(opened)


def flat_lines(tree: Tree, header: Header) -> Iterator[Line]:
    """A named rule for each leaf that a row can reach, with the conditions on a column merged."""
    for leaf, region, name in zip(
        tree.leaves, leaf_regions(tree.table), tree.rule_names, strict=True
    ):
        if region:
            text = _rule(leaf, name, str(region), dead=False)
            yield Line(text, write_evidence(leaf, header))


def path_lines(tree: Tree, header: Header) -> Iterator[Line]:
    """A named rule for each leaf, with every condition on its path, in order."""
    _check_shares(tree)
    leaves = ((node, step) for node, step in _steps(tree, header) if isinstance(node, Leaf))
    for (leaf, step), name in zip(leaves, tree.rule_names, strict=True):
        path = [step]
        while (parent := path[-1].parent) and parent.depth:
            path.append(parent)
        clauses = [each.clause for each in reversed(path)] if path[1:] else [step.condition]
        text = _rule(leaf, name, " and ".join(clauses), dead=any(each.dead for each in path))
        yield Line(text, write_evidence(leaf, header), all(each.needed for each in path))


def _rule(node: Node, name: str | None, conditions: str, *, dead: bool) -> str:
    label = "" if name is None else f"{say_name(name)}: "
    guard = f"{'unreachable ' * dead}if {conditions} then" if conditions else "always"
    outcome = f" {say_outcome(node.outcome)}" if isinstance(node, Leaf) else ""
    return label + guard + outcome


def _steps(tree: Tree, header: Header) -> Iterator[tuple[Node, _Step]]:
    """Each node with its step. Below a dead branch nothing is known, just as when compiling."""
    whole = Region(tree.schema)

    def hand_down(split: Split, step: _Step) -> Iterator[_Step]:
        column = tree.schema[split.test.column]
        takes = split.missing is not None
        held = to_cover(step.region[column.name], column, blends=header.blends, takes_missing=takes)
        # Where no missing value can come, a reader gives it to the first rule without being told.
        # A grown tree tells all the same, so that its rules can be edited one block at a time.
        grown = split.summary is not None and not column.required
        told = held.missing or header.blends or grown or split.missing != 0
        for i, branch in enumerate(split.domains(column)):
            domain = branch.with_missing(told and i == split.missing)
            part = domain & held
            if i and part and isinstance(split.test, Subset) and column.kind == "category":
                domain = part.with_missing(domain.missing)  # Of the others, those still possible.
            twin = header.multiway and not split.test.exhausts_column and len(column.levels) == 2
            condition = say_condition(column, domain, braces=twin)
            region = step.region.replace(column.name, part) if part else whole
            needed = part.size > 0 if header.blends else bool(part)
            yield _Step(
                condition,
                bracketed(condition, domain),
                region,
                step,
                step.depth + 1,
                not part,
                needed,
            )

    return descend(tree.root, _Step("", "", whole, None, 0, False, True), hand_down)


def _check_shares(tree: Tree) -> None:
    """Refuse a blend that the leaves' evidence alone would not give back."""

    def rebuild(node: Node, children: list[Node]) -> Node:
        if isinstance(node, Leaf):
            return node
        rebuilt = Split(node.test, tuple(children), implied(children, tree.criterion), node.missing)
        if node.missing is None and not all(map(math.isclose, node.shares, rebuilt.shares)):
            raise RuleError(
                "This tree blends its branches by weights that its leaves do not add up to, which "
                'the flat layout cannot say. Use layout="nested", or refit the tree first.'
            )
        return rebuilt

    fold(tree.root, rebuild)
