import math

from hypothesis import given

from purtree import strategies
from purtree.model.examples import example_code
from purtree.model.regions import regions


@given(strategies.trees())
def test_an_example_lies_in_its_domain(tree):
    for _, region in regions(tree.table):
        for name, domain in region.bounds.items():
            code = example_code(tree.schema[name], domain)
            assert code in domain
            assert math.isnan(code) == (not domain - type(domain)(_nothing(domain), True))


def _nothing(domain):
    return frozenset() if hasattr(domain, "codes") else ()
