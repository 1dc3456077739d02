import numpy as np

from selflabel.views.palette import (
    SAMPLE_PIXELS,
    kmeans_palette,
    quantize,
    sample_pixels,
    uniform_palette,
)

BLACK, BLUE, RED, GREEN = [0, 0, 0], [0, 0, 255], [255, 0, 0], [0, 255, 0]


def rng(seed=0):
    return np.random.default_rng(seed)


def noise(*shape):
    return rng().integers(256, size=(*shape, 3), dtype=np.uint8)


def runs_from_dark_to_light(palette):
    return (np.diff(palette @ [0.299, 0.587, 0.114]) >= 0).all()


def test_a_palette_has_the_colours_asked_for_from_dark_to_light():
    palette = kmeans_palette(noise(500), 32, rng())
    assert len(np.unique(palette, axis=0)) == 32
    assert runs_from_dark_to_light(palette)


def test_pixels_with_fewer_colours_than_asked_for_get_just_those():
    pixels = np.array([GREEN, RED, BLACK, BLUE] * 20, np.uint8)
    assert kmeans_palette(pixels, 32, rng()).tolist() == [BLACK, BLUE, RED, GREEN]


def test_a_palette_colour_is_the_rounded_mean_of_its_pixels():
    greys = np.repeat([10, 10, 14, 14, 14, 14, 14, 200], 3).reshape(-1, 3).astype(np.uint8)
    assert kmeans_palette(greys, 2, rng()).tolist() == [[13] * 3, [200] * 3]


def test_the_seed_decides_the_palette():
    first, again, other = (kmeans_palette(noise(300), 8, rng(s)).tolist() for s in (1, 1, 2))
    assert first == again != other


def test_the_uniform_palette_is_a_grid_from_dark_to_light():
    palette = uniform_palette()
    assert [len(set(channel)) for channel in palette.T] == [4, 4, 2]
    assert len(palette) == 32
    assert runs_from_dark_to_light(palette)


def test_a_large_picture_gives_no_more_than_its_share_of_the_sample():
    pictures = [np.zeros((300, 300, 3), np.uint8), np.ones((5, 5, 3), np.uint8)]
    sample = sample_pixels(iter(pictures), 2, rng())
    assert np.bincount(sample[:, 0]).tolist() == [SAMPLE_PIXELS // 2, 25]


def test_quantizing_agrees_with_brute_force():
    picture, palette = noise(90, 110), noise(40)
    distances = ((picture[:, :, None].astype(int) - palette) ** 2).sum(axis=3)
    np.testing.assert_array_equal(quantize(picture, palette), distances.argmin(axis=2))


def test_a_pixel_halfway_between_two_colours_takes_the_darker():
    palette = np.array([[250] * 3, [254] * 3], np.uint8)
    picture = np.array([[[252, 252, 252], [252, 252, 253]]], np.uint8)
    assert quantize(picture, palette).tolist() == [[0, 1]]
