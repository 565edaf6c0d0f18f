"""How many threads a call may use."""

import os

from purtree.support.errors import check_number


def thread_count(n_jobs: int | None) -> int:
    """`n_jobs`, counted back from the number of cores if it is negative, as in scikit-learn.

    None means every core that the container allows, within `OMP_NUM_THREADS`, which is how
    joblib shares the cores among its workers.
    """
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return max(1, min(_cores(), int(limit))) if limit.isdecimal() else _cores()
    if isinstance(n_jobs, int) and n_jobs < 0:
        return max(1, _cores() + 1 + n_jobs)
    check_number("n_jobs", n_jobs, 1, whole=True)
    return n_jobs


def _cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())
