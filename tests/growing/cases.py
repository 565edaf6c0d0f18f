"""Datasets with the recipes that suit them."""

import numpy as np
from attrs import evolve
from hypothesis import strategies as st

import purtree as pt
from purtree import strategies


def tsallis(shares):
    return float((1 - (shares**3).sum()) / 2)


CRITERIA = {
    "classification": ["gini", "entropy", "gain_ratio", "misclassification", tsallis],
    "regression": ["squared_error", "absolute_error", "poisson"],
}


def suited(data, criterion):
    """The rows, with targets that the criterion can measure."""
    if criterion != "poisson":
        return data
    return evolve(data, y=np.abs(data.y) + ~data.y.any(axis=1, keepdims=True))


@st.composite
def cases(draw, *, limits=True, extras=False, **options):
    """With `extras`, recipes also have the options that the brute-force oracle does not know."""
    data = draw(strategies.datasets(**{"max_rows": 24, "awkward": False} | options))
    limit = {
        "max_depth": draw(st.none() | st.integers(0, 4)),
        "min_samples_split": draw(st.integers(2, 5)),
        "min_samples_leaf": draw(st.integers(1, 3)),
    }
    recipe = pt.Recipe(
        criterion=draw(st.sampled_from(CRITERIA[data.schema.task])),
        categorical=draw(st.sampled_from(["subset", "multiway"])),
        missing=draw(st.sampled_from(["learn", "share", "blend"])),
        **limit if limits else {},
    )
    if extras:
        recipe = evolve(recipe, **draw(_extras(data.schema, recipe)))
    return suited(data, recipe.criterion), recipe


@st.composite
def _extras(draw, schema, recipe):
    extras = {
        "min_impurity_decrease": draw(st.sampled_from([0.0, 0.0, 0.013])),
        "max_features": draw(st.sampled_from([None, None, 1, 0.6])),
    }
    if schema.task == "classification":
        weights = [None, "balanced", {schema.targets[0].levels[0]: 2.5}]
        extras["class_weight"] = draw(st.sampled_from(weights))
    if recipe.criterion in ("entropy", "gain_ratio"):
        extras |= draw(st.sampled_from([{"quinlan": True}, {"penalty": 0.3}, {}]))
    target, *others = schema.targets
    ordered = [c.name for c in schema.inputs if c.kind != "category" or len(c.levels) == 2]
    can_rise = not others and len(target.levels) <= 2 and recipe.criterion != "absolute_error"
    if can_rise and ordered and draw(st.booleans()):
        signs = {name: draw(st.sampled_from([1, -1])) for name in ordered[:2]}
        extras |= {"monotonic": signs, "categorical": "subset", "missing": "learn"}
    return extras
