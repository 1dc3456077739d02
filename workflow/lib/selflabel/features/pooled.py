"""The features of a whole picture, pooled over its tiles."""

import numpy as np

from selflabel.features.correlogram import CORRELOGRAM_COLUMNS, correlogram_features
from selflabel.features.histogram import histogram_columns, histograms
from selflabel.features.palette import quantize
from selflabel.features.tiles import cut


def picture_columns(colours: int) -> dict[str, list[str]]:
    """Each view's column names, in the order of `describe_picture`."""
    return {"correlogram": list(CORRELOGRAM_COLUMNS), "histogram": histogram_columns(colours)}


def describe_picture(picture: np.ndarray, palette: np.ndarray, tile: int | str) -> np.ndarray:
    """One row of features for an RGB picture. One smaller than the tile counts as one tile."""
    if picture.shape[:2] == (1, 1):
        picture = np.tile(picture, (2, 2, 1))
    fits = isinstance(tile, int) and 1 < tile <= min(picture.shape[:2])
    tiles = cut(quantize(picture, palette), tile if fits else "whole")
    correlogram = correlogram_features(tiles, len(palette)).mean(axis=0)
    return np.concatenate([correlogram, np.sqrt(histograms(tiles, len(palette)).mean(axis=0))])
