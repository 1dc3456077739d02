"""Euclidean geometry that all learners share."""

from collections.abc import Sequence

import numpy as np

WIDTH_SAMPLE = 1000


def squared_norms(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", X, X)


def squared_distances(
    A: np.ndarray, B: np.ndarray, norms_of_b: np.ndarray | None = None
) -> np.ndarray:
    """From each row of A to each row of B; exactly 0 between equal rows.

    One matrix product does the work, so centre data that lies far from the origin first.
    """
    norms_of_a = squared_norms(A)[:, None]
    distances = (-2 * A) @ B.T
    distances += norms_of_a
    distances += squared_norms(B) if norms_of_b is None else norms_of_b
    distances[distances < norms_of_a * (100 * np.finfo(distances.dtype).eps)] = 0
    return distances


def gaussian_kernel(
    A: np.ndarray, B: np.ndarray, gamma: float, norms_of_b: np.ndarray | None = None
) -> np.ndarray:
    kernel = squared_distances(A, B, norms_of_b)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


def median_squared_distance(X: np.ndarray, rng: np.random.Generator) -> float:
    """The median non-zero squared distance in a sample of the rows; 1 if all rows are equal."""
    sample = X[rng.permutation(len(X))[:WIDTH_SAMPLE]]
    sample = sample - sample[0]
    distances = squared_distances(sample, sample)
    nonzero = distances[np.tri(len(sample), k=-1, dtype=bool) & (distances > 0)]
    return float(np.median(nonzero)) if nonzero.size else 1.0


def standardised(X: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
    """Columns with mean 0 and variance 1 over `rows`. A constant column becomes 0."""
    known = X[rows]
    varies = np.ptp(known, axis=0) > 0
    return np.where(varies, X - known.mean(axis=0), 0) / np.where(varies, known.std(axis=0), 1)


def on_one_scale(X: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
    """Standardised, unless the rows are shares that sum to 1, as a histogram's are."""
    are_shares = X[rows].min() >= 0 and np.allclose(X[rows].sum(axis=1), 1)
    return X if are_shares else standardised(X, rows)


def with_equal_views(
    X: np.ndarray, views: Sequence[Sequence[int]], rows: slice = slice(None)
) -> np.ndarray:
    """Every column on one scale, and every view with the same total variance over `rows`."""
    scaled = np.zeros_like(X)
    for columns in views:
        part = on_one_scale(X[:, columns], rows)
        scaled[:, columns] = part / (np.sqrt(part[rows].var(axis=0).sum()) or 1)
    return scaled
