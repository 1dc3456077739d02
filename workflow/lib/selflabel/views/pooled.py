"""The features of a whole picture, pooled over its tiles."""

import numpy as np
from skimage.color import rgb2lab

from selflabel.views.appearance import (
    GRADIENT_COLUMNS,
    MOMENT_COLUMNS,
    PATTERN_COLUMNS,
    colour_moments,
    gradient_features,
    pattern_shares,
)
from selflabel.views.correlogram import CORRELOGRAM_COLUMNS, correlogram_features
from selflabel.views.histogram import histogram_columns, histograms
from selflabel.views.palette import LUMA, quantize
from selflabel.views.tiles import cut


def picture_columns(colours: int) -> dict[str, list[str]]:
    """Each view's column names, in the order of `describe_picture`."""
    return {
        "correlogram": list(CORRELOGRAM_COLUMNS),
        "histogram": histogram_columns(colours),
        "moments": list(MOMENT_COLUMNS),
        "gradients": list(GRADIENT_COLUMNS),
        "patterns": list(PATTERN_COLUMNS),
    }


def describe_picture(picture: np.ndarray, palette: np.ndarray, tile: int | str) -> np.ndarray:
    """One row of features for an RGB picture. One smaller than the tile counts as one tile.

    Shares come as their square roots, so that a rare colour or pattern counts in a distance too.
    """
    if picture.shape[:2] == (1, 1):
        picture = np.tile(picture, (2, 2, 1))  # a correlogram needs a pair of pixels
    fits = not isinstance(tile, str) and 1 < tile <= min(picture.shape[:2])
    side = tile if fits else "whole"
    quantized, lab = cut(quantize(picture, palette), side), cut(rgb2lab(picture), side)
    return np.concatenate(
        [
            correlogram_features(quantized, len(palette)).mean(axis=0),
            np.sqrt(histograms(quantized, len(palette)).mean(axis=0)),
            colour_moments(lab).mean(axis=0),
            gradient_features(lab).mean(axis=0),
            np.sqrt(pattern_shares(picture @ LUMA)),
        ]
    )
