"""Reads a picture as a viewer shows it, however it was saved."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps

from selflabel.errors import InputError

MAX_PIXELS = 120_000_000

# Pillow knows many more, and would hand a misnamed PostScript file to an outside program.
_FORMATS = ("JPEG", "PNG", "PPM", "TIFF", "BMP", "GIF", "WEBP", "AVIF")
_DAMAGE = (OSError, SyntaxError, ValueError, TypeError, EOFError, struct.error)
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that swap height and width


def read_picture(path: str | Path, longest_side: int | None = None) -> np.ndarray:
    """Height x width x 3 bytes of sRGB, shrunk (never enlarged) to `longest_side` if given."""
    with _opened(path) as stored:
        if longest_side:
            scale = longest_side / max(stored.size)
            stored.draft(None, (int(stored.width * scale) + 1, int(stored.height * scale) + 1))
        stored.load()
        with suppress(*_DAMAGE):  # Viewers show a picture whose metadata is damaged.
            ImageOps.exif_transpose(stored, in_place=True)
        picture = _over_white(_eight_bit(stored))
        if longest_side:
            picture.thumbnail((longest_side, longest_side), Image.Resampling.BOX, reducing_gap=None)
        return np.array(_srgb(picture, stored.info.get("icc_profile")))


def picture_size(path: str | Path) -> tuple[int, int]:
    """Height and width as shown, from the header alone."""
    with _opened(path) as stored:
        orientation = None
        with suppress(*_DAMAGE):
            # The base method, because PNG's own decodes every pixel in search of late metadata.
            orientation = Image.Image.getexif(stored).get(ExifTags.Base.Orientation)
        # Pillow has already turned a TIFF's size.
        turned = orientation in _QUARTER_TURNS and stored.format != "TIFF"
        return (stored.width, stored.height) if turned else (stored.height, stored.width)


@contextmanager
def _opened(path: str | Path) -> Iterator[Image.Image]:
    too_large = f"{path}: more than {MAX_PIXELS:,} pixels. Shrink it, or cut it into parts."
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of odd metadata, and sizes that we allow
            Path(path).open("rb") as file,  # Given a name, Pillow garbles a rotated TIFF.
            Image.open(file, formats=_FORMATS) as stored,
        ):
            if stored.width * stored.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield stored
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except _DAMAGE as error:
        unknown = isinstance(error, Image.UnidentifiedImageError)
        reason = "no known format" if unknown else getattr(error, "strerror", None) or error
        raise InputError(
            f"{path}: this picture cannot be read ({reason}). "
            "Save it again as PNG or JPEG, or move it out of the folder."
        ) from error


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Scale deep grey pictures, which Pillow's own conversion would clip to white."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    values = np.nan_to_num(np.array(picture, np.float32), copy=False, posinf=0, neginf=0)
    clear = values == picture.info.get("transparency", np.nan)
    # Floats and 32-bit numbers have no agreed white: take the first usual one that holds them.
    sixteen_bit = picture.mode.startswith("I;16") or (picture.format, picture.mode) == ("PPM", "I")
    whites = (65535,) if sixteen_bit else (1, 255, 65535)
    black, brightest = min(float(values.min()), 0), float(values.max())
    white = next((white for white in whites if brightest <= white * 1.05), brightest)
    values -= black
    values *= 255 / (white - black)
    values[clear] = 255
    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8))


def _over_white(picture: Image.Image) -> Image.Image:
    """An opaque picture in a mode that can be shrunk smoothly and still fits its profile."""
    mode = "L" if picture.mode in ("1", "L", "LA") else "CMYK" if picture.mode == "CMYK" else "RGB"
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
