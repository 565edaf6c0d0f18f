"""What holds for every tree that is grown."""

import itertools
import pickle
from unittest import mock

import attrs
import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import purtree as pt
from purtree.growing.choose import Splitter
from purtree.growing.grow import attributes_of, way_of_choosing
from purtree.growing.recipe import criterion_for
from purtree.growing.tree_generate import tree_generate
from purtree.kernels import layout
from purtree.support.recursion import run
from tests.growing import oracle
from tests.growing.cases import CRITERIA, cases, suited


def choices(tree):
    return [(node.test, node.missing) for node in pt.walk(tree.root) if node.children]


def figures(summary):
    """All of a summary but its number of rows."""
    fields = (attrs.asdict(part) | {"rows": 0} for part in summary.parts)
    return np.hstack([value for each in fields for value in each.values()]).tolist()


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
    data = suited(data, recipe.criterion)
    oracle.check(pt.grow(data, recipe), data, recipe)


@pytest.mark.parametrize("size", [300, 2500])  # The radix sort has other digits above 2,000.
@pytest.mark.parametrize("kind", ["spread", "clustered", "repeated", "signed"])
@pytest.mark.parametrize("criterion", ["gini", "absolute_error"])
def test_every_path_of_the_sort_gives_the_tree_of_the_ranks(size, kind, criterion):
    rng = np.random.default_rng(size)
    x = {
        "spread": rng.normal(size=size),
        "clustered": np.append(1 + rng.random(size - 1) * 1e-9, -1e300),  # Equal in their top bits.
        "repeated": rng.choice(np.append(1 + rng.random(size // 3) * 1e-9, np.inf), size),
        "signed": rng.choice([-0.0, 0.0, 5e-324, -np.inf, *rng.normal(size=size // 2)], size),
    }[kind]
    ranks = np.unique(x, return_inverse=True)[1].astype(float)
    x[::17] = ranks[::17] = np.nan
    y = rng.permutation(size) % 7 + (0.5 if criterion == "absolute_error" else 0)
    recipe, task = pt.cart(criterion=criterion), "regression" if y[0] % 1 else "classification"
    tree, ranked = (pt.grow(pt.dataset({"x": v}, y=y, task=task), recipe) for v in (x, ranks))
    assert tree.leaves == ranked.leaves
    leaves = pt.apply(tree, {"x": x})
    assert (leaves == pt.apply(ranked, {"x": ranks})).all()
    assert (np.diff(leaves[np.argsort(x)[: -len(x[::17])]]) >= 0).all()  # NumPy's order is theirs.


@pytest.mark.parametrize(("task", "recipe"), KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_counting_a_column_gives_the_tree_that_sorting_it_gives(task, recipe, seed):
    data = suited(mixed_table(seed, 600, task, classes=2 + seed // 2), recipe.criterion)
    recipe = evolve(recipe, min_samples_leaf=1 + seed, max_depth=5)
    counted = pt.grow(data, recipe)
    with mock.patch.object(layout, "MAX_BINS", 0):
        assert pt.grow(data, recipe) == counted


@given(cases(extras=True), st.randoms(use_true_random=False))
def test_row_order_changes_nothing(case, random):
    data, recipe = case
    order = random.sample(range(len(data)), len(data))
    assert choices(pt.grow(data.take(order), recipe)) == choices(pt.grow(data, recipe))


@pytest.mark.parametrize(("task", "recipe"), KINDS)
def test_row_order_does_not_change_the_last_bit_of_a_summary(task, recipe):
    data, recipe = suited(mixed_table(1, 300, task), recipe.criterion), evolve(recipe, max_depth=6)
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
    for one, other in zip(pt.walk(weighted), pt.walk(copied), strict=True):
        # Shared rows are rounded once as a weight, and once each as copies.
        exactly = {"rel": 0, "abs": 0} if recipe.missing == "learn" else {"rel": 1e-9, "abs": 1e-9}
        assert figures(one.summary) == pytest.approx(figures(other.summary), **exactly)
    if recipe.missing == "learn" or data.schema.task == "classification":
        assert not pt.diff(weighted, copied)


@given(cases(extreme=False), st.sampled_from([1e-200, 1e-12, 0.3, 7, 1e12, 1e200]))
def test_scaling_the_weights_changes_no_test(case, factor):
    data, recipe = case
    scaled = evolve(data, weights=data.weights * factor)
    assert choices(pt.grow(scaled, recipe)) == choices(pt.grow(data, recipe))


@given(cases(extras=True))
def test_no_input_is_changed(case):
    before = pickle.dumps(case)
    pt.grow(*case)
    assert pickle.loads(before) == case


@given(cases(extras=True))
def test_a_grown_tree_round_trips(case):
    tree = pt.grow(*case)
    assert pt.from_rules(pt.to_rules(tree)) == tree
    for each in tree, pt.prune(tree, alpha=0.5):  # Checking finds nothing to refuse or to mend.
        assert evolve(each).root is each.root


@pytest.mark.parametrize(
    ("task", "recipe"), [kind for kind in KINDS if not callable(kind[1].criterion)][::3]
)
def test_threads_give_the_identical_tree(task, recipe):
    data, recipe = (
        suited(mixed_table(1, 30_000, task), recipe.criterion),
        evolve(recipe, max_depth=4),
    )
    assert pt.grow(data, recipe, n_jobs=3) == pt.grow(data, recipe, n_jobs=1)


@given(cases(extras=True))
def test_choosing_leaves_a_sample_as_it_was(case):
    data, recipe = case
    criterion = criterion_for(recipe, data.schema)
    splitter = Splitter(data, recipe, criterion)
    choose, d = way_of_choosing(splitter, criterion, None), splitter.everything()

    def generate(d):
        return run(tree_generate(d, attributes_of(data), choose, data.schema.targets))

    best = None if d.has_one_outcome else choose(d, attributes_of(data))
    for sample in filter(None, [*getattr(best, "subsets", ()), d]):
        rows = sorted(sample.rows.places)
        assert generate(sample) == generate(sample)
        assert sorted(sample.rows.places) == rows


@pytest.mark.parametrize("size", [400, 1000])
@pytest.mark.parametrize("task", CRITERIA)
def test_shared_rows_do_not_multiply_the_leaves(size, task):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(size, 8))
    y = x[:, 0] + x[:, 1] + rng.normal(size=size)
    x[rng.random(x.shape) < 0.3] = np.nan
    recipe = pt.id3() if task == "classification" else pt.cart(missing="share")
    tree = pt.grow(pt.dataset(x, y=y > 0 if task == "classification" else y), recipe)
    assert size / 10 < tree.n_leaves < size * (1 if task == "classification" else 5)


@pytest.mark.parametrize("missing", ["learn", "share", "blend"])
def test_weights_of_any_sizes_give_a_tree_or_a_refusal(missing):
    table, recipe = {"x": [None, -1.4, 2.5]}, pt.cart(criterion="absolute_error", missing=missing)
    y = [0.6, 0.1, -1.7]
    with pytest.raises(pt.DataError, match="times others"):
        pt.grow(pt.dataset(table, y=y, weight=[4e-121, 2e-272, 1e99]), recipe)
    for weights in itertools.permutations([4e-51, 2e-20, 1e99]):
        tree = pt.grow(pt.dataset(table, y=y, weight=weights), recipe)
        assert tree.root.summary.centre == y[np.argmax(weights)]
