import re

import numpy as np
import pytest

from selflabel.views.tiles import cut, tile_ids


def test_tiles_come_in_reading_order_without_the_partial_ones():
    tiles = cut(np.arange(25).reshape(5, 5), 2).reshape(-1, 4)
    assert tiles.tolist() == [[0, 1, 5, 6], [2, 3, 7, 8], [10, 11, 15, 16], [12, 13, 17, 18]]


@pytest.mark.parametrize("shape", [(8, 12), (11, 14), (9, 13, 3)])
def test_a_tiles_id_says_where_it_was_cut(shape):
    picture = np.random.default_rng(0).integers(256, size=shape)
    ids = tile_ids("a/b.png", shape, 4)
    assert len(set(ids)) == 6
    for name, tile in zip(ids, cut(picture, 4), strict=True):
        x, y = map(int, re.fullmatch(r"a/b\.png@x(\d+)y(\d+)", name).groups())
        np.testing.assert_array_equal(tile, picture[y : y + 4, x : x + 4])


def test_a_whole_picture_is_one_tile_with_the_pictures_id():
    assert cut(np.zeros((3, 5)), "whole").shape == (1, 3, 5)
    assert tile_ids("a.png", (3, 5), "whole") == ["a.png"]


def test_a_picture_smaller_than_a_tile_gives_none():
    assert len(cut(np.zeros((3, 9)), 4)) == len(tile_ids("a.png", (3, 9), 4)) == 0
