import numpy as np
import pandas as pd
import pytest
from scipy import stats

from selflabel.reports.statistics import corrected, holm, paired, unpaired

A, B, SHORT = (
    np.random.default_rng(n).normal(n / 3, n, size) for n, size in enumerate([20, 20, 7], 1)
)


def assert_agrees(ours, theirs, level):
    expected = (*theirs.confidence_interval(1 - level), theirs.pvalue)
    assert (ours.low, ours.high, ours.p) == pytest.approx(expected)


@pytest.mark.parametrize("level", [0.05, 0.01])
def test_the_paired_test_agrees_with_scipy(level):
    assert_agrees(paired(A, B, level), stats.ttest_rel(A, B), level)


@pytest.mark.parametrize("other", [B, SHORT])
def test_the_unpaired_test_agrees_with_scipys_welch_test(other):
    assert_agrees(unpaired(A, other, 0.05), stats.ttest_ind(A, other, equal_var=False), 0.05)


def test_nadeau_and_bengios_correction_is_the_worked_one():
    # Differences 1, 3 and 5 have variance 4; 4 · (1/3 + 2/3) is a standard error of 2.
    found = paired(np.array([2, 4, 6]), np.ones(3), 0.05, overlap=2 / 3)
    reach = 2 * stats.t.ppf(0.975, 2)
    assert found == pytest.approx((3, 3 - reach, 3 + reach, 1.5, 2 * stats.t.sf(1.5, 2)))


def test_the_correction_widens_an_unpaired_interval_by_the_same_factor():
    plain, wide = (unpaired(A, B, 0.05, overlap) for overlap in (0, 0.4))
    assert wide.high - wide.low == pytest.approx((plain.high - plain.low) * (1 + 20 * 0.4) ** 0.5)


@pytest.mark.parametrize("test", [paired, unpaired])
def test_runs_that_never_vary_get_the_sign_test(test):
    same = np.full(3, 0.5)
    assert (test(same, same, 0.05).p, test(same + 0.25, same, 0.05).p) == (1, 0.25)


@pytest.mark.parametrize("test", [paired, unpaired])
def test_a_single_run_gives_a_difference_but_nothing_significant(test):
    found = test(np.array([0.9]), np.array([0.5]), 0.05)
    assert found.difference == pytest.approx(0.4)
    assert np.isnan([found.low, found.high]).all()
    assert holm([found.p]) == 1


def test_holms_correction_is_the_worked_one():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, np.nan, 0.01]) == pytest.approx([1, 1, 0.03])


def test_the_verdict_follows_the_corrected_p_value():
    tests = corrected(pd.DataFrame({"p": [0.03, 0.001, 0.04]}), 0.05)
    assert tests["significant"].tolist() == [False, True, False]
