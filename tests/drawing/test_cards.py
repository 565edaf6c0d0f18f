import pytest
from hypothesis import given
from hypothesis import strategies as st

import purtree as pt
from purtree import strategies
from purtree.drawing.cards import sketch


def branches(column, root):
    tree = pt.Tree(pt.Schema([column], [pt.Column("y")]), root)
    return [card.branch[1:] for card in sketch(tree, max_depth=None, row=None).cards[1:]]


def split(test, missing=0, second=None):
    return pt.Split(test, (pt.Leaf(0.0), second or pt.Leaf(1.0)), missing=missing)


COLOUR = pt.Column("c", "category", ("blue", "green", "a,b"))
SIZE = pt.Column("c", "ordered", ("S", "M", "L", "XL"))


@pytest.mark.parametrize(
    ("column", "root", "expected"),
    [
        (
            pt.Column("c"),
            split(pt.Threshold("c", float("inf")), missing=1),
            [(["any value"], ""), ([], "missing")],
        ),
        (
            pt.Column("c", required=True),
            split(pt.Threshold("c", 18.0, strict=True)),
            [(["< 18"], ""), (["≥ 18"], "")],
        ),
        (
            pt.Column("c", "date"),
            split(pt.Threshold("c", 365.0), missing=None),
            [(["≤ 1971-01-01"], ""), (["> 1971-01-01"], "")],
        ),
        (SIZE, split(pt.Subset("c", ("S", "M"))), [(["≤ M"], "or missing"), (["≥ L"], "")]),
        (
            COLOUR,
            split(pt.Subset("c", ("blue",)), second=split(pt.Subset("c", ("green",)), missing=1)),
            [(["blue"], "or missing"), (['green, "a,b"'], ""), (["green"], ""), (["a,b"], "")],
        ),
    ],
    ids=["missingness", "required", "date", "ordered", "what is taken above is not repeated"],
)
def test_labels(column, root, expected):
    assert branches(column, root) == expected


@given(st.data(), strategies.trees(blending=False, awkward=False), st.integers(0, 3))
def test_the_lit_leaf_is_the_one_that_scores_the_row(data, tree, max_depth):
    row = data.draw(strategies.rows(tree, unseen=False))
    cards = sketch(tree, max_depth=max_depth, row=row).cards
    [rule] = [card.rule for card in cards if card.lit and card.rule]
    assert rule == tree.rule_names[pt.apply(tree, [row])[0]]
    assert sum(card.hidden + bool(card.rule) for card in cards) == tree.n_leaves


def test_a_gap_lights_every_branch_that_is_blended():
    tree = pt.Tree(pt.Schema([COLOUR], [pt.Column("y")]), split(pt.Subset("c", ("blue",)), None))
    assert all(card.lit for card in sketch(tree, max_depth=None, row={"c": None}).cards)
