"""How good and how small `fit`'s trees are, by cross-validation on fixed folds.

    python benchmarks/quality.py unseen-two-class fit sklearn-brier lightgbm --folds 5
    python benchmarks/quality.py unseen fit-100000 fit-8 c45 c50 --rows 2000
    python benchmarks/quality.py regression fit sklearn --rows 1500

Each learner gets a line for each table: the accuracy, AUC (of two classes) and log loss, or
the RMSE over the target's standard deviation; the mean number of leaves; and the CPU seconds of one
fit on one thread. The last line has the means, which are geometric from the RMSE on. `fit-N`,
`formulas-N` and `sklearn-N` are held to N leaves.

`c50` needs R with the package C50, and gives classes alone.
"""

import argparse
import subprocess
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import lightgbm
import numpy as np
import pandas as pd
from cubist import Cubist
from quality_tables import GROUPS, deal, load
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import purtree as pt

CCP_ALPHAS = [0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001, 0]
SIZES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64]
LEAF_SIZES = {"min_samples_leaf": [1, 10, 30, 100]}
PLAIN_MEANS = "accuracy", "AUC", "log loss"

C50 = """
table <- read.csv(commandArgs(TRUE)[1], na.strings="", stringsAsFactors=TRUE)
train <- table[!is.na(table$y), ]
model <- C50::C5.0(train[names(train) != "y"], factor(train$y))
cat(model$size, as.character(predict(model, table[is.na(table$y), ])))
"""


def ours(learn, x, y, tested):
    """Like every learner, the probabilities or numbers for the tested rows, and the leaves."""
    numeric = y.dtype == float
    data = pt.dataset(x, y=y, task="regression" if numeric else "classification")
    tree = learn(data.take(~tested))
    return (pt.predict if numeric else pt.predict_proba)(tree, data.take(tested)), tree.n_leaves


def c45(data):
    """J48's default tree."""
    return pt.prune_pessimistic(pt.grow(data, pt.c45(), n_jobs=1), data)


def one_hot(x):
    return pd.get_dummies(x, dummy_na=True).to_numpy("float32")


def sklearn(grid, scoring, x, y, tested):
    """The best of a grid by 5 folds. For numbers, `ccp_alpha` is a share of the variance."""
    x, train, numeric = one_hot(x), y[~tested], y.dtype == float
    if numeric and "ccp_alpha" in grid:
        grid = {"ccp_alpha": np.multiply(grid["ccp_alpha"], train.var())}
    search = GridSearchCV(
        (DecisionTreeRegressor if numeric else DecisionTreeClassifier)(random_state=0),
        grid,
        cv=PredefinedSplit(deal(train, 5)),
        scoring="neg_mean_squared_error" if numeric else scoring,
    )
    tree = search.fit(x[~tested], train).best_estimator_
    if numeric:
        return tree.predict(x[tested]), tree.get_n_leaves()
    chances = pd.DataFrame(tree.predict_proba(x[tested]), columns=tree.classes_)
    return chances.reindex(columns=range(y.max() + 1), fill_value=0).values, tree.get_n_leaves()


def boosted(x, y, tested):
    """Not a tree but a ceiling: for two classes 200 trees of 6 leaves, for numbers the defaults."""
    x, quiet = one_hot(x), {"num_threads": 1, "verbose": -1}
    train = lightgbm.Dataset(x[~tested], y[~tested])
    if y.dtype == float:
        return lightgbm.train(quiet, train).predict(x[tested]), 3100
    options = {"objective": "binary", "num_leaves": 6, "learning_rate": 0.04}
    chances = lightgbm.train(quiet | options, train, 200).predict(x[tested])
    return np.column_stack([1 - chances, chances]), 1200


def cubist(x, y, tested):
    """One committee. It refuses a category that it has not seen, so those are made missing."""
    plain = pd.DataFrame({f"x{i}": plain_words(cells) for i, (_, cells) in enumerate(x.items())})
    for name, cells in plain.select_dtypes(object).items():
        plain[name] = cells.where(cells.isin(cells[~tested]))
    model = Cubist(n_committees=1).fit(plain[~tested], y[~tested])
    return model.predict(plain[tested]), model.model_.count("conds=")


