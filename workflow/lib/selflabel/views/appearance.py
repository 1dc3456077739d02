"""The colour and texture views of a whole picture, pooled over its tiles.

Saved models rest on these numbers. They are computed without any floating-point matrix product,
whose result could depend on the number of threads.
"""

from functools import cache

import numpy as np

from selflabel.views.correlogram import CORRELOGRAM_COLUMNS, correlogram_features
from selflabel.views.palette import LUMA, fixed_palette
from selflabel.views.tiles import cut, histogram_columns

CHANNELS = ["l", "a", "b"]  # of CIELAB: lightness, green to red, blue to yellow
SCALES = [1, 2, 4]
RADII = [1, 2]
PATTERNS = 10  # an arc of 0 to 8 neighbours that are no darker, or anything else
# A contrast that no eye sees, in CIELAB units. It keeps the features of a flat tile finite.
FAINT = 0.1
BLUR = 7  # how far a pixel's share in the histogram spreads, in the same units

_SRGB = np.arange(256) / 255
_LIGHT = np.where(_SRGB > 0.04045, ((_SRGB + 0.055) / 1.055) ** 2.4, _SRGB / 12.92).astype("f4")
# From linear RGB to X, Y and Z, as shares of white's.
_XYZ = [
    (0.433953, 0.376219, 0.189828),
    (0.212671, 0.71516, 0.072169),
    (0.017758, 0.109477, 0.872765),
]
# The pattern of each byte, whose bits are the neighbours in a circle.
_PATTERN = [
    bits.bit_count() if (bits ^ (bits >> 1 | bits % 2 << 7)).bit_count() <= 2 else PATTERNS - 1
    for bits in range(256)
]


def picture_columns(colours: int) -> dict[str, list[str]]:
    """Each view's column names, in the order of `describe_picture`."""
    moments = [f"{moment}_{channel}" for moment in ("mean", "spread") for channel in CHANNELS]
    kinds = (*CHANNELS, "unevenness", "stripes", "grid")
    gradients = [f"gradient_{kind}_{scale}" for scale in SCALES for kind in kinds]
    return {
        "correlogram": list(CORRELOGRAM_COLUMNS),
        "histogram": histogram_columns(colours),
        "moments": moments + [f"correlation_{pair}" for pair in ("la", "lb", "ab")],
        "gradients": gradients + [f"gradient_growth_{scale}" for scale in SCALES[1:]],
        "patterns": [f"pattern_{radius}_{kind}" for radius in RADII for kind in range(PATTERNS)],
    }


def describe_picture(picture: np.ndarray, colours: int, tile: int | str) -> np.ndarray:
    """One row of features for an RGB picture. One smaller than the tile counts as one tile.

    Shares come as their square roots, so that a rare colour or pattern counts in a distance too.
    """
    if picture.shape[:2] == (1, 1):
        picture = np.tile(picture, (2, 2, 1))  # a correlogram needs a pair of pixels
    fits = not isinstance(tile, str) and 1 < tile <= min(picture.shape[:2])
    bands = np.moveaxis(picture, 2, 0).astype(np.int32, order="C")
    tiles = np.array([cut(band, tile if fits else "whole") for band in bands])
    lab = cielab(tiles)
    cells = tiles[0] >> 3 << 10 | tiles[1] >> 3 << 5 | tiles[2] >> 3  # five bits of each channel
    greys = np.minimum(lab[0] * (colours / 100), colours - 1).astype(np.uint8)
    counts = np.bincount(cells.ravel())
    used = np.flatnonzero(counts)
    return np.concatenate(
        [
            correlogram_features(greys, colours).mean(axis=0),
            np.sqrt(np.average(_palette_shares(colours)[used], axis=0, weights=counts[used])),
            _moments(lab.reshape(*lab.shape[:2], -1)).mean(axis=1),
            _gradients(lab).mean(axis=1),
            np.sqrt(pattern_shares(sum(map(np.multiply, bands, LUMA.tolist())))),
        ]
    )


def cielab(bands: np.ndarray) -> np.ndarray:
    """From sRGB bytes. The channels are on the first axis, which is several times faster."""
    red, green, blue = _LIGHT.take(bands)
    xyz = (r * red + g * green + b * blue for r, g, b in _XYZ)
    # A cube root, with a straight piece near black.
    x, y, z = (
        np.exp(np.log(np.maximum(part, 0.008856)) / 3) + 7.787 * np.minimum(part - 0.008856, 0)
        for part in xyz
    )
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def pattern_shares(grey: np.ndarray) -> np.ndarray:
    """The share of each uniform local binary pattern (Ojala et al., 2002), at each radius."""
    return np.concatenate([_patterns(grey, radius) for radius in RADII])


