"""Formulas as further inputs of a dataset."""

from collections.abc import Mapping

import numpy as np
from attrs import evolve

from purtree.data.dataset import Dataset, assemble
from purtree.model.column import Column
from purtree.model.derivation import work_out_lines
from purtree.model.formulas import Term


def derived(data: Dataset, formulas: Mapping[str, Term]) -> Dataset:
    """The same rows, with a column for each named formula. Each may use those before it."""
    added = [Column(name, formula=term) for name, term in formulas.items()]
    schema = evolve(data.schema, inputs=[*data.schema.inputs, *added])
    x = np.concatenate([data.x, np.empty((len(added), len(data)))])
    work_out_lines(schema, x)
    return assemble(schema, x, data.y, data.weights)