def plain_words(cells):
    """C5.0 and Cubist cannot read every category's name."""
    if cells.dtype.kind in "if":
        return cells
    return cells.map({level: f"c{i}" for i, level in enumerate(cells.dropna().unique())})


def c50(x, y, tested):
    plain = {f"x{i}": plain_words(cells) for i, (_, cells) in enumerate(x.items())}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pd.DataFrame(plain).assign(y=np.where(tested, np.nan, y)).to_csv(path, index=False)
        size, *predicted = subprocess.check_output(["Rscript", "-e", C50, path]).split()
    return np.eye(y.max() + 1)[list(map(int, predicted))], int(size)


LEARNERS = {
    "fit": partial(ours, partial(pt.fit, n_jobs=1)),
    "formulas": partial(ours, partial(pt.fit, formulas=True, n_jobs=1)),
    "cubist": cubist,
    "c45": partial(ours, c45),
    "sklearn": partial(sklearn, {"ccp_alpha": CCP_ALPHAS}, "accuracy"),
    "sklearn-brier": partial(sklearn, LEAF_SIZES | {"max_leaf_nodes": SIZES}, "neg_brier_score"),
    "lightgbm": boosted,
    "c50": c50,
}


def learner_named(name):
    kind, _, most = name.partition("-")
    if not most.isdigit():
        return LEARNERS[name]
    if kind in ("fit", "formulas"):
        options = {"max_leaves": int(most), "formulas": kind == "formulas", "n_jobs": 1}
        return partial(ours, partial(pt.fit, **options))
    return partial(sklearn, LEAF_SIZES | {"max_leaf_nodes": [int(most)]}, "neg_brier_score")


def measure(learner, x, y, folds, enough):
    """The measures on each fold, weighted by its rows, until enough rows have been tested."""
    found, sizes = [], []
    while len(found) <= folds.max() and sum(sizes) < enough:
        tested, start = folds == len(found), time.process_time()
        answers, leaves = learner(x, y, tested)
        seconds = time.process_time() - start
        found.append(scores(answers, y[tested].to_numpy()) | {"leaves": leaves, "seconds": seconds})
        sizes.append(tested.sum())
    means = pd.DataFrame(found).apply(np.average, weights=sizes)
    if y.dtype == float:
        means["RMSE"] = means["RMSE"] ** 0.5 / y.std()
    return means


def scores(answers, truth):
    if truth.dtype == float:
        return {"RMSE": np.mean((answers - truth) ** 2)}
    return {
        "accuracy": np.mean(answers.argmax(axis=1) == truth),
        "AUC": roc_auc_score(truth, answers[:, 1]) if answers.shape[1] == 2 else np.nan,
        "log loss": -np.log(answers[np.arange(len(truth)), truth].clip(1e-4)).mean(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", help=f"one of {', '.join(GROUPS)}; or tables, with commas")
    parser.add_argument("learners", nargs="+", help=f"{', '.join(LEARNERS)}, or such as fit-8")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--shuffle", type=int, default=0, help="a seed for other folds")
    parser.add_argument("--rows", type=float, default=np.inf, help="stop after testing so many")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    pt.fit(pt.dataset({"x": range(40)}, y=list("ab") * 20))  # Loading is not timed.
    results = {}
    for name in GROUPS.get(options.tables, options.tables).replace(",", " ").split():
        x, y = load(name)
        y = y if y.dtype == float else pd.Series(pd.factorize(y, sort=True)[0])
        folds = deal(y, options.folds, options.shuffle)
        for each in options.learners:
            results[each, name] = measure(learner_named(each), x, y, folds, options.rows)
    for each, table in pd.DataFrame(results).T.groupby(level=0, sort=False):
        table = table.droplevel(0)
        table.loc["mean"] = [
            table[name].mean() if name in PLAIN_MEANS else geometric_mean(table[name])
            for name in table
        ]
        print(each, table.round(4).to_string(), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
