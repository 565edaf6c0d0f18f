"""The header: the columns, and the settings that say how the rules are to be read."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from attrs import frozen

from purtree.model.criteria import CRITERIA, Criterion, Loss, losses_for
from purtree.model.monotonicity import WAYS, Directions, directions_in
from purtree.model.nodes import Split
from purtree.model.schema import Column, Schema
from purtree.model.tests import Multiway
from purtree.model.tree import Tree
from purtree.model.wording import say_name, say_value
from purtree.rules.faults import Fault
from purtree.rules.limits import FORMAT
from purtree.rules.literals import read_input, read_name, refuse_repeats
from purtree.rules.tokens import Syntax, Token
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

    @property
    def criterion(self) -> Criterion:
        """All that depends on the loss."""
        return CRITERIA[self.loss]


def header_of(tree: Tree, *, nested: bool) -> Header:
    """The header that a tree needs."""
    tests = (node.test for node in tree.table.nodes if isinstance(node, Split))
    multiway = nested and any(isinstance(t, Multiway) and len(t.categories) == 2 for t in tests)
    blends = tree.blends
    weighed = blends and any(node.summary for node in tree.table.nodes)
    return Header(tree.schema, tree.loss, tree.monotonic, blends, multiway, weighed)


def write_header(header: Header) -> Iterator[str]:
    """The lines of a header."""
    yield f"purtree {FORMAT}"
    yield from (f"target {_declare(column)}" for column in header.schema.targets)
    yield from (f"input {_declare(column)}" for column in header.schema.inputs)
    if header.loss != losses_for(header.schema.task)[0]:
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


def read_header(lines: Mapping[str, Sequence[Syntax]]) -> Header:
    """The header of a parsed file, given its lines by their kind."""
    columns, settings, constraints = (
        [line.children for line in lines.get(kind, ())]
        for kind in ("column", "setting", "constraint")
    )
    refuse_repeats([name for _, name, *_ in columns], "the column")
    refuse_repeats([key for key, _ in settings], "the setting")
    refuse_repeats([name for _, name, _ in constraints], "the constraint on")
    inputs, targets = (
        [(name, _read_column(name, *rest)) for role, name, *rest in columns if role.type == wanted]
        for wanted in ("INPUT", "TARGET")
    )
    _check_targets(targets)
    schema = Schema([column for _, column in inputs], [column for _, column in targets])
    keys, values = (
        {key.value: key for key, _ in settings},
        {key.value: value for key, value in settings},
    )
    if constraints and "missing" in keys:
        message = "rules that blend cannot be monotonic, as a blend may reverse their order."
        raise Fault(message, keys["missing"].start_pos, constraints[0][0].start_pos)
    monotonic = tuple(_read_constraint(name, way, schema) for _, name, way in constraints)
    loss = _read_loss(values.get("loss"), schema)
    return Header(schema, loss, monotonic, "missing" in keys, "splits" in keys)


def _read_column(name: Token, kind: Syntax, required: Token | None) -> Column:
    word, *listed = kind.children
    levels = listed[0].children if listed else []
    refuse_repeats(levels, "the value")
    for level in levels:
        if isinstance(level.value, date):
            raise Fault("as a category, a date goes in double quotes.", level.start_pos)
    values = [level.value for level in levels]
    return Column(
        read_name(name), "category" if word.value == "in" else word.value, values, required
    )


def _check_targets(targets: Sequence[tuple[Token, Column]]) -> None:
    if not targets:
        raise Fault("no target is declared. Add a line such as `target y in {no, yes}`.", 0)
    for name, target in targets:
        if target.kind not in ("category", "number"):
            raise Fault(
                "a target is `number`, or lists its classes: `in {no, yes}`.", name.start_pos
            )
        if target.kind != targets[0][1].kind:
            message = "several targets must be all classes or all numbers."
            raise Fault(message, targets[0][0].start_pos, name.start_pos)


def _read_constraint(name: Token, way: Token, schema: Schema) -> tuple[str, int]:
    column = read_input(name, schema)
    try:
        return directions_in(schema, {column.name: +1 if way.value == WAYS[+1] else -1})[0]
    except PurtreeError as error:
        raise Fault(f"this cannot be monotonic. {error}", name.start_pos) from None


def _read_loss(word: Token | None, schema: Schema) -> Loss:
    losses = losses_for(schema.task)
    if word is not None and word.value not in losses:
        raise Fault(f"for {schema.task}, the loss is {' or '.join(losses)}.", word.start_pos)
    return losses[0 if word is None else losses.index(word.value)]
