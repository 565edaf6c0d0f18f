"""A diagonal and a bent line: each as a staircase of plain rules, and as two rules with formulas.

python examples/formulas.py [PICTURE.png]
"""

import sys

import numpy as np

import purtree as pt


def diagonal(n_rows=1000, seed=0):
    """A loan is refused where the debt is over 40% of the income."""
    income, debt = np.random.default_rng(seed).uniform([20, 0], [100, 50], (n_rows, 2)).T
    table = {"income": income, "debt": debt, "refused": debt > 0.4 * income}
    return pt.dataset(table, target="refused")


def bend(n_rows=1000, seed=0):
    """Hours are paid at 20, and at 30 after the first 40."""
    random = np.random.default_rng(seed)
    hours = random.uniform(10, 60, n_rows).round(1)
    pay = 20 * hours + 10 * (hours - 40).clip(0) + random.normal(0, 10, n_rows)
    return pt.dataset({"hours": hours, "pay": pay}, target="pay")


def main(picture=None):
    fitted = [
        (data, pt.fit(data, formulas=formulas))
        for data in (diagonal(), bend())
        for formulas in (False, True)
    ]
    for (_, plain), (_, short) in zip(fitted[::2], fitted[1::2], strict=True):
        print(f"# {plain.n_leaves} plain rules, or:\n{pt.to_rules(short)}")
    if picture:
        from matplotlib.figure import Figure

        from purtree import plot

        figure = Figure((11, 8), layout="constrained")
        for axes, (data, tree) in zip(figure.subplots(2, 2).flat, fitted, strict=True):
            if tree.schema.task == "classification":
                plot.regions(tree, data, x="income", y="debt", ax=axes)
            else:
                plot.steps(tree, data, ax=axes)
            axes.set_title(f"{tree.n_leaves} rules")
        figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
