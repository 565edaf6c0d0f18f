import math

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import purtree as pt
from purtree.model.regions import regions
from purtree.strategies import datasets, rows, schemas, trees

SEARCH = settings(max_examples=2000, phases=[Phase.generate])


def splits(tree):
    return [node for node in pt.walk(tree.root) if isinstance(node, pt.Split)]


@given(trees(max_leaves=7))
def test_every_branch_is_reachable_and_names_are_distinct(tree):
    assert all(region for _, region in regions(tree.table))
    assert len(set(tree.rule_names)) == tree.n_leaves <= 7


@given(trees(blending=False, evidence=True, edited=False, named=False, empty=False, max_targets=1))
def test_options_narrow_the_trees(tree):
    assert not tree.blends
    assert len(tree.schema.targets) == 1
    for leaf in tree.leaves:
        assert leaf == pt.Leaf(leaf.summary.outcome(tree.schema.targets), leaf.summary)
        assert leaf.summary.weight > 0


def traits(tree):
    yield from (tree.schema.task, len(tree.schema.targets), tree.loss)
    for split in splits(tree):
        column = tree.schema[split.test.column]
        yield from (type(split.test), column.kind, ("required", column.required))
        yield ("blends", split.missing is None)
    for leaf in tree.leaves:
        yield "certain" if not leaf.summary else "counted" if leaf.summary.weight else "empty"


def test_every_kind_of_tree_occurs():
    seen = set()
    settings(max_examples=150)(given(trees())(lambda tree: seen.update(traits(tree))))()
    assert seen >= {pt.Threshold, pt.Subset, pt.Multiway, "classification", "regression", 1, 2}
    assert seen >= {"number", "category", "ordered", "date", "timestamp", "absolute_error"}
    assert seen >= {"certain", "counted", "empty", ("blends", True), ("required", True)}


def test_trees_shrink_to_small_ones():
    shrinking = settings(phases=[Phase.generate, Phase.shrink])
    tree = find(trees(), lambda tree: tree.n_leaves > 2, settings=shrinking)
    assert [column.name for column in tree.schema.inputs + tree.schema.targets] == ["x", "y"]
    assert tree.n_leaves == 3


@given(datasets(min_rows=2, max_rows=9))
def test_datasets_fit_their_schema(data):
    assert 2 <= len(data) <= 9
    assert np.isfinite(data.y).all()
    assert (data.weights > 0).all()
    for column, codes in zip(data.schema.inputs, data.x, strict=True):
        assert not (column.required and np.isnan(codes).any())
        assert not column.categorical or set(codes[~np.isnan(codes)]) <= {0, 1, 2, 3}


@pytest.mark.parametrize(
    "wanted",
    [{"x": x} for x in (0.15, math.nextafter(0.15, 0), math.nextafter(0.15, 1), None)]
    + [{"c": "unseen"}, {"c": None}],
)
def test_rows_hit_boundaries_gaps_and_strangers(wanted):
    schema = pt.Schema([pt.Column("x"), pt.Column("c", "category", "ab")], [pt.Column("y")])
    tree = pt.Tree(schema, pt.Split(pt.Threshold("x", 0.15), (pt.Leaf(0.0), pt.Leaf(1.0))))
    assert find(rows(tree), lambda row: wanted.items() <= row.items(), settings=SEARCH)


@given(trees(), st.data())
def test_rows_can_be_kept_complete(tree, data):
    row = data.draw(rows(tree, missing=False, unseen=False))
    for column in tree.schema.inputs:
        value = row[column.name]
        assert value in column.levels if column.categorical else value == value is not None


def test_options_are_checked_at_the_door():
    with pytest.raises(pt.PurtreeError, match="Did you mean 'number'"):
        schemas(kinds=["numbr"])
    with pytest.raises(pt.PurtreeError, match="not both"):
        trees(schemas(), task="regression")
    with pytest.raises(TypeError, match="max_leafs"):
        trees(max_leafs=3)
