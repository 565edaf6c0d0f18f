"""Formulas as further inputs of a dataset."""

from collections.abc import Mapping

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset, assemble
from purtree.model.formulas import Term, work_out
from purtree.model.schema import Column


def derived(data: Dataset, formulas: Mapping[str, Term]) -> Dataset:
    """The same rows, with a column for each named formula. Each may use those before it."""
    added = [Column(name, formula=term) for name, term in formulas.items()]
    schema, x = evolve(data.schema, inputs=[*data.schema.inputs, *added]), list(data.x)
    for term in formulas.values():
        codes = work_out(term, lambda name: x[schema.index(name)], schema.per_day)
        x.append(np.broadcast_to(codes, len(data)))
    return assemble(schema, np.reshape(x, (-1, len(data))), data.y, data.weights)
