import re

import numpy as np
import pytest
from hypothesis import given, settings

import purtree as pt
from examples import formulas as examples
from purtree import strategies
from purtree.model.formulas import names_in
from tests.selection.samples import sample
from tests.tables import table


def formulas_of(tree):
    outcomes = [leaf.outcome for leaf in tree.leaves if isinstance(leaf.outcome, pt.Bounded)]
    lets = [column.formula for column in tree.schema.inputs if column.formula]
    return lets + [outcome.formula for outcome in outcomes]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n", [300, 3000])
@pytest.mark.parametrize("make", [examples.diagonal, examples.bend])
def test_a_diagonal_and_a_bend_are_two_rules_each(make, n, seed):
    train, test = make(n, seed), make(2000, 99)
    plain, short = pt.fit(train), pt.fit(train, formulas=True)
    assert short.n_leaves == 2 < plain.n_leaves
    assert pt.score(short, test) > max(0.98, pt.score(plain, test))
    assert not formulas_of(plain)


def test_the_example_draws_both(tmp_path, capsys):
    examples.main(tmp_path / "both.png")
    assert capsys.readouterr().out.count("plain rules, or:") == 2
    assert (tmp_path / "both.png").stat().st_size


@pytest.mark.parametrize("name", ["auto-mpg", "abalone", "diabetes", "segment"])
def test_formulas_are_short_and_round_and_the_file_is_the_tree(name):
    tree = pt.fit(table(name), formulas=True)
    text = pt.to_rules(tree)
    assert pt.from_rules(text) == tree
    assert all(len(names_in(each)) <= 6 for each in formulas_of(tree))
    assert all(len(n.replace(".", "").strip("0")) <= 3 for n in re.findall(r"([\d.]+) \* ", text))
    assert {c for c in tree.schema.inputs if c.formula} <= set(tree.table.used)


def test_formulas_pay_on_real_numbers():
    train, test = pt.holdout(table("abalone"))
    plain, short = pt.fit(train), pt.fit(train, formulas=True)
    assert pt.score(short, test) > pt.score(plain, test) + 0.02
    assert short.n_leaves < plain.n_leaves / 3


def test_an_outlier_gets_no_absurd_answer():
    tree = pt.fit(examples.bend(), formulas=True)
    low, high = pt.predict(tree, {"hours": [-1e9, 1e9]})
    assert 150 < low < high < 1500


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("numbers", [False, True])
def test_steps_and_noise_get_no_formula(seed, numbers):
    random = np.random.default_rng(seed)
    x = random.normal(size=(1500, 5))
    for signal in (0, 3.0 * ((x[:, 0] > 0) & (x[:, 1] > 0))):
        y = signal + random.normal(size=1500)
        assert not formulas_of(pt.fit(pt.dataset(x, y=y if numbers else y > 1.5), formulas=True))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize(
    "limits",
    [{"max_leaves": 3}, {"max_depth": 1}, {"min_samples_leaf": 150}, {"monotonic": {"a": 1}}],
)
def test_limits_hold_with_formulas(task, limits):
    tree = pt.fit(sample(task, n=600), formulas=True, **limits)
    assert tree.n_leaves <= limits.get("max_leaves", 200)
    assert tree.depth <= limits.get("max_depth", 200)
    assert min(leaf.summary.rows for leaf in tree.leaves) >= limits.get("min_samples_leaf", 1)
    assert dict(tree.monotonic) == limits.get("monotonic", {})


def test_a_formula_of_ones_own_is_used():
    data = pt.derive(examples.diagonal(), {"burden": "debt / income"})
    tree = pt.fit(data)
    assert (tree.n_leaves, tree.root.test.column, tree.root.test.value) == (2, "burden", 0.4)
    assert pt.predict(tree, {"income": [10, 10], "debt": [3, 5]}).tolist() == [False, True]


@settings(max_examples=40)
@given(strategies.datasets(min_rows=25, max_rows=60))
def test_any_data_gives_a_tree_that_its_file_gives_back(data):
    tree = pt.fit(data, formulas=True)
    assert pt.from_rules(pt.to_rules(tree)) == tree
    assert [leaf.summary.rows for leaf in tree.leaves] == np.bincount(pt.apply(tree, data)).tolist()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("skew", [1, 2, 3])
def test_skewed_amounts_keep_their_total(seed, skew):
    x, z, noise = np.random.default_rng(seed).normal(size=(3, 2000))
    data = pt.dataset({"x": np.exp(skew * x), "z": z}, y=np.exp(skew * x + noise))
    assert pt.predict(pt.fit(data, formulas=True), data).mean() == pytest.approx(
        data.y.mean(), rel=0.04
    )


def test_a_plain_regression_is_written_plainly():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 2000))
    tree = pt.fit(pt.dataset({"x": x, "z": z}, y=3 * x + 2 * z + 0.3 * noise), formulas=True)
    assert [names_in(each) for each in formulas_of(tree)] == [("x", "z")]
    assert "3 * x + 2 * z within" in pt.to_rules(tree)


@pytest.mark.parametrize("seed", range(3))
def test_random_codes_are_left_out_of_a_tree_of_formulas(seed):
    random = np.random.default_rng(seed)
    x, codes = random.normal(size=600), random.integers(60, size=600)
    y = x + random.standard_t(3, size=600)
    tree = pt.fit(pt.dataset({"code": codes, "x": x}, y=y, categorical=["code"]), formulas=True)
    assert [column.name for column in tree.table.needed] == ["x"]
