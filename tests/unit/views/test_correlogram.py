import numpy as np
import pytest
from skimage.feature import graycomatrix, graycoprops

from selflabel.views.correlogram import CORRELOGRAM_COLUMNS, correlogram_features, pair_counts

HARALICKS_EXAMPLE = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 2, 2, 2], [2, 2, 3, 3]], np.uint8)


def features_of(tile, colours):
    row = correlogram_features(np.asarray(tile, np.uint8)[None], colours)[0]
    return dict(zip(CORRELOGRAM_COLUMNS, row, strict=True))


def bits(counts):
    shares = np.divide(counts, sum(counts))
    return -(shares * np.log2(shares)).sum()


def test_pairs_are_counted_in_four_directions_and_both_ways():
    counts = pair_counts(HARALICKS_EXAMPLE[None], 4)[0]
    assert counts.tolist() == [[16, 4, 6, 0], [4, 12, 5, 0], [6, 5, 12, 6], [0, 0, 6, 2]]


def test_all_eight_features_of_haralicks_example_are_the_worked_ones():
    mean, product = 103 / 84, 170 / 84
    pairs_by_sum = dict(enumerate([16, 8, 24, 10, 12, 12, 2]))
    shade, prominence = (
        sum(count * (total - 2 * mean) ** power for total, count in pairs_by_sum.items()) / 84
        for power in (3, 4)
    )
    assert features_of(HARALICKS_EXAMPLE, 4) == pytest.approx(
        {
            "energy": 774 / 84**2,
            "entropy": bits([16, 12, 12, 2, 4, 4, 6, 6, 5, 5, 6, 6]),
            "inverse_difference_moment": (42 + 30 / 2 + 12 / 5) / 84,
            "inertia": (30 + 12 * 4) / 84,
            "cluster_shade": shade,
            "cluster_prominence": prominence,
            "correlation": (product - mean**2) / (209 / 84 - mean**2),
            "haralick_correlation": (product - 1 / 16) / (64.5 / 84**2),
        }
    )


def test_all_eight_features_of_a_chessboard_are_the_worked_ones():
    board = np.indices((4, 4)).sum(axis=0) % 2  # its matrix is [[18, 24], [24, 18]]
    assert features_of(board, 2) == pytest.approx(
        {
            "energy": 25 / 98,
            "entropy": bits([18, 24, 24, 18]),
            "inverse_difference_moment": 5 / 7,
            "inertia": 4 / 7,
            "cluster_shade": 0,
            "cluster_prominence": 3 / 7,
            "correlation": -1 / 7,
            "haralick_correlation": 0,  # the row sums are equal
        }
    )


@pytest.mark.parametrize("colour", [0, 7, 31])
def test_a_one_colour_tile_has_correlation_one_and_nothing_infinite(colour):
    haralick = (colour**2 - 1 / 32**2) / (31 / 32**2)
    found = list(features_of(np.full((4, 4), colour), 32).values())
    assert found == pytest.approx([1, 0, 1, 0, 0, 0, 1, haralick])


@pytest.mark.parametrize(
    ("shape", "colours"), [((16, 16), 32), ((5, 9), 3), ((1, 12), 4), ((20, 20), 128)]
)
def test_features_agree_with_scikit_image(shape, colours):
    tile = np.random.default_rng(0).integers(colours, size=shape, dtype=np.uint8)
    counts = graycomatrix(tile, [1], np.arange(4) * np.pi / 4, colours, symmetric=True)
    matrix = counts.sum(axis=3, keepdims=True) / counts.sum()

    def theirs(name):
        return graycoprops(matrix, name).item()

    C, (i, j) = matrix[:, :, 0, 0], np.indices((colours, colours))
    off_centre, row_sums = i + j - 2 * theirs("mean"), C.sum(axis=1)
    assert features_of(tile, colours) == pytest.approx(
        {
            "energy": theirs("ASM"),
            "entropy": theirs("entropy") / np.log(2),
            "inverse_difference_moment": theirs("homogeneity"),
            "inertia": theirs("contrast"),
            "cluster_shade": (off_centre**3 * C).sum(),
            "cluster_prominence": (off_centre**4 * C).sum(),
            "correlation": theirs("correlation"),
            "haralick_correlation": ((i * j * C).sum() - row_sums.mean() ** 2) / row_sums.var(),
        }
    )


def test_a_tile_gets_exactly_the_same_features_alone_and_among_many():
    tiles = np.random.default_rng(0).integers(32, size=(150, 8, 8), dtype=np.uint8)
    alone = [correlogram_features(tile[None], 32)[0] for tile in tiles]
    np.testing.assert_array_equal(correlogram_features(tiles, 32), alone)
