import pytest
from scipy import stats

from purtree.audit.intervals import mean, rate


@pytest.mark.parametrize(("hits", "rows"), [(0, 1), (0, 20), (3, 7), (740, 1318), (29, 29)])
def test_a_rate_has_wilsons_interval(hits, rows):
    expected = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    assert rate(hits / rows, rows)[1:3] == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("rows", [5, 8, 30, 1000])
def test_a_mean_has_students_interval(rows):
    sample = stats.norm.rvs(size=rows, random_state=0)
    low, high = stats.ttest_1samp(sample, 0).confidence_interval()
    found = mean(sample.mean(), sample.std(), rows)
    assert found.high - found.low == pytest.approx(high - low, rel=0.003)
