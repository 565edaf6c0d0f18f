"""The array types in signatures, and read-only arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Array = NDArray[Any]


def sealed(values: Any, dtype: Any) -> Array:
    """A read-only copy, laid out for the kernels."""
    array = np.array(values, dtype, order="C")
    array.setflags(write=False)
    return array
