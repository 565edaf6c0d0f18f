"""`c45()` and `prune_pessimistic` against what Weka's J48 printed."""

import csv
import json
import re

import numpy as np
import pytest

import purtree as pt
from tests.tables import catalogue, shared, table

NAMES = "weather-nominal weather-numeric iris vote labor soybean credit-g hypothyroid".split()  # noqa: SIM905
LINE = re.compile(r"((?:\|   )*)(.+?) (<=|>|=) (.+?)(?:: (.+) \(([\d.]+)(?:/([\d.]+))?\))?")


def printed(text):
    """Each branch of a J48 tree: its depth, its test, and its leaf's class, weight and errors."""
    for line in text.split("------------------\n\n")[1].split("\n\n")[0].splitlines():
        bars, column, sign, value, label, weight, wrong = LINE.fullmatch(line).groups()
        value = value.lower() if sign == "=" else float(value)
        weights = label and pytest.approx([float(weight), float(wrong or 0)], abs=0.00501)
        yield len(bars) // 4, column, sign, value, label, weights


def lines(split, depth=0):
    test = split.test
    for i, child in enumerate(split.children):
        if isinstance(test, pt.Threshold):
            branch = depth, test.column, ("<=", ">")[i], test.value
        else:
            branch = depth, test.column, "=", str(test.categories[i]).lower()
        if child.children:
            yield *branch, None, None
            yield from lines(child, depth + 1)
        else:
            weight = child.summary.weight
            yield *branch, child.outcome, [weight, weight - max(child.summary.weights)]


def rows_right(tree, data):
    return (pt.predict(tree, data) == np.array(tree.classes)[data.y[0].astype(int)]).sum()


@pytest.mark.parametrize("setting", ["unpruned", "default"])
@pytest.mark.parametrize("name", NAMES)
def test_j48s_tree(name, setting):
    text = shared(f"reference/j48/{name}.{setting}.txt").read_text()
    data = table(name, levels=json.loads(shared("reference/j48/levels.json").read_text())[name])
    tree = pt.grow(data, pt.c45())
    if setting == "default":
        tree = pt.prune_pessimistic(tree, data)
    assert list(lines(tree.root)) == list(printed(text))
    assert rows_right(tree, data) == int(
        re.search(r"Correctly Classified Instances +(\d+)", text)[1]
    )


def cross_validated(name):
    """Accuracy and mean leaves, on the folds of the reference table."""
    data = table(name)
    labels = np.array([str(level) for level in data.schema.targets[0].levels])[
        data.y[0].astype(int)
    ]
    folds = np.argsort(np.argsort(labels, kind="stable")) % 10
    right, leaves = 0, 0
    for fold in range(10):
        train = data.take(folds != fold)
        tree = pt.prune_pessimistic(pt.grow(train, pt.c45()), train)
        right, leaves = right + rows_right(tree, data.take(folds == fold)), leaves + tree.n_leaves
    return right / len(data), leaves / 10


def j48s_scores():
    with shared("reference/accuracy.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["learner"] == "j48-default"]
    return {row["dataset"]: (float(row["accuracy"]), float(row["leaves"])) for row in rows}


def test_j48s_cross_validated_accuracy_and_size(pytestconfig):
    thorough = pytestconfig.getoption("hypothesis_profile") == "thorough"
    for name, scores in j48s_scores().items():
        if thorough or catalogue()[name]["rows"] < 5000:
            assert cross_validated(name) == pytest.approx(scores, abs=0.00005), name
