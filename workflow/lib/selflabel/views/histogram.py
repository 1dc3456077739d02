"""The colour histogram: the thesis's second view."""

import numpy as np


def count_per_tile(values: np.ndarray, bins: int) -> np.ndarray:
    """How often each of 0 … bins - 1 occurs in each `values[i]`."""
    flat = values.reshape(len(values), -1)
    places = flat + np.arange(0, len(flat) * bins, bins)[:, None]
    return np.bincount(places.ravel(), minlength=len(flat) * bins).reshape(-1, bins)


def histograms(tiles: np.ndarray, colours: int) -> np.ndarray:
    """For each quantized tile, the share of its pixels in each colour."""
    return count_per_tile(tiles, colours) / tiles[0].size


def histogram_columns(colours: int) -> list[str]:
    return [f"colour_{place:02d}" for place in range(colours)]
