"""The eight features of the colour correlogram: the thesis's first view."""

from functools import cache

import numpy as np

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
# Small enough to stay in the processor's cache, and for a block's cells to be numbered in 16 bits.
PIXELS_PER_BLOCK, CELLS_PER_BLOCK = 2**15, 2**16


def correlogram_features(tiles: np.ndarray, colours: int) -> np.ndarray:
    """One row of `CORRELOGRAM_COLUMNS` for each quantized tile of at least two pixels."""
    step = max(1, CELLS_PER_BLOCK // colours**2)
    batches = (tiles[start : start + step] for start in range(0, len(tiles), step))
    return np.concatenate([_features(pair_counts(batch, colours)) for batch in batches])


def pair_counts(tiles: np.ndarray, colours: int) -> np.ndarray:
    """How often colour i touches colour j: distance 1, four directions summed, symmetric."""
    cells = colours**2
    step = max(1, min(PIXELS_PER_BLOCK // tiles[0].size, CELLS_PER_BLOCK // cells))
    counts = np.empty((len(tiles), colours, colours), dtype=np.intp)
    for start in range(0, len(tiles), step):
        # Shape: (y, x, tiles). Tiles take turns, since raising one count twice running is slow.
        second = np.stack(list(tiles[start : start + step].astype(np.uint16)), axis=2)
        size = second.shape[2]
        offsets = np.arange(0, size * cells, cells, dtype=np.uint16)
        first = second * np.uint16(colours) + np.tile(offsets, (second.shape[1], 1))
        directions = (
            first[:, :-1] + second[:, 1:],
            first[:-1] + second[1:],
            first[:-1, :-1] + second[1:, 1:],
            first[:-1, 1:] + second[1:, :-1],
        )
        pairs = np.concatenate(directions, axis=None, dtype=np.intp)
        one_way = np.bincount(pairs, minlength=size * cells).reshape(size, colours, colours)
        np.add(one_way, one_way.swapaxes(1, 2), out=counts[start : start + size])
    return counts


def _features(counts: np.ndarray) -> np.ndarray:
    colours, total = counts.shape[1], counts[0].sum()
    flat = counts.reshape(len(counts), -1)
    # Sums of whole numbers are exact, so equal tiles get equal features in any batch.
    exact = np.float32 if total < 2**24 else np.float64
    sums = flat.astype(exact) @ _summing_matrix(colours) / np.float64(total)
    row_sums, by_difference, by_sum = np.split(sums, [colours, 2 * colours], axis=1)
    # Few different counts occur, so their squares and logarithms are looked up.
    possible = np.arange(counts.max() + 1)
    squares, logs = (possible / total) ** 2, possible * np.log2(np.maximum(possible, 1))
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
            squares.take(flat, mode="clip").sum(axis=1),
            np.log2(total) - logs.take(flat, mode="clip").sum(axis=1) / total,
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
    return np.hstack(parts, dtype=np.float32)


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), float(otherwise)), where=below > 0)
