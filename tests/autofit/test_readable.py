"""What `fit` writes is for a stranger to read."""

import re

import numpy as np
import pytest

import purtree as pt
from tests.tables import catalogue, table

_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*")


def faults(data):
    """What makes the file for some data hard to read."""
    tree = pt.fit(data)
    lines, own = (
        pt.to_rules(tree).splitlines(),
        set(np.abs(data.to_frame().select_dtypes("number")).values.flat),
    )
    found = [line for line in lines if len(line) > 120]
    numbers = (each for line in lines for each in _NUMBER.findall(re.sub(r'".*?"', "", line)))
    found += [
        each
        for each in numbers
        if len(each.replace(".", "").strip("0")) > 8 and float(each) not in own
    ]
    if len(tree.table.tested) <= 15 and lines.index("begin") + 4 > 30:  # The command adds two.
        found.append(f"the first rule is on line {lines.index('begin') + 4}")
    return found


@pytest.mark.filterwarnings("ignore:fit stopped")
@pytest.mark.parametrize("name", sorted(catalogue()))
def test_no_wide_line_no_long_number_and_no_long_header(name):
    assert faults(table(name)) == []


def test_a_default_stands_for_branches_that_no_row_supports():
    columns = {"rooms": [1, 2, 2, 3, 4, 5] * 10, "area": [1.5, None, 2.5, 9, 9, 9] * 10}
    tree = pt.fit(pt.dataset(columns | {"area": [None, 1, 2] * 20}, y=list("aaabbb") * 10))
    assert "input rooms number default 2\n" in pt.to_rules(tree)
    assert "if rooms <= 2 then a" in pt.to_rules(tree)
    with pytest.warns(pt.PurtreeWarning, match="2 "):
        assert pt.predict(tree, {"rooms": [None, 4, None]}).tolist() == ["a", "b", "a"]
    gappy = pt.fit(pt.dataset({"area": columns["area"]}, y=list("aaabbb") * 10))
    assert gappy.schema["area"].default is None


def test_an_outcome_has_the_digits_that_its_rows_support():
    noise = np.random.default_rng(0).normal(size=400)
    for scale, decimals in ((1e4, -2), (1e-4, 6)):
        y = 163_310 + scale * noise
        (leaf,) = pt.fit(pt.dataset({"x": [0] * 400}, y=y), max_leaves=1).leaves
        assert leaf.outcome == leaf.summary.centre == round(y.mean(), decimals)


@pytest.mark.parametrize(
    ("y", "options", "event", "assumed"),
    [
        (["bad", "good", "good"], {}, "bad", True),
        (["bad", "bad", "good"], {}, "good", False),
        (["bad", "bad", "good"], {"event": "bad"}, "bad", False),
        (["bad", "good", "good"], {"levels": {"y": ["bad", "good"]}}, "good", False),
        (["yes", "yes", "no"], {"levels": {"y": ["yes", "no"]}}, "yes", False),
        ([True, True, False], {}, True, False),
    ],
)
def test_the_event(y, options, event, assumed):
    data = pt.dataset({"x": [1, 2, 3], "y": y}, target="y", **options)
    tree = pt.from_rules(pt.to_rules(pt.grow(data)))
    assert (tree.event, tree.schema.targets[0].assumed) == (event, assumed)
    for option in (
        lambda: pt.fit(data, monotonic={"x": 1}),
        lambda: pt.redecide(tree, cutoff=0.5),
        lambda: pt.to_sql(tree, dialect="sqlite", value="probability"),
    ):
        if assumed:
            with pytest.raises(pt.PurtreeError, match="event="):
                option()
        else:
            option()


def test_in_format_1_the_event_is_the_second_class():
    text = "target y in {yes, no}\nalways no\n"
    old, new = pt.from_rules(f"purtree 1\n{text}"), pt.from_rules(f"purtree 2\n{text}")
    assert (old.event, pt.from_rules(pt.to_rules(old)).event, new.event) == ("no", "no", "yes")


def test_no_test_names_a_category_that_cannot_reach_it():
    grades = list("abcdef") * 50
    tree = pt.fit(pt.dataset({"grade": grades}, y=[2.0 ** "abcdef".index(g) + 0.5 for g in grades]))

    def check(node, possible):
        if node.children:
            assert set(node.test.categories) < possible
            check(node.children[0], set(node.test.categories))
            check(node.children[1], possible - set(node.test.categories))

    assert tree.n_leaves == 6
    check(tree.root, set(grades))
