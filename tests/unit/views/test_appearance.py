import numpy as np
import pytest
from skimage.color import rgb2lab
from skimage.feature import local_binary_pattern

from selflabel.views.appearance import cielab, describe_picture, pattern_shares, picture_columns

COLUMNS = picture_columns(32)
NAMES = [name for view in COLUMNS.values() for name in view]


def noise(height, width):
    return np.random.default_rng(0).integers(256, size=(height, width, 3), dtype=np.uint8)


def described(picture, *views, tile="whole"):
    features = dict(zip(NAMES, describe_picture(picture, 32, tile), strict=True))
    return np.array([features[name] for view in views or COLUMNS for name in COLUMNS[view]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tile", ["whole", 2, 3, 64])
@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (9, 1), (2, 2), (3, 5), (17, 31), (65, 130)])
def test_every_size_gives_a_finite_value_for_each_column(shape, tile):
    for picture in (noise(*shape), *(np.full((*shape, 3), level, np.uint8) for level in (0, 255))):
        assert np.isfinite(described(picture, tile=tile)).all()


def test_a_picture_smaller_than_the_tile_is_one_tile():
    assert np.array_equal(described(noise(20, 90), tile=64), described(noise(20, 90)))


def test_features_are_the_mean_over_the_tiles():
    picture, views = noise(8, 16), ("correlogram", "moments", "gradients")
    halves = [described(half, *views) for half in np.split(picture, 2, axis=1)]
    assert np.allclose(described(picture, *views, tile=8), np.mean(halves, axis=0))


def test_shares_come_as_square_roots():
    assert (described(noise(16, 16), "histogram", tile=8) ** 2).sum() == pytest.approx(1)
    assert (described(noise(16, 16), "patterns") ** 2).sum() == pytest.approx(2)  # two radii


def test_a_quarter_turn_changes_nothing():
    assert np.allclose(described(np.rot90(noise(16, 32))), described(noise(16, 32)), atol=1e-5)


def test_gradients_tell_stripes_from_the_same_pixels_shuffled():
    stripes = np.tile(np.repeat(np.uint8([0, 255, 0, 255]), 4)[:, None], (16, 1, 3))
    shuffled = np.random.default_rng(0).permutation(stripes.reshape(-1, 3)).reshape(16, 16, 3)
    column = COLUMNS["gradients"].index("gradient_stripes_1")
    assert described(stripes, "gradients")[column] > 0.9
    assert described(shuffled, "gradients")[column] < 0.2


def test_cielab_is_scikit_images():
    picture = np.vstack([noise(30, 30), noise(30, 30) // 12])
    assert np.allclose(
        cielab(picture.transpose(2, 0, 1)).transpose(1, 2, 0), rgb2lab(picture), atol=0.01
    )


def test_patterns_are_scikit_images_but_for_rounded_interpolation():
    noisy = np.random.default_rng(0).integers(10_000, size=(90, 120))
    grey = noisy.cumsum(axis=1) % 100_000 + noisy
    for radius, shares in zip((1, 2), np.split(pattern_shares(grey), 2), strict=True):
        kinds = local_binary_pattern(grey, 8, radius, "uniform")[radius:-radius, radius:-radius]
        expected = np.bincount(kinds.astype(int).ravel(), minlength=10) / kinds.size
        assert np.allclose(shares, expected, atol=0.005)


@pytest.mark.parametrize("colours", [2, 32, 256])
def test_the_histogram_changes_gradually_with_the_colour(colours):
    flat = [np.full((4, 4, 3), (90, green, 80), np.uint8) for green in (100, 108, 200)]
    first, near, far = (describe_picture(each, colours, 64)[8 : 8 + colours] for each in flat)
    assert 0 < np.linalg.norm(first - near) < np.linalg.norm(first - far)
