"""Reads a picture as a viewer shows it, however it was saved."""

import io
import re
import struct
import sys
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, TiffImagePlugin

from selflabel.errors import InputError

Source = str | Path | IO[bytes]
Levels = tuple[float, float]  # the values that are shown as black and as white

MAX_PIXELS = 120_000_000
STRAY_SHARE = 1e-4  # This share of a picture's pixels, or one pixel, may lie beyond the levels.
SLACK = 0.05  # So may any that miss them by this share of the range.

# Pillow knows many more, and would hand a misnamed PostScript file to an outside program.
_FORMATS = ("JPEG", "PNG", "PPM", "TIFF", "BMP", "GIF", "WEBP", "AVIF")
# What the decoders raise on a damaged file.
_DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    TypeError,
    EOFError,
    LookupError,
    RuntimeError,
    ArithmeticError,
    struct.error,
    zlib.error,
)
_ORIENTATION = ExifTags.Base.Orientation
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that swap height and width


def read_picture(
    source: Source | np.ndarray, longest_side: int | None = None, levels: Levels | None = None
) -> np.ndarray:
    """Height x width x 3 bytes of sRGB, shrunk (never enlarged) to `longest_side` if given.

    A picture of more than 8 bits is scaled by `levels`, or else by the range that it uses.
    """
    if not isinstance(source, np.ndarray):
        with _opened(source) as stored:
            return _shown(stored.picture(longest_side, levels), longest_side)
    if source.dtype != np.uint8 or source.shape[2:] != (3,) or not source.size:
        raise InputError(
            f"A picture is an array of {source.dtype} with the shape {source.shape}. "
            "Give a list of files, or of uint8 arrays with the shape (height, width, 3)."
        )
    return _shown(Image.fromarray(source), longest_side)


def picture_size(source: Source) -> tuple[int, int]:
    """Height and width as shown, from the header alone."""
    with _opened(source) as stored:
        return stored.shape[::-1] if stored.orientation in _QUARTER_TURNS else stored.shape


def deep_levels(sources: Iterable[Source]) -> Levels | None:
    """One black and white for all pictures of more than 8 bits. Of the others, reads the header."""
    floats: dict[Source, Levels] = {}
    integers: dict[Source, Levels] = {}
    for source in sources:
        with _opened(source) as stored:
            if stored.deep:
                values = stored.values()[0]
                ranges = floats if values.dtype.kind == "f" else integers
                ranges[source] = _used_range(values, stored.no_data)
    if integers and 0 < max((high for _, high in floats.values()), default=0) <= 1 + SLACK:
        raise InputError(
            f"{next(iter(floats))} has values up to 1 and {next(iter(integers))} has whole "
            "numbers, so no one scale shows both. Save all pictures with the same number of bits."
        )
    used = np.array([*floats.values(), *integers.values()])
    return _round_levels(used.min(), used.max()) if used.size else None


def _used_range(values: np.ndarray, no_data: float) -> Levels:
    known = values[np.abs(values, dtype=np.float32) < 1e30]  # Larger values mark missing pixels.
    known = known[known != no_data]
    stray = int(np.ceil(STRAY_SHARE * known.size / values.shape[2])) * values.shape[2]
    ends = [stray, -1 - stray] if known.size > 16 * stray else [0, -1]
    low, high = np.partition(known, ends)[ends].tolist() if known.size else (0, 0)
    return low, high


