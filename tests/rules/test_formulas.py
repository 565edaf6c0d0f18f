import ast

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lark import Lark

import purtree as pt
from purtree import Formula
from purtree.model.formulas import DEEPEST
from purtree.model.wording import say_formula
from purtree.rules.parse import grammar
from purtree.strategies import rows, trees
from purtree.strategies.formula_strategy import terms
from tests.rules.oracle import refusal

pytestmark = pytest.mark.filterwarnings("ignore::purtree.PurtreeWarning")

HEADER = """purtree 2
target y number
input a number required
input b number default 1
input c number
input d date required
input k in {p, q}
"""
NUMBERS = pt.Schema(map(pt.Column, "abc"), [pt.Column("y")])
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def read(formula):
    return pt.from_rules(f"{HEADER}let v = {formula}\nalways 1\n").schema["v"].formula


def as_python_reads(text):
    def term(node):
        match node:
            case ast.BinOp(left, sign, right):
                return Formula(SIGNS[type(sign)], [term(left), term(right)])
            case ast.UnaryOp(operand=ast.Constant(value)) if text[node.col_offset + 1] != "(":
                return -value
            case ast.UnaryOp(operand=operand):
                return Formula("negative", [term(operand)])
            case ast.Call(ast.Name(name), arguments):
                return Formula(name, list(map(term, arguments)))
        return node.id if isinstance(node, ast.Name) else node.value

    return term(ast.parse(text, mode="eval").body)


@given(terms(NUMBERS))
def test_a_formula_is_written_and_read_as_python_would(term):
    text = say_formula(term)
    assert read(text) == read(text.replace(" ", "")) == as_python_reads(text) == term


@pytest.mark.parametrize(
    "text", ["a - b - c", "a + (b + c)", "a * (b / c)", "-a * b", "-(a * b)", "a - -2", "-(2)"]
)
def test_only_brackets_that_matter_are_written(text):
    assert say_formula(read(f"(({text}))")) == text


@pytest.mark.parametrize("text", ["a -2 * b", "a\n  - 2 * b", "a -\n # Why.\n 2*b", "a-2*(\nb\n)"])
def test_spaces_and_line_breaks_mean_nothing(text):
    assert read(text) == Formula("-", ["a", Formula("*", [2, "b"])])
    assert Lark(grammar(), parser="lalr").parse(f"{HEADER}let v = {text}\nalways 1\n")


@given(trees(formulas=True, blending=False), st.data())
def test_any_tree_with_formulas_loads_again_from_both_layouts(tree, data):
    assert pt.from_rules(pt.to_rules(tree)) == tree
    flat, row = pt.from_rules(pt.to_rules(tree, layout="flat")), data.draw(rows(tree))
    assert (flat.schema, pt.predict_one(flat, row)) == (tree.schema, pt.predict_one(tree, row))


@pytest.mark.parametrize("sign", "+-*/")
def test_a_long_formula_is_broken_within_the_width(sign):
    long = f" {sign} ".join(['"net + pay"', "max(within, -1234.5)", "first"] * 20)
    inputs = 'input "net + pay" number\ninput within number\ninput first number\n'
    tree = pt.from_rules(
        f"{HEADER}{inputs}let v = {long}\nalways v * {long} within -1 to 1 or 0 if missing\n"
    )
    text = pt.to_rules(tree)
    assert max(map(len, text.splitlines())) <= 120
    assert pt.from_rules(text) == tree


def test_a_comment_stays_with_its_let():
    tree = pt.from_rules(f"{HEADER}# Above.\nlet v = a +\n  b  # Beside.\nlet w = v\nalways 1\n")
    assert [tree.schema[name].comment for name in "vw"] == ["Above.\nBeside.", None]
    assert pt.from_rules(pt.to_rules(tree)) == tree


def test_the_new_words_are_still_names():
    tree = pt.from_rules(
        "purtree 2\ntarget to number\ninput let number required\ninput within number required\n"
        "input min number required\nlet max = min(min, let) -1\n"
        "within: if max > 0 then within within 0 to 9\nlet: else let - within within -9 to 9\n"
    )
    assert pt.predict(tree, {"let": [5, 0], "within": [3, 3], "min": [2, 2]}).tolist() == [3, -3]


