import io
from datetime import date, timedelta

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import purtree as pt
from purtree import plot
from purtree.drawing.palette import PAPER, class_colour, mix


@pytest.fixture(autouse=True)
def _drawn_and_closed():
    plt.switch_backend("agg")
    yield
    for number in plt.get_fignums():
        plt.figure(number).savefig(io.BytesIO(), dpi=30)
    plt.close("all")


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    a, b, kind = random.normal(size=200), random.normal(size=200), random.choice(list("pqr"), 200)
    label = np.where(a + b + (kind == "q") > 0.5, "$hi^$", "_lo")
    return pd.DataFrame({"a": a, "b": b, "kind": kind, "label": label, "size": a * 2 + b})


@pytest.fixture(scope="module")
def classes(frame):
    return pt.dataset(frame, target="label", ignore="size")


@pytest.fixture(scope="module")
def numbers(frame):
    return pt.dataset(frame, target="size", ignore="label")


def test_regions_fill_the_plot_with_what_predict_gives(classes):
    tree = pt.grow(classes)
    ax = plot.regions(tree, classes, "a", "b", fixed={"kind": "q"})
    boxes = [path.get_extents() for path in ax.collections[0].get_paths()]
    for box, rate in zip(boxes, ax.collections[0].get_array(), strict=True):
        a, b = box.get_points().mean(axis=0)
        assert rate == (pt.predict_one(tree, {"a": a, "b": b, "kind": "q"}) == tree.event)
    whole = np.ptp(ax.get_xlim()) * np.ptp(ax.get_ylim())
    assert sum(box.width * box.height for box in boxes) == pytest.approx(whole)
    assert sum(len(points.get_offsets()) for points in ax.collections[1:]) == len(classes)
    assert ax.get_title("left") == "with kind = q"
    assert [text.get_text() for text in ax.get_legend().texts] == [r"\$hi^\$", "_lo"]


def test_regions_have_the_colours_of_their_classes_or_else_the_shade_of_an_events_rate():
    table = {"a": [1, 1, 1, 1, 2, 2, 2], "b": [0] * 7}
    three, two = (
        pt.dataset(table, y=list(y), event=e) for y, e in [("pppqrrr", None), ("pppqppp", "q")]
    )
    colours = plot.regions(pt.grow(three), three).collections[0].get_facecolor()
    assert list(map(to_hex, colours)) == [mix(class_colour(code), PAPER, 0.75) for code in (0, 2)]
    assert plot.regions(pt.grow(two), two).collections[0].get_array().tolist() == [0.25, 0]


def test_regions_over_categories_and_for_numbers(numbers, frame):
    ax = plot.regions(pt.grow(numbers, pt.cart(max_depth=3)), frame, "kind")
    assert [label.get_text() for label in ax.get_xticklabels()] == list("pqr")
    assert ax.get_ylabel() == "a"


def test_steps_are_what_predict_gives(numbers):
    tree = pt.grow(numbers, pt.cart(max_depth=4))
    x, y = plot.steps(tree, numbers, "a", fixed={"b": 0.1, "kind": "p"}).lines[0].get_data()
    rows = [{"a": a, "b": 0.1, "kind": "p"} for a in (x[::2] + x[1::2]) / 2]
    assert pt.predict(tree, rows).tolist() == y[::2].tolist()
    assert (np.diff(x) >= 0).all()


def test_steps_over_dates_for_the_second_target():
    days = [date(2024, 1, 1) + timedelta(days=n) for n in range(4)]
    data = pt.dataset({"day": days, "u": [0.5] * 4, "v": [0.5, 0.5, 2.5, 2.5]}, target=["u", "v"])
    ax = plot.steps(pt.grow(data), data, target="v")
    assert ax.lines[0].get_ydata().tolist() == [0.5, 0.5, 2.5, 2.5]
    assert ax.format_xdata(ax.lines[0].get_xdata()[1]).startswith("2024-01-02")


def test_results_are_drawn_on_the_axes_given(classes):
    tree, table = pt.grow(classes, pt.cart(max_depth=2)), pt.pruning_table(classes, cv=3)
    axes = Figure().subplots(1, 3)
    assert plot.pruning(table, ax=axes[0]).lines[1].get_ydata().tolist() == list(table.errors)
    measured = pt.evaluate(tree, classes)
    cells = [float(text.get_text()) for text in plot.confusion(measured, ax=axes[1]).texts]
    assert cells == np.ravel(measured.confusion).tolist()
    assert plot.importances(tree, ax=axes[2]) is axes[2]
    assert sum(bar.get_width() for bar in axes[2].patches) == pytest.approx(1)
    assert not plt.get_fignums()


def test_permutation_importances_have_their_errors(classes):
    found = pt.permutation_importances(pt.grow(classes), classes)
    ax = plot.importances(found, top=2)
    assert (len(ax.patches), len(ax.containers[-1].errorbar.lines[2])) == (2, 1)


def test_refusals(classes, numbers):
    tree = pt.grow(classes)
    for complaint, draw in {
        "regression tree": lambda: plot.steps(tree, classes),
        "2 different inputs": lambda: plot.regions(tree, classes, "a", "a"),
        "Did you mean 'kind'": lambda: plot.regions(tree, classes, fixed={"kidn": "p"}),
        "pruning_table": lambda: plot.pruning(tree),
        "target of classes": lambda: plot.confusion(pt.evaluate(pt.grow(numbers), numbers)),
    }.items():
        with pytest.raises(pt.PurtreeError, match=complaint):
            draw()
