import inspect

import pytest

import purtree as pt

DATA = pt.dataset({"x": [1, 2]}, y=["a", "b"])
PACKAGES = ("comparing", "editing", "pruning")
FUNCTIONS = [
    name
    for name, value in vars(pt).items()
    if inspect.isfunction(value) and value.__module__.split(".")[1] in PACKAGES
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_step_refuses_what_is_not_a_tree(name):
    function = getattr(pt, name)
    parameters = inspect.signature(function).parameters.values()
    required = {each.name: 1 for each in parameters if each.default is each.empty}
    with pytest.raises(pt.PurtreeError, match="Expected a Tree, not int"):
        function(**required)


@pytest.mark.parametrize("step", [pt.refit, pt.prune_reduced_error, pt.prune_pessimistic])
def test_no_rows_are_refused(step):
    with pytest.raises(pt.DataError, match="no rows"):
        step(pt.grow(DATA), DATA.take([False, False]))


def test_an_array_is_no_choice():
    with pytest.raises(pt.PurtreeError, match="class_weight, unless it is a dict"):
        pt.refit(pt.grow(DATA), DATA, class_weight=DATA.weights)
