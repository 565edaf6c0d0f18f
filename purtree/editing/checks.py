"""What a user passes in, checked at the door: classes, outcomes and tests."""

import math
from datetime import date
from numbers import Real
from typing import Any

import numpy as np
from attrs import evolve

from purtree.data.encoding import encode_cell
from purtree.model.schema import Column, Schema, Value
from purtree.model.summaries import Outcome, per_target
from purtree.model.tests import Multiway, Subset, Test, Threshold
from purtree.support.errors import PurtreeError, suggest


def class_code(target: Column, label: Any) -> int:
    """The place of a class that a user has named."""
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, Value) or np.isnan(code := target.code(label)):
        hint = suggest(label, target.levels)
        raise PurtreeError(f"{label!r} is not a class of {target.name!r}.{hint}")
    return int(code)


def checked_outcome(given: Any, schema: Schema) -> Outcome:
    """An outcome as the schema has it, or a refusal."""
    values = per_target(given)
    if len(values) != len(schema.targets):
        raise PurtreeError(f"An outcome has one value for each target, unlike {given!r}.")
    checked = []
    for target, value in zip(schema.targets, values, strict=True):
        if not (target.categorical or (isinstance(value, Real) and math.isfinite(value))):
            raise PurtreeError(f"An outcome for {target.name!r} is a number, not {value!r}.")
        checked.append(
            target.levels[class_code(target, value)] if target.categorical else float(value)
        )
    return tuple(checked) if len(checked) > 1 else checked[0]


def checked_test(test: Test, schema: Schema) -> Test:
    """A test that a user has made, in the form that a rule file gives back; or a refusal."""
    column = schema[test.column]
    if isinstance(test, Threshold) == column.categorical:
        raise PurtreeError(f"{test!r} does not suit {column.name!r}, a {column.kind} column.")
    if isinstance(test, Threshold):
        value: Any = test.value
        if column.kind != "number" and isinstance(value, date | str):
            value = encode_cell(column, value)
        if not isinstance(value, Real) or math.isnan(value):
            raise PurtreeError(f"A threshold is a number, not {value!r}.")
        if column.kind != "number" and math.isfinite(value):
            value = math.ceil(value) if test.strict else math.floor(value)
        return evolve(test, value=float(value))
    for level in test.categories:
        if math.isnan(column.code(level)):
            hint = suggest(level, column.levels)
            raise PurtreeError(f"{level!r} is not a category of {column.name!r}.{hint}")
    if isinstance(test, Subset):
        codes = sorted({int(column.code(level)) for level in test.categories})
        return Subset(column.name, tuple(column.levels[code] for code in codes))
    if Multiway(column.name, tuple(test.categories)) != Multiway(column.name, column.levels):
        raise PurtreeError(f"A Multiway on {column.name!r} lists {column.levels}, in that order.")
    return Multiway(column.name, column.levels)
