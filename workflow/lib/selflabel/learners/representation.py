"""Columns on any scales, in any number of views, as one set of principal components."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

MAX_COMPONENTS = 256


class Representation:
    """A linear map, found without labels, under which each view has the same total variance."""

    def __init__(self, X: Any, views: list[np.ndarray], rng: np.random.Generator) -> None:
        scales = _column_scales(X, views)
        scaled = X @ sparse.diags_array(scales)
        if X.shape[1] > MAX_COMPONENTS:
            seed = rng.integers(2**31)
            basis = randomized_svd(scaled, MAX_COMPONENTS, n_iter=2, random_state=seed)[2].T
        else:
            basis = np.eye(X.shape[1])
        reduced = scaled @ basis
        centre = reduced.mean(axis=0)
        reduced -= centre
        axes = np.linalg.eigh(reduced.T @ reduced)[1][:, ::-1]
        self.projection, self.centre = scales[:, None] * (basis @ axes), centre @ axes

    def transform(self, X: Any) -> np.ndarray:
        return X @ self.projection - self.centre


def _column_scales(X: Any, views: list[np.ndarray]) -> np.ndarray:
    X = X.toarray() if sparse.issparse(X) else X
    ranges, deviations = np.ptp(X, axis=0), X.std(axis=0)
    scales = np.divide(1, np.sqrt(ranges * deviations), out=np.zeros(len(ranges)), where=ranges > 0)
    weights = np.zeros(len(scales))
    for columns in views:
        weights[columns] += 1 / (((scales * deviations)[columns] ** 2).sum() or 1)
    return scales * np.sqrt(weights)
