import os

import numba
import numpy as np
import pytest

from purtree.kernels.entries import weigh


def test_a_step_checks_its_indices_exactly_when_numba_is_asked_to():
    records = np.ones((3, 1))
    beyond = numba.njit(lambda order: weigh(order, records[:2]))
    if os.environ.get("NUMBA_BOUNDSCHECK") == "1":
        with pytest.raises(IndexError):
            beyond(np.uint64([2]))
    else:
        assert beyond(np.uint64([2])) == 1
