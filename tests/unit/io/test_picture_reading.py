import io
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

from selflabel.errors import InputError
from selflabel.io.pictures import deep_levels, picture_size, read_picture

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


RAMP = np.tile(np.linspace(0, 1, 52), (7, 1))
COLOURS = np.dstack([RAMP, RAMP[:, ::-1], RAMP**2])
TEN_BITS = (COLOURS * 1023).round().astype(np.uint16)


def tiff(path, values, **options):
    tifffile.imwrite(path, values, **options)
    return path


def shows(path, expected):
    assert picture_size(path) == expected.shape[:2]
    picture = read_picture(path, levels=deep_levels([path]))
    return np.allclose(picture, np.atleast_3d(expected) * 255, atol=1)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (TEN_BITS, {"photometric": "rgb", "byteorder": ">"}, COLOURS),
        (TEN_BITS.transpose(2, 0, 1), {"photometric": "rgb", "planarconfig": "separate"}, COLOURS),
        (TEN_BITS, {"photometric": "minisblack", "planarconfig": "contig"}, COLOURS),
        (np.uint8(COLOURS * 255), {"photometric": "minisblack", "planarconfig": "contig"}, COLOURS),
        (np.float32(COLOURS), {"photometric": "rgb"}, COLOURS),
        (RAMP / 1024, {}, RAMP),
        (np.int8((RAMP * 255).round() - 128), {}, RAMP),
        (np.uint16(65535 - RAMP * 65535), {"photometric": "miniswhite"}, RAMP),
        (np.uint8(255 - RAMP * 255), {"photometric": "miniswhite"}, RAMP),
        (np.rot90(TEN_BITS), {"extratags": [(274, "H", 1, 6)]}, COLOURS),
        (np.dstack([TEN_BITS, TEN_BITS[..., 0] * 0]), {"extrasamples": [2]}, RAMP * 0 + 1),
    ],
)
def test_odd_tiffs(tmp_path, values, options, expected, compression):
    assert shows(tiff(tmp_path / "a.tif", values, compression=compression, **options), expected)


@pytest.mark.parametrize("values", [TEN_BITS[..., 0], np.float32(RAMP)])
def test_deep_tiffs_in_lzw(tmp_path, values):
    assert shows(saved(tmp_path / "a.tif", values, compression="tiff_lzw"), RAMP)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["u2", "i2", "i4", "f4"])
def test_both_byte_orders_in_a_coding_that_is_left_to_pillow(tmp_path, order, kind):
    values, expected = (TEN_BITS, COLOURS) if kind == "u2" else (TEN_BITS[..., 0], RAMP)
    # PackBits, with each byte as a run of one.
    strip = b"".join(bytes([0, byte]) for byte in values.astype(order + kind).tobytes())
    layout = {"shape": values.shape, "dtype": kind, "byteorder": order}
    path = tiff(tmp_path / "a.tif", iter([strip]), compression="zlib", **layout)
    with tifffile.TiffFile(path, mode="r+") as file:
        file.pages.first.tags["Compression"].overwrite(tifffile.COMPRESSION.PACKBITS)
    assert shows(path, expected)


def test_a_sixteen_bit_colour_png_keeps_its_low_bits(tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">2I5B", 52, 7, 16, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in TEN_BITS))
    chunks = b"".join(map(chunk, [header, b"IDAT" + rows, b"IEND"]))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
    assert shows(tmp_path / "a.png", COLOURS)


@pytest.mark.parametrize(
    ("low", "high", "levels"),
    [
        (0, 0.9, (0, 1)),
        (3, 250, (0, 255)),
        (100, 2500, (0, 4095)),
        (-3, 1000, (0, 1023)),
        (-1000, 900, (-1024, 1023)),
        (29_000, 30_500, (28_928, 30_975)),
        (0, 0, (0, 1)),
    ],
)
def test_levels_follow_the_used_range_and_not_a_stray_pixel(tmp_path, low, high, levels):
    values = np.float32(low + RAMP * (high - low))
    values[3, 20:25] = 1e9, -1e9, np.nan, np.inf, -3.4e38
    assert deep_levels([tiff(tmp_path / "a.tif", values)]) == levels


@pytest.mark.parametrize(("kind", "no_data"), [("f4", -9999), ("i2", -9999), ("u2", 65535)])
def test_a_declared_no_data_value_is_black_and_leaves_the_scale_alone(tmp_path, kind, no_data):
    values = (RAMP * 1020).astype(kind)
    values[0] = no_data
    path = tiff(tmp_path / "a.tif", values, extratags=[(42113, "s", 0, str(no_data))])
    assert deep_levels([path]) == (0, 1023)
    picture = read_picture(path)
    assert (picture[0].max(), picture[1, 10, 0]) == (0, 50)


def test_one_value_is_one_grey_in_the_whole_folder(tmp_path):
    paths = [tiff(tmp_path / f"{top}.tif", np.float32(RAMP * top)) for top in (204, 1020)]
    plain = saved(tmp_path / "a.png", RGB)
    levels = deep_levels([*paths, plain])
    dim, bright = (read_picture(path, levels=levels) for path in paths)
    assert dim[0, 50, 0] == bright[0, 10, 0] == 50  # Both hold 200 there, of 1023.
    assert np.array_equal(read_picture(plain, levels=levels), RGB)
    assert deep_levels([plain]) is None


def test_fractions_beside_whole_numbers_are_refused_and_not_shown_black(tmp_path):
    paths = [tiff(tmp_path / "a.tif", RAMP), tiff(tmp_path / "b.tif", TEN_BITS)]
    with pytest.raises(InputError, match="a.tif has values up to 1 and .*b.tif has whole numbers"):
        deep_levels(paths)


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_a_cut_off_deep_tiff_is_named(tmp_path, compression):
    whole = tiff(tmp_path / "cut.tif", TEN_BITS, compression=compression).read_bytes()
    for length in range(0, len(whole), 23):
        (tmp_path / "cut.tif").write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut.tif: this picture cannot be read"):
            deep_levels([tmp_path / "cut.tif"])


def test_an_open_file_can_be_read_twice_and_stays_open():
    file = tiff(io.BytesIO(), TEN_BITS)
    assert deep_levels([file]) == (0, 1023)
    assert np.allclose(read_picture(file), COLOURS * 255, atol=1) and not file.closed