def test_the_middle_of_the_bounds_is_spelt_out_where_it_can_be_given():
    text = pt.to_rules(pt.Tree(NUMBERS, pt.Leaf(pt.Bounded("a", 0, 10))))
    assert "always a within 0 to 10 or 5 if missing" in text


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("let v = aa + 1", "not a declared input"),
        ("let v = w\nlet w = a", "must come before"),
        ("let v = v + 1", "must come before"),
        ("let a = b", "given twice"),
        ("let v = k + 1", "arithmetic takes numbers"),
        ("let v = d - d", "arithmetic takes numbers"),
        ("let v = days(a, d)", "two dates"),
        ("let v = days(2024-01-01, d)", "names of two inputs"),
        ("let v = days(d + 1, d)", "names of two inputs"),
        ("let v = a * inf", "finite"),
        ("let v = exec(a)", "the functions are"),
        ("let v = min(a)", "min(a, b)"),
        ("let v = a ** 2", "expected a name or a number"),
        ("let v = a ^ 2", "A formula has"),
        ("if a / b > 1 then 1", "`let share = a / b`"),
        ("if k is p-q then 1", "double quotes"),
        ("if a > 1 then 1\nlet v = a", "in the header"),
        ("if a > 1 then a + 1", "needs bounds"),
        ("if a > 1 then a within 2 to 1", "lower bound comes first"),
        ("if a > 1 then a within 0 to inf", "finite"),
        ("if a > 1 then c within 0 to 1", "or 50 if missing"),
        ("if a > 1 then a / b within 0 to 1", "or 50 if missing"),
        ("if a > 1 then c within 0 to 1 or 2 if missing", "within the bounds"),
        ("if a > 1 then 1 [n: 2, mean: 1, sd: 1, rmse: 1]", "Only a formula"),
        ("if a > 1 then a within 0 to 1 [n: 2, sd: 1, rmse: 1]", "mean: 3.5"),
        ("missing blends\nif a > 1 then a within 0 to 1", "may be a formula only"),
        ("loss poisson\nif a > 1 then a within 0 to 1", "may be a formula only"),
    ],
)
def test_a_fault_is_placed_and_named(lines, words):
    error = refusal(f"{HEADER}{lines}\nelse 0\n")
    assert words in str(error)
    assert error.lines[0] in (8, 9)


@pytest.mark.parametrize(
    "deep",
    [
        lambda n: "a" + " + a" * n,
        lambda n: "-" * n + "a",
        lambda n: "abs(" * n + "a" + ")" * n,
        lambda n: "a - (" * n + "a" + ")" * n,
    ],
)
def test_the_limit_on_depth(deep):
    tree = pt.from_rules(f"{HEADER}let v = {deep(DEEPEST)}\nalways {deep(DEEPEST)} within 0 to 1\n")
    assert pt.from_rules(pt.to_rules(tree)) == tree
    exec(pt.to_python(tree), module := {})
    assert module["predict"]({"a": 0.001}) == pt.predict_one(tree, {"a": 0.001})
    for depth in DEEPEST + 1, 5000:
        assert str(DEEPEST) in str(refusal(f"{HEADER}let v = {deep(depth)}\nalways 1\n"))


def test_a_derived_input_is_learned_from_and_the_raw_ones_are_scored():
    debt, income = np.random.default_rng(0).uniform(1, 100, (2, 300))
    table, risky = {"debt": debt, "net pay": income}, debt / income > 0.4
    formulas = {"burden": 'debt / "net pay"', "percent": " burden*100\n"}
    data = pt.derive(pt.dataset(table, y=risky), formulas)
    np.testing.assert_array_equal(data.x[2:], [debt / income, debt / income * 100])
    tree = pt.from_rules(pt.to_rules(pt.grow(data)))
    assert (tree.n_leaves, pt.predict(tree, table).tolist()) == (2, risky.tolist())


@pytest.mark.parametrize(
    ("formulas", "words"),
    [
        ({"v": "x +"}, "expected"),
        ({"v": ""}, "expected"),
        ({"v": "y"}, "not a declared input"),
        ({"v": "w", "w": "x"}, "must come before"),
        ({"x": "x * 2"}, "more than once"),
        ({"v": 2}, "as text"),
        ("v = x", "as text"),
    ],
)
def test_derive_refuses(formulas, words):
    with pytest.raises(pt.PurtreeError, match=words):
        pt.derive(pt.dataset({"x": [1, 2]}, y=["a", "b"]), formulas)
