"""A missing value of an input with a default is that default, in every view of a tree."""

import sqlite3
from contextlib import closing

import pytest
from attrs import evolve
from hypothesis import assume, given
from hypothesis import strategies as st

import purtree as pt
from tests.rules.oracle import COLUMNS, GRID, HEADER, conditions

pytestmark = pytest.mark.filterwarnings("ignore:.*takes its default")

DEFAULTS = st.fixed_dictionaries(
    {}, optional={"x": st.sampled_from([0, 1, 1.5, 3]), "k": st.sampled_from("pqr")}
)


@st.composite
def trees(draw):
    """A list on top of a grown tree, and the same with some defaults."""
    known = [row for row in GRID if {row["x"], row["z"]} <= {0, 2} and row["k"]]
    rows = draw(st.lists(st.sampled_from(known), min_size=3, max_size=12))
    labels = [draw(st.sampled_from("abc")) for _ in rows]
    table = {name: [row[name] for row in rows] for name in "xzk"} | {"y": labels}
    grown = pt.grow(pt.dataset(table, target="y", levels={"k": list("pqr"), "y": list("abc")}))
    try:
        top = pt.from_rules(
            f"{HEADER}first\nif {draw(conditions())[0]} then a\nrest: else b\nend\n"
        )
    except pt.RuleError:
        assume(False)
    tree, defaults = pt.graft(top, "rest", grown), draw(DEFAULTS)
    inputs = [evolve(column, default=defaults.get(column.name)) for column in tree.schema.inputs]
    return tree, evolve(tree, schema=evolve(tree.schema, inputs=inputs)), defaults


@given(trees())
def test_a_default_fills_the_gap(drawn):
    bare, tree, defaults = drawn
    filled = [
        row | {name: value for name, value in defaults.items() if row[name] is None} for row in GRID
    ]
    expected = [pt.predict_one(bare, row) for row in filled]
    assert pt.from_rules(pt.to_rules(tree)) == tree
    for each in (tree, pt.simplify(tree), pt.from_rules(pt.to_rules(tree, layout="flat"))):
        assert pt.predict(each, COLUMNS).tolist() == expected
    assert [pt.predict_one(tree, row) for row in GRID] == expected
    changed = sum(pt.predict(bare, COLUMNS) != expected)
    changes = pt.diff(bare, tree, COLUMNS, on="outcome")
    assert (bool(changes), sum(change.rows for change in changes)) == (changed > 0, changed)
    given_there = {outcome for row, outcome in zip(GRID, expected, strict=True) if row["z"] is None}
    assert bool(pt.prove(tree, "z is missing", gives={"a", "b"})) == ("c" not in given_there)

    names = {}
    exec(pt.to_python(tree), names)
    assert [names["predict"](row) for row in GRID] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (x REAL, z REAL, k TEXT)")
        database.executemany("INSERT INTO t VALUES (:x, :z, :k)", GRID)
        found = database.execute(f"SELECT {pt.to_sql(tree, dialect='sqlite')} FROM t")
        assert [outcome for (outcome,) in found] == expected
