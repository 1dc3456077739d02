"""Three views that need no palette: colour moments, gradients and local binary patterns."""

import numpy as np
from skimage.feature import local_binary_pattern

CHANNELS = ["l", "a", "b"]  # of CIELAB: lightness, green to red, blue to yellow
SCALES = [1, 2, 4]
RADII = [1, 2]
NEIGHBOURS = 8
PATTERNS = NEIGHBOURS + 2  # an arc of 0 to 8 brighter neighbours, or anything else
# A contrast that no eye sees, in CIELAB units. It keeps the features of a flat tile finite.
FAINT = 0.1

MOMENT_COLUMNS = [
    *(f"{moment}_{channel}" for moment in ("mean", "spread") for channel in CHANNELS),
    *(f"correlation_{pair}" for pair in ("la", "lb", "ab")),
]
GRADIENT_COLUMNS = [
    *(
        f"gradient_{name}_{scale}"
        for scale in SCALES
        for name in (*CHANNELS, "unevenness", "stripes", "grid")
    ),
    *(f"gradient_growth_{scale}" for scale in SCALES[1:]),
]
PATTERN_COLUMNS = [f"pattern_{radius}_{kind}" for radius in RADII for kind in range(PATTERNS)]


def colour_moments(tiles: np.ndarray) -> np.ndarray:
    """One row of `MOMENT_COLUMNS` for each CIELAB tile."""
    pixels = tiles.reshape(len(tiles), -1, len(CHANNELS))
    means = pixels.mean(axis=1)
    centred = pixels - means[:, None]
    covariance = centred.swapaxes(1, 2) @ centred / pixels.shape[1]
    spreads = np.sqrt(covariance.diagonal(axis1=1, axis2=2)) + FAINT
    first, second = np.triu_indices(len(CHANNELS), k=1)
    correlations = covariance[:, first, second] / (spreads[:, first] * spreads[:, second])
    return np.hstack([means, np.log(spreads), correlations])


def gradient_features(tiles: np.ndarray) -> np.ndarray:
    """One row of `GRADIENT_COLUMNS` for each CIELAB tile. A quarter turn changes none of them."""
    by_scale = []
    for _ in SCALES:
        tiles = _at_least_two_by_two(tiles)
        by_scale.append(_gradients(tiles))
        tiles = _halved(tiles)
    growth = np.diff([features[:, 0] for features in by_scale], axis=0).T
    return np.hstack([*by_scale, growth])


def pattern_shares(grey: np.ndarray) -> np.ndarray:
    """The `PATTERN_COLUMNS` of a picture in whole grey levels: each pattern's share of pixels."""
    shares = []
    for radius in RADII:
        kinds = local_binary_pattern(grey, NEIGHBOURS, radius, "uniform").astype(np.intp)
        inner = kinds[radius:-radius, radius:-radius]  # the rim's neighbours lie outside
        shares.append(np.bincount(inner.ravel(), minlength=PATTERNS) / max(inner.size, 1))
    return np.concatenate(shares)


def _gradients(tiles: np.ndarray) -> np.ndarray:
    falling, rising = tiles[:, 1:, 1:] - tiles[:, :-1, :-1], tiles[:, :-1, 1:] - tiles[:, 1:, :-1]
    squares = ((falling**2 + rising**2) / 2).reshape(len(tiles), -1, len(CHANNELS))
    sizes = np.sqrt(squares)
    strengths = sizes.mean(axis=1) + FAINT
    unevenness = sizes[..., 0].std(axis=1) / strengths[:, 0]
    # Doubling a gradient's angle makes opposite ones add up; doubling again, perpendicular ones.
    doubled = (falling[..., 0] + 1j * rising[..., 0]).reshape(len(tiles), -1) ** 2 / 2
    quadrupled = doubled**2 / (squares[..., 0] + FAINT**2)
    energy = squares[..., 0].mean(axis=1) + FAINT**2
    stripes, grid = abs(doubled.mean(axis=1)) / energy, abs(quadrupled.mean(axis=1)) / energy
    return np.column_stack([np.log(strengths), unevenness, stripes, grid])


def _at_least_two_by_two(tiles: np.ndarray) -> np.ndarray:
    for axis in (1, 2):
        if tiles.shape[axis] == 1:
            tiles = tiles.repeat(2, axis=axis)
    return tiles


def _halved(tiles: np.ndarray) -> np.ndarray:
    rows = tiles[:, :-1:2] + tiles[:, 1::2]
    return (rows[:, :, :-1:2] + rows[:, :, 1::2]) / 4
