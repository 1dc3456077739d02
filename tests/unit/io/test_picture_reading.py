import numpy as np
import pytest
from PIL import Image, ImageCms

from selflabel.errors import InputError
from selflabel.io.pictures import picture_size, read_picture

RGB = np.random.default_rng(0).integers(0, 256, (6, 10, 3), dtype=np.uint8)
GREY = RGB[..., 0]


def saved(path, picture, **options):
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(path, **options)
    return path


@pytest.mark.parametrize("suffix", ["ppm", "png", "tif", "bmp", "webp", "gif"])
def test_lossless_formats_agree(tmp_path, suffix):
    path = saved(tmp_path / f"a.{suffix}", RGB, lossless=True)
    assert np.array_equal(read_picture(path), RGB)
    assert picture_size(path) == (6, 10)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("8.png", GREY),
        ("16.png", GREY.astype(np.uint16) * 257),
        ("16.pgm", GREY.astype(np.uint16) * 257),
        ("16.tif", (GREY.astype(np.uint16) * 257).astype(">u2")),
        ("32.tif", GREY.astype(np.int32) * 257),
        ("unit.tif", GREY.astype(np.float32) / 255),
        ("float.tif", GREY.astype(np.float32)),
    ],
)
def test_every_depth_gives_the_same_grey(tmp_path, name, values):
    assert np.array_equal(read_picture(saved(tmp_path / name, values)), np.dstack([GREY] * 3))


def test_one_bit_and_cmyk(tmp_path):
    assert np.array_equal(read_picture(saved(tmp_path / "a.png", GREY > 99))[..., 0] > 0, GREY > 99)
    cmyk = Image.fromarray(RGB).convert("CMYK")
    assert np.array_equal(read_picture(saved(tmp_path / "a.tif", cmyk)), RGB)


@pytest.mark.parametrize(
    ("mode", "colour", "options", "shown"),
    [
        ("RGBA", (255, 0, 0, 128), {}, [255, 127, 127]),
        ("LA", (0, 0), {}, [255] * 3),
        ("P", 0, {"transparency": 0}, [255] * 3),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, [255] * 3),
        ("I;16", 9, {"transparency": 9}, [255] * 3),
    ],
)
def test_transparency_lies_over_white(tmp_path, mode, colour, options, shown):
    path = saved(tmp_path / "a.png", Image.new(mode, (2, 2), colour), **options)
    assert read_picture(path)[0, 0].tolist() == shown


@pytest.mark.parametrize("suffix", ["png", "tif", "webp", "jpg"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_orientation_is_applied(tmp_path, suffix, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = saved(
        tmp_path / f"a.{suffix}",
        np.rot90(GREY, turns),
        exif=exif,
        **({"quality": 100} if suffix == "jpg" else {"lossless": True}),
    )
    assert np.allclose(read_picture(path)[..., 0], GREY, atol=2)
    assert picture_size(path) == GREY.shape


def test_the_colour_profile_is_applied(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    path = saved(tmp_path / "a.png", RGB, icc_profile=swapped)
    assert np.allclose(read_picture(path), RGB[..., [1, 0, 2]], atol=2)


def test_damaged_metadata_is_ignored(tmp_path):
    for name in ("a.png", "a.webp"):
        path = saved(tmp_path / name, RGB, lossless=True, icc_profile=b"x", exif=b"Exif\0\0junk")
        assert np.array_equal(read_picture(path), RGB)
        assert picture_size(path) == (6, 10)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_longest_side_shrinks_and_never_enlarges(tmp_path, suffix):
    path = saved(tmp_path / f"a.{suffix}", Image.new("RGB", (800, 400), (200, 100, 50)))
    assert read_picture(path, 100).shape == (50, 100, 3)
    assert np.allclose(read_picture(path, 100), (200, 100, 50), atol=2)
    assert read_picture(path, 2000).shape == (400, 800, 3)


@pytest.mark.parametrize("suffix", ["ppm", "png", "jpg", "tif", "bmp", "webp"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_a_cut_off_picture_is_named(tmp_path, suffix, share):
    path = saved(tmp_path / f"cut.{suffix}", np.tile(RGB, (9, 9, 1)))
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=f"cut.{suffix}: this picture cannot be read"):
        read_picture(path)


@pytest.mark.parametrize("side", [11_000, 90_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (tmp_path / "a.ppm").write_text(f"P6 {side} {side} 255 ")
    with pytest.raises(InputError, match="more than 120,000,000 pixels"):
        picture_size(tmp_path / "a.ppm")