def _round_levels(low: float, high: float) -> Levels:
    """A span that is a power of two, so that more pictures of a kind rarely change it."""
    black = 0.0
    # Negative values, or a narrow band far from zero, as a thermal camera gives.
    if low < -SLACK * abs(high) or 0.75 * high < low < high:
        step = 2 ** np.ceil(np.log2(high - low or -low)) / 8
        black = float(low // step * step)
    span = float(2 ** np.ceil(np.log2((high - black) / (1 + SLACK) or 1)))
    return black, black + (span - 1 if span >= 256 else span)


class _Stored:
    """An open picture file: `bands` if it is a TIFF that tifffile reads, and otherwise `image`."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.inverted, self.no_data = file, False, np.nan
        self.bands = self._odd_tiff() if file.read(4) in TiffImagePlugin.PREFIXES else None
        if self.bands is not None:
            self.shape = (self.bands.imagelength, self.bands.imagewidth)
            self.orientation = self.bands.tags.valueof(_ORIENTATION)
            self.deep = self.bands.dtype != np.uint8
            return
        self.image = Image.open(file, formats=_FORMATS)
        self.shape, self.orientation = (self.image.height, self.image.width), None
        if self.image.format != "TIFF":  # Pillow turns a TIFF, and its size, by itself.
            with suppress(*_DAMAGE):
                # The base method, because PNG's own decodes every pixel in search of late metadata.
                self.orientation = Image.Image.getexif(self.image).get(_ORIENTATION)
        self.deep_colour = bool(re.search("RGB[AX]?;16", str(self.image.tile[:1])))
        self.deep = self.deep_colour or self.image.mode.startswith(("I", "F"))

    def _odd_tiff(self) -> Any:
        """The first page, if it has deep values or bands, which Pillow often misreads."""
        from tifffile import COMPRESSION, PHOTOMETRIC, PREDICTOR, TiffFile

        page = TiffFile(self.file, offset=0).pages.first
        self.inverted = page.photometric == PHOTOMETRIC.MINISWHITE
        with suppress(ValueError):
            self.no_data = float(page.tags.valueof("GDAL_NODATA", "nan"))
        # Other codings would take the large package imagecodecs, so they are left to Pillow.
        codings = (COMPRESSION.NONE, COMPRESSION.ADOBE_DEFLATE, COMPRESSION.DEFLATE)
        decodes = page.compression in codings and page.predictor != PREDICTOR.FLOATINGPOINT
        banded = page.photometric < PHOTOMETRIC.RGB and page.samplesperpixel > 1
        odd = page.bitspersample in (8, 16, 32, 64) and (page.dtype != np.uint8 or banded)
        return page if decodes and odd and page.photometric <= PHOTOMETRIC.RGB else None

    def picture(self, longest_side: int | None, levels: Levels | None) -> Image.Image:
        """Upright, and in 8 bits."""
        if self.deep or self.bands is not None:
            picture = self._scaled(levels)
        else:
            picture = self.image
            if longest_side:  # A JPEG can be decoded at a fraction of its size.
                scale = longest_side / max(picture.size)
                size = int(picture.width * scale) + 1, int(picture.height * scale) + 1
                picture.draft(None, size)
            picture.load()
        with suppress(*_DAMAGE):  # Viewers show a picture whose metadata is damaged.
            ImageOps.exif_transpose(picture, in_place=True)
        return picture

    def _scaled(self, levels: Levels | None) -> Image.Image:
        values, opacity = self.values()
        black, white = 0.0, 255.0
        if self.deep:
            black, white = levels or _round_levels(*_used_range(values, self.no_data))
            values = np.where(values == self.no_data, np.float32(np.nan), values)
        shown = np.nan_to_num(values.astype(np.float32), nan=black).clip(black, white) - black
        shown = (shown * (255 / (white - black))).round().astype(np.uint8)
        shown = 255 - shown if self.inverted else shown
        picture = Image.fromarray(shown[..., 0] if shown.shape[2] == 1 else shown)
        if opacity is not None:
            picture.putalpha(Image.fromarray(opacity))
        profile = self.bands.iccprofile if self.bands else self.image.info.get("icc_profile")
        picture.info["icc_profile"] = profile
        picture.getexif()[_ORIENTATION] = self.orientation
        return picture

    def values(self) -> tuple[np.ndarray, np.ndarray | None]:
        """The stored numbers, of shape (height, width, 1 or 3), and any opacity as bytes."""
        if self.bands is not None:
            planes = self.bands.asarray(squeeze=False, maxworkers=1)[:, 0]
            values = np.moveaxis(planes, 0, 2).reshape(*self.shape, -1)
            has_opacity = any(self.bands.extrasamples[-1:])
        else:
            has_opacity = self.image.mode == "RGBA"
            if self.deep_colour:  # Pillow keeps one byte of each value, so ask for each in turn.
                orders = "LB" if self.image.format == "TIFF" and sys.byteorder == "little" else "BL"
                high, low = (_decoded(self.file, "[BLN]$", order) for order in orders)
                values = high.astype(np.uint16) << 8 | low
            elif self.image.format == "TIFF":  # Pillow would swap what libtiff has already swapped.
                values = _decoded(self.file, "B(?=[SF]$)", "N")
            else:
                values = np.atleast_3d(np.asarray(self.image))
            if "transparency" in self.image.info:
                opaque = (values != self.image.info["transparency"]).any(axis=2)
                return values, opaque.astype(np.uint8) * 255
        opacity = None
        if has_opacity:
            full = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
            values, opacity = values[..., :-1], (values[..., -1] / full * 255).astype(np.uint8)
        return values[..., [0, 1, 0] if values.shape[2] == 2 else slice(3)], opacity


def _decoded(file: IO[bytes], pattern: str, order: str) -> np.ndarray:
    """Pillow's pixels, with the byte order that `pattern` finds in its raw mode set to `order`."""
    image = Image.open(file, formats=_FORMATS)
    tile = image.tile[0]
    mode, *rest = tile.args if isinstance(tile.args, tuple) else [tile.args]
    mode = re.sub(pattern, order, str(mode))
    image.tile[0] = tile._replace(args=(mode, *rest) if rest else mode)
    return np.atleast_3d(np.asarray(image))


@contextmanager
def _opened(source: Source) -> Iterator[_Stored]:
    name = source if isinstance(source, str | Path) else getattr(source, "name", "an open file")
    too_large = f"{name}: more than {MAX_PIXELS:,} pixels. Shrink it, or cut it into parts."
    try:
        # Given a name, Pillow garbles a rotated TIFF.
        opened = Path(source).open("rb") if isinstance(source, str | Path) else nullcontext(source)  # noqa: SIM115
        # The warnings are of odd metadata, and of sizes that we allow.
        with opened as file, warnings.catch_warnings(action="ignore"):
            file.seek(0)
            stored = _Stored(file)
            if stored.shape[0] * stored.shape[1] > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield stored
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except _DAMAGE as error:
        unknown = isinstance(error, Image.UnidentifiedImageError)
        reason = "no known format" if unknown else getattr(error, "strerror", None) or error
        raise InputError(
            f"{name}: this picture cannot be read ({reason}). "
            "Save it again as PNG, JPEG or uncompressed TIFF, or move it out of the folder."
        ) from error


def _shown(stored: Image.Image, longest_side: int | None) -> np.ndarray:
    picture = _over_white(stored)
    if longest_side:
        picture.thumbnail((longest_side, longest_side), Image.Resampling.BOX, reducing_gap=None)
    return np.array(_srgb(picture, stored.info.get("icc_profile")))


def _over_white(picture: Image.Image) -> Image.Image:
    """An opaque picture in a mode that can be shrunk smoothly and still fits its profile."""
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(picture.mode, "RGB")
    if not picture.has_transparency_data:
        return picture if picture.mode == mode else picture.convert(mode)
    layer = picture.convert("RGBA")
    paper = Image.new(mode, picture.size, "white")
    paper.paste(layer, mask=layer)
    return paper


def _srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a damaged profile too.
            srgb = ImageCms.createProfile("sRGB")
            shown = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode="RGB")
            picture = shown or picture
    return picture if picture.mode == "RGB" else picture.convert("RGB")
