"""Which rows to label first."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.utils import check_array

from selflabel.learners.arguments import generator_from, resolve_views
from selflabel.learners.distances import squared_distances
from selflabel.learners.representation import Components, Scaling


def suggest_rows(
    X: Any,
    count: int = 20,
    views: Sequence[Any] | None = None,
    random_state: Any = 0,
    y: Any = None,
) -> np.ndarray:
    """The numbers of `count` typical and varied rows that have no label in `y`."""
    names = getattr(X, "columns", None)
    X, rng = check_array(X, accept_sparse="csr"), generator_from(random_state)
    columns = resolve_views([slice(None)] if views is None else views, X.shape[1], names)
    labels = pd.Series([None] * X.shape[0] if y is None else list(y), dtype=object)
    rows = np.flatnonzero(labels.isna() | labels.isin([-1, "-1", ""]))
    if count >= len(rows):
        return rows
    Z = Components(X, Scaling(X, columns), rng).transform(X[rows])
    centres = KMeans(count, n_init=1, random_state=rng.integers(2**31)).fit(Z).cluster_centers_
    return rows[np.unique(squared_distances(centres, Z).argmin(axis=1))]
