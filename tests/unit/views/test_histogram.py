import numpy as np

from selflabel.views.tiles import histogram_columns, histograms


def test_a_histogram_holds_each_colours_share_of_its_own_tile():
    tiles = np.array([[[0, 0], [1, 3]], [[2, 2], [2, 2]]], np.uint8)
    assert histograms(tiles, 4).tolist() == [[0.5, 0.25, 0, 0.25], [0, 0, 1, 0]]


def test_many_tiles_are_counted_as_each_alone():
    tiles = np.random.default_rng(0).integers(128, size=(600, 3, 5), dtype=np.uint8)
    expected = [np.bincount(tile.ravel(), minlength=128) / 15 for tile in tiles]
    np.testing.assert_array_equal(histograms(tiles, 128), expected)


def test_columns_are_named_by_their_place_in_the_palette():
    assert histogram_columns(11)[::5] == ["colour_00", "colour_05", "colour_10"]
