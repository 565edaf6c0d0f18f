import pytest
from scipy import stats

from purtree.audit.intervals import differ, mean, rate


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


def test_a_difference_must_be_both_certain_and_large_enough_to_matter():
    assert differ(rate(0.5, 1000), rate(0.6, 1000))
    assert differ(rate(0.01, 1e5), rate(0.02, 1e5))
    assert not differ(rate(0.5, 20), rate(0.7, 20))
    assert not differ(rate(0.5, 1e8), rate(0.51, 1e8))
    assert not differ(mean(0.3, 0, 100), mean(0.1 + 0.2, 0, 100))
