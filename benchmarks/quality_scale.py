"""All of `fit` beside one untuned LightGBM tree of as many leaves, on a large table and one thread.

    python benchmarks/quality_scale.py [ROWS]

Both start from an array. Times are the least of three, in CPU seconds. Memory is the most that
`fit` holds at once beside the dataset, as a multiple of the array's size.
"""

import sys
import time
import timeit
import tracemalloc
import warnings

import lightgbm
import numpy as np

import purtree as pt


def seconds(task):
    return min(timeit.repeat(task, timer=time.process_time, number=1, repeat=3))


def compare(name, x, y):
    def ours():
        return pt.fit(pt.dataset(x, y=y), n_jobs=1)

    def theirs():
        objective = "binary" if y.dtype == bool else "regression"
        options = {"objective": objective, "num_leaves": max(2, tree.n_leaves), "num_threads": 1}
        return lightgbm.train(options | {"verbose": -1}, lightgbm.Dataset(x, y), 1)

    data = pt.dataset(x, y=y)
    pt.fit(data.take(range(100)))  # Loading is not measured.
    tracemalloc.start()
    tree = pt.fit(data, n_jobs=1)
    memory = tracemalloc.get_traced_memory()[1] / x.nbytes
    tracemalloc.stop()
    own, other = seconds(ours), seconds(theirs)
    print(
        f"{name:20} {tree.n_leaves:4} leaves; fit {own:.2f} s, LightGBM {other:.2f} s:",
        f"{own / other:.2f} times; memory {memory:.2f}",
        flush=True,
    )


def main(n_rows):
    warnings.simplefilter("ignore")
    random = np.random.default_rng(0)
    x = random.normal(size=(n_rows, 20))
    signal = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3])
    noisy = signal + random.normal(size=n_rows)
    compare("2 classes", x, noisy > 0)
    compare("2 classes, no noise", x, signal > 0)
    compare("a 1% class", x, noisy > np.quantile(noisy, 0.99))
    compare("10 classes", x, np.digitize(noisy, np.quantile(noisy, np.arange(1, 10) / 10)))
    compare("numbers", x, noisy)
    compare("noise", x, random.normal(size=n_rows))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
