"""How often the report raises an alarm: on unchanged rows, and when every rate is 40% higher.

    python examples/false_alarms.py

Each trial draws 3,000 of the Lending Club loans at random, and makes a tree from the other 6,857.
The data and its licence are described in tables.py.
"""

import numpy as np

import purtree as pt

RISE = 0.4


def cart(max_leaves, min_samples_leaf):
    recipe = pt.cart(min_samples_leaf=min_samples_leaf)
    return lambda rows: pt.truncate(pt.grow(rows, recipe), max_leaves=max_leaves)


LEARNERS = {
    "fit": pt.fit,
    "CART, 4 rules": cart(4, 300),
    "CART, 10 rules": cart(10, 300),
    "CART, 20 rules": cart(20, 50),
}


def worsened(tree, rows, random):
    """The rows, with good loans turned bad at random until each rule's rate is higher by RISE."""
    bad = tree.classes.index("bad")
    rate, y = pt.predict_proba(tree, rows)[:, bad], rows.y.copy()
    y[0, random.random(len(rows)) * (1 - rate) < RISE * rate] = bad
    return pt.Dataset(rows.schema, rows.x, y, rows.weights)


def alarm_rates(table, learn, trials):
    """The share of the trials with any alarm: on the rows as they are, and on worse ones."""
    data, random = pt.dataset(table, target="Class", event="bad"), np.random.default_rng(0)
    alarms = []
    for seed in range(trials):
        drawn = np.random.default_rng(seed).permutation(len(data))
        tree, rows = learn(data.take(drawn[3000:])), data.take(drawn[:3000])
        alarms.append(
            [bool(pt.findings(tree, each).alarms) for each in (rows, worsened(tree, rows, random))]
        )
    return np.mean(alarms, axis=0)


if __name__ == "__main__":
    from tables import lending_club

    for name, learn in LEARNERS.items():
        unchanged, worse = alarm_rates(lending_club(), learn, 1000)
        print(f"{name}: {unchanged:.1%} of unchanged quarters, {worse:.1%} of worse ones")
