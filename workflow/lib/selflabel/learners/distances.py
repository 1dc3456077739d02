"""Euclidean geometry that all learners share."""

from collections.abc import Callable, Sequence

import numpy as np

Pairwise = Callable[[np.ndarray, np.ndarray], np.ndarray]
WIDTH_SAMPLE = 1000
ROWS_PER_BLOCK = 128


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


def lookup(matrix: np.ndarray) -> Pairwise:
    """A kernel for scikit-learn's SVM that takes row numbers, and so is computed only once."""
    return lambda rows, columns: matrix.take(rows, axis=0).take(columns, axis=1)


def gaussian_kernel(
    A: np.ndarray, B: np.ndarray, gamma: float, norms_of_b: np.ndarray | None = None
) -> np.ndarray:
    kernel = squared_distances(A, B, norms_of_b)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


def median_squared_distance(X: np.ndarray, rng: np.random.Generator) -> float:
    """The median non-zero squared distance in a sample of the rows; 1 if all rows are equal."""
    sample = X[rng.permutation(len(X))[:WIDTH_SAMPLE]]
    distances = distances_within(sample - sample[0])
    nonzero = distances[distances > 0]
    return median(nonzero) if nonzero.size else 1.0


def distances_within(X: np.ndarray) -> np.ndarray:
    """The squared distance of every pair of rows, once."""
    norms, blocks = squared_norms(X), []
    for start in range(0, len(X), ROWS_PER_BLOCK):
        end = start + ROWS_PER_BLOCK
        block = squared_distances(X[start:end], X[:end], norms[:end])
        blocks.append(block[np.tri(len(block), block.shape[1], start - 1, bool)])
    return np.concatenate(blocks)


def median(values: np.ndarray) -> float:
    """Several times faster than `np.median`, which selects thrice. Reorders the values."""
    values.partition(middle := len(values) // 2)
    return float(values[middle] + values[: middle + len(values) % 2].max()) / 2


def column_scales(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What to subtract and what to divide by to standardise X. A constant column becomes 0.

    Rows that are shares summing to 1, as a histogram's are, have one scale already.
    """
    if X.min() >= 0 and np.allclose(X.sum(axis=1), 1):
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)


def view_scales(X: np.ndarray, views: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """`(X - offset) * factor` has standardised columns, and a total variance of 1 in each view."""
    offset, factor = np.zeros((2, X.shape[1]))
    for columns in map(list, views):
        part = X[:, columns].astype(np.float64, copy=False)
        offset[columns], spread = column_scales(part)
        factor[columns] = 1 / spread / (np.linalg.norm(part.std(axis=0) / spread) or 1)
    return offset, factor
