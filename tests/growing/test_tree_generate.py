"""What holds for every tree that is grown."""

import itertools
import pickle
from unittest import mock

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import purtree as pt
from purtree.kernels import layout
from tests.growing import oracle
from tests.growing.cases import CRITERIA, cases


def choices(tree):
    return [(node.test, node.missing) for node in pt.walk(tree.root) if node.children]


def mixed_table(seed, rows, task, classes=3, targets=1):
    """Noise over a weak signal, with few-valued, continuous and categorical columns, and gaps."""
    rng = np.random.default_rng(seed)
    inputs = [pt.Column("few"), pt.Column("many"), pt.Column("size", "ordered", "SML")]
    inputs += [pt.Column("kind", "category", "abcde"), pt.Column("flag", "category", "ny")]
    x = np.array([rng.integers(0, n, rows) for n in (4, 1000, 3, 5, 2)], dtype=float)
    y = x[3] % 3 + (x[1] > 500) + 2 * rng.normal(size=(targets, rows))
    x[rng.random(x.shape) < 0.08] = np.nan
    kind = ("category", range(classes)) if task == "classification" else ()
    schema = pt.Schema(inputs, [pt.Column(f"y{t}", *kind) for t in range(targets)])
    weights = rng.uniform(0.2, 3, rows) if seed % 2 else np.ones(rows)
    return pt.Dataset(schema, x, np.floor(y) % classes if kind else y, weights)


KINDS = [
    (task, pt.Recipe(criterion=criterion, categorical=categorical, missing=missing))
    for task in CRITERIA
    for criterion, categorical, missing in itertools.product(
        CRITERIA[task], ["subset", "multiway"], ["learn", "share"]
    )
]


@settings(max_examples=max(200, settings().max_examples))
@given(cases(extreme=False))
def test_every_split_is_the_oracles(case):
    data, recipe = case
    oracle.check(pt.grow(data, recipe), data, recipe)


@pytest.mark.parametrize(("task", "recipe"), KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_every_split_is_the_oracles_on_noisy_tables(task, recipe, seed):
    data = mixed_table(seed, 36, task, classes=2 + seed // 2, targets=1 + (seed == 3))
    recipe = evolve(recipe, min_samples_leaf=1 + 2 * (seed == 1), max_depth=4)
    oracle.check(pt.grow(data, recipe), data, recipe)


@pytest.mark.parametrize(("task", "recipe"), KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_counting_a_column_gives_the_tree_that_sorting_it_gives(task, recipe, seed):
    data = mixed_table(seed, 600, task, classes=2 + seed // 2)
    recipe = evolve(recipe, min_samples_leaf=1 + seed, max_depth=5)
    counted = pt.grow(data, recipe)
    with mock.patch.object(layout, "MAX_BINS", 0):
        assert pt.grow(data, recipe) == counted


@given(cases(), st.randoms(use_true_random=False))
def test_row_order_changes_nothing(case, random):
    data, recipe = case
    order = random.sample(range(len(data)), len(data))
    assert choices(pt.grow(data.take(order), recipe)) == choices(pt.grow(data, recipe))


@pytest.mark.parametrize(("task", "recipe"), KINDS)
def test_row_order_does_not_change_the_last_bit_of_a_summary(task, recipe):
    data, recipe = mixed_table(1, 300, task), evolve(recipe, max_depth=6)
    shuffled = data.take(np.random.default_rng(0).permutation(len(data)))
    assert pt.grow(shuffled, recipe) == pt.grow(data, recipe)


def test_row_order_does_not_decide_between_subsets_that_tie():
    data = pt.dataset({"x": list("addacaac")}, y=[1, 1, 0, 1, -0.001, 0, 19.99, 19.99])
    orders = np.random.default_rng(0).permuted(np.tile(range(8), (20, 1)), axis=1)
    assert len({pt.grow(data.take(o), pt.cart(criterion="absolute_error")) for o in orders}) == 1


@given(cases(limits=False, weighted=False, extreme=False), st.data())
def test_weights_act_as_copies(case, draws):
    data, recipe = case
    counts = draws.draw(st.lists(st.integers(1, 3), min_size=len(data), max_size=len(data)))
    weighted = pt.grow(evolve(data, weights=counts), recipe)
    copied = pt.grow(data.take(np.repeat(range(len(data)), counts)), recipe)
    assert choices(weighted) == choices(copied)
    assert weighted == copied or recipe.missing != "learn"


@given(cases(extreme=False), st.sampled_from([1e-200, 1e-12, 0.3, 7, 1e12, 1e200]))
def test_scaling_the_weights_changes_no_test(case, factor):
    data, recipe = case
    scaled = evolve(data, weights=data.weights * factor)
    assert choices(pt.grow(scaled, recipe)) == choices(pt.grow(data, recipe))


@given(cases())
def test_no_input_is_changed(case):
    before = pickle.dumps(case)
    pt.grow(*case)
    assert pickle.loads(before) == case


@given(cases())
def test_a_grown_tree_round_trips(case):
    tree = pt.grow(*case)
    assert pt.from_rules(pt.to_rules(tree)) == tree


@pytest.mark.parametrize(("task", "recipe"), KINDS[::3])
def test_threads_give_the_identical_tree(task, recipe):
    data, recipe = mixed_table(1, 30_000, task), evolve(recipe, max_depth=4)
    assert pt.grow(data, recipe, n_jobs=3) == pt.grow(data, recipe, n_jobs=1)
