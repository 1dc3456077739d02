"""The eight features of the colour correlogram: the thesis's first view."""

from functools import cache

import numpy as np

from selflabel.views.histogram import count_per_tile

CORRELOGRAM_COLUMNS = [
    "energy",
    "entropy",
    "inverse_difference_moment",
    "inertia",
    "cluster_shade",
    "cluster_prominence",
    "correlation",
    "haralick_correlation",
]
# Small enough for a block's pixel pairs and matrices to stay in the processor's cache.
VALUES_PER_BLOCK = 2**16


def correlogram_features(tiles: np.ndarray, colours: int) -> np.ndarray:
    """One row of `CORRELOGRAM_COLUMNS` for each quantized tile of at least two pixels."""
    step = max(1, VALUES_PER_BLOCK // max(tiles[0].size, colours**2))
    blocks = (tiles[start : start + step] for start in range(0, len(tiles), step))
    return np.concatenate([_features(pair_counts(block, colours)) for block in blocks])


def pair_counts(tiles: np.ndarray, colours: int) -> np.ndarray:
    """How often colour i touches colour j: distance 1, four directions summed, symmetric."""
    first = tiles.astype(np.uint16) * np.uint16(colours)
    directions = (
        first[:, :, :-1] + tiles[:, :, 1:],
        first[:, :-1, :] + tiles[:, 1:, :],
        first[:, :-1, :-1] + tiles[:, 1:, 1:],
        first[:, :-1, 1:] + tiles[:, 1:, :-1],
    )
    pairs = np.concatenate([pairs.reshape(len(tiles), -1) for pairs in directions], axis=1)
    counts = count_per_tile(pairs, colours**2).reshape(-1, colours, colours)
    return counts + counts.swapaxes(1, 2)


def _features(counts: np.ndarray) -> np.ndarray:
    colours = counts.shape[1]
    total = counts[0].sum()
    whole = counts.reshape(len(counts), -1).astype(np.float64)
    # Sums of whole numbers are exact, so equal tiles get equal features in any block.
    sums = whole @ _summing_matrix(colours) / total
    row_sums, by_difference, by_sum = np.split(sums, [colours, 2 * colours], axis=1)
    shares = whole / total
    level = np.arange(colours)

    mean = (row_sums * level).sum(axis=1, keepdims=True)
    variance = (row_sums * (level - mean) ** 2).sum(axis=1)
    inertia = (by_difference * level**2).sum(axis=1)
    covariance = variance - inertia / 2
    off_centre = np.arange(2 * colours - 1) - 2 * mean
    cubes = by_sum * off_centre * off_centre * off_centre
    spread = np.where(np.ptp(row_sums, axis=1) > 0, row_sums.var(axis=1), 0)
    return np.column_stack(
        [
            (shares * shares).sum(axis=1),
            np.log2(total) - (whole * np.log2(np.maximum(whole, 1))).sum(axis=1) / total,
            (by_difference / (1 + level**2)).sum(axis=1),
            inertia,
            cubes.sum(axis=1),
            (cubes * off_centre).sum(axis=1),
            _ratio(covariance, variance, otherwise=1),
            _ratio(covariance + mean[:, 0] ** 2 - colours**-2.0, spread, otherwise=0),
        ]
    )


@cache
def _summing_matrix(colours: int) -> np.ndarray:
    """Sums a flattened matrix by row i, by |i - j| and by i + j."""
    i, j = np.divmod(np.arange(colours**2)[:, None], colours)
    level = np.arange(colours)
    parts = [i == level, abs(i - j) == level, i + j == np.arange(2 * colours - 1)]
    return np.hstack(parts, dtype=np.float64)


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), float(otherwise)), where=below > 0)
