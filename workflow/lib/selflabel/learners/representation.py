"""Columns on any scales, in any number of views, as principal components. No labels are used."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

MAX_COMPONENTS = 256
MAX_DENSE_COLUMNS = 1000  # past this, a sparse matrix stays sparse and the axes are approximate
TAIL = 0.005  # the share of a column's values, at either end, that doesn't count for its range
# A column of two values spans only two deviations, and by range alone would drown the others.
MIN_DEVIATIONS = 3
NOISE_MARGIN = 1.08  # a finite sample of noise reaches a little past the theoretical edge
FEW_COMPONENTS = 16  # among so few, the median one need not be noise, and noise blurs little


class Scaling:
    """Drops constant columns, reins in outliers and gives each view the same total variance.

    With `equalise`, the columns of a view get about the same range; else they keep their units.
    """

    def __init__(self, X: Any, views: Sequence[np.ndarray], equalise: bool = True) -> None:
        self._sparse = sparse.issparse(X) and X.shape[1] > MAX_DENSE_COLUMNS
        X = self._matrix(X)
        if self._sparse:
            ranges = (X.max(axis=0) - X.min(axis=0)).toarray().ravel()
            deviations = np.sqrt(np.maximum(X.power(2).mean(axis=0) - X.mean(axis=0) ** 2, 0))
        else:
            low, high = np.quantile(X, [TAIL, 1 - TAIL], axis=0, method="nearest")
            # In a column that is nearly constant, the rare values are all there is to see.
            low, high = np.where(low < high, [low, high], [X.min(axis=0), X.max(axis=0)])
            ranges = high - low
            self._low, self._high = low - ranges / 2, high + ranges / 2
            deviations = X.clip(self._low, self._high).std(axis=0)
        units = np.maximum(ranges, MIN_DEVIATIONS * deviations) if equalise else 1
        factors = np.divide(1, units, out=np.zeros(len(ranges)), where=ranges > 0)
        variances, weights = (factors * deviations) ** 2, np.zeros(len(ranges))
        for columns in views:
            weights[columns] += 1 / (variances[columns].sum() or 1)
        factors *= np.sqrt(weights)
        self._kept = np.flatnonzero(factors) if factors.any() else np.array([0])
        self._factors = factors[self._kept]

    def transform(self, X: Any) -> Any:
        X = self._matrix(X)
        if self._sparse:
            return X[:, self._kept] @ sparse.diags_array(self._factors)
        return (X.clip(self._low, self._high) - self._low)[:, self._kept] * self._factors

    def _matrix(self, X: Any) -> Any:
        if self._sparse:
            return sparse.csr_array(X, dtype=np.float64)
        return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)


class Components:
    """The principal components of the scaled columns, the strongest first."""

    def __init__(self, X: Any, scaling: Scaling, rng: np.random.Generator) -> None:
        self._scaling = scaling
        scaled = scaling.transform(X)
        mean = scaled.mean(axis=0)
        if not sparse.issparse(scaled):
            scaled -= mean
        axes = _principal_axes(scaled, rng)
        variances = (scaled @ axes).var(axis=0)
        real = variances >= 1e-12 * variances.max()  # the others are rounding errors
        self._axes, self._centre = axes[:, real], mean @ axes[:, real]
        self.above_noise = _count_above_noise(variances[real], *scaled.shape)
        self.for_graph = int(real.sum()) if real.sum() <= FEW_COMPONENTS else self.above_noise

    def transform(self, X: Any) -> np.ndarray:
        return self._scaling.transform(X) @ self._axes - self._centre


def distinct_rows(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row of components first occurs, and which of those each row equals."""
    keys = [row.tobytes() for row in Z.round(9) + 0.0]  # the sum turns -0.0 into 0.0
    return np.unique(np.array(keys, dtype=object), return_index=True, return_inverse=True)[1:]


def _principal_axes(X: Any, rng: np.random.Generator) -> np.ndarray:
    size = min(MAX_COMPONENTS, *X.shape)
    if sparse.issparse(X) or X.shape[1] > MAX_DENSE_COLUMNS:
        return randomized_svd(X, size, n_iter=3, random_state=rng.integers(2**31))[2].T
    return np.linalg.eigh(X.T @ X)[1][:, ::-1][:, :size].copy()


def _count_above_noise(variances: np.ndarray, n_rows: int, n_columns: int) -> int:
    """How many components pure noise would not give (the Marchenko-Pastur edge); at least two."""
    edge = np.median(variances) * (1 + np.sqrt(min(n_columns / n_rows, 1))) ** 2
    return min(max(2, int((variances > NOISE_MARGIN * edge).sum())), len(variances))
