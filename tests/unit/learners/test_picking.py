import numpy as np
import pytest

from selflabel.learners.picking import most_confident, quota_in_ratio


def test_each_class_gets_its_most_confident_rows_and_none_is_forced():
    predicted, confidence = np.array([0, 0, 0, 1, 0]), np.array([0.5, np.inf, 0.7, 0.1, 0.7])
    assert most_confident(predicted, confidence, np.array([2, 2, 2])).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("counts", "total", "quota"),
    [([8, 2], 10, [8, 2]), ([8, 4], 8, [8, 0]), ([8, 9], 2, [2, 0]), ([8, 2], 0, [0, 0])],
)
def test_a_quota_steers_the_labels_to_four_to_one(counts, total, quota):
    assert quota_in_ratio(np.array([0.8, 0.2]), np.repeat([0, 1], counts), total).tolist() == quota


def test_rounding_never_builds_up_over_many_small_batches():
    rng = np.random.default_rng(0)
    for _ in range(20):
        counts = rng.integers(1, 12, size=rng.integers(2, 6))
        ratio, codes = counts / counts.sum(), np.arange(len(counts))
        for total in rng.integers(1, 6, size=30):
            quota = quota_in_ratio(ratio, np.repeat(codes, counts), total)
            counts = counts + quota
            assert quota.sum() == total
            assert abs(counts - ratio * counts.sum()).max() < 1.5
