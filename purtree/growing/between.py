"""Where growing would put a threshold."""

from purtree.growing.kernel_settings import code_kind
from purtree.model.schema import Kind


def midpoint(low: float, high: float, kind: Kind = "number") -> float:
    """The midpoint without its floating-point noise, with `low <= midpoint < high`.

    >>> (0.1 + 0.2) / 2, midpoint(0.1, 0.2)
    (0.15000000000000002, 0.15)
    """
    from purtree.kernels.midpoint import threshold

    return threshold(float(low), float(high), code_kind(kind))
