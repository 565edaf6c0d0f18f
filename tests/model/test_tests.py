import math

from hypothesis import given
from hypothesis import strategies as st

import purtree as pt
from purtree.model.regions import branches
from purtree.prediction.routing import route
from purtree.strategies import datasets, trees


@given(trees(), st.data())
def test_each_code_goes_to_the_branch_whose_domain_holds_it(tree, data):
    table = data.draw(datasets(tree.schema, max_rows=10))
    for split in (node for node in pt.walk(tree.root) if node.children):
        name, domains = split.test.column, branches(split, tree.schema)
        codes = table.x[tree.schema.index(name)]
        for code, child in zip(codes, route(split, tree.schema[name], codes), strict=True):
            blended = math.isnan(code) and split.missing is None
            assert child == -1 if blended else code in domains[child]