@cache
def _palette_shares(colours: int) -> np.ndarray:
    """How each colour of five bits a channel is shared among the palette's.

    A fixed palette has few colours near any one folder's. Shares keep the small differences, and
    so does the logarithm, which moves the muted colours of most pixels further apart.
    """
    cells = np.indices((32, 32, 32)).reshape(3, -1) * 8 + 4
    lab = cielab(np.hstack([fixed_palette(colours).T, cells]))
    chroma = np.hypot(lab[1], lab[2]) + FAINT
    lab[1:] *= 25 * np.log1p(chroma / 10) / chroma
    distances = np.square(lab[:, colours:, None] - lab[:, None, :colours]).sum(axis=0)
    weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / (2 * BLUR**2))
    return weights / weights.sum(axis=1, keepdims=True)


def _moments(pixels: np.ndarray) -> np.ndarray:
    """Shape: (features, tiles)."""
    means = pixels.mean(axis=2)
    centred = pixels - means[..., None]
    spreads = np.sqrt(np.square(centred).mean(axis=2)) + FAINT
    correlations = [
        (centred[first] * centred[second]).mean(axis=1) / (spreads[first] * spreads[second])
        for first, second in ((0, 1), (0, 2), (1, 2))
    ]
    return np.vstack([means, np.log(spreads), correlations])


def _gradients(lab: np.ndarray) -> np.ndarray:
    """Shape: (features, tiles). A quarter turn changes none of them."""
    by_scale = []
    for _ in SCALES:
        for axis in (2, 3):
            lab = lab.repeat(2, axis=axis) if lab.shape[axis] == 1 else lab
        falling = (lab[..., 1:, 1:] - lab[..., :-1, :-1]).reshape(*lab.shape[:2], -1)
        rising = (lab[..., :-1, 1:] - lab[..., 1:, :-1]).reshape(falling.shape)
        squares = (np.square(falling) + np.square(rising)) / 2
        sizes = np.sqrt(squares)
        strengths = sizes.mean(axis=2) + FAINT
        # Doubling the angles makes opposite gradients add up; doubling again, perpendicular ones.
        x, y = (np.square(falling[0]) - np.square(rising[0])) / 2, falling[0] * rising[0]
        energy = squares[0] + FAINT**2
        stripes = np.hypot(x.mean(axis=1), y.mean(axis=1))
        grid = np.hypot(((x * x - y * y) / energy).mean(axis=1), (2 * x * y / energy).mean(axis=1))
        unevenness, total = sizes[0].std(axis=1) / strengths[0], energy.mean(axis=1)
        by_scale.append(np.vstack([np.log(strengths), unevenness, stripes / total, grid / total]))
        rows = lab[..., :-1:2, :] + lab[..., 1::2, :]
        lab = (rows[..., :-1:2] + rows[..., 1::2]) / 4
    return np.vstack([*by_scale, np.diff([features[0] for features in by_scale], axis=0)])


def _patterns(grey: np.ndarray, radius: int) -> np.ndarray:
    if min(grey.shape) <= 2 * radius:  # The rim's neighbours lie outside.
        return np.zeros(PATTERNS)

    def moved(values: np.ndarray, sign: int, slanted: bool) -> np.ndarray:
        """Ten times the values further down, or up. Whole numbers keep every tie a tie."""
        near, far = (values[radius + sign * step :] for step in (radius - 1, radius))
        count, tenths = len(values) - 2 * radius, round(10 * (radius / 2**0.5 - radius + 1))
        return (10 - tenths) * near[:count] + tenths * far[:count] if slanted else 10 * far[:count]

    circle = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    centre = moved(moved(grey, 0, False).T, 0, False)
    codes = np.zeros_like(centre, np.uint8)
    for down, right in circle:
        slanted = bool(down and right)
        codes = 2 * codes + (moved(moved(grey, down, slanted).T, right, slanted) >= centre)
    counts = np.bincount(codes.ravel("K"), minlength=256)
    return np.bincount(_PATTERN, counts) / codes.size
