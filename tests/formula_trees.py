"""Random trees with formulas, rows for them, and what they give by plain Python arithmetic."""

import math
import operator
import random
from itertools import product

import purtree as pt
from purtree.model.formulas import Bounded, Formula
from purtree.rules.load import read_fragment

VALUES = [-3.0, -1.0, 0.0, 0.5, 1.0, 2.0, 4.0]
ROWS = [
    {"a": a, "b": b, "c": c} for a, b, c in product(VALUES, [*VALUES, None], [-1.0, 0.0, 3.0, None])
]
_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else None,
    "min": min,
    "max": max,
    "abs": abs,
    "negative": operator.neg,
}


def value(term, row):
    if not isinstance(term, Formula):
        return row[term] if isinstance(term, str) else term
    operands = [value(each, row) for each in term.operands]
    found = None if None in operands else _OPERATORS[term.operator](*operands)
    return None if found is None or math.isnan(found) else found


def completed(tree, row):
    row = dict(row)
    for column in tree.schema.inputs:
        if column.formula is not None:
            row[column.name] = value(column.formula, row)
        elif row.get(column.name) is None:
            row[column.name] = column.default
    return row


def outcome(tree, row):
    node, row = tree.root, completed(tree, row)
    while node.children:
        node = node.children[node.branch(row)]
    given = node.outcome
    if not isinstance(given, Bounded):
        return given
    if (found := value(given.formula, row)) is None:
        return (given.low + given.high) / 2 if given.otherwise is None else given.otherwise
    return min(max(found, given.low), given.high)


def _term(draw, names, depth):
    if not depth or draw.random() < 0.15:
        return draw.choice(names) if draw.random() < 0.75 else draw.choice([-2, 0.5, 1, 3])
    sign = draw.choice([*_OPERATORS, "+", "-"])
    size = 1 if sign in ("abs", "negative") else 2
    return Formula(sign, [_term(draw, names, depth - 1) for _ in range(size)])


def random_tree(seed, *, classes=False):
    """Of the inputs, a is required, b may be missing, and c has a default."""
    draw, names = random.Random(seed), ["a", "b", "c"]
    inputs = [pt.Column("a", required=True), pt.Column("b"), pt.Column("c", default=1)]
    for name in ("f", "g"):
        inputs.append(pt.Column(name, formula=_term(draw, names, draw.choice([1, 2]))))
        names.append(name)
    target = pt.Column("y", "category", ("no", "yes")) if classes else pt.Column("y")
    schema = pt.Schema(inputs, [target])

    def leaf():
        if classes or draw.random() < 0.5:
            return pt.Leaf(draw.choice(["no", "yes"] if classes else [0.0, 1.0, 2.0]))
        low = draw.choice([-2, 0, 1])
        return pt.Leaf(Bounded(_term(draw, names, 1), low, low + 2, draw.choice([None, low])))

    def node(depth):
        if not depth or draw.random() < 0.15:
            return leaf()
        children = node(depth - 1), node(depth - 1)
        if draw.random() < 0.25:
            one, other = (f"{name} > {draw.choice(VALUES)}" for name in draw.sample(names, 2))
            text = f"{one} {draw.choice(['and', 'or'])} {other}"
            return pt.Split(pt.Compound(condition_of(text, schema)), children)
        test = pt.Threshold(draw.choice([*names, "f", "g"]), draw.choice(VALUES))
        return pt.Split(test, children, missing=draw.choice([0, 1]))

    return pt.Tree(schema, node(draw.choice([1, 2, 3])))


def condition_of(text, schema):
    return read_fragment(text, "condition", schema)
