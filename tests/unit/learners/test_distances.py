import numpy as np
import pytest
from scipy.spatial.distance import cdist

from selflabel.learners.distances import (
    column_scales,
    median_squared_distance,
    squared_distances,
    view_scales,
)

X = np.random.default_rng(0).normal(size=(30, 5)) * [1, 10, 100, 0.1, 1]


def test_squared_distances_agree_with_scipy_and_are_exactly_zero_between_equal_rows():
    distances = squared_distances(X[:10], X)
    np.testing.assert_allclose(distances, cdist(X[:10], X, "sqeuclidean"))
    assert not distances.diagonal().any()


@pytest.mark.parametrize(
    ("points", "width"), [([0, 0, 0, 0, 0, 3], 9), ([0, 1, 3], 4), ([5, 5], 1)]
)
def test_the_kernel_width_is_the_median_of_the_squared_distances_that_are_not_zero(points, width):
    assert median_squared_distance(np.c_[points] + 1e9, np.random.default_rng(0)) == width


def standardised(X):
    offset, spread = column_scales(X)
    return (X - offset) / spread


def test_a_constant_feature_scales_to_zero():
    scaled = standardised(np.c_[np.full(30, 0.1), X])
    assert not scaled[:, 0].any()
    np.testing.assert_allclose(scaled[:, 1:], (X - X.mean(axis=0)) / X.std(axis=0))


def test_histograms_are_left_unscaled_and_other_views_are_not():
    shares = abs(X) / abs(X).sum(axis=1, keepdims=True)
    np.testing.assert_array_equal(standardised(shares), shares)
    assert standardised(abs(X)).std(axis=0) == pytest.approx(np.ones(5))


def test_views_get_equal_variance_and_a_column_in_no_view_gets_none():
    offset, factor = view_scales(X.astype(np.float32), [[0], [1, 2, 3]])
    assert ((X - offset) * factor).var(axis=0) == pytest.approx([1, 1 / 3, 1 / 3, 1 / 3, 0])
