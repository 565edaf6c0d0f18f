"""The header: the columns, and the settings that say how the rules are to be read."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from attrs import frozen

from purtree.comparing.check_monotonic import WAYS
from purtree.model.nodes import Split, walk
from purtree.model.schema import Column, Schema
from purtree.model.summaries import LOSSES, Loss
from purtree.model.tests import Multiway
from purtree.model.tree import Directions, Tree, default_loss, directions
from purtree.model.wording import say_name, say_value
from purtree.rules.faults import Fault
from purtree.rules.limits import FORMAT
from purtree.rules.literals import read_input, read_name, refuse_repeats
from purtree.rules.syntax import Constraint, Declaration, File, Setting
from purtree.support.errors import PurtreeError


@frozen
class Header:
    """What a file declares.

    If it `blends`, so does each block in which no rule takes the missing value. If it is
    `multiway`, `x is a` beside `x is b` is a `Multiway` even when those are the only categories.
    It is `weighed` if it blends and has evidence: a leaf that has none must then say so.
    """

    schema: Schema
    loss: Loss
    monotonic: Directions
    blends: bool
    multiway: bool
    weighed: bool = False


def header_of(tree: Tree, *, nested: bool) -> Header:
    """The header that a tree needs."""
    tests = (node.test for node in walk(tree.root) if isinstance(node, Split))
    multiway = nested and any(isinstance(t, Multiway) and len(t.categories) == 2 for t in tests)
    blends = tree.blends
    weighed = blends and any(node.summary for node in walk(tree.root))
    return Header(tree.schema, tree.loss, tree.monotonic, blends, multiway, weighed)


def write_header(header: Header) -> Iterator[str]:
    """The lines of a header."""
    yield f"purtree {FORMAT}"
    yield from (f"target {_declare(column)}" for column in header.schema.targets)
    yield from (f"input {_declare(column)}" for column in header.schema.inputs)
    if header.loss != default_loss(header.schema):
        yield f"loss {header.loss}"
    yield from (f"monotonic {say_name(name)} {WAYS[sign]}" for name, sign in header.monotonic)
    if header.multiway:
        yield "splits multiway"
    if header.blends:
        yield "missing blends"


def _declare(column: Column) -> str:
    kind = "in" if column.kind == "category" else column.kind
    levels = f" {{{', '.join(map(say_value, column.levels))}}}" * column.categorical
    return f"{say_name(column.name)} {kind}{levels}{' required' * column.required}"


def read_header(file: File) -> Header:
    """The header of a parsed file."""
    refuse_repeats([each.name for each in file.declarations], "the column")
    refuse_repeats([each.key for each in file.settings], "the setting")
    inputs, targets = (
        [each for each in file.declarations if each.role.type == role]
        for role in ("INPUT", "TARGET")
    )
    if not targets:
        raise Fault("no target is declared. Add a line such as `target y in {no, yes}`.", 0)
    for target in targets:
        _check_target(target, targets[0])
    schema = Schema(
        [_read_column(each) for each in inputs], [_read_column(each) for each in targets]
    )
    settings = {each.key.value: each for each in file.settings}
    loss = _read_loss(settings["loss"], schema) if "loss" in settings else default_loss(schema)
    refuse_repeats([each.name for each in file.constraints], "the constraint on")
    if file.constraints and "missing" in settings:
        message = "rules that blend cannot be monotonic, as a blend may reverse their order."
        raise Fault(message, settings["missing"].key.offset, file.constraints[0].word.offset)
    monotonic = tuple(_read_constraint(each, schema) for each in file.constraints)
    return Header(schema, loss, monotonic, "missing" in settings, "splits" in settings)


def _read_column(declaration: Declaration) -> Column:
    refuse_repeats(declaration.levels, "the value")
    for level in declaration.levels:
        if isinstance(level.value, date):
            raise Fault("as a category, a date goes in double quotes.", level.offset)
    kind: Any = declaration.kind
    levels = [level.value for level in declaration.levels]
    return Column(read_name(declaration.name), kind, levels, declaration.required is not None)


def _check_target(target: Declaration, first: Declaration) -> None:
    if target.kind not in ("category", "number"):
        raise Fault(
            "a target is `number`, or lists its classes: `in {no, yes}`.", target.name.offset
        )
    if target.kind != first.kind:
        message = "several targets must be all classes or all numbers."
        raise Fault(message, first.name.offset, target.name.offset)


def _read_constraint(constraint: Constraint, schema: Schema) -> tuple[str, int]:
    name = read_input(constraint.name, schema).name
    try:
        return directions(schema, {name: +1 if constraint.way.value == WAYS[+1] else -1})[0]
    except PurtreeError as error:
        raise Fault(f"this cannot be monotonic. {error}", constraint.name.offset) from None


def _read_loss(setting: Setting, schema: Schema) -> Loss:
    losses = LOSSES[schema.task]
    if setting.value.value not in losses:
        raise Fault(f"for {schema.task}, the loss is {' or '.join(losses)}.", setting.value.offset)
    return losses[losses.index(setting.value.value)]
