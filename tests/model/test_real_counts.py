import pytest

import purtree as pt
from purtree.editing.digits import round_evidence
from purtree.model.real_counts import real_counts
from tests.selection.samples import sample


@pytest.mark.parametrize("class_weight", ["balanced", {"q": 2.7}])
@pytest.mark.parametrize("classes", [2, 4])
def test_they_are_the_counts_of_the_plain_rows_even_after_rounding(class_weight, classes):
    data = sample(n=3001, classes=classes)
    data = data.take((data.y[0] > 0) | (data.x[1] > 0.8))
    tree = round_evidence(pt.grow(data, pt.cart(max_depth=4, class_weight=class_weight)))
    assert real_counts(tree) == pt.refit(tree, data, class_weight={})


@pytest.mark.parametrize(
    ("options", "recipe"),
    [
        ({"weighted": True}, pt.cart(max_depth=1, class_weight="balanced")),
        ({}, pt.cart(max_depth=0, class_weight="balanced")),
        ({}, pt.cart(class_weight={"q": 0})),
        ({"targets": 2}, pt.cart(class_weight="balanced")),
    ],
)
def test_counts_that_do_not_tell_them_stay_weighted(options, recipe):
    tree = pt.grow(sample(**options), recipe)
    assert real_counts(tree) is tree
