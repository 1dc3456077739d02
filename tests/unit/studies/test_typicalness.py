from itertools import combinations
from math import dist
from statistics import median

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from selflabel.studies.typicalness import neighbour_counts, overall_typicalness, typicalness_by_view


def slow_typicalness(rows):
    radius = median(dist(a, b) for a, b in combinations(rows, 2))
    counts = [sum(dist(a, b) <= radius for b in rows) for a in rows]
    return [(count - min(counts)) / (max(counts) - min(counts)) for count in counts]


@pytest.mark.parametrize("seed", range(3))
def test_typicalness_agrees_with_a_slow_version_in_each_class_and_view(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(3, size=90)
    views = {
        "far from the origin": 1e7 + rng.normal(size=(90, 4)) * (1 + codes[:, None]),
        "full of ties": rng.integers(4, size=(90, 2)).astype(float),
    }
    scores = typicalness_by_view(views, codes, seed)
    for place, X in enumerate(views.values()):
        for code in range(3):
            expected = slow_typicalness(X[codes == code].tolist())
            assert scores[codes == code, place] == pytest.approx(expected)


def test_five_points_on_a_line_have_the_worked_typicalness():
    # The median distance is 2.5, so the counts are 3, 4, 4, 3 and 1.
    scores = typicalness_by_view({"x": np.c_[[0.0, 1, 2, 3, 10]]}, np.zeros(5, int), 0)
    assert scores[:, 0] == pytest.approx([2 / 3, 1, 1, 2 / 3, 0])


def test_counts_in_a_class_of_several_blocks_are_exact():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    expected = (cdist(X, X) <= np.median(pdist(X))).sum(axis=1)
    np.testing.assert_array_equal(neighbour_counts(X, rng), expected)


def test_counting_among_a_sample_keeps_the_order_of_the_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    sampled = neighbour_counts(X, rng, exact_up_to=200)
    assert sampled.max() <= 200
    assert np.corrcoef(sampled, neighbour_counts(X, rng))[0, 1] > 0.97


@pytest.mark.parametrize("X", [np.ones((1, 2)), np.eye(2), np.full((6, 2), 0.1), np.eye(5) / 3])
def test_typicalness_is_a_half_where_all_counts_are_equal(X):
    assert (typicalness_by_view({"x": X}, np.zeros(len(X), int), 0) == 0.5).all()


@pytest.mark.parametrize("views", [1, 2, 3])
def test_the_sum_runs_from_zero_to_two_for_any_number_of_views(views):
    assert overall_typicalness(np.tile([[0], [0.25], [1]], views)).tolist() == [0, 0.5, 2]
